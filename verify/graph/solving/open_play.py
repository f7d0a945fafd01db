"""Best play where every seat knows the state whenever it has a choice."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from verify.engines.native.codegen.buffers import Halves, PointerArray, Words
from verify.engines.native.kernels.values import (
    LOWERS,
    LUCK,
    ONE,
    RAISES,
    Rivalry,
    play_selfishly,
)
from verify.graph.chances import TOLERANCE
from verify.graph.connections import Mask, Numbers
from verify.graph.solving.arena import Arena, Floats, shares_of
from verify.graph.solving.bounds import FIRST_VISITS, SLICE, Aims, Bracket, Levels, bracket
from verify.graph.solving.patience import Patience
from verify.graph.solving.stakes import Rule, Stakes

MOST_REPLIES = 20


@dataclass(frozen=True, eq=False)
class Play:
    """A strategy for each seat, and what comes of them."""

    shares: Floats
    """By edge, how often it is taken from its source."""
    values: Floats
    """By node and seat."""
    value: Floats
    gap: float
    gap_alone: float
    """The same, if no two seats change their play together."""


class OpenGame:
    def __init__(self, arena: Arena, stakes: Stakes, patience: Patience) -> None:
        self.arena, self.stakes, self.patience = arena, stakes, patience
        self.sides = stakes.sides(arena)

    def solve(self) -> Play:
        if self.stakes.rule(self.sides) is Rule.EACH_FOR_ITSELF:
            return self._each_for_itself()
        arena, weight, known = self.arena, self.arena.weight, {}
        if self.sides:
            aim, seat = self._by_mover([RAISES, LOWERS], LUCK).astype(np.int8), self.sides[0][0]
            known[seat] = self._bracket(seat, weight, aim, everywhere=True)
            weight = weight * known[seat].allows(arena, aim)
        return self._play(weight, self._of_all_seats(weight, known))

    def gets_on(self, play: Play, node: int) -> Mask:
        """For each move of a node: whether it is still best if it is made there every time.

        A seat that is winning loses nothing by waiting once, but it does by waiting for ever.
        """
        arena, stakes, seat = self.arena, self.stakes, self.arena.mover[node]
        edges, near = slice(*arena.first[node : node + 2]), TOLERANCE * stakes.spread[seat]
        targets, is_best, value = arena.target[edges], play.shares[edges] > 0, play.values[:, seat]
        may_return = is_best & (arena.part_of[targets] == arena.part_of[node])
        if is_best.sum() < 2 or not may_return.any() or value[node] <= stakes.endless[seat] + near:
            return is_best
        # A game of its own: can the seat get anywhere else, without coming back here?
        is_level = (arena.part_of == arena.part_of[node]) & (np.abs(value - value[node]) <= near)
        payoff = np.full(arena.nodes, ONE)
        is_level[node], payoff[node] = False, 0
        aims = [LOWERS if stakes.relation(seat, side[0]) < 0 else RAISES for side in self.sides]
        weight = (is_level[arena.source] & (play.shares > 0)).astype(np.int32)
        aim = self._by_mover(aims, RAISES)
        found = bracket(arena, weight, aim, payoff, 0, self.patience, everywhere=True)
        onward: Mask = is_best & (found.high[targets] == ONE)
        return onward if onward.any() else is_best

    def _each_for_itself(self) -> Play:
        """Loops can leave a side with a better reply. It then switches to that."""
        arena, spread, best = self.arena, self.stakes.spread, None
        weight, side_of = self._selfish(), self._by_mover(range(len(self.sides)), -1)
        for _ in range(MOST_REPLIES):
            brackets, gains, replies = self._of_all_seats(weight, {}), [], []
            for number, (seat, *_) in enumerate(self.sides):
                aim = (side_of == number).astype(np.int8)
                free = np.where(aim[arena.source], arena.weight, weight)
                reply = self._bracket(seat, free, aim)
                gain = arena.at_start(reply.high - brackets[seat].low) / ONE
                gains.append(float(gain * spread[self.sides[number]].max()))
                replies.append(free * reply.allows(arena, aim))
            found = self._play(weight, brackets, sum(gains))
            if best is None or found.gap < best.gap:
                best = found
            if best.gap <= TOLERANCE * spread.max() or self.patience.is_over:
                break
            weight = replies[int(np.argmax(gains))]
        assert best
        return best

    def _selfish(self) -> Numbers:
        starts = [self._levels(seat)[0] for seat, *_ in self.sides]
        job = Rivalry(
            graph=self.arena.components,
            side=Halves(self._by_mover(range(len(self.sides)), -1)),
            values=PointerArray(map(Words, starts)),
            weight=Halves(self.arena.weight.copy()),
            most_visits=16 * FIRST_VISITS,
        )
        while play_selfishly(job, job.visits + SLICE):
            self.patience.spend(SLICE)
            job.most_visits *= not self.patience.is_over
        return job.weight.array

    def _by_mover(self, by_side: Sequence[int], otherwise: int) -> Numbers:
        by_seat = np.full(len(self.stakes.endless) + 1, otherwise, np.int32)
        for side, value in zip(self.sides, by_side, strict=False):
            by_seat[side] = value
        return by_seat[self.arena.mover]

    def _levels(self, seat: int) -> tuple[Levels, int]:
        """By node, with that of endless play where the game goes on; and that alone."""
        scaled: NDArray[np.int64] = (self.stakes.scaled(seat) * ONE).astype(np.int64)
        levels = np.full(self.arena.nodes, scaled[-1])
        levels[self.stakes.ends] = scaled[:-1]
        return levels, int(scaled[-1])

    def _bracket(self, seat: int, weight: Numbers, aim: Aims, everywhere: bool = False) -> Bracket:
        payoff, endless = self._levels(seat)
        patience = self.patience
        return bracket(self.arena, weight, aim, payoff, endless, patience, everywhere=everywhere)

    def _of_all_seats(self, weight: Numbers, known: dict[int, Bracket]) -> list[Bracket]:
        seats = range(len(self.stakes.endless))
        for seat in (seat for seat in seats if seat not in known):
            related = ((self.stakes.relation(seat, other), one) for other, one in known.items())
            alike = next((one if sign > 0 else one.mirrored() for sign, one in related if sign), ())
            known[seat] = alike or self._bracket(seat, weight, LUCK)
        return [known[seat] for seat in seats]

    def _play(self, weight: Numbers, brackets: list[Bracket], gains: float = 0) -> Play:
        widths = np.array([self.arena.at_start(one.width) for one in brackets])
        gap = max(gains, float((widths * self.stakes.spread).max()))
        values = np.column_stack([one.middle for one in brackets])
        values = self.stakes.least + values * self.stakes.spread
        shares = shares_of(self.arena.source, weight)
        return Play(shares, values, self.arena.at_start(values), gap, gap)
