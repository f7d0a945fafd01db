"""Games among minds, written down as examples to learn from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from verify.engines.native.codegen.buffers import Halves, Struct, Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.kernels.dice import below, pick, seed_dice
from verify.engines.native.kernels.engine import apply, begin, find_scores, list_legal
from verify.engines.native.kernels.monitor import outcome_of
from verify.engines.native.kernels.structs import Runner
from verify.engines.native.kernels.words import NEVER
from verify.engines.native.machine import Machine
from verify.engines.native.minds.judging import keep_best, lead_of, value_of
from verify.engines.native.minds.structs import NEXT_WIRE, WIRE, Circle, Mind
from verify.engines.native.minds.vectors import ONE, differences

MOVE_COST, EXAMPLE_COST, LISTED_IN_A_UNIT = 2, 16, 32
"""In units of work, of which trying one move is one."""


@dataclass(frozen=True)
class Examples:
    """The moves that were chosen, and what each turned out to be worth. Inputs are in CSR form."""

    inputs: NDArray[np.int32]
    starts: NDArray[np.int32]
    targets: NDArray[np.float32]
    games: int
    work: int


class SelfPlay(Struct):
    run: Runner
    circle: Circle
    state: Words
    no_start: Words
    seed: int
    most_moves: int
    exploring: int = 0
    """The chance of a random move. This and the next three are in units of `ONE`."""
    horizon: int = 0
    """How much of a move's worth is what really followed, against the next estimate: TD's λ."""
    patience: int = 0
    """What is left of a gain that comes one decision later: the discount."""
    win: int = 0
    wins_are_shared: bool = False
    partner: int = NEVER
    """A seat that only spars: it plays by another network, and gives no examples."""
    games: int = 0
    work: int = 0
    examples: int = 0
    inputs: Halves
    starts: Halves
    targets: Words
    banked: Words
    """The part of each example's worth that is its lead in points."""
    movers: Halves
    """The seat, or its complement for a random move."""
    worth: Words


def self_play(
    machine: Machine, run: Runner, circle: Circle, seed: int, most_moves: int, most_work: int
) -> SelfPlay:
    room = most_work // EXAMPLE_COST + most_moves + 2
    return SelfPlay(
        run=run,
        circle=circle,
        state=machine.state(),
        no_start=machine.given(None),
        seed=seed,
        most_moves=most_moves,
        inputs=Halves.zeros(room * (max(one.wire_count for one in circle.minds) + 2)),
        starts=Halves.zeros(room),
        targets=Words.zeros(room),
        banked=Words.zeros(room),
        movers=Halves.zeros(room),
        worth=Words.zeros(machine.shape.players),
    )


def examples_of(job: SelfPlay, games: range, most_work: int) -> Examples:
    """It stops after the game in which the work is used up."""
    _play_games(job, games.start, games.stop, most_work)
    starts = job.starts.array[: job.examples + 1].copy()
    targets = (job.targets.array[: job.examples] / ONE).astype(np.float32)
    return Examples(job.inputs.array[: starts[-1]].copy(), starts, targets, job.games, job.work)


@kernel
def _play_games(job: SelfPlay, first: int, stop: int, most_work: int) -> None:
    job.games, job.work, job.examples = 0, 0, 0
    while first + job.games < stop and job.work < most_work:
        seed_dice(job.run, job.seed, first + job.games)
        earlier = job.examples
        if _play(job):
            job.examples = earlier
        else:
            _look_back(job, earlier)
        job.games += 1


@kernel
def _play(job: SelfPlay) -> int:
    run, state, moves = job.run, job.state, 0
    fault = begin(run, state, job.no_start)
    while not fault and not outcome_of(state) and moves < job.most_moves:
        if fault := list_legal(run, state):
            break
        job.work += run.count // LISTED_IN_A_UNIT
        action = _decide(job) if run.mover != NEVER and run.count > 1 else pick(run)
        fault, moves = apply(run, state, action), moves + 1
    job.work += MOVE_COST * (moves + 1)
    return fault or find_scores(run, state)


@kernel
def _decide(job: SelfPlay) -> int:
    run, mind = job.run, job.circle.mind_of[job.run.mover]
    is_random, action = below(run, ONE) < job.exploring, pick(run)
    keep_best(job.circle, run, job.state, 0)
    job.work += job.circle.tried
    if run.mover == job.partner:
        return pick(run)
    action, job.work = action if is_random else pick(run), job.work + EXAMPLE_COST
    job.targets[job.examples] = job.circle.best
    job.movers[job.examples] = ~run.mover if is_random else run.mover
    value_of(job.circle, mind, action)
    job.banked[job.examples] = mind.banked
    _write_down(job, mind)
    return action


@kernel
def _write_down(job: SelfPlay, mind: Mind) -> None:
    end = job.starts[job.examples] + 1
    job.inputs[end - 1] = mind.bias
    for at in range(differences(mind.judged, mind.blank, mind.size, mind.places)):
        wire = mind.places[at]
        while wire != NEVER:
            job.inputs[end], wire = mind.active[wire], mind.wires[wire * WIRE + NEXT_WIRE]
            end += job.inputs[end] != 0
    job.examples += 1
    job.starts[job.examples] = end


@kernel
def _look_back(job: SelfPlay, first: int) -> None:
    """Turn the best estimate at each decision into the λ-return of the move that was made."""
    run, players, winners = job.run, job.run.rules.players, 0
    for seat in range(players):
        winners += outcome_of(job.state) and run.winners[seat]
    for seat in range(players):
        network, win = job.circle.mind_of[seat].network, 0
        if job.wins_are_shared:
            win = winners and job.win
        elif winners:
            win = run.winners[seat] * job.win // winners - job.win // players
        job.worth[seat] = win + lead_of(network, run, seat) * network.point // ONE
    at = job.examples
    while (at := at - 1) >= first:
        mover, best = job.movers[at], job.targets[at]
        seat = max(mover, ~mover)
        job.targets[at] = (job.worth[seat] - job.banked[at]) * job.patience // ONE
        # What follows a random move says nothing about the best one.
        surprise = job.banked[at] + job.targets[at] - best if mover >= 0 else 0
        job.worth[seat] = best + surprise * job.horizon // ONE
