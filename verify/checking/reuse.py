"""Which verdicts still stand after an edit that changed only properties."""

from collections.abc import Mapping
from dataclasses import replace

from verify.checking.findings import Task
from verify.checking.plan import Checked
from verify.language.built_in import COVERAGE, ENDING_IN_REACH, FAULTS, NO_LOOP
from verify.language.claims import ClaimKind, Evidence
from verify.model.model import Model
from verify.results.verdict import Verdict


def what_stands(
    task: Task, earlier: Checked, old: Mapping[str, str], new: Mapping[str, str]
) -> Checked:
    """`old` and `new` have a digest of each property, in their order."""
    subjects, bases = task.subjects, dict[str, set[str]]()
    for one in earlier.verdicts:
        if one.property in subjects and _is_settled(task.model, one):
            basis = {one.property, *earlier.assumed.get(one.property, ())}
            basis |= bearing_on(task.model, one.property)
            # A proof may assume only the lemmas above it, so their order counts.
            then, now = ([it for it in own.items() if it[0] in basis] for own in (old, new))
            if then == now:
                bases[one.property] = basis
    # What a narrowed check has assumed has no verdict, and must be unchanged with all below it.
    has_only_grown = [it for it in new.items() if it[0] in old] == list(old.items())
    needed = {*subjects} if has_only_grown else {*subjects, *old}
    while fallen := [id for id, basis in bases.items() if (basis & needed) - bases.keys()]:
        bases = {id: basis for id, basis in bases.items() if id not in fallen}
    if not bases:
        return Checked(task.game, ())
    kept = (one for one in earlier.verdicts if one.property in bases)
    return replace(
        earlier,
        verdicts=tuple(replace(one, where=subjects[one.property].where) for one in kept),
        assumed={id: own for id, own in earlier.assumed.items() if id in bases},
    )


def bearing_on(model: Model, id: str) -> set[str]:
    """The properties that a built-in verdict hangs on, though no proof of it assumes them."""
    kinds, others = list[ClaimKind](), list[str]()
    if id in COVERAGE:
        kinds = [ClaimKind.FACT]
    elif id in (NO_LOOP, ENDING_IN_REACH):
        kinds, others = [ClaimKind.TERMINATES, ClaimKind.CAN_LOOP], [NO_LOOP, *FAULTS]
    return {*others, *(one.id for one in model.properties.values() if one.kind in kinds)}


def _is_settled(model: Model, verdict: Verdict) -> bool:
    """Whether it passes, and no further lemma could make it stronger."""
    if not verdict.is_ok() or verdict.vacuous is not False:
        return False
    if not all(one.trace for one in verdict.exclusions):
        return False
    claim = model.properties.get(verdict.property)
    has_no_proof = verdict.property == ENDING_IN_REACH or (claim and claim.needs != Evidence.PROVED)
    return bool(has_no_proof) or verdict.verdict in (Evidence.PROVED, Evidence.WITNESSED)
