"""What the native engine can look out for while it plays."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from verify.ir.nodes import Function
from verify.ir.program import Program
from verify.language.claims import ClaimKind
from verify.lowering.lower import lower_property
from verify.model.members import Move, Property
from verify.native.kernels.structs import AT_END, AT_REST, EVERY_STEP, GOING_ON, Watcher
from verify.native.kernels.words import NEVER

__all__ = ["NEVER", "Peak", "Truth", "Watch", "plan"]


@dataclass(frozen=True)
class Truth:
    """Triggers where a function of the state is true. Where it faults, it shows nothing."""

    function: Function
    every_step: bool = False
    """Look after automatic steps too, and not only at rest."""


@dataclass(frozen=True)
class Peak:
    """Keeps the greatest value that a function takes at rest."""

    function: Function


Watch: TypeAlias = Property | Truth | Peak

_WHEN = {
    ClaimKind.AT_REST: AT_REST,
    ClaimKind.CAN_LOOP: AT_REST,
    ClaimKind.AT_END: AT_END,
    ClaimKind.TERMINATES: GOING_ON,
}


class Plan(NamedTuple):
    watcher: Watcher
    functions: dict[Move | None, Function]
    """What to work out after a step of each move. None is the start."""
    needs_before: bool = False


def plan(program: Program, watch: Watch, from_set_up: bool) -> Plan:
    def everywhere(function: Function) -> dict[Move | None, Function]:
        return dict.fromkeys([None, *program.moves], function)

    if isinstance(watch, Peak):
        return Plan(Watcher(when=AT_REST, is_peak=True), everywhere(watch.function))
    if isinstance(watch, Truth):
        when = EVERY_STEP if watch.every_step else AT_REST
        return Plan(Watcher(when=when), everywhere(watch.function))
    watcher = Watcher(when=_WHEN.get(watch.kind, EVERY_STEP), is_goal=watch.is_goal)
    if watch.moves:
        # Unless it takes arguments, a property is the same function for all of its moves.
        functions: dict[Move | None, Function] = {
            move: lower_property(program, watch, move if watch.arguments else watch.moves[0])
            for move in watch.moves
        }
        return Plan(watcher, functions, needs_before=True)
    function = lower_property(program, watch, None)
    if watch.kind is ClaimKind.FACT:
        return Plan(watcher, {None: function} if from_set_up else {})
    watcher.measures = len(function.results)
    return Plan(watcher, everywhere(function), watch.kind is ClaimKind.TERMINATES)
