"""What to write into the sheet, and where."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from verify.language.sheet import Clause, Mend, Question
from verify.model.model import Model
from verify.report.data import AdviceEntry, NoteEntry, QuestionEntry, Quotation
from verify.report.ranking import Concern, recommended
from verify.sheet.matching import Match
from verify.sheet.mending import Insertion, MendedBlock, mended
from verify.sheet.quoting import marked

_MOST_QUOTED = 2


@dataclass(frozen=True)
class Editor:
    """Speaks in the sheet's own words and language if it has the sheet."""

    model: Model
    match: Match | None

    def quotation(self, clause: Clause, quotes: Sequence[str]) -> Quotation:
        return Quotation(clause.id, marked(self.original(clause) or clause.text, quotes))

    def original(self, clause: Clause) -> str:
        return self.match.originals.get(clause, "") if self.match else ""

    def wording(self, mend: Mend | None) -> str:
        if not mend:
            return ""
        return (mend.translation if self.match else "") or mend.wording

    def entry(self, concern: Concern, questions: Mapping[str, QuestionEntry]) -> AdviceEntry:
        advice, names = concern.advice, concern.likely
        answers = [recommended(self.model, concern, name) for name in names]
        first = advice.options[0] if advice else answers[0]
        cited = sorted(first.about().cites, key=lambda clause: bool(clause.outside))
        clause = (advice and advice.at) or cited[0]
        return AdviceEntry(
            (advice and advice.asks) or questions[names[0]].text,
            tuple(names),
            self._quotations(clause, answers),
            self.wording(advice) or " ".join(map(_wording, advice.options if advice else answers)),
            clause.id,
            bool(advice and advice.replaces),
            questions[names[0]].why,
            concern.cost,
        )

    def notes(self) -> tuple[NoteEntry, ...]:
        notes = self.model.game.notes
        return tuple(
            NoteEntry(it.clause.id, it.flaw, it.fix, self.wording(it), it.replaces) for it in notes
        )

    def mended(self, advice: Sequence[AdviceEntry]) -> tuple[MendedBlock, ...]:
        notes = (note for note in self.model.game.notes if note.wording)
        insertions = [
            *(Insertion(note.clause, self.wording(note), note.replaces) for note in notes),
            *(Insertion(self.model.clauses[it.clause], it.wording, it.replaces) for it in advice),
        ]
        return mended(self.model, self.match, insertions)

    def _quotations(self, mended: Clause, answers: Sequence[Question]) -> tuple[Quotation, ...]:
        """The clause to mend, and of the others that are cited those with doubtful words first."""
        abouts = [one.about() for one in answers]
        cited = dict.fromkeys([mended, *(clause for about in abouts for clause in about.cites)])
        on_sheet = [clause for clause in cited if not clause.outside]
        every = {
            clause: self.quotation(clause, [it.quote for it in abouts if clause in it.cites])
            for clause in on_sheet or cited
        }

        def need(clause: Clause) -> tuple[bool, bool]:
            return clause is not mended, not any(part.mark for part in every[clause].parts)

        kept = sorted(every, key=need)[:_MOST_QUOTED]
        return tuple(every[clause] for clause in self.model.clauses.values() if clause in kept)


def _wording(option: Question) -> str:
    return option.wording or f"{option.about().text} {option.text}"
