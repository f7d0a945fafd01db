"""What the native engine can look out for while it plays."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from verify.compiler.ir.nodes import CellArray, Function, Load, Store, walk
from verify.compiler.ir.program import Program
from verify.compiler.lowering.lower import lower_property
from verify.engines.native.kernels.structs import AT_END, AT_REST, EVERY_STEP, GOING_ON, Watcher
from verify.engines.native.kernels.words import NEVER
from verify.language.claims import ClaimKind
from verify.model.members import Move, Property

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


class WatchPlan(NamedTuple):
    watcher: Watcher
    functions: Mapping[Function, Sequence[Move | None]]
    """What to work out, and after the steps of which moves. None is the start."""
    needs_before: bool = False


def plan(program: Program, watch: Watch, from_set_up: bool, first_only: bool) -> WatchPlan:
    if isinstance(watch, Peak):
        watcher, function = Watcher(when=AT_REST, is_peak=True), watch.function
    elif isinstance(watch, Truth):
        watcher, function = (
            Watcher(when=EVERY_STEP if watch.every_step else AT_REST),
            watch.function,
        )
    else:
        watcher = Watcher(when=_WHEN.get(watch.kind, EVERY_STEP), is_goal=watch.is_goal)
        if watch.moves:
            # Unless it takes arguments, a property is the same function for all of its moves.
            groups = [[move] for move in watch.moves] if watch.arguments else [list(watch.moves)]
            return WatchPlan(
                watcher, {lower_property(program, watch, g[0]): g for g in groups}, True
            )
        function = lower_property(program, watch, None)
        if watch.kind is ClaimKind.FACT:
            return WatchPlan(watcher, {function: [None]} if from_set_up else {})
        watcher.measures = len(function.results)
    moves = list(program.moves)
    if first_only and watcher.when == EVERY_STEP:
        read = _arrays(function, Load)
        moves = [move for move in moves if read & _arrays(program.moves[move].effect, Store)]
    return WatchPlan(watcher, {function: [None, *moves]}, watcher.when == GOING_ON)


@functools.lru_cache(maxsize=1024)
def _arrays(function: Function, access: type[Load | Store]) -> set[CellArray]:
    return {one.array for one in walk(function.body) if isinstance(one, access)}
