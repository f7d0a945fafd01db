"""Where games under other readings first go another way."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from verify.engines.native.codegen.buffers import Halves, PointerArray, Struct, Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.codegen.memory import CONSULTED
from verify.engines.native.kernels.dice import pick, seed_dice
from verify.engines.native.kernels.divergence import Side, diverge, settle
from verify.engines.native.kernels.engine import apply, begin, keep_preferred
from verify.engines.native.kernels.monitor import outcome_of
from verify.engines.native.kernels.words import NEVER, copy
from verify.engines.native.machine import Machine, slices
from verify.engines.native.playouts import Games, numbers_of
from verify.engines.reference.playout import MOST_MOVES
from verify.language.policies import Policy
from verify.model.setup import Setup


def partings(
    machine: Machine,
    others: Sequence[Setup],
    seed: int,
    games: Games,
    *,
    policies: Sequence[Policy] = (),
    progress: Callable[[int], None] | None = None,
) -> NDArray[np.int32]:
    """For each of the machine's games and each other setup, the moves made when they part.

    NEVER if they do not. `verify.engines.reference.divergence` says what parting is.
    """
    job = _DivergenceJob(
        baseline=side_of(machine, machine.setup, policies),
        others=PointerArray(side_of(machine, setup) for setup in others),
        width=len(others),
        seed=seed,
        games=numbers_of(games),
        before=machine.state(),
        no_start=machine.given(None),
        parted=Halves.zeros(len(games), len(others)),
    )
    job.parted.array.fill(NEVER)
    for first, stop in slices(len(games), progress):
        _follow_games(job, first, stop)
        for side in (job.baseline, *job.others):
            machine.refuse_overflow(side.run)
    return job.parted.array


class _DivergenceJob(Struct):
    baseline: Side
    others: PointerArray[Side]
    width: int
    seed: int
    games: Words
    before: Words
    no_start: Words
    parted: Halves


def side_of(baseline: Machine, setup: Setup, policies: Sequence[Policy] = ()) -> Side:
    if baseline.model.shape(setup) is not baseline.shape:
        raise ValueError("only setups with the same players and settings can be compared")
    layout, differs_in = baseline.program.layout, 0
    ours, theirs = layout.encode_setup(baseline.setup), layout.encode_setup(setup)
    for array in layout.config:
        cells = slice(array.offset, array.offset + array.size)
        if ours[cells] != theirs[cells]:
            differs_in |= baseline.memory.config_bit(array)
    run = Machine(baseline.model, setup, quick=baseline.quick).run(policies=policies)
    return Side(run=run, state=baseline.state(), differs_in=differs_in)


@kernel
def _follow_games(job: _DivergenceJob, first: int, stop: int) -> None:
    for row in range(first, stop):
        seed_dice(job.baseline.run, job.seed, job.games[row])
        _follow(job, job.parted[row * job.width :])


@kernel
def _follow(job: _DivergenceJob, parted: Halves) -> None:
    """A move is made again under another setup only if it read something that differs there."""
    baseline, run, words = job.baseline, job.baseline.run, job.baseline.run.rules.words
    action, open_bits = NEVER, -1
    for moves in range(MOST_MOVES + 1):
        run.config[CONSULTED] = 0
        _arrive(job, baseline, action)
        if run.config[CONSULTED] & open_bits:
            open_bits = 0
            for at in range(job.width):
                other = job.others[at]
                if parted[at] == NEVER and other.differs_in & run.config[CONSULTED]:
                    copy(other.state, job.before, words)
                    _arrive(job, other, action)
                    if diverge(baseline, other):
                        parted[at] = moves
                if parted[at] == NEVER:
                    open_bits |= other.differs_in
        is_over = baseline.move_fault or baseline.rest_fault or outcome_of(baseline.state)
        if is_over or not open_bits or keep_preferred(run, baseline.state):
            return
        action = pick(run)
        copy(job.before, baseline.state, words)


@kernel
def _arrive(job: _DivergenceJob, side: Side, action: int) -> None:
    run, state = side.run, side.state
    settle(side, begin(run, state, job.no_start) if action == NEVER else apply(run, state, action))
