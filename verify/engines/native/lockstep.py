"""Playing the same seeded games in two different models, until they go different ways."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from verify.compiler.ir.nodes import Function
from verify.engines.native.codegen.buffers import Halves, Routine, Struct, Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.kernels.dice import pick, seed_dice
from verify.engines.native.kernels.divergence import Side, settle
from verify.engines.native.kernels.engine import action_of, apply, begin, keep_preferred, weight_of
from verify.engines.native.kernels.monitor import has_ended, outcome_of
from verify.engines.native.kernels.words import NEVER, equal
from verify.engines.native.machine import Machine, slices
from verify.engines.native.playouts import Games, numbers_of
from verify.engines.reference.playout import MOST_MOVES
from verify.language.policies import Policy
from verify.model.actions import Action


def in_lockstep(
    machines: tuple[Machine, Machine],
    tables: tuple[Function, Function],
    actions: Mapping[Action, Action],
    seed: int,
    games: Games,
    *,
    policies: Sequence[Policy] = (),
    progress: Callable[[int], None] | None = None,
) -> NDArray[np.int32]:
    """For each game of the first machine, the moves made when the second parts from it, or NEVER.

    `tables` give the numbers that have to be equal, the outcome among them. Who sees what is not
    looked at.
    """
    ours, theirs = machines
    width, their_action = len(tables[0].results), Halves.of([NEVER] * len(ours.shape.actions))
    for one, other in actions.items():
        their_action[one.number] = other.number
    job = _LockstepJob(
        ours=Side(run=ours.run(policies=policies), state=ours.state()),
        theirs=Side(run=theirs.run(), state=theirs.state()),
        our_table=ours.routine(tables[0]),
        their_table=theirs.routine(tables[1]),
        width=width,
        numbers=Words.zeros(2, width),
        their_action=their_action,
        weights=Words.zeros(len(theirs.shape.actions)),
        seed=seed,
        games=numbers_of(games),
        no_start=ours.given(None),
        parted=Halves.zeros(len(games)),
    )
    for first, stop in slices(len(games), progress):
        _follow_games(job, first, stop)
        ours.refuse_overflow(job.ours.run)
        theirs.refuse_overflow(job.theirs.run)
    return job.parted.array


class _LockstepJob(Struct):
    ours: Side
    theirs: Side
    our_table: Routine
    their_table: Routine
    width: int
    numbers: Words
    their_action: Halves
    weights: Words
    """By their action. All are 0 between two looks."""
    seed: int
    games: Words
    no_start: Words
    parted: Halves


@kernel
def _follow_games(job: _LockstepJob, first: int, stop: int) -> None:
    for row in range(first, stop):
        seed_dice(job.ours.run, job.seed, job.games[row])
        job.parted[row] = _follow(job)


@kernel
def _follow(job: _LockstepJob) -> int:
    ours, theirs = job.ours, job.theirs
    settle(ours, begin(ours.run, ours.state, job.no_start))
    settle(theirs, begin(theirs.run, theirs.state, job.no_start))
    for moves in range(MOST_MOVES + 1):
        here, there = ours.move_fault or ours.rest_fault, theirs.move_fault or theirs.rest_fault
        if here or there:
            return NEVER if here and there else moves
        if _differ(job):
            return moves
        if outcome_of(ours.state) or keep_preferred(ours.run, ours.state):
            break
        action = pick(ours.run)
        settle(ours, apply(ours.run, ours.state, action))
        settle(theirs, apply(theirs.run, theirs.state, job.their_action[action]))
    return NEVER


@kernel
def _differ(job: _LockstepJob) -> bool:
    a, b, state, theirs = job.ours.run, job.theirs.run, job.ours.state, job.numbers[job.width :]
    job.our_table(state, a.config, a.before, 0, job.numbers)
    job.their_table(job.theirs.state, b.config, b.before, 0, theirs)
    if not equal(job.numbers, theirs, job.width):
        return True
    if has_ended(a, state):
        for seat in range(a.rules.players):
            if a.winners[seat] != b.winners[seat] or a.scores[seat] != b.scores[seat]:
                return True
    if outcome_of(state):
        return False
    return a.count != b.count or a.mover != b.mover or not _are_as_likely(job)


@kernel
def _are_as_likely(job: _LockstepJob) -> bool:
    a, b, alike = job.ours.run, job.theirs.run, 0
    for at in range(b.count):
        job.weights[action_of(b.choices[at])] = weight_of(b.choices[at])
    for at in range(a.count):
        if (action := job.their_action[action_of(a.choices[at])]) != NEVER:
            alike += weight_of(a.choices[at]) * b.total == job.weights[action] * a.total
    for at in range(b.count):
        job.weights[action_of(b.choices[at])] = 0
    return alike == a.count
