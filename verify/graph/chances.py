"""The chance that a random walk from state 0 ever makes one of some moves.

Nothing here subtracts. So a small number keeps its digits, however long the walk goes round.
"""

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np
from scipy import sparse

from verify.graph.connections import Mask, Numbers, SparseGraph
from verify.graph.elimination import Bounds, eliminate
from verify.support.jobs import Progress, no_progress

TOLERANCE = 1e-12
"""The part of an answer that may be left open."""
SMALLEST = 1e-300
"""Of a chance below this, no digits are known."""
FIRST_STEPS, MOST_STEPS, MOST_VISITS = 300, 200_000, 10**10


def chance_of(
    states: int,
    source: Numbers,
    target: Numbers,
    weight: Numbers,
    wanted: Mask,
    progress: Progress = no_progress,
) -> float | None:
    """0 only if it cannot happen, and 1 only if it must. None if it is too hard to work out."""
    links = SparseGraph(states, source[~wanted], target[~wanted])
    hopeful = links.leading_to(np.bincount(source[wanted], minlength=states) > 0)
    if not hopeful[0]:
        return 0.0
    at_risk = links.leading_to(~hopeful)
    if not at_risk[0]:
        return 1.0
    # The settled states become two: a hit and a miss. From all others, the walk comes to those.
    undecided = hopeful & at_risk & links.reached_from(0)
    count, kept = int(undecided.sum()), undecided[source]
    numbers = np.where(undecided, np.cumsum(undecided) - 1, count + ~hopeful).astype(np.int32)
    places = numbers[source[kept]], np.where(wanted, count, numbers[target])[kept]
    weights = sparse.csr_array((weight[kept].astype(float), places), (count, count + 2))
    attempts: tuple[Callable[[], Bounds | None], ...] = (
        lambda: _follow(weights, FIRST_STEPS, progress),
        lambda: eliminate(weights, _is_tight, progress),
        lambda: _follow(weights, min(MOST_STEPS, MOST_VISITS // weights.nnz), progress),
    )
    for attempt in attempts:
        if (bounds := attempt()) and _is_tight(bounds):
            return min(max(tidy(bounds.least), math.nextafter(0, 1)), math.nextafter(1, 0))
    return None


def tidy(chance: float) -> float:
    """A simple fraction such as 3/8, where only rounding sets the chance apart from it."""
    simple = float(Fraction(chance).limit_denominator(100_000))
    return simple if math.isclose(simple, chance, rel_tol=1e-14) else chance


def _is_tight(bounds: Bounds) -> bool:
    return bounds.doubt <= TOLERANCE * bounds.least or bounds.least + bounds.doubt < SMALLEST


def _follow(weights: sparse.csr_array, steps: int, progress: Progress) -> Bounds:
    """Plays all games at once, move by move. The doubt is the share that is still going."""
    shares = weights.copy()
    shares.data /= np.repeat(weights.sum(axis=1), np.diff(weights.indptr))
    onward, going, bounds = shares.T, np.zeros(weights.shape[0]), Bounds(0, 1)
    going[0] = 1
    for step in range(steps):
        progress("Following the games", step, None)
        arrived = onward @ going
        going = arrived[:-2]
        bounds = Bounds(bounds.least + float(arrived[-2]), float(going.sum()))
        if _is_tight(bounds):
            break
    return bounds
