"""The linear equations that hold in all rows of a table of numbers."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

MOST_FACTOR = 12
"""Larger ones come from too few rows."""


def equations(rows: NDArray[np.int64]) -> Iterator[tuple[dict[int, int], int]]:
    """Factors by column, and what the sum is. Each gives one column by those before it."""
    shifted = (rows - rows[0]).astype(np.float64)
    basis: list[int] = []
    for column in np.flatnonzero(shifted.any(axis=0)).tolist():
        weights = np.linalg.lstsq(shifted[:, basis], shifted[:, column])[0]
        ratios = [Fraction(one).limit_denominator(MOST_FACTOR) for one in weights]
        unit = math.lcm(*(one.denominator for one in ratios))
        factors = {at: -int(one * unit) for at, one in zip(basis, ratios, strict=True) if one}
        factors[column] = unit
        sums = rows[:, list(factors)] @ np.array(list(factors.values()))
        if (sums != sums[0]).any():  # Checked in whole numbers, so rounding can only lose one.
            basis.append(column)
        elif max(map(abs, factors.values())) <= MOST_FACTOR:
            yield factors, int(sums[0])
