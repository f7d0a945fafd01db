"""What each kind of property means, step by step."""

from collections.abc import Iterable
from typing import Any

from verify.engines.reference.engine import Event, locating_faults
from verify.language.claims import ClaimKind
from verify.language.faults import Fault
from verify.model.members import Property


def triggers(claim: Property, event: Event) -> bool:
    """Whether a step breaks a property that must hold, or shows one that must be possible.

    A property whose own code faults is broken, and shows nothing. `can_loop` triggers where its
    function holds at rest; that the game returns there is for the caller to see.
    """
    try:
        with locating_faults():
            outcome = _outcome(claim, event)
    except Fault:
        return not claim.is_goal
    return outcome is not None and bool(outcome) == claim.is_goal


def own_fault(claim: Property, event: Event) -> Fault | None:
    """The fault in a property's own code at this step, if there is one."""
    try:
        with locating_faults():
            _outcome(claim, event)
    except Fault as fault:
        return fault
    return None


def _outcome(claim: Property, event: Event) -> Any:
    """The property's truth at this step, or None where it says nothing."""
    before, action, after = event.before, event.action, event.after
    if claim.moves:
        if action is None or action.move not in claim.moves:
            return None
        given = dict(zip(action.move.parameters, action.arguments, strict=True))
        return bool(claim.function(before, after, *(given[name] for name in claim.arguments)))
    match claim.kind:
        case ClaimKind.TERMINATES:
            if after.over:
                return None
            measure = _as_tuple(claim.function(after))
            falls = before is None or measure < _as_tuple(claim.function(before))
            return falls and min(measure) >= 0
        case ClaimKind.AT_REST | ClaimKind.CAN_LOOP if not event.at_rest:
            return None
        case ClaimKind.AT_END if not after.ended():
            return None
        case ClaimKind.FACT if action is not None:
            return None
    return bool(claim.function(after))


def _as_tuple(measure: Any) -> tuple[int, ...]:
    return measure if isinstance(measure, tuple) else (measure,)


class Monitor:
    """An observer that notes the first step at which each property triggers."""

    def __init__(self, claims: Iterable[Property]) -> None:
        self.waiting = list(claims)
        self.triggered: dict[Property, Event] = {}

    def __call__(self, event: Event) -> None:
        for claim in [claim for claim in self.waiting if triggers(claim, event)]:
            self.waiting.remove(claim)
            self.triggered[claim] = event
