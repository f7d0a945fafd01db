"""The part of a report that is about the questions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from verify.compare import wording
from verify.compare.robustness import Interactions
from verify.compare.shifts import Measured, largest_shifts
from verify.compare.witness_text import divergence_text
from verify.compare.witnesses import WitnessSearch, WitnessStatus
from verify.language.sheet import Reading
from verify.model.model import Model
from verify.report import findings
from verify.report.advice import Editor
from verify.report.data import (
    Alternative,
    Breach,
    CodeLink,
    Example,
    Figures,
    Impact,
    OptionEntry,
    QuestionEntry,
    SearchEntry,
)
from verify.report.ranking import Concern, Dispute, impact, recommended
from verify.results.trace import Trace


class CitedTraces(dict[str, Trace]):
    """The traces that a report cites, by file."""

    def cite(self, trace: Trace, *names: str) -> str:
        file = f"witnesses/{trace.game}/{'--'.join(names)}.json"
        self[file] = trace
        return file


def question_entries(
    editor: Editor,
    concerns: Sequence[Concern],
    breaches: Sequence[Breach],
    interactions: Mapping[Reading, Interactions],
    cited: CitedTraces,
) -> tuple[QuestionEntry, ...]:
    """In the order of the concerns, but with the far-fetched ones last."""
    model, entries = editor.model, []
    for concern in concerns:
        for name, disputes in concern.questions.items():
            about, usual = model.questions[name].about(), model.options(name)[model.baseline[name]]
            answer, advice = recommended(model, concern, name), concern.advice
            broken = [it.text for it in breaches if it.reading.question == name and it.file]
            entries.append(
                QuestionEntry(
                    name,
                    about.text,
                    about.kind.value,
                    about.quote,
                    tuple(clause.id for clause in about.cites),
                    CodeLink(name, *about.where),
                    OptionEntry(usual.id, usual.text, usual.wording, usual.readers),
                    tuple(
                        _alternative(model, it, breaches, interactions, cited) for it in disputes
                    ),
                    tuple(editor.quotation(clause, [about.quote]) for clause in about.cites),
                    answer.id,
                    advice.why if advice else findings.usual_reason(disputes, broken),
                    name not in concern.likely,
                    findings.often(disputes[0]),
                    findings.brief(model, disputes, answer),
                )
            )
    return tuple(sorted(entries, key=lambda entry: entry.is_far_fetched))


def _alternative(
    model: Model,
    dispute: Dispute,
    breaches: Sequence[Breach],
    interplay: Mapping[Reading, Interactions],
    cited: CitedTraces,
) -> Alternative:
    found = dispute.found
    question, name = found.option
    option, example = model.options(question)[name], None
    outlook, interactions = impact(found), interplay.get(found.option)
    if (witness := found.witness) and witness.trace:
        text = divergence_text(model, witness.trace, question, model.baseline[question])
        file = cited.cite(witness.trace, *found.option)
        example = Example(file, text, witness.how, witness.shortest)
    caveats = []
    if found.robustness and outlook is not Impact.NEVER:
        caveats.append(wording.robustness(found.robustness))
    if interactions:
        caveats.append(wording.dependence(interactions))
    return Alternative(
        name,
        option.text,
        option.wording,
        option.readers,
        outlook,
        findings.frequency(found),
        findings.effect(model, found),
        tuple(map(_row, found.measured)),
        _looked(found.searches),
        example,
        tuple(one for one in breaches if one.reading == found.option),
        found.robustness,
        interactions,
        tuple(caveats),
        dispute.cost,
    )


def _row(one: Measured) -> Figures:
    effect = wording.effect(one) if one.shifts and (one.arises.count or one.significant) else ""
    shifts = tuple(largest_shifts(one.shifts))
    return Figures(**vars(replace(one, shifts=shifts)), effect=effect)


def _looked(searches: Sequence[WitnessSearch]) -> tuple[SearchEntry, ...]:
    counts: dict[tuple[WitnessStatus, str], list[int]] = {}
    for search in searches:
        how = "" if search.answer is WitnessStatus.FOUND else search.how
        counts.setdefault((search.answer, how), []).append(search.players)
    return tuple(SearchEntry(tuple(players), *answer) for answer, players in counts.items())
