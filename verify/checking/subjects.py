"""What there is to check: a model's own properties, and those that every game gets."""

from dataclasses import dataclass

from verify.checking.plan import GRAPH, HYPOTHESIS, PLAYOUTS, REFERENCE, Z3, Plan
from verify.errors import Location, look_up
from verify.language.claims import ClaimKind, Evidence
from verify.language.faults import FaultKind
from verify.model.members import Property
from verify.model.model import Model

HIDDEN = "hidden-stays-hidden"
FAIR_POLICIES = "policies-see-only-their-view"
ENDING_IN_REACH = "an-ending-stays-in-reach"
NO_LOOP = "no-endless-play"
MOVES, CLAUSES, ENDINGS, OPTIONS = COVERAGE = (
    "every-move-is-played",
    "every-clause-is-used",
    "every-ending-is-reached",
    "every-option-is-played",
)
FAULTS = {
    FaultKind.RANGE.value: "Every number stays within its declared range.",
    FaultKind.EMPTY_ZONE.value: "Nothing is drawn from an empty zone.",
    FaultKind.NO_MOVE.value: "Some move is legal until the game ends.",
    FaultKind.TWO_MOVERS.value: "One player, or chance, moves at a time.",
    FaultKind.NO_WINNER.value: "Each ending has a winner.",
    FaultKind.TWO_ENDINGS.value: "The game never reaches two endings at once.",
    FaultKind.RUNAWAY.value: "Steps that happen by themselves come to a stop.",
}
_TEXTS = {
    **FAULTS,
    ENDING_IN_REACH: "An ending can be reached from every state.",
    NO_LOOP: "Play never comes back to a state that it has been in.",
    HIDDEN: "A player learns nothing hidden, except where the rules reveal it.",
    FAIR_POLICIES: "A policy decides by what its player sees.",
    MOVES: "Every move is made in some game.",
    CLAUSES: "Every clause is carried out in some game.",
    ENDINGS: "Every ending is reached in some game.",
    OPTIONS: "Every option of every question is played in some game.",
}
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
    every |= {id: _built_in(model, id) for id in _TEXTS if _applies(model, id)}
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
    else:
        engines = frozenset({GRAPH, PLAYOUTS} if id in (ENDING_IN_REACH, NO_LOOP) else {REFERENCE})
    needs = Evidence.WITNESSED if id in COVERAGE else Evidence.TESTED
    return Subject(id, _TEXTS[id], needs, model.where, engines)


def _applies(model: Model, id: str) -> bool:
    if id == NO_LOOP:
        return all(claim.kind is not ClaimKind.CAN_LOOP for claim in model.properties.values())
    if id == OPTIONS:
        return bool(model.questions)
    if id in (HIDDEN, FAIR_POLICIES):
        parameters = model.shape(model.setup()).parameters.values()
        has_secrets = any(one.secret for of_move in parameters for one in of_move)
        return has_secrets and (id == HIDDEN or bool(model.policies))
    return True
