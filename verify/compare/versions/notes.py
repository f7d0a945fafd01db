"""What has another name today, and what only one version has."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from verify.compare.versions.cases import Case
from verify.compare.versions.matching import Matching, fields_of, kinds_of
from verify.compare.versions.twin import Twin
from verify.engines.reference.narration import listed
from verify.engines.smt.system import system_of
from verify.language.names import id_of
from verify.model.choice import SetupChoice

_MOST_NAMED = 6


def notes_on(cases: Sequence[Case], choice: SetupChoice) -> list[str]:
    """Ours is today's version."""
    today, old = cases[0].matching.ours.model, cases[0].matching.theirs.model
    notes = [note for case in cases for note in _on_names(case.matching)]
    notes += (note for case in cases for note in _on_setups(case))
    if choice.players is None:
        ours, theirs = (list(map(str, one.game.players)) for one in (today, old))
        notes += _own("player count", ours, theirs, {n: n for n in ours if n in theirs}, "left out")
    return list(dict.fromkeys(notes))


def _on_names(matching: Matching) -> Iterator[str]:
    ours, theirs = matching.ours, matching.theirs
    yield from _own("field", fields_of(ours), fields_of(theirs), matching.fields)
    moves = {one.id: other.id for one, other in matching.moves.items()}
    yield from _own("move", ours.model.moves, theirs.model.moves, moves)
    yield from _own("ending", ours.model.endings, theirs.model.endings, matching.outcomes)
    for here, there in matching.classes:
        kinds = {id_of(one): id_of(other) for one, other in kinds_of(here, there).items()}
        yield from _own(f"{here.__name__} value", map(id_of, here), map(id_of, there), kinds)
    today, old = ours.model, theirs.model
    fate = "read by the baseline, unless --reading says otherwise"
    yield from _own("question", today.questions, old.questions, matching.questions, fate)
    for id, options in matching.options.items():
        own = today.options(id), old.options(matching.questions[id])
        yield from _own(f"{id} option", *own, options, "left out, unless it is played by default")
    yield from _own("unknown", ours.unknowns, theirs.unknowns, matching.unknowns, "kept fixed")


def _on_setups(case: Case) -> Iterator[str]:
    matching, ours, theirs = case.matching, case.ours, case.theirs
    for id, value in ours.settings.items():
        if (before := theirs.settings.get(id, value)) != value:
            yield f"The setting {id} was {before}, and is {value}."
    for id, other in matching.questions.items():
        if matching.options[id].get(ours.readings[id]) != theirs.readings[other]:
            yield f"{id} was read as {theirs.readings[other]}, and is read as {ours.readings[id]}."
    for id, other in matching.unknowns.items():
        if ours.unknowns[id] != theirs.unknowns[other]:
            yield f"The unknown {id} was {theirs.unknowns[other]}, and is {ours.unknowns[id]}."
        here, there = matching.ours.unknowns[id], matching.theirs.unknowns[other]
        if (here.low, here.high) != (there.low, there.high):
            yield f"The unknown {id} has another range. Only values that both allow count."
    if case.unknowns:
        system = system_of(matching.ours)
        if set(system.allowed) != set(Twin(system, case).allowed):
            yield "The two may allow other unknowns. Only values that both allow count."


def _own(
    noun: str,
    today: Iterable[str],
    old: Iterable[str],
    pairs: Mapping[str, str],
    fate: str = "",
) -> Iterator[str]:
    today, old = list(today), list(old)
    renamed = [f"{pairs[name]} is now {name}" for name in today if pairs.get(name, name) != name]
    added = [name for name in today if name not in pairs]
    dropped = [name for name in old if name not in pairs.values()]
    for names, what in (
        (renamed, "Renamed {}, it seems"),
        (added, "New {}"),
        (dropped, "Dropped {}"),
    ):
        if names:
            more = [f"{len(names) - _MOST_NAMED} more"] * (len(names) > _MOST_NAMED)
            remark = f" ({fate})" if fate and names is not renamed else ""
            told = listed([*names[:_MOST_NAMED], *more])
            yield f"{what.format(noun + 's' * bool(names[1:]))}: {told}{remark}."
