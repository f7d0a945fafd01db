"""Learning by self-play. Work is counted and not timed, so any machine's load gives the same."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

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

ROUNDS = 520
"""In each, new games are played while the network learns from those of the round before."""
PART_WORK, GAMES_A_DECISION = 190_000, 25
"""The most for each of a round's three parts: against itself, an earlier self and a greedy one.
A game of few decisions has little to teach, so it gets few games."""
USUAL_OPERATIONS, USUAL_WORDS = 600, 200
ROUNDS_BETWEEN_SELVES, GREED = 10, 3
TRIAL_GAMES = 500
RATE = 0.0007
HORIZON, PATIENCE = 0.87, 0.95
RANDOM_MOVES, MOST_EXPLORING = 5, 0.25
"""How many of a game's decisions are made at random at first, and their greatest share."""
WIN, SPREAD = 0.5, 0.25
"""The worth of a win, and of the lead in points by which a random game usually ends."""
TOLERANCE = 0.002


@dataclass(frozen=True)
class Training:
    weights: Floats
    outputs: Floats
    lead_shift: int
    scores_are_shared: bool
    point: int
    """`Network` explains these."""
    games: int = 0

    def network(self, tolerance: float = TOLERANCE) -> Network:
        return Network(
            weights=quantised(self.weights),
            outputs=quantised(self.outputs),
            lead_shift=self.lead_shift,
            scores_are_shared=self.scores_are_shared,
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
    progress(label, 0, None)
    stakes, learner = _stakes(machine), Learner(inputs_of(machine.program).sharing, seed)
    shift = (int(abs(stakes.spread)) // 32).bit_length()
    point = int(ONE * ONE * SPREAD / stakes.spread) if stakes.spread else 0
    training = Training(*learner.weights, shift, stakes.scores_are_shared, point)
    jobs = [_job(machine, training, stakes, seed) for _ in range(3)]
    examples, earlier, dice = list[Examples](), list[Training](), Dice(seed)
    work = PART_WORK // _effort_of_a_try(machine)
    with ThreadPoolExecutor(min(threads, len(jobs) + 1)) as pool:
        for number in range(ROUNDS):
            left = 1 - number / ROUNDS
            network = training.network(TOLERANCE * (1 + 2 * left))
            earlier += [training] * (number % ROUNDS_BETWEEN_SELVES == 0)
            # Against itself alone it settles into one style, and has no answer to plainer ones.
            selves = earlier[dice.below(len(earlier))], replace(training, point=GREED * point)
            partners = [None, *(one.network() for one in selves)]
            learning = pool.submit(learner.learn, examples, RATE * min(1, 1.5 * left))
            playing = []
            for part, (job, partner) in enumerate(zip(jobs, partners, strict=True), 3 * number):
                _prepare(job, network, partner, number % machine.shape.players, left)
                job.exploring = int(ONE * stakes.exploring * (0.2 + left))
                games = range(part * stakes.games, (part + 1) * stakes.games)
                playing.append(pool.submit(examples_of, job, games, work))
            examples = [one.result() for one in playing]
            learning.result()
            weights, outputs = learner.weights
            played = training.games + sum(one.games for one in examples)
            training = replace(training, weights=weights, outputs=outputs, games=played)
            progress(label, number + 1, ROUNDS)
    return training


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
    job.horizon, job.patience = int(ONE * HORIZON), int(ONE * PATIENCE)
    return job


def _prepare(
    job: SelfPlay, network: Network, partner: Network | None, seat: int, left: float
) -> None:
    """Early on it minds points more than the win."""
    job.partner = seat if partner and not job.wins_are_shared else NEVER
    for mind in job.circle.minds:
        mind.network = partner if partner and mind.seat == job.partner else network
    job.win = int(ONE * WIN * (1 - left / 2)) if network.point else ONE
