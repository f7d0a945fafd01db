"""The outcomes of many seeded games, summed exactly, so that any split into batches agrees."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from verify.engines.native.machine import Machine
from verify.engines.native.playouts import playouts
from verify.engines.reference.engine import Engine
from verify.engines.reference.playout import Dice, play
from verify.language.faults import Fault
from verify.language.policies import Policy
from verify.model.actions import Action
from verify.model.model import Model
from verify.model.setup import Setup
from verify.results.trace import Trace
from verify.support.jobs import Progress, no_progress

_MOVES_A_BATCH = 400_000


class Tally:
    """Shares and means are of all games played. One that is not over has no winner."""

    def __init__(self, model: Model, players: int) -> None:
        self.games = self.moves = 0
        self.seconds = 0.0
        self.faulty: list[int] = []
        self.fault = ""
        self.broken: Trace | None = None
        """The first game that runs into a fault."""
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
        return int(self._outcomes[0]) - len(self.faulty)


def simulate(
    model: Model,
    setup: Setup,
    policies: Sequence[Policy],
    seed: int,
    games: int,
    native: bool = True,
    threads: int = 1,
    progress: Progress = no_progress,
) -> Tally:
    """Ctrl-C gives the games so far. Machine code leaves Python's lock, so threads will do."""
    engine, total = Engine(model, setup), Tally(model, setup.players)
    progress("Compiling" if native else "Playing", 0, None)
    batch = (_native if native else _reference)(engine, policies, seed)

    def batches() -> Iterator[range]:
        first, budget = 0, _MOVES_A_BATCH if native else _MOVES_A_BATCH // 200
        while first < games:
            size = budget * total.games // (total.moves + total.games) if total.games else 16
            yield (numbers := range(first, min(games, first + max(size, 1))))
            first = numbers.stop

    started, threads = time.perf_counter(), threads if native else 1
    running: deque[Future[Tally]] = deque()
    with suppress(KeyboardInterrupt), ThreadPoolExecutor(threads) as pool:
        for numbers in batches():
            running.append(pool.submit(batch, numbers))
            while len(running) > (2 * threads if numbers.stop < games else 0):
                total.merge(running.popleft().result())
                progress("Playing", total.games, games)
    total.seconds = time.perf_counter() - started
    if total.faulty:
        taken: list[Action] = []
        try:
            _play_out(engine, policies, Dice(seed, min(total.faulty)), taken)
        except Fault as fault:
            total.fault, total.broken = str(fault), Trace.of(model, setup, taken)
        assert total.fault, "a fault in machine code is one on the reference engine too"
    return total


def _native(engine: Engine, policies: Sequence[Policy], seed: int) -> Callable[[range], Tally]:
    machine = Machine(engine.model, engine.setup)
    playouts(machine, seed, range(0), policies=policies)

    def batch(numbers: range) -> Tally:
        tally = Tally(engine.model, engine.setup.players)
        played = playouts(machine, seed, numbers, policies=policies)
        tally.faulty = list(played.faults)
        played.scores[[number - numbers.start for number in played.faults]] = 0
        tally.add(int(played.moves.sum()), played.outcomes, played.scores, played.winners)
        return tally

    return batch


def _reference(engine: Engine, policies: Sequence[Policy], seed: int) -> Callable[[range], Tally]:
    players, codes = engine.setup.players, [None, *engine.model.outcomes]

    def batch(numbers: range) -> Tally:
        tally = Tally(engine.model, players)
        for number in numbers:
            taken: list[Action] = []
            try:
                ending, scores, winners = _play_out(engine, policies, Dice(seed, number), taken)
            except Fault:
                tally.faulty.append(number)
                ending, scores, winners = None, [0] * players, []
            won = np.isin(range(players), winners)
            tally.add(len(taken), np.array([codes.index(ending)]), np.array([scores]), won[None])
        return tally

    return batch


def _play_out(
    engine: Engine, policies: Sequence[Policy], dice: Dice, taken: list[Action]
) -> tuple[str | None, list[int], list[int]]:
    start = engine.start()
    [last] = deque(play(engine, start, dice, policies, taken=taken), maxlen=1) or [start]
    return engine.ending(last), engine.scores(last), engine.winners(last)
