"""The graph of states, with whether an event and a condition have held so far."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify.graph.chances import SMALLEST, chance_of, tidy
from verify.graph.connections import Mask, Numbers, SparseGraph
from verify.support.jobs import Progress

EVENT, CONDITION, BOTH = 1, 2, 3


class Marked(NamedTuple):
    """A copy of the states for each mark but BOTH, which is the last node. Node 0 is the start."""

    source: Numbers
    target: Numbers
    weight: Numbers
    marks: NDArray[np.int8]
    """By node, what has held."""
    state: Numbers
    """By node. For the last, any."""

    @classmethod
    def of(
        cls, states: int, edges: tuple[Numbers, Numbers, Numbers], marks: Numbers, first: int
    ) -> "Marked":
        """`edges` are sources, targets and weights. Each has `marks`, and the start has `first`."""
        (source, target, weight), kept = edges, [n for n in range(BOTH) if n & first == first]
        offsets, last = np.zeros(BOTH + 1, np.int32), len(kept) * states
        offsets[kept] = np.arange(len(kept)) * states
        after = np.array(kept, np.int8)[:, None] | marks.astype(np.int8)
        return cls(
            (offsets[kept, None] + source).ravel(),
            np.where(after == BOTH, last, offsets[after] + target).ravel(),
            np.tile(weight, len(kept)),
            np.append(np.repeat(kept, states), BOTH).astype(np.int8),
            np.arange(last + 1, dtype=np.int32) % states,
        )

    def leads_to(self, mark: int) -> Mask:
        return np.asarray(self.marks[self.target] & mark == mark)


class Conditional(NamedTuple):
    chance: float
    """It means nothing if the condition never holds."""
    condition: float


def chance_given(graph: Marked, progress: Progress) -> Conditional | None:
    """That the event holds in a game in which the condition does. None if that is too hard."""

    def chance(mark: int) -> float | None:
        if graph.marks[0] & mark == mark:
            return 1.0
        return chance_of(len(graph.marks), *graph[:3], graph.leads_to(mark), progress)

    if (condition := chance(CONDITION)) is None or (both := chance(BOTH)) is None:
        return None
    if not both or condition == 1:
        return Conditional(both, condition)
    links = SparseGraph(len(graph.marks), graph.source, graph.target)
    is_missed = (graph.marks == CONDITION) & ~links.leading_to(graph.marks == BOTH)
    if not (is_missed & links.reached_from(0)).any():
        return Conditional(1.0, condition)
    if both < SMALLEST:
        return None
    return Conditional(min(tidy(both / condition), math.nextafter(1, 0)), condition)
