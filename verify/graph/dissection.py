"""Nested dissection: an order in which to take out states, so that few new moves arise."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

_LEAF = 128


class Cut(NamedTuple):
    states: NDArray[Any]
    border: NDArray[Any]
    """The states of later cuts that touch this one or its sides."""
    sides: int
    """How many parts it keeps apart."""


def cuts(moves: sparse.csr_array) -> Iterator[Cut]:
    """Each comes before its sides, and goes after them. The first has state 0 in front."""
    links = moves.astype(bool)
    links = links + links.T
    degrees = np.diff(links.indptr)
    # A state with moves to or from everywhere would leave no narrow place to cut.
    is_hub = degrees > 20 * degrees.mean()
    is_hub[0] = True
    parts = [] if is_hub.all() else [np.flatnonzero(~is_hub)]
    yield Cut(np.flatnonzero(is_hub), np.zeros(0, int), len(parts))
    while parts:
        rows = links[part := parts.pop()]
        side = _sides(rows[:, part]) if len(part) > _LEAF else np.zeros(len(part))
        sides = [one for one in (part[side < 0], part[side > 0]) if len(one)]
        yield Cut(part[side == 0], np.setdiff1d(rows.indices, part), len(sides))
        parts += sides


def _sides(links: sparse.csr_array) -> NDArray[Any]:
    """Negative on one side, positive on the other, and 0 between them."""
    count, pieces = csgraph.connected_components(links)
    if count > 1:
        return np.where(pieces < count // 2, -1, 1)
    farthest = csgraph.breadth_first_order(links, 0, return_predecessors=False)[-1]
    levels = csgraph.dijkstra(links, indices=farthest, unweighted=True)
    return np.asarray(levels - np.sort(levels)[len(levels) // 2])
