"""The outcomes of many games, summed exactly, so that any split into batches agrees."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from verify.engines.native.playouts import Playouts
from verify.model.actions import Action
from verify.model.model import Model
from verify.results.trace import Trace
from verify.sampling.statistics import Interval, Sums, interval, share_interval


@dataclass(frozen=True)
class Wins:
    """Of one seat. A shared win is split among the winners."""

    games: int
    counts: NDArray[np.int64]
    """How often it was one of 1, 2, 3 … winners."""

    def __add__(self, other: "Wins") -> "Wins":
        return Wins(self.games + other.games, self.counts + other.counts)

    @property
    def share(self) -> float:
        return float(self._sum(1) / max(self.games, 1))

    def interval(self, family: int = 1) -> Interval:
        return share_interval(self._sum(1), self._sum(2), self.games, family)

    def _sum(self, power: int) -> Fraction:
        each = enumerate(self.counts.tolist(), 1)
        return sum((Fraction(count, winners**power) for winners, count in each), Fraction())


class Tally:
    """Shares and means are of all games played. One that is not over has no winner."""

    def __init__(self, model: Model, players: int) -> None:
        self.games = self.moves = self.faulty = 0
        self.seconds = 0.0
        self.fault = ""
        self.broken: Trace | None = None
        """The first game that runs into a fault."""
        self.to_fault: list[Action] = []
        self.scores, self.decisions = [Sums()] * players, Sums()
        self.wins = [Wins(0, np.zeros(players, np.int64))] * players
        self._ids = list(model.outcomes)
        self._named = len(model.endings)
        self._outcomes = np.zeros(len(self._ids) + 1, np.int64)

    @classmethod
    def of(cls, model: Model, played: Playouts) -> "Tally":
        games, players = played.winners.shape
        tally, sharers = cls(model, players), sharers_of(played)
        tally.games, tally.moves = games, int(played.moves.sum())
        tally.faulty, tally.to_fault = len(played.faults), played.to_first_fault
        tally.scores, tally.decisions = (
            list(map(Sums.of, played.scores.T)),
            Sums.of(played.decisions),
        )
        counts = (np.bincount(sharers * won, minlength=players + 1) for won in played.winners.T)
        tally.wins = [Wins(games, one[1:]) for one in counts]
        tally._outcomes += np.bincount(played.outcomes, minlength=len(tally._outcomes))
        return tally

    def merge(self, other: "Tally") -> None:
        self.games += other.games
        self.moves += other.moves
        self.to_fault = self.to_fault if self.faulty else other.to_fault
        self.faulty += other.faulty
        self.decisions += other.decisions
        self.scores = [a + b for a, b in zip(self.scores, other.scores, strict=True)]
        self.wins = [a + b for a, b in zip(self.wins, other.wins, strict=True)]
        self._outcomes += other._outcomes

    @property
    def mean_score(self) -> list[float]:
        return [one.mean for one in self.scores]

    @property
    def score_interval(self) -> list[Interval]:
        return [one.interval for one in self.scores]

    @property
    def win_share(self) -> list[float]:
        return [one.share for one in self.wins]

    @property
    def win_interval(self) -> list[Interval]:
        return [one.interval() for one in self.wins]

    @property
    def shared_wins(self) -> int:
        """The games with more than one winner."""
        by_size = sum(one.counts for one in self.wins) // np.arange(1, len(self.wins) + 1)
        return int(by_size[1:].sum())

    @property
    def endings(self) -> dict[str, float]:
        """Each named ending, and each stop for want of a rule that came up."""
        return {id: count / max(self.games, 1) for id, count in self._ending_counts.items()}

    @property
    def ending_interval(self) -> dict[str, Interval]:
        return {id: interval(count, self.games) for id, count in self._ending_counts.items()}

    @property
    def unfinished(self) -> int:
        return int(self._outcomes[0]) - self.faulty

    @property
    def _ending_counts(self) -> dict[str, int]:
        counts = enumerate(zip(self._ids, self._outcomes[1:].tolist(), strict=True))
        return {id: count for at, (id, count) in counts if count or at < self._named}


def sharers_of(played: Playouts) -> NDArray[np.int64]:
    """How many seats win each game."""
    return sum((column for column in played.winners.T), np.zeros(len(played.winners), np.int64))
