"""Seeded games, with what happens on the way: who leads, and which moves are chosen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify.engines.native.codegen.buffers import Halves, Routine, Struct, Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.kernels.engine import action_of, apply, begin, list_legal
from verify.engines.native.kernels.structs import Runner
from verify.engines.native.kernels.words import NEVER
from verify.engines.native.machine import Machine, slices
from verify.engines.native.playouts import (
    Games,
    PlayoutJob,
    Playouts,
    play_games,
    playout_job,
    results_of,
)
from verify.engines.reference.playout import MOST_MOVES
from verify.language.policies import Policy

OFFERED, CHOSEN, BY_CHANCE, COLUMNS = range(4)
WHOLE = 2**20
"""What one pick counts for in the column `BY_CHANCE`."""


class Courses(NamedTuple):
    """A seat leads if it would win were the game to end now, unless all would.

    The lead changes when it goes to seats none of which had it last.
    Only games that are over count.
    """

    played: Playouts
    lead_changes: NDArray[np.int32]
    halfway_leader: NDArray[np.int32]
    """The first of the seats that lead after half of the game's moves, or NEVER."""
    choices: NDArray[np.int64]
    """A row for each action and then for each move, where there was something else to do."""


def courses(machine: Machine, seed: int, games: Games, policies: Sequence[Policy]) -> Courses:
    actions, moves = machine.shape.actions, list(machine.model.moves.values())
    job = _CourseJob(
        games=playout_job(machine, seed, games, policies, (), None, MOST_MOVES),
        run=machine.run(),
        state=machine.state(),
        wins=machine.routine(machine.program.wins),
        leads=Halves.zeros(machine.shape.players),
        led=Halves.zeros(machine.shape.players),
        move_row=Halves.of([len(actions) + moves.index(one.move) for one in actions]),
        lead_changes=Halves.zeros(len(games)),
        halfway_leader=Halves.of([NEVER] * len(games)),
        choices=Words.zeros(len(actions) + len(moves), COLUMNS),
    )
    for first, stop in slices(len(games)):
        _follow_games(job, first, stop)
        machine.refuse_overflow(job.games.run)
        machine.refuse_overflow(job.run)
    played = results_of(machine, job.games, games)
    return Courses(played, job.lead_changes.array, job.halfway_leader.array, job.choices.array)


class _CourseJob(Struct):
    games: PlayoutJob
    run: Runner
    """For going through a game again, with no policy."""
    state: Words
    wins: Routine
    leads: Halves
    led: Halves
    """By seat: whether it leads now, and whether it did when last any seat led."""
    move_row: Halves
    lead_changes: Halves
    halfway_leader: Halves
    choices: Words


@kernel
def _follow_games(job: _CourseJob, first: int, stop: int) -> None:
    for row in range(first, stop):
        play_games(job.games, row, row + 1)
        if job.games.outcomes[row]:
            _review(job, row)


@kernel
def _review(job: _CourseJob, row: int) -> None:
    run, state, moves = job.run, job.state, job.games.moves[row]
    begin(run, state, job.games.start)
    for seat in range(run.rules.players):
        job.led[seat] = 0
    for made in range(moves + 1):
        if (leader := _leader(job)) != NEVER:
            job.lead_changes[row] += _takes_over(job)
        if made == moves // 2:
            job.halfway_leader[row] = leader
        if made < moves:
            list_legal(run, state)
            if run.mover != NEVER and run.count > 1:
                _count_choice(job, job.games.taken[made])
            apply(run, state, job.games.taken[made])


@kernel
def _leader(job: _CourseJob) -> int:
    """Fills in `leads`. Where `wins` faults before the end, the seat does not lead."""
    run, first, count = job.run, NEVER, 0
    for seat in range(run.rules.players):
        fault = job.wins(job.state, run.config, run.before, seat, run.out)
        job.leads[seat] = not fault and run.out[0]
        if job.leads[seat]:
            first, count = first if count else seat, count + 1
    return NEVER if count == run.rules.players else first


@kernel
def _takes_over(job: _CourseJob) -> bool:
    had_one, is_kept = 0, 0
    for seat in range(job.run.rules.players):
        had_one |= job.led[seat]
        is_kept |= job.led[seat] & job.leads[seat]
    for seat in range(job.run.rules.players):
        # A seat that only draws level has not had the lead yet.
        job.led[seat] = job.leads[seat] & (job.led[seat] | (not is_kept))
    return had_one != 0 and not is_kept


@kernel
def _count_choice(job: _CourseJob, chosen: int) -> None:
    run, latest = job.run, NEVER
    first, last = action_of(run.choices[0]), action_of(run.choices[run.count - 1])
    has_several, share = job.move_row[first] != job.move_row[last], WHOLE // run.count
    for at in range(run.count):
        action = action_of(run.choices[at])
        job.choices[action * COLUMNS + OFFERED] += 1
        job.choices[action * COLUMNS + BY_CHANCE] += share
        if has_several:
            job.choices[job.move_row[action] * COLUMNS + OFFERED] += job.move_row[action] != latest
            job.choices[job.move_row[action] * COLUMNS + BY_CHANCE] += share
            latest = job.move_row[action]
    job.choices[chosen * COLUMNS + CHOSEN] += 1
    job.choices[job.move_row[chosen] * COLUMNS + CHOSEN] += has_several
