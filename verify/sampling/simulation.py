"""The outcomes of many seeded games, summed exactly, so that any split into batches agrees."""

import functools
import math
from collections import deque
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from verify.engines.native.machine import Machine
from verify.engines.native.playouts import Playouts
from verify.engines.reference.engine import Engine
from verify.engines.reference.playout import Dice, play
from verify.language.faults import Fault
from verify.language.policies import Policy
from verify.model.actions import Action
from verify.model.model import Model
from verify.model.setup import Setup
from verify.players.bots import Player
from verify.players.policies import RANDOM
from verify.results.trace import Trace
from verify.sampling.batches import in_batches, play_in_batches
from verify.support.errors import VerifyError
from verify.support.jobs import Progress, no_progress


class Tally:
    """Shares and means are of all games played. One that is not over has no winner."""

    def __init__(self, model: Model, players: int) -> None:
        self.games = self.moves = self.faulty = 0
        self.seconds = 0.0
        self.fault = ""
        self.broken: Trace | None = None
        """The first game that runs into a fault."""
        self.to_fault: list[Action] = []
        self._ids = list(model.outcomes)
        self._named = len(model.endings)
        self._outcomes = np.zeros(len(self._ids) + 1, np.int64)
        self._scores = np.zeros(players, object)
        self._wins = np.zeros(players, object)
        self._whole_win = math.lcm(*range(1, players + 1))

    def add(
        self,
        moves: int,
        outcomes: NDArray[np.integer],
        scores: NDArray[np.integer],
        winners: NDArray[np.bool_],
    ) -> None:
        self.games += len(outcomes)
        self.moves += moves
        self._outcomes += np.bincount(outcomes, minlength=len(self._outcomes))
        self._scores += [int(column.sum()) for column in scores.T]
        sharers = sum(column.astype(np.int64) for column in winners.T)
        shares = self._whole_win // np.maximum(sharers, 1)
        self._wins += [int(shares @ column) for column in winners.T]

    def merge(self, other: "Tally") -> None:
        self.games += other.games
        self.moves += other.moves
        self.to_fault = self.to_fault if self.faulty else other.to_fault
        self.faulty += other.faulty
        self._outcomes += other._outcomes
        self._scores += other._scores
        self._wins += other._wins

    @property
    def mean_score(self) -> list[float]:
        return [total / max(self.games, 1) for total in self._scores]

    @property
    def win_share(self) -> list[float]:
        return [total / (self._whole_win * max(self.games, 1)) for total in self._wins]

    @property
    def endings(self) -> dict[str, float]:
        """Each named ending, and each stop for want of a rule that came up."""
        counts = enumerate(zip(self._ids, self._outcomes[1:].tolist(), strict=True))
        return {id: n / max(self.games, 1) for at, (id, n) in counts if n or at < self._named}

    @property
    def unfinished(self) -> int:
        return int(self._outcomes[0]) - self.faulty


def simulate(
    model: Model,
    setup: Setup,
    policies: Sequence[Player],
    seed: int,
    games: int,
    native: bool = True,
    threads: int = 1,
    progress: Progress = no_progress,
) -> Tally:
    """With a policy or a bot for each seat. Ctrl-C gives the games so far."""
    engine, total = Engine(model, setup), Tally(model, setup.players)
    without_bots = [one if isinstance(one, Policy) else RANDOM for one in policies]
    progress("Compiling" if native else "Playing", 0, None)
    if native:
        machine, tally = Machine(model, setup), functools.partial(_tally, engine)
        parts, total.seconds = play_in_batches(
            machine, seed, policies, range(games), tally, threads=threads, progress=progress
        )
    elif without_bots == list(policies):
        batch = functools.partial(_on_reference, engine, without_bots, seed)
        parts, total.seconds = in_batches(batch, range(games), 0, progress)
    else:
        raise VerifyError("A bot cannot play on the reference engine. Leave out `engine`.")
    for part in parts:
        total.merge(part)
    if total.faulty:
        total.fault = str(_fault_after(engine, without_bots, total.to_fault))
        total.broken = Trace.of(model, setup, total.to_fault)
    return total


def _tally(engine: Engine, played: Playouts) -> Tally:
    tally = Tally(engine.model, engine.setup.players)
    tally.faulty, tally.to_fault = len(played.faults), played.to_first_fault
    tally.add(int(played.moves.sum()), played.outcomes, played.scores, played.winners)
    return tally


def _on_reference(engine: Engine, policies: Sequence[Policy], seed: int, games: range) -> Tally:
    players, codes = engine.setup.players, [None, *engine.model.outcomes]
    tally = Tally(engine.model, players)
    for number in games:
        taken: list[Action] = []
        try:
            start = engine.start()
            states = play(engine, start, Dice(seed, number), policies, taken=taken)
            [last] = deque(states, maxlen=1) or [start]
            ending, scores, winners = engine.ending(last), engine.scores(last), engine.winners(last)
        except Fault:
            tally.to_fault = tally.to_fault if tally.faulty else taken
            tally.faulty += 1
            ending, scores, winners = None, [0] * players, []
        won = np.isin(range(players), winners)
        tally.add(len(taken), np.array([codes.index(ending)]), np.array([scores]), won[None])
    return tally


def _fault_after(engine: Engine, policies: Sequence[Policy], actions: Sequence[Action]) -> Fault:
    """It lies in the last move, in listing or rating the next ones, or in the result."""
    try:
        last = functools.reduce(engine.apply, actions, engine.start())
        next(play(engine, last, Dice(0), policies), None)
        engine.scores(last), engine.winners(last)
    except Fault as fault:
        return fault
    raise AssertionError("a fault in machine code is one on the reference engine too")
