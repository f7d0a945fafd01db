"""Learning by self-play. Work is counted and not timed, so any machine's load gives the same."""

from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np

from verify.compiler.ir import nodes as ir
from verify.compiler.ir.spreading import spelled_out
from verify.engines.native.kernels.words import NEVER
from verify.engines.native.machine import Machine
from verify.engines.native.minds.seating import seat_minds
from verify.engines.native.minds.self_play import Examples, SelfPlay, examples_of, self_play
from verify.engines.native.minds.structs import Network
from verify.engines.native.minds.vectors import ONE, quantised
from verify.engines.native.playouts import playouts
from verify.engines.reference.playout import MOST_MOVES, Dice
from verify.language.moves import MoveKind
from verify.players.learning.meanings import inputs_of
from verify.players.learning.network import Floats, Learner
from verify.support.jobs import Progress

ROUNDS, PLAIN_SHARE = 450, 1 / 9
"""In each, new games are played while the network learns from those of the round before."""
PART_WORK, GAMES_A_DECISION = 190_000, 25
"""The most for each of a round's three parts. A game of few decisions has little to teach, so it
gets few games."""
USUAL_OPERATIONS, USUAL_WORDS = 600, 200
ROUNDS_BETWEEN_SELVES = 10
TRIAL_GAMES = 500
RATE = 0.001
HORIZON, PATIENCE, PLAIN_PATIENCE = 0.93, 0.95, 0.9
RANDOM_MOVES, MOST_EXPLORING = 5, 0.25
"""How many of a game's decisions are made at random at first, and their greatest share."""
WIN, SPREAD = 0.5, 0.25
"""The worth of a win, and of the lead in points by which a random game usually ends."""
TOLERANCE = 0.002
_PARTS = 3


@dataclass(frozen=True)
class Training:
    weights: Floats
    outputs: Floats
    lead_shift: int
    minds_own_points: bool
    point: int
    """`Network` explains these."""
    games: int = 0

    def network(self, tolerance: float = TOLERANCE) -> Network:
        return Network(
            weights=quantised(self.weights),
            outputs=quantised(self.outputs),
            lead_shift=self.lead_shift,
            minds_own_points=self.minds_own_points,
            point=self.point,
            tolerance=int(tolerance * ONE),
        )


@dataclass(frozen=True)
class _Stakes:
    """What random games show of how a game is scored and won."""

    scores_are_shared: bool
    wins_are_shared: bool
    spread: float
    """Of a seat's lead at the end. It is negative if low scores win, and 0 if nobody scores."""
    most_moves: int
    exploring: float
    games: int
    """The most for one part."""


def train(machine: Machine, seed: int, threads: int, progress: Progress, label: str) -> Training:
    """First it learns to play plainly, for its own points alone. Then it learns to win.

    Among its equals alone it would settle into bluffing, and have no answer to a plain opponent.
    So that first self stays at the table, beside the present one and one from in between.
    """
    progress(label, 0, None)
    dice, earlier, first = Dice(seed), list[Training](), round(ROUNDS * PLAIN_SHARE)
    with ThreadPoolExecutor(min(threads, _PARTS + 1)) as pool:
        school = _School(machine, seed, pool)
        for number in range(first):
            school.round(1 - number / first, ())
            progress(label, school.rounds, ROUNDS)
        plain = school.training.network()
        school.play_to_win()
        for number in range(rest := ROUNDS - first):
            earlier += [school.training] * (number % ROUNDS_BETWEEN_SELVES == 0)
            school.round(1 - number / rest, (earlier[dice.below(len(earlier))].network(), plain))
            progress(label, school.rounds, ROUNDS)
    return school.training


class _School:
    def __init__(self, machine: Machine, seed: int, pool: Executor) -> None:
        self.players, self.pool, self.stakes = machine.shape.players, pool, _stakes(machine)
        self.learner, spread = Learner(inputs_of(machine.program).sharing, seed), self.stakes.spread
        shift = (int(abs(spread)) // 32).bit_length()
        point = int(ONE * ONE * SPREAD / spread) if spread else 0
        self.training = Training(*self.learner.weights, shift, True, point)
        self.jobs = [_job(machine, self.training, self.stakes, seed) for _ in range(_PARTS)]
        self.work = PART_WORK // _effort_of_a_try(machine)
        self.rounds, self.examples = 0, list[Examples]()
        self.win, self.patience = 0.0, PLAIN_PATIENCE

    def play_to_win(self) -> None:
        self.training = replace(self.training, minds_own_points=self.stakes.scores_are_shared)
        self.examples, self.win, self.patience = [], WIN, PATIENCE

    def round(self, left: float, partners: Sequence[Network]) -> None:
        """`left` falls from 1 to 0. A part that gets no partner is played against itself."""
        network, stakes = self.training.network(TOLERANCE * (1 + 2 * left)), self.stakes
        learning = self.pool.submit(self.learner.learn, self.examples, RATE * min(1, 1.5 * left))
        playing, parts = [], zip_longest(self.jobs, partners)
        for part, (job, partner) in enumerate(parts, _PARTS * self.rounds):
            spars = partner and not job.wins_are_shared
            job.partner = self.rounds % self.players if spars else NEVER
            for mind in job.circle.minds:
                mind.network = partner if mind.seat == job.partner else network
            # Early on it minds points more than the win.
            job.win = int(ONE * self.win * (1 - left / 2)) if network.point else ONE
            job.patience = int(ONE * self.patience)
            job.exploring = int(ONE * stakes.exploring * (0.2 + left))
            games = range(part * stakes.games, (part + 1) * stakes.games)
            playing.append(self.pool.submit(examples_of, job, games, self.work))
        self.examples = [one.result() for one in playing]
        learning.result()
        weights, outputs = self.learner.weights
        played = self.training.games + sum(one.games for one in self.examples)
        self.training = replace(self.training, weights=weights, outputs=outputs, games=played)
        self.rounds += 1


def _stakes(machine: Machine) -> _Stakes:
    played = playouts(machine, 0, range(TRIAL_GAMES))
    scores, wins = played.scores.astype(float), played.winners
    scores_are_shared = bool((scores == scores[:, :1]).all())
    rivals = max(machine.shape.players - 1, 1)
    others = (scores.sum(1, keepdims=True) - scores) / rivals
    leads = scores if scores_are_shared else scores - others
    agreement = ((leads - leads.mean()) * wins).sum()
    spread = max(float(leads.std()), 1.0) * bool(leads.any()) * (-1 if agreement < 0 else 1)
    most_moves = min(MOST_MOVES, 100 + 4 * int(np.median(played.moves)))
    decisions = 1 + float(played.decisions.mean())
    exploring, games = min(MOST_EXPLORING, RANDOM_MOVES / decisions), GAMES_A_DECISION * decisions
    wins_are_shared = bool((wins == wins[:, :1]).all())
    return _Stakes(scores_are_shared, wins_are_shared, spread, most_moves, exploring, int(games))


def _effort_of_a_try(machine: Machine) -> int:
    """How many times as long as usual it takes to try a move, by its code and the state's size."""
    program, actions_of = machine.program, machine.shape.actions_of
    operations = tries = 0
    for move in (one for one in program.moves if one.kind is MoveKind.DECISION):
        body = program.moves[move].effect.body
        spreads = (one for one in ir.walk(body) if isinstance(one, ir.Spread))
        body = [*body, *(statement for one in spreads for statement in spelled_out(one))]
        tries += len(actions_of[move])
        operations += len(actions_of[move]) * ir.operations(body)
    return 1 + operations // max(tries, 1) // USUAL_OPERATIONS + machine.rules.words // USUAL_WORDS


def _job(machine: Machine, training: Training, stakes: _Stakes, seed: int) -> SelfPlay:
    run, wirings = machine.run(), inputs_of(machine.program).wirings
    circle = seat_minds(machine, run, {s: (it, training.network()) for s, it in enumerate(wirings)})
    # The complement keeps these games apart from those that anyone measures on.
    job = self_play(machine, run, circle, ~seed, stakes.most_moves, PART_WORK)
    job.wins_are_shared = stakes.wins_are_shared
    job.horizon = int(ONE * HORIZON)
    return job
