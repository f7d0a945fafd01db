"""What there is to check: a model's own properties, and those that every game gets."""

from dataclasses import dataclass

from verify.checking.plan import Plan
from verify.language.built_in import (
    ANY_ORDER,
    BUILT_IN,
    COVERAGE,
    ENDING_IN_REACH,
    FAIR_POLICIES,
    FAULTS,
    HIDDEN,
    NO_LOOP,
    OPTIONS,
    SECRECY,
)
from verify.language.claims import ClaimKind, Evidence
from verify.model.members import Property
from verify.model.model import Model
from verify.results.engine_names import GRAPH, HYPOTHESIS, PLAYOUTS, REFERENCE, Z3
from verify.support.errors import Location, look_up

_SAFETY_ENGINES = frozenset({Z3, PLAYOUTS, GRAPH, HYPOTHESIS})


@dataclass(frozen=True)
class Subject:
    """One line of a check's result. A built-in one has no `claim`."""

    id: str
    text: str
    needs: Evidence
    where: Location
    engines: frozenset[str]
    """Those that can settle it."""
    claim: Property | None = None


def subjects(model: Model, plan: Plan) -> dict[str, Subject]:
    """Those that the plan names; else all that its engines can speak of."""
    every = {claim.id: _own(claim) for claim in model.properties.values()}
    every |= {id: _built_in(model, id) for id in BUILT_IN if _applies(model, id)}
    if plan.properties:
        return {id: look_up(f"property of {model.id}", id, every) for id in plan.properties}
    return {id: one for id, one in every.items() if one.engines & set(plan.engines)}


def _own(claim: Property) -> Subject:
    engines = _SAFETY_ENGINES
    if claim.is_goal:
        engines = frozenset({PLAYOUTS, GRAPH, REFERENCE})
    return Subject(claim.id, claim.text, claim.needs, claim.where, engines, claim)


def _built_in(model: Model, id: str) -> Subject:
    if id in FAULTS:
        engines = _SAFETY_ENGINES
    elif id in SECRECY:
        engines = frozenset({Z3, REFERENCE})
    else:
        engines = frozenset({GRAPH, PLAYOUTS} if id in (ENDING_IN_REACH, NO_LOOP) else {REFERENCE})
    needs = Evidence.WITNESSED if id in COVERAGE else Evidence.TESTED
    return Subject(id, BUILT_IN[id], needs, model.where, engines)


def _applies(model: Model, id: str) -> bool:
    if id == NO_LOOP:
        return all(claim.kind is not ClaimKind.CAN_LOOP for claim in model.properties.values())
    if id == OPTIONS:
        return bool(model.questions)
    if id in (HIDDEN, FAIR_POLICIES):
        return model.shape(model.setup()).has_secrets and (id == HIDDEN or bool(model.policies))
    if id == ANY_ORDER:
        return any(move.is_simultaneous for move in model.moves.values())
    return True
