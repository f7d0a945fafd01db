"""Solving a Markov chain by taking out its states, after Grassmann, Taksar and Heyman.

A move into a state is replaced by the moves out of it. A move from a state to itself is dropped,
and the others are divided by their sum, which spares the subtraction `1 - p`.

A matrix has a row for each state. Its columns are the states, and then the ways out: a hit, a miss,
and the doubt. The doubt takes all that may have been lost to underflow, and so bounds its effect.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from verify.graph.connections import Mask
from verify.graph.dissection import Cut, cuts
from verify.support.jobs import Progress

MOST_DENSE = 7000
"""The states of a cut and its border, which are held as a full matrix."""
MOST_WORK = {np.float64: 10**12, np.longdouble: 5 * 10**9}
"""Multiplications. The second kind of number is slow, but on x86-64 reaches down to 1e-4932."""
_CHEAP = 64
_WAYS_OUT = 3


class Bounds(NamedTuple):
    """A chance lies between `least` and `least + doubt`."""

    least: float
    doubt: float


def eliminate(
    weights: sparse.csr_array, is_enough: Callable[[Bounds], bool], progress: Progress
) -> Bounds | None:
    """The chance of a hit from state 0, by weights that have no column of doubt yet."""
    for kind, most_work in MOST_WORK.items():
        moves, dice = _shares(weights.astype(kind)), np.random.default_rng(0)
        while (leaving := _cheap_and_apart(moves, dice)).mean() > 0.1:
            progress("Solving", 0, None)
            moves = _shares(_without(moves, leaving))
        plan, work = [], 0
        for cut in cuts(moves[:, :-_WAYS_OUT]):
            size = len(cut.states) + len(cut.border)
            if size > MOST_DENSE or (work := work + len(cut.states) * size**2) > most_work:
                return None
            plan.append(cut)
        hit, _, doubt = _cut_by_cut(moves, plan, progress)
        if is_enough(bounds := Bounds(float(hit), float(doubt))):
            return bounds
    return None


def _lost(numbers: NDArray[Any]) -> Any:
    """More than underflow can have taken from a row, since it last added up to 1."""
    return np.finfo(numbers.dtype).tiny * 2**30


def _shares(moves: sparse.csr_array) -> sparse.csr_array:
    """Without the moves that stay in place, and with rows that add up to 1."""
    states, rows = moves.shape[0], np.arange(moves.shape[0] + 1, dtype=np.int32)
    moves.resize(states, states + _WAYS_OUT)
    moves.data[moves.indices == np.repeat(rows[:-1], np.diff(moves.indptr))] = 0
    doubts = np.full(states, _lost(moves.data)), np.full_like(rows[1:], states + 2), rows
    moves = moves + sparse.csr_array(doubts, moves.shape)
    moves.data /= np.repeat(moves.sum(axis=1), np.diff(moves.indptr))
    return moves


def _cheap_and_apart(moves: sparse.csr_array, dice: np.random.Generator) -> Mask:
    """States that add few moves when they go, and have none between them. Never state 0."""
    states, outs = moves.shape[0], np.diff(moves.indptr)
    cost = outs * np.bincount(moves.indices)[:states]
    order = 1 + np.argsort((cost * dice.uniform(1, 1.5, states))[1:])
    order = order[cost[order] <= _CHEAP]
    sources, targets = moves[order][:, order].tocoo().coords
    free, chosen = np.ones(len(order), bool), np.zeros(len(order), bool)
    for _ in range(4):
        cheapest = free.copy()
        cheapest[np.maximum(sources, targets)] = False
        chosen |= cheapest
        free &= ~cheapest
        free[targets[chosen[sources]]] = free[sources[chosen[targets]]] = False
        both = free[sources] & free[targets]
        sources, targets = sources[both], targets[both]
    return np.bincount(order[chosen], minlength=states) > 0


def _without(moves: sparse.csr_array, leaving: Mask) -> sparse.csr_array:
    columns = np.append(~leaving, [True] * _WAYS_OUT)
    staying = moves[~leaving]
    return staying[:, columns] + staying[:, ~columns] @ moves[leaving][:, columns]


def _cut_by_cut(moves: sparse.csr_array, plan: list[Cut], progress: Progress) -> NDArray[Any]:
    """The chances of the ways out, from state 0."""
    ways_out, places = moves.shape[0] + np.arange(_WAYS_OUT), np.zeros(moves.shape[1], int)
    # For each part that is gone: its border, and the moves that it has added there.
    added: list[tuple[NDArray[Any], NDArray[Any]]] = []
    for done, (states, border, sides) in enumerate(reversed(plan)):
        progress("Solving", done, len(plan))
        columns, count = np.concatenate([states, border, ways_out]), len(states)
        places[columns] = np.arange(len(columns))
        rows = np.zeros((count + len(border), len(columns)), moves.dtype)
        rows[:count] = moves[states][:, columns].toarray()
        rows[count:, :count] = moves[border][:, states].toarray()
        for _ in range(sides):
            around, more = added.pop()
            rows[np.ix_(places[around], places[np.append(around, ways_out)])] += more
        out = _ways_out(rows[:count]) if count else rows[:0]
        added.append((border, rows[count:, count:] + rows[count:, :count] @ out))
    return np.asarray(out[0])


def _ways_out(rows: NDArray[Any]) -> NDArray[Any]:
    """For each of these states, the chances to leave them by each of the later columns."""
    if (count := len(rows)) == 1:
        out = rows[:, 1:].copy()
        out[0, -1] += _lost(out)
        return np.asarray(out / out.sum())
    half, rest = count // 2, count - count // 2
    first = _ways_out(rows[:half])
    second = _ways_out(rows[half:, half:] + rows[half:, :half] @ first)
    return np.vstack([first[:, rest:] + first[:, :rest] @ second, second])
