"""Bounds on the value of each node, where one side raises a payoff and another lowers it."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from verify.engines.native.codegen.buffers import Bytes, Halves, PointerArray, Words
from verify.engines.native.kernels import values as kernels
from verify.engines.native.kernels.values import ONE, TIE, Descent, Squeeze
from verify.graph.chances import TOLERANCE
from verify.graph.connections import Mask, Numbers
from verify.graph.solving.arena import Arena, Floats
from verify.graph.solving.patience import Patience
from verify.graph.solving.rational import Loop, TooHard

Levels: TypeAlias = NDArray[np.int64]
"""From 0 to ONE."""
Aims: TypeAlias = NDArray[np.integer] | Mask | int

FIRST_VISITS = 2**18
"""To the nodes of one loop. Each further pass allows 16 times as many."""
SLICE = 2**21
_VISITS_A_FRACTION = 256
"""What one multiplication of fractions costs."""


class Bracket(NamedTuple):
    low: Levels
    high: Levels
    is_finished: bool
    """If so, a value of 0 or ONE has just that as both of its bounds."""

    @property
    def middle(self) -> Floats:
        return (self.low + self.high) / (2 * ONE)

    @property
    def width(self) -> Floats:
        return (self.high - self.low) / ONE

    def mirrored(self) -> "Bracket":
        return Bracket(ONE - self.high, ONE - self.low, self.is_finished)

    def allows(self, arena: Arena, aim: NDArray[np.int8]) -> Mask:
        """For each edge, whether it may be as good for its mover as any other."""
        source, target = arena.source, arena.target
        too_low = (aim == kernels.RAISES)[source] & (self.high[target] < self.low[source] - TIE)
        too_high = (aim == kernels.LOWERS)[source] & (self.low[target] > self.high[source] + TIE)
        return np.asarray(~(too_low | too_high))


def bracket(
    arena: Arena,
    weight: Numbers,
    aim: Aims,
    payoff: Levels,
    endless: Levels | int,
    patience: Patience,
    *,
    everywhere: bool = False,
) -> Bracket:
    """A node pays its `payoff` if it has no edge of some weight. A loop has one `endless`.

    It goes on until the bounds meet at the start, or `everywhere`, or until patience is over.
    """
    is_end = np.bincount(arena.source[weight > 0], minlength=arena.nodes) == 0
    aims, stay = np.broadcast_to(aim, arena.nodes).astype("i1"), np.where(is_end, payoff, endless)
    sides = [_descent(weight, aims, is_end, stay), _descent(weight, -aims, is_end, ONE - stay)]
    upper, mirrored = (side.bound.array for side in sides)
    watched = arena.reachable if everywhere else slice(len(arena.start))
    visits = FIRST_VISITS
    while True:
        is_finished = _pass_over(arena, sides, visits, patience)
        width = (upper[watched] + mirrored[watched]).max() - ONE
        if (is_finished and width <= TOLERANCE * ONE) or patience.is_over or visits > 2**50:
            break
        visits *= 16
    if is_finished:
        mirrored[upper == ONE], upper[mirrored == ONE] = 0, 0
    return Bracket(ONE - mirrored, upper, is_finished)


def _descent(weight: Numbers, aim: NDArray[np.int8], is_end: Mask, stay: Levels) -> Descent:
    bound = np.where(is_end, stay, ONE)
    return Descent(
        weight=Halves(weight),
        aim=Bytes(aim),
        endless=Words(stay),
        bound=Words(bound),
        reach=Words(bound.copy()),
    )


def _pass_over(arena: Arena, sides: list[Descent], visits: int, patience: Patience) -> bool:
    """Tightens each part once, from the endings back. Whether all came to a standstill."""
    job = Squeeze(graph=arena.components, descents=PointerArray(sides), most_visits=visits)
    answer, is_finished = kernels.PAUSED, True
    while answer != kernels.DONE:
        if patience.is_over:
            job.most_visits = 0
        before = job.visits
        answer = kernels.squeeze(job, before + SLICE)
        patience.spend(job.visits - before)
        if answer in (kernels.LOOSE, kernels.CUT_SHORT):
            is_solved = all(_in_fractions(arena, job, side, patience) for side in sides)
            is_finished &= is_solved or answer == kernels.LOOSE
    return is_finished


def _in_fractions(arena: Arena, job: Squeeze, side: Descent, patience: Patience) -> bool:
    """Solves the latest part outright, if that takes no longer than its sweeps may."""
    starts, bound, left = job.graph.starts, side.bound.array, job.most_visits // _VISITS_A_FRACTION
    nodes = job.graph.order.array[starts[job.part - 1] : starts[job.part]]
    if len(nodes) > left:
        return False

    def spend(multiplications: int) -> None:
        nonlocal left
        patience.spend(multiplications * _VISITS_A_FRACTION)
        if (left := left - multiplications) < 0 or patience.is_over:
            raise TooHard

    edges = arena.edges_of(nodes)[0]
    edges = edges[side.weight.array[edges] > 0]
    moves: dict[int, list[tuple[int, int]]] = {}
    columns = arena.source[edges], arena.target[edges], side.weight.array[edges]
    for source, target, weight in zip(*(one.tolist() for one in columns), strict=True):
        moves.setdefault(source, []).append((target, weight))
    guess = dict(zip(columns[1].tolist(), bound[columns[1]].tolist(), strict=True))
    aims = {node: side.aim[node] for node in moves}
    try:
        values = Loop(moves, aims, guess, side.endless[next(iter(moves), 0)], spend).solve()
    except TooHard:
        return False
    for node in moves:
        level = ONE if values[node] == ONE else min(math.ceil(values[node]), ONE - 1)
        bound[node] = side.reach[node] = min(level, side.bound[node])
    return True
