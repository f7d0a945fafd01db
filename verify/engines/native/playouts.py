"""Seeded games, the same ones that `verify.engines.reference.playout` plays."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from verify.engines.native.codegen.buffers import Bytes, Halves, Hook, PointerArray, Struct, Words
from verify.engines.native.codegen.faults import fault_of
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.kernels.dice import pick, pick_offered, seed_dice
from verify.engines.native.kernels.engine import (
    begin,
    find_scores,
    keep_preferred,
    list_offers,
    make,
    step_of,
    weigh_moves,
)
from verify.engines.native.kernels.monitor import outcome_of, reset_watchers
from verify.engines.native.kernels.structs import Phase, Rules, Runner
from verify.engines.native.machine import Machine, slices
from verify.engines.native.rules import plain_runs
from verify.engines.native.warming import Warming
from verify.engines.native.watches import NEVER, Watch
from verify.engines.reference.playout import MOST_MOVES
from verify.language.faults import Fault
from verify.language.game import Game
from verify.language.policies import Policy
from verify.model.actions import Action

Games: TypeAlias = Sequence[int] | NDArray[np.integer]
"""The numbers of some games of a seed."""


@dataclass(frozen=True)
class Playouts:
    """A row for each game. One that faulted has no outcome, scores or winners."""

    games: Games
    moves: NDArray[np.int32]
    """Decisions and chance moves. One that faults counts."""
    decisions: NDArray[np.int32]
    outcomes: NDArray[np.int32]
    """0 if unfinished, else 1 + the position in `Model.outcomes`."""
    scores: NDArray[np.int64]
    winners: NDArray[np.bool_]
    faults: dict[int, Fault]
    """By the game's number. Those of ratings and of the last scores are among them."""
    triggered: NDArray[np.int32]
    """For each watch, the moves made when it first triggered or reached its peak; or NEVER."""
    peaks: NDArray[np.int64]
    fired: dict[str, int]
    """For each move that was made, automatic ones too, the first game with it."""
    to_first_fault: list[Action]
    """The moves of the first game that faulted. A seed alone may not repeat a bot's."""


def playouts(
    machine: Machine,
    seed: int,
    games: Games,
    *,
    policies: Sequence[Policy] = (),
    watch: Sequence[Watch] = (),
    start: Game | None = None,
    most_moves: int = MOST_MOVES,
    progress: Callable[[int], None] | None = None,
) -> Playouts:
    """`progress` is told how many games were played since its last call."""
    job = playout_job(machine, seed, games, policies, watch, start, most_moves)
    for first, stop in slices(len(games), progress):
        play_games(job, first, stop)
        machine.refuse_overflow(job.run)
        if stop and not machine.quick and (loop := playing_loop(job.run)):
            moves = int(job.moves.array[first:stop].sum())
            loop.note(moves, ahead=moves * (len(games) - stop) // (stop - first))
            job.fitted = loop.fitted
    return results_of(machine, job, games)


def playing_loop(run: Runner) -> Warming | None:
    """None with watchers or minds, which take so much of the time that fitting gains little."""
    if run.watchers.items or run.minds:
        return None
    return _playing_loop(run.rules, is_random=not any([*run.ratings, *run.deciders]))


@functools.lru_cache(maxsize=64)
def _playing_loop(rules: Rules, is_random: bool) -> Warming:
    empty = dict.fromkeys(("ratings", "deciders") if is_random else (), PointerArray[None]([]))
    return Warming(_play_on, {Runner: plain_runs(rules) | empty})


def results_of(machine: Machine, job: "PlayoutJob", games: Games) -> Playouts:
    faulted = np.flatnonzero(job.faults.array)
    numbers, codes = job.games.array[faulted].tolist(), job.faults.array[faulted].tolist()
    faults = {code: fault_of(code) for code in set(codes)}
    return Playouts(
        games,
        job.moves.array,
        job.decisions.array,
        job.outcomes.array,
        job.scores.array,
        job.winners.array.view(np.bool_),
        {game: faults[code] for game, code in zip(numbers, codes, strict=True)},
        job.triggered.array,
        job.peaks.array,
        machine.fired(job.run),
        [machine.shape.actions[n] for n in job.to_fault.array[: max(job.moves_to_fault, 0)]],
    )


def actions_of(
    machine: Machine,
    seed: int,
    game: int,
    *,
    policies: Sequence[Policy] = (),
    start: Game | None = None,
    most_moves: int = MOST_MOVES,
) -> list[Action]:
    job = playout_job(machine, seed, range(game, game + 1), policies, (), start, most_moves)
    play_games(job, 0, 1)
    machine.refuse_overflow(job.run)
    return [machine.shape.actions[number] for number in job.taken.array[: job.moves[0]]]


def numbers_of(games: Games) -> Words:
    if isinstance(games, range):
        return Words(np.arange(games.start, games.stop, games.step, dtype=np.int64))
    return Words.of(games)


class PlayoutJob(Struct):
    run: Runner
    fitted: Hook | None
    """`_play_on` for these very rules, if it is at hand."""
    seed: int
    games: Words
    start: Words
    most_moves: int
    state: Words
    taken: Halves
    """The actions of the latest game."""
    to_fault: Halves
    moves_to_fault: int
    moves: Halves
    decisions: Halves
    outcomes: Halves
    scores: Words
    winners: Bytes
    faults: Words
    watches: int
    triggered: Halves
    peaks: Words


def playout_job(
    machine: Machine,
    seed: int,
    games: Games,
    policies: Sequence[Policy],
    watch: Sequence[Watch],
    start: Game | None,
    most_moves: int,
) -> PlayoutJob:
    count, players = len(games), machine.shape.players
    run = machine.run(watch, policies, from_set_up=start is None, first_only=True)
    return PlayoutJob(
        run=run,
        fitted=loop.fitted if (loop := playing_loop(run)) else None,
        seed=seed,
        games=numbers_of(games),
        start=machine.given(start),
        most_moves=most_moves,
        state=machine.state(),
        taken=Halves.zeros(most_moves),
        to_fault=Halves.zeros(most_moves),
        moves_to_fault=NEVER,
        moves=Halves.zeros(count),
        decisions=Halves.zeros(count),
        outcomes=Halves.zeros(count),
        scores=Words.zeros(count, players),
        winners=Bytes.zeros(count, players),
        faults=Words.zeros(count),
        watches=len(watch),
        triggered=Halves.zeros(count, len(watch)),
        peaks=Words.zeros(count, len(watch)),
    )


@kernel
def play_games(job: PlayoutJob, first: int, stop: int) -> None:
    run, players = job.run, job.run.rules.players
    for row in range(first, stop):
        run.game, run.clock = job.games[row], 0
        seed_dice(run, job.seed, run.game)
        reset_watchers(run)
        if fault := _play(job, row):
            job.faults[row] = fault
            if job.moves_to_fault == NEVER:
                job.moves_to_fault = run.clock
                for at in range(run.clock):
                    job.to_fault[at] = job.taken[at]
        else:
            job.outcomes[row] = outcome_of(job.state)
            for seat in range(players):
                job.scores[row * players + seat] = run.scores[seat]
                job.winners[row * players + seat] = job.outcomes[row] and run.winners[seat]
        job.moves[row] = run.clock
        for at in range(job.watches):
            job.triggered[row * job.watches + at] = run.watchers[at].first
            job.peaks[row * job.watches + at] = run.watchers[at].peak


@kernel
def _play(job: PlayoutJob, row: int) -> int:
    fault = begin(job.run, job.state, job.start)
    fault = fault or (job.fitted(job, row) if job.fitted else _play_on(job, row))
    return fault or find_scores(job.run, job.state)


@kernel
def _play_on(job: PlayoutJob, row: int) -> int:
    run, state = job.run, job.state
    while not outcome_of(state) and run.clock < job.most_moves:
        if (move := _pick(run, state, run.rules.phases[step_of(state)])) < 0:
            return -move
        position = run.position
        job.taken[run.clock] = run.rules.moves[move].first_action + position
        job.decisions[row] += run.mover != NEVER
        run.clock += 1
        if fault := make(run, state, move, position):
            return fault
    return 0


@kernel
def _pick(run: Runner, state: Words, phase: Phase) -> int:
    """Gives what `pick_offered` gives. The code of a fault is negated."""
    if fault := weigh_moves(run, state, phase):
        return -fault
    seat = run.mover
    if seat == NEVER or not (run.minds or run.deciders[seat] or run.ratings[seat]):
        return pick_offered(run, phase)
    return _pick_by_policy(run, state)


@kernel
def _pick_by_policy(run: Runner, state: Words) -> int:
    list_offers(run, run.rules.phases[step_of(state)])
    if fault := keep_preferred(run, state):
        return -fault
    move = run.rules.move_of[action := pick(run)]
    run.position = action - move.first_action
    return move.number
