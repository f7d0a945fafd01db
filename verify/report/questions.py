"""The part of a report that is about the questions."""

from collections.abc import Mapping, Sequence

from verify.compare import wording
from verify.compare.robustness import Interactions
from verify.compare.shifts import Measured, largest_shifts
from verify.compare.study import Comparison
from verify.compare.witness_text import divergence_text
from verify.compare.witnesses import WitnessSearch, WitnessStatus
from verify.language.sheet import Reading
from verify.model.model import Model
from verify.report import findings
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
from verify.results.trace import Trace


class CitedTraces(dict[str, Trace]):
    """The traces that a report cites, by file."""

    def cite(self, trace: Trace, *names: str) -> str:
        file = f"witnesses/{trace.game}/{'--'.join(names)}.json"
        self[file] = trace
        return file


def question_entries(
    model: Model,
    order: Sequence[Comparison],
    breaches: Sequence[Breach],
    interactions: Mapping[Reading, Interactions],
    cited: CitedTraces,
) -> tuple[QuestionEntry, ...]:
    """`order` has the gravest first, and so has the result."""
    alternatives: dict[str, list[Alternative]] = {}
    for found in order:
        own = tuple(one for one in breaches if one.reading == found.option)
        entry = _alternative(model, found, own, interactions.get(found.option), cited)
        alternatives.setdefault(found.option.question, []).append(entry)
    entries = []
    for name, others in alternatives.items():
        about, usual = model.questions[name].about(), model.options(name)[model.baseline[name]]
        entries.append(
            QuestionEntry(
                name,
                about.text,
                about.kind.value,
                about.quote,
                tuple(clause.id for clause in about.cites),
                CodeLink(name, *about.where),
                OptionEntry(usual.id, usual.text, usual.wording),
                tuple(others),
            )
        )
    return tuple(entries)


def _alternative(
    model: Model,
    found: Comparison,
    breaches: tuple[Breach, ...],
    interactions: Interactions | None,
    cited: CitedTraces,
) -> Alternative:
    question, name = found.option
    option, example, impact = model.options(question)[name], None, findings.impact(found)
    if (witness := found.witness) and witness.trace:
        text = divergence_text(model, witness.trace, question, model.baseline[question])
        file = cited.cite(witness.trace, *found.option)
        example = Example(file, text, witness.how, witness.shortest)
    caveats = []
    if found.robustness and impact is not Impact.NEVER:
        caveats.append(wording.robustness(found.robustness))
    if interactions:
        caveats.append(wording.dependence(interactions))
    return Alternative(
        name,
        option.text,
        option.wording,
        impact,
        findings.frequency(found),
        findings.effect(found),
        tuple(map(_row, found.measured)),
        _looked(found.searches),
        example,
        breaches,
        found.robustness,
        interactions,
        tuple(caveats),
    )


def _row(one: Measured) -> Figures:
    effect = wording.effect(one) if one.shifts and (one.arises.count or one.significant) else ""
    shifts = tuple(largest_shifts(one.shifts))
    return Figures(one.players, one.policy, one.arises, one.winner_changes, shifts, effect)


def _looked(searches: Sequence[WitnessSearch]) -> tuple[SearchEntry, ...]:
    counts: dict[tuple[WitnessStatus, str], list[int]] = {}
    for search in searches:
        how = "" if search.answer is WitnessStatus.FOUND else search.how
        counts.setdefault((search.answer, how), []).append(search.players)
    return tuple(SearchEntry(tuple(players), *answer) for answer, players in counts.items())
