"""The least and the greatest chance of an event, if all seats play for or against it together."""

import math

import numpy as np

from verify.engines.native.kernels.values import LOWERS, ONE, RAISES
from verify.graph.chances import TOLERANCE, tidy
from verify.graph.conditions import BOTH, CONDITION, Marked
from verify.graph.connections import Mask, Numbers
from verify.graph.solving.arena import CHANCE, Arena
from verify.graph.solving.bounds import Bracket, bracket
from verify.graph.solving.patience import Patience
from verify.support.jobs import Progress

MOST_VISITS = 2 * 10**8
"""For each of the two."""


def extremes(graph: Marked, has_choice: Mask, progress: Progress) -> tuple[float, float] | None:
    """Among the games in which the condition holds. None if that is too hard.

    `has_choice` is by state. The strategies see the whole state.
    """
    mover = np.where(has_choice[graph.state], 0, CHANCE).astype(np.int32)
    arena: Arena | None = _arena(graph.source, graph.target, graph.weight, mover)
    if arena and not graph.marks[0] & CONDITION:
        arena = _with_restarts(arena, graph.marks & CONDITION == 0, progress)
    if not arena:
        return None

    def most(mark: int) -> Bracket:
        """The chance to end, or go on for ever, with just this mark."""
        payoff, patience = np.where(graph.marks == mark, ONE, 0), _patience(progress)
        return bracket(arena, arena.weight, arena.mover != CHANCE, payoff, payoff, patience)

    if (least := _at_start(most(CONDITION).mirrored())) is None:
        return None
    return None if (greatest := _at_start(most(BOTH))) is None else (least, greatest)


def _patience(progress: Progress) -> Patience:
    return Patience(visits=MOST_VISITS, progress=progress)


def _arena(source: Numbers, target: Numbers, weight: Numbers, mover: Numbers) -> Arena:
    return Arena(source, target, np.zeros_like(source), weight, mover)


def _with_restarts(arena: Arena, is_waiting: Mask, progress: Progress) -> Arena | None:
    """A game in which the condition fails is played again (Baier, Klein, Klüppelholz, Märcker)."""
    weight, payoff = arena.weight * is_waiting[arena.source], np.where(is_waiting, 0, ONE)
    is_choice, patience = arena.mover != CHANCE, _patience(progress)
    # With chance on the side of the condition, a value of 0 says that it never holds.
    at_best, at_worst = (
        bracket(arena, weight, aim, payoff, 0, patience, everywhere=True)
        for aim in (RAISES, np.where(is_choice, LOWERS, RAISES))
    )
    if not (at_best.is_finished and at_worst.is_finished):
        return None
    is_hopeless = at_best.high == 0
    again = np.flatnonzero(is_hopeless | (is_choice & (at_worst.high == 0))).astype(np.int32)
    source, target, weight = (
        one[~is_hopeless[arena.source]] for one in (arena.source, arena.target, arena.weight)
    )
    places = np.searchsorted(source, again)
    columns = ((source, again), (target, 0), (weight, 1))
    source, target, weight = (np.insert(old, places, new) for old, new in columns)
    return _arena(source, target, weight, arena.mover)


def _at_start(found: Bracket) -> float | None:
    """0 only for the impossible, and 1 only for the certain."""
    low, high = int(found.low[0]), int(found.high[0])
    if high == 0 or low == ONE:
        return low / ONE
    if high - low > TOLERANCE * ONE or low == 0 or high == ONE:
        return None
    return min(tidy((low + high) / (2 * ONE)), math.nextafter(1, 0))
