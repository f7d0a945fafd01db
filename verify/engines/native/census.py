"""Seeing at a glance that a game has very many states: random games would else meet."""

import math

import numpy as np

from verify.engines.native.codegen.buffers import Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.kernels.dice import pick_offered, seed_dice
from verify.engines.native.kernels.engine import begin, make, step_of, weigh_moves
from verify.engines.native.kernels.monitor import outcome_of
from verify.engines.native.kernels.packing import hash_of, pack
from verify.engines.native.kernels.structs import Runner
from verify.engines.native.machine import Machine, slices
from verify.language.game import Game

DEPTHS = (4, 16, 32, 64, 128)
_MEETINGS = 20
_LEAST_BYTES = 24
"""Beside a state itself: for finding it, and for the move that leads to it."""


def outgrows(machine: Machine, start: Game | None, most_bytes: int) -> bool:
    """Whether the states and their moves need more memory than that. False says nothing.

    If they fitted, these games would meet 20 times or more on average. So True is wrong about
    once in 10⁸.
    """
    states = most_bytes // (8 * machine.rules.packed_words + _LEAST_BYTES)
    games = math.isqrt(2 * _MEETINGS * states) + _MEETINGS
    run, given, state, packed = (
        machine.run(),
        machine.given(start),
        machine.state(),
        machine.state(),
    )
    for depth in DEPTHS:
        for count in (games // 32, games // 4, games + games // 2):
            hashes = Words.zeros(count)
            for first, stop in slices(count):
                _play_to(run, given, state, packed, hashes, first, stop, depth)
            going = hashes.array[hashes.array != 0]
            if len(np.unique(going)) < len(going) or 2 * len(going) < count:
                break
            if len(going) >= games:
                return True
    return False


@kernel
def _play_to(
    run: Runner,
    start: Words,
    state: Words,
    packed: Words,
    hashes: Words,
    first: int,
    stop: int,
    depth: int,
) -> None:
    """A game that is over by then, or faults, keeps its 0."""
    for game in range(first, stop):
        seed_dice(run, 0, game)
        is_over = begin(run, state, start) or outcome_of(state)
        for _ in range(depth):
            is_over = is_over or _move_at_random(run, state) or outcome_of(state)
        if not is_over:
            pack(run.rules, state, packed)
            hashes[game] = hash_of(packed, run.rules.packed_words) | 1


@kernel
def _move_at_random(run: Runner, state: Words) -> int:
    phase = run.rules.phases[step_of(state)]
    if fault := weigh_moves(run, state, phase):
        return fault
    move = pick_offered(run, phase)
    return make(run, state, move, run.position)
