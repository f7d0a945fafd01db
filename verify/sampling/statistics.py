"""Intervals for how often something happens, and for the difference that an option makes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray
from scipy import special

Values = NDArray[np.float64]
Interval = tuple[float, float]
RISK = 0.05
"""The chance that an interval misses; for corrected ones, that any of a family does."""


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    @classmethod
    def rounded(cls, value: float, low: float, high: float) -> "Estimate":
        return cls(rounded(value), rounded(low), rounded(high))

    def excludes(self, value: float) -> bool:
        return not self.low <= value <= self.high


@dataclass(frozen=True)
class Rate(Estimate):
    count: int
    games: int


def rounded(value: float) -> float:
    """Five digits, so that a report is the same whatever a machine does with the last ones."""
    return float(f"{value:.5g}") + 0.0


def interval(count: int, games: int) -> tuple[float, float]:
    """Clopper and Pearson's, for a share of games. `scipy.stats` has it too, but loads slowly."""
    low = special.betaincinv(count, games - count + 1, RISK / 2) if count else 0
    high = special.betaincinv(count + 1, games - count, 1 - RISK / 2) if count < games else 1
    return float(low), float(high)


def share_interval(total: Fraction, squares: Fraction, games: int, family: int = 1) -> Interval:
    """For the mean of values from 0 to 1, such as wins that may be shared, from their sums.

    Each end is a quantile of the mean under random weights, with one more game that is a 0 or a 1
    (Gaffke, 2005), taken from the beta distribution with the same mean and variance. Where no win
    is shared, that is Clopper and Pearson's interval. Shared wins vary less, and narrow it.
    """

    def end(extra: int, quantile: float) -> float:
        centre = (total + extra) / (games + 1)
        if not (spread := (squares + extra) / (games + 1) - centre * centre):
            return float(centre)
        size = centre * (1 - centre) * (games + 2) / spread - 1
        return float(special.betaincinv(float(centre * size), float((1 - centre) * size), quantile))

    return end(0, RISK / family / 2), end(1, 1 - RISK / family / 2)


def rate(count: int, games: int) -> Rate:
    low, high = interval(count, games)
    return Rate(rounded(count / games), rounded(low), rounded(high), count, games)


def mean(values: Values, span: float, family: int = 1) -> Estimate:
    """A mean with Student's interval, corrected for a family of comparisons (Bonferroni).

    A difference between two options is 0 in most games if they seldom part, and a plain interval
    is then far too narrow. So the spread is padded, much as Agresti and Coull pad a share, with
    z²/2 made-up games that are off by `span` or by as much as any real one.
    """
    centre = float(values.mean())
    off = np.square(values - centre)
    reach = _reach(len(values), float(off.sum()), max(span * span, off.max()), family)
    return Estimate.rounded(centre, centre - reach, centre + reach)


def off_even(shares: Sequence[Estimate]) -> tuple[list[int], list[int]]:
    """The seats that win measurably more than their part of all wins, and those that win less."""
    even = sum(one.value for one in shares) / len(shares)
    ahead = [seat for seat, one in enumerate(shares) if one.low > even]
    return ahead, [seat for seat, one in enumerate(shares) if one.high < even]


def _reach(games: int, squares: float, padding: float, family: int) -> float:
    tail, freedom = RISK / family / 2, max(games - 1, 1)
    z, t = -special.ndtri(tail), -special.stdtrit(freedom, tail)
    return float(t * math.sqrt((squares + z * z / 2 * padding) / freedom / games))


@dataclass(frozen=True)
class Sums:
    """Of whole numbers. They are exact, so that any split into batches agrees."""

    count: int = 0
    total: int = 0
    squares: int = 0
    ends: tuple[int, ...] = ()
    """The least and the greatest."""

    @classmethod
    def of(cls, values: NDArray[np.integer]) -> "Sums":
        if not len(values):
            return cls()
        low, high = int(values.min()), int(values.max())
        wide = values.astype(np.int64 if max(-low, high) ** 2 * len(values) < 2**63 else object)
        return cls(len(values), int(wide.sum()), int(wide @ wide), (low, high))

    def __add__(self, other: "Sums") -> "Sums":
        ends = sorted(self.ends + other.ends)
        sums = self.count + other.count, self.total + other.total, self.squares + other.squares
        return Sums(*sums, (*ends[:1], *ends[-1:]))

    @property
    def mean(self) -> float:
        return self.total / max(self.count, 1)

    @property
    def interval(self) -> Interval:
        """That of `mean`, with a span of 1."""
        if not self.count:
            return 0.0, 0.0
        squares = (self.squares * self.count - self.total**2) / self.count
        padding = max(1, *((end - self.mean) ** 2 for end in self.ends))
        reach = _reach(self.count, squares, padding, 1)
        return self.mean - reach, self.mean + reach
