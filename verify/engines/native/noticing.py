"""Whether players would notice that somebody else reads the rules otherwise.

They do once a move is made that the other reading forbids, or the table or the result is one that
it could not give. A further choice is not noticed as long as it is made the way that the other
reading prescribes, and neither is a legal move that nobody makes.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from verify.engines.native.codegen.buffers import Bytes, PointerArray, Struct, Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.codegen.memory import CONSULTED
from verify.engines.native.divergence import side_of
from verify.engines.native.kernels.dice import pick, seed_dice
from verify.engines.native.kernels.divergence import Side, diverge, settle
from verify.engines.native.kernels.engine import action_of, apply, begin, keep_preferred
from verify.engines.native.kernels.monitor import outcome_of
from verify.engines.native.kernels.words import NEVER, as_halves, copy, equal
from verify.engines.native.machine import Machine, slices
from verify.engines.native.playouts import Games, numbers_of
from verify.engines.reference.playout import MOST_MOVES
from verify.language.policies import Policy
from verify.model.setup import Setup

FURTHER_CHOICES = 3
"""How many decisions in a row one reading may have where the other has none."""


def noticed(
    machine: Machine,
    others: Sequence[Setup],
    seed: int,
    games: Games,
    *,
    policies: Sequence[Policy] = (),
) -> NDArray[np.bool_]:
    """For each of the machine's games and each other setup."""
    job = _NoticingJob(
        played=side_of(machine, machine.setup, policies),
        onlookers=PointerArray(_onlooker(machine, setup) for setup in others),
        width=len(others),
        seed=seed,
        games=numbers_of(games),
        before=machine.state(),
        no_start=machine.given(None),
        found=Bytes.zeros(len(games), len(others)),
    )
    for first, stop in slices(len(games), None):
        _watch_games(job, first, stop)
        for side in (job.played, *(one.side for one in job.onlookers)):
            machine.refuse_overflow(side.run)
    return job.found.array.view(np.bool_)


class _Onlooker(Struct):
    """Follows the game that is played, by another reading."""

    side: Side
    trial: Side
    """For trying out its choices."""
    is_listed: bool = False
    """Whether its legal moves may be other than the game's."""
    waited: int = 0
    """For how many choices that it does not have."""


class _NoticingJob(Struct):
    played: Side
    onlookers: PointerArray[_Onlooker]
    width: int
    seed: int
    games: Words
    before: Words
    no_start: Words
    found: Bytes


def _onlooker(machine: Machine, setup: Setup) -> _Onlooker:
    return _Onlooker(side=side_of(machine, setup), trial=side_of(machine, setup))


@kernel
def _watch_games(job: _NoticingJob, first: int, stop: int) -> None:
    for row in range(first, stop):
        seed_dice(job.played.run, job.seed, job.games[row])
        for at in range(job.width):
            onlooker = job.onlookers[at]
            onlooker.waited = 0
        _watch(job, job.found[row * job.width :])


@kernel
def _watch(job: _NoticingJob, found: Bytes) -> None:
    played, run, words = job.played, job.played.run, job.played.run.rules.words
    action, left = NEVER, job.width
    for _ in range(MOST_MOVES + 1):
        run.config[CONSULTED] = 0
        _arrive(job, played, action)
        consulted = run.config[CONSULTED]
        for at in range(job.width):
            onlooker = job.onlookers[at]
            onlooker.is_listed = False
            if not found[at] and (onlooker.waited or onlooker.side.differs_in & consulted):
                if not onlooker.waited:
                    copy(onlooker.side.state, job.before, words)
                    _arrive(job, onlooker.side, action)
                if not _keeps_up(played, onlooker):
                    found[at], left = 1, left - 1
        if not left or _is_over(played) or keep_preferred(run, played.state):
            return
        action = pick(run)
        for at in range(job.width):
            onlooker = job.onlookers[at]
            if onlooker.is_listed and not _allows(onlooker.side, action, run.mover):
                found[at], left = 1, left - 1
        copy(job.before, played.state, words)


@kernel
def _arrive(job: _NoticingJob, side: Side, action: int) -> None:
    run, state = side.run, side.state
    settle(side, begin(run, state, job.no_start) if action == NEVER else apply(run, state, action))


@kernel
def _keeps_up(played: Side, onlooker: _Onlooker) -> bool:
    side = onlooker.side
    if played.move_fault or side.move_fault:
        return not diverge(played, side)
    is_level = equal(played.state, side.state, played.run.rules.words)
    if is_level or (not onlooker.waited and _chooses_alike(played, onlooker)):
        onlooker.waited = 0
        if _is_over(played) or _is_over(side):
            return not diverge(played, side)
        onlooker.is_listed = True
        return True
    onlooker.waited += 1
    return _is_deciding(played) and onlooker.waited <= FURTHER_CHOICES


@kernel
def _chooses_alike(played: Side, onlooker: _Onlooker) -> bool:
    """Make the choices that bring the onlooker to the table that is played, if there are such."""
    side, trial, words = onlooker.side, onlooker.trial, played.run.rules.words
    if not _is_deciding(side) or _step(side) == _step(played):
        return False
    for first in range(side.run.count):
        choice = action_of(side.run.choices[first])
        copy(trial.state, side.state, words)
        settle(trial, apply(trial.run, trial.state, choice))
        is_there = not trial.move_fault and equal(trial.state, played.state, words)
        is_asked_again = _is_deciding(trial) and _step(trial) == _step(side)
        for second in range(trial.run.count if is_asked_again else 0):
            if not is_there:
                copy(trial.state, side.state, words)
                apply(trial.run, trial.state, choice)
                fault = apply(trial.run, trial.state, action_of(trial.run.choices[second]))
                is_there = not fault and equal(trial.state, played.state, words)
        if is_there:
            copy(side.state, played.state, words)
            settle(side, 0)
            return True
    return False


@kernel
def _allows(side: Side, action: int, mover: int) -> bool:
    at = 0
    while at < side.run.count and action_of(side.run.choices[at]) != action:
        at += 1
    return at < side.run.count and side.run.mover == mover


@kernel
def _is_over(side: Side) -> bool:
    return side.move_fault != 0 or side.rest_fault != 0 or outcome_of(side.state) != 0


@kernel
def _is_deciding(side: Side) -> bool:
    return not _is_over(side) and side.run.mover != NEVER


@kernel
def _step(side: Side) -> int:
    return as_halves(side.state)[1]
