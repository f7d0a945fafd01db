"""Intervals for how often something happens, and for the difference that an option makes."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

Values = NDArray[np.float64]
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


def rate(count: int, games: int) -> Rate:
    low, high = interval(count, games)
    return Rate(rounded(count / games), rounded(low), rounded(high), count, games)


def mean(values: Values, span: float, family: int = 1) -> Estimate:
    """A mean with Student's interval, corrected for a family of comparisons (Bonferroni).

    A difference between two options is 0 in most games if they seldom part, and a plain interval
    is then far too narrow. So the spread is padded, much as Agresti and Coull pad a share, with
    z²/2 made-up games that are off by `span` or by as much as any real one.
    """
    games, centre = len(values), float(values.mean())
    tail, freedom = RISK / family / 2, max(games - 1, 1)
    z, t = -special.ndtri(tail), -special.stdtrit(freedom, tail)
    off = np.square(values - centre)
    squares = float(off.sum() + z * z / 2 * max(span * span, off.max()))
    reach = t * math.sqrt(squares / freedom / games)
    return Estimate.rounded(centre, centre - reach, centre + reach)
