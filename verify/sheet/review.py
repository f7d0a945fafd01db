"""What a modeller is told of a sheet: what changed, what no clause covers, and hints."""

from collections.abc import Iterator
from dataclasses import dataclass

from verify.language.sheet import Clause
from verify.sheet.hints import hints_in
from verify.sheet.matching import Change, Edit, Match, Passage
from verify.sheet.quoting import spans_of


@dataclass(frozen=True)
class Line:
    """A sentence of the file."""

    place: str
    text: str
    fingerprint: str


@dataclass(frozen=True)
class ChangedLine:
    edit: Edit
    now: Line | None
    clauses: tuple[str, ...]
    was: str
    """The expected words; or their fingerprint, if the model keeps no more."""
    is_word_for_word: bool


@dataclass(frozen=True)
class HintedLine:
    place: str
    words: str
    ask: str
    text: str
    clauses: tuple[str, ...]
    questions: tuple[str, ...]
    """Those that cite one of the clauses."""


@dataclass(frozen=True)
class Review:
    game: str
    file: str
    ok: bool
    sentences: int
    changes: tuple[ChangedLine, ...]
    uncovered: tuple[Line, ...]
    lost_quotes: tuple[str, ...]
    """The questions whose `quote` is in none of the sentences that they cite."""
    hints: tuple[HintedLine, ...]
    rule_text: str
    """For a model that fails for want of one: a declaration that lists the file as it is."""


def review(match: Match) -> Review:
    changes = tuple(_changed(match, one) for one in match.changes)
    new = {one.now for one in match.changes}
    return Review(
        match.model.id,
        match.sheet.name,
        not changes,
        len(match.found),
        changes,
        tuple(_line(match, one) for one in match.uncovered if one not in new),
        tuple(_lost_quotes(match)),
        hinted(match),
        _listing(match) if changes and not match.model.game.rule_text else "",
    )


def hinted(match: Match) -> tuple[HintedLine, ...]:
    """In the sentences that clauses cover. Titles and credits hide no questions."""
    texts = [match.sheet.words(passage.tokens) for passage, _ in match.found]
    asked: dict[Clause, list[str]] = {}
    for name, question in match.model.questions.items():
        for clause in question.about().cites:
            asked.setdefault(clause, []).append(name)
    found = []
    for hint in hints_in(texts, match.sheet.language):
        if clauses := match.found[hint.sentence][1]:
            questions = tuple(dict.fromkeys(it for one in clauses for it in asked.get(one, ())))
            ids, text = tuple(one.id for one in clauses), texts[hint.sentence]
            found.append(HintedLine(clauses[0].place, hint.words, hint.ask, text, ids, questions))
    return tuple(found)


def _line(match: Match, passage: Passage) -> Line:
    return Line(passage.sentence.place, match.sheet.words(passage.tokens), passage.fingerprint)


def _changed(match: Match, change: Change) -> ChangedLine:
    now = _line(match, change.now) if change.now else None
    if not (was := change.was):
        return ChangedLine(change.edit, now, (), "", False)
    clauses = tuple(one.id for one in was.clauses)
    return ChangedLine(change.edit, now, clauses, was.text or was.fingerprint, bool(was.text))


def _lost_quotes(match: Match) -> Iterator[str]:
    for name, question in match.model.questions.items():
        about = question.about()
        cited = [one for one in about.cites if not one.outside]
        if about.quote and cited and all(one in match.originals for one in cited):
            texts = [text for one in cited for text in (match.originals[one], one.text)]
            if not any(spans_of(about.quote, text) for text in texts):
                yield name


def _listing(match: Match) -> str:
    def entry(passage: Passage, clauses: tuple[Clause, ...]) -> str:
        if clauses:
            return f"{type(clauses[0]).__name__}.{clauses[0].name},"
        return f'"{passage.fingerprint}",  # {passage.sentence.place}'

    return "\n".join(["rule_text = (", *(f"    {entry(*one)}" for one in match.found), ")"])
