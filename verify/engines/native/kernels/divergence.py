"""Whether two readings part. `verify.engines.reference.divergence` is the original."""

from verify.engines.native.codegen.buffers import Struct, Words
from verify.engines.native.codegen.faults import KIND_BITS
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.kernels.engine import action_of, find_scores, list_legal, weight_of
from verify.engines.native.kernels.monitor import has_ended, outcome_of
from verify.engines.native.kernels.structs import Runner
from verify.engines.native.kernels.words import equal


class Side(Struct):
    """A game under one of the setups that are compared."""

    run: Runner
    state: Words
    differs_in: int = 0
    """The bits of the readings and unknowns in which it is not the baseline."""
    move_fault: int = 0
    rest_fault: int = 0
    """In listing the moves or the scores of the state that was reached."""


@kernel
def settle(side: Side, move_fault: int) -> None:
    """After a move, list the moves that follow or the final scores."""
    side.move_fault, side.rest_fault = move_fault, 0
    if not move_fault and has_ended(side.run, side.state):
        side.rest_fault = find_scores(side.run, side.state)
    elif not move_fault and not outcome_of(side.state):
        side.rest_fault = list_legal(side.run, side.state)


@kernel
def diverge(one: Side, other: Side) -> bool:
    """Both sides are settled."""
    a, b, rules = one.run, other.run, one.run.rules
    if one.move_fault or other.move_fault:
        return _kind(one.move_fault) != _kind(other.move_fault)
    if not equal(one.state, other.state, rules.words):
        return True
    if one.rest_fault or other.rest_fault:
        return _kind(one.rest_fault) != _kind(other.rest_fault)
    if has_ended(a, one.state):
        for seat in range(rules.players):
            if a.winners[seat] != b.winners[seat] or a.scores[seat] != b.scores[seat]:
                return True
    elif not outcome_of(one.state):
        return a.count != b.count or a.mover != b.mover or not _in_proportion(a, b)
    return False


@kernel
def _kind(fault: int) -> int:
    return fault and 1 + (fault & KIND_BITS)


@kernel
def _in_proportion(a: Runner, b: Runner) -> bool:
    for at in range(a.count):
        ours, theirs = a.choices[at], b.choices[at]
        is_as_likely = weight_of(ours) * b.total == weight_of(theirs) * a.total
        if action_of(ours) != action_of(theirs) or not is_as_likely:
            return False
    return True
