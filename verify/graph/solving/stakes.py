"""What each seat gets at each ending, and so which seats play together or against each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from verify.compiler.ir import nodes as ir
from verify.engines.native.batches import UNDEFINED, evaluate
from verify.engines.native.machine import Machine
from verify.engines.reference.engine import Engine
from verify.graph.solving.arena import Arena, Ends, Floats, Places

_ROUNDING = 1e-14


class Rule(Enum):
    """What best play means, by the sides that have a choice."""

    ONE_SIDE = "one-side"
    TWO_SIDES = "two-sides"
    EACH_FOR_ITSELF = "each-for-itself"


@dataclass(frozen=True, eq=False)
class Stakes:
    ends: Places
    payoffs: Floats
    """By seat, and then as in `ends`."""
    endless: Floats
    """By seat, what a game pays that never ends."""
    least: Floats
    most: Floats
    """With `least`, the range of each seat's payoffs."""
    is_cooperative: bool
    """Whether play is for wins, and all seats win or lose together."""

    @property
    def spread(self) -> Floats:
        return self.most - self.least

    def scaled(self, seat: int) -> Floats:
        """The payoffs from 0 to 1, and last that of endless play."""
        payoffs = np.append(self.payoffs[seat], self.endless[seat])
        return np.asarray((payoffs - self.least[seat]) / (self.spread[seat] or 1))

    def relation(self, seat: int, other: int) -> int:
        """1 if the two want the same, -1 if the opposite, else 0."""
        ours, theirs = self.scaled(seat), self.scaled(other)
        if np.abs(ours - theirs).max() <= _ROUNDING:
            return 1
        return -1 if np.abs(ours + theirs - 1).max() <= _ROUNDING else 0

    def sides(self, arena: Arena) -> list[list[int]]:
        """The seats with a choice and with something at stake, grouped by what they want."""
        sides: list[list[int]] = []
        for seat in np.flatnonzero(self.spread).tolist():
            if (arena.mover == seat).any():
                if not (own := next((one for one in sides if self.relation(seat, one[0]) > 0), [])):
                    sides.append(own)
                own.append(seat)
        return sides

    def rule(self, sides: Sequence[Sequence[int]]) -> Rule:
        if len(sides) < 2:
            return Rule.ONE_SIDE
        are_opposed = len(sides) == 2 and self.relation(sides[0][0], sides[1][0]) < 0
        return Rule.TWO_SIDES if are_opposed else Rule.EACH_FOR_ITSELF


def stakes_of(
    machine: Machine,
    ends: Ends,
    scores: Sequence[ir.Function],
    is_for_score: bool,
    has_loops: bool,
    has_more_ends: bool,
) -> Stakes:
    """`scores` has a function for each seat. Play is for those, or for shares of the win."""
    points = _results(machine, ends, scores)
    payoffs, endless = _of_scores(points) if is_for_score else _of_wins(machine, ends)
    known, is_cooperative = [payoffs], not (is_for_score or endless.any())
    if has_more_ends:
        ranges = [(one.results[0].low, one.results[0].high) for one in scores]
        known.append(np.array(ranges if is_for_score else [(0, 1)] * len(scores), float))
    if has_loops or not payoffs.size:
        known.append(endless[:, None])
    least, most = np.hstack(known).min(axis=1), np.hstack(known).max(axis=1)
    if not (has_loops or has_more_ends):
        endless = payoffs[:, 0]  # It never comes to that, so it must not set seats apart.
    return Stakes(ends.nodes, payoffs, endless, least, most, is_cooperative)


def _of_wins(machine: Machine, ends: Ends) -> tuple[Floats, Floats]:
    """A game without a result is a draw between rivals, and is lost where all play together."""
    players, has_ended = machine.shape.players, ends.outcomes <= len(machine.model.endings)
    named = Ends._make(part[has_ended] for part in ends)
    wins = _results(machine, named, for_each_seat(machine, machine.program.wins))
    is_shared = players == 1 or bool(machine.model.lost and (wins == wins[0]).all())
    no_result = np.full(players, 0.0 if is_shared else 1 / players)
    payoffs = np.repeat(no_result[:, None], len(ends.nodes), axis=1)
    payoffs[:, has_ended] = wins / np.maximum(wins.sum(axis=0), 1)
    return payoffs, no_result


def _of_scores(points: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """Endless play splits a total that is always the same. Else it is as bad as any ending."""
    payoffs = points.astype(float)
    if not points.size:
        return payoffs, np.zeros(len(points))
    apart = np.array(list({row.tobytes(): row for row in points}.values()))
    if len(apart) > 1 and not np.ptp(total := apart.sum(axis=0)):
        return payoffs, np.full(len(points), total[0] / len(apart))
    return payoffs, payoffs.min(axis=1)


def for_each_seat(machine: Machine, function: ir.Function) -> list[ir.Function]:
    [seat] = function.parameters
    bodies = ([ir.Assign(seat, ir.Const(n)), *function.body] for n in range(machine.shape.players))
    return [ir.Function(function.name, (), body, function.results) for body in bodies]


def _results(machine: Machine, ends: Ends, functions: Sequence[ir.Function]) -> NDArray[np.int64]:
    results = evaluate(machine, ends.states, functions)
    for row in np.flatnonzero((results == UNDEFINED).any(axis=1))[:1]:
        Engine(machine.model, machine.setup).scores(machine.unpack(ends.states[row]))
        raise AssertionError("the reference engine does not confirm a fault in a score")
    return np.ascontiguousarray(results.T)
