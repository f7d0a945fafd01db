"""Best play where a seat must choose without knowing the state."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from verify.graph.chances import TOLERANCE
from verify.graph.solving.arena import CHANCE, Floats, shares_of, totals
from verify.graph.solving.forest import Forest
from verify.graph.solving.open_play import Play
from verify.graph.solving.patience import Patience
from verify.graph.solving.regrets import Regrets
from verify.graph.solving.replies import FEWEST_PASSES, MOST_PASSES, STILL, Profile, SequenceGame
from verify.graph.solving.stakes import Rule, Stakes

TINY_LEAVES, TINY_ROUNDS = 2000, 1000
"""A game so small gets that many rounds to become exact, whatever gap is asked for."""
FRESH_STARTS, ROUNDS_A_START = 12, 3000
_TIE, _RAREST_IN_LOOPS = 1e-14, 1e-3


class _Judged(NamedTuple):
    gap: float
    gap_alone: float
    profile: Profile


class HiddenGame:
    def __init__(self, forest: Forest, stakes: Stakes, patience: Patience) -> None:
        self.forest, self.stakes, self.patience = forest, stakes, patience
        self.game, self.sides = SequenceGame(forest, stakes, patience), stakes.sides(forest.arena)
        self.has_teams = any(side[1:] for side in self.sides)
        self.exact_gap = TOLERANCE * stakes.spread.max()

    def solve(self, wanted_gap: float) -> Play:
        """Ctrl-C gives the best strategies so far."""
        best = None
        try:
            for found in self._attempts(max(wanted_gap, self.exact_gap)):
                if best is None or self._rank(found, wanted_gap) < self._rank(best, wanted_gap):
                    best = found
        except KeyboardInterrupt:
            if best is None:
                raise
        assert best
        shares = shares_of(self.forest.arena.source, self.forest.arena.weight)
        for seat, behaviour in best.profile.items():
            own = self.game.sequences(seat)
            shares[own.edges] = behaviour[own.of_edges]
        values = self.stakes.least + self._backed_up(shares) * self.stakes.spread
        return Play(shares, values, self.forest.arena.at_start(values), best.gap, best.gap_alone)

    def _rank(self, found: _Judged, wanted_gap: float) -> tuple[float, float]:
        """Between teams the gap need not close, so strategies that no seat regrets come first."""
        is_contest = self.has_teams and len(self.sides) > 1
        return max(found.gap_alone, wanted_gap) * is_contest, found.gap

    def _attempts(self, wanted_gap: float) -> Iterator[_Judged]:
        if self.forest.is_shared:
            yield (found := self._judged(self._by_induction()))
            if found.gap <= wanted_gap:
                return
        starts = [(None, False)] * (self.stakes.rule(self.sides) is Rule.EACH_FOR_ITSELF)
        seeds = range(FRESH_STARTS) if self.has_teams else [None]
        for seed, in_turn in (*starts, *((seed, True) for seed in seeds)):
            for found in self._by_regret(Regrets(self.game, seed, in_turn), wanted_gap):
                yield found
            if found.gap <= wanted_gap or self.patience.is_over:
                return

    def _by_regret(self, regrets: Regrets, wanted_gap: float) -> Iterator[_Judged]:
        leaves, due = len(self.game.leaves), 10
        is_tiny = leaves <= TINY_LEAVES
        while True:
            regrets.play_round()
            self.patience.spend(leaves)
            if regrets.rounds < due and not self.patience.is_over:
                continue
            before, self.game.most_passes = self.patience.spent, FEWEST_PASSES + regrets.rounds
            # Only the mean is sure to converge. But the latest often does too, and then faster.
            profiles = [regrets.mean, dict(regrets.latest)]
            if self.game.has_loops:
                profiles.append(self._without_slips(profiles[0]))
            found = min(map(self._judged, profiles), key=lambda one: (one.gap_alone, one.gap))
            yield found
            # Judging is to take no longer than learning.
            due += max(10, due // 10, (self.patience.spent - before) // (4 * leaves))
            enough = self.exact_gap if is_tiny and regrets.rounds < TINY_ROUNDS else wanted_gap
            is_stuck = (self.has_teams or not regrets.in_turn) and regrets.rounds > ROUNDS_A_START
            if found.gap_alone <= enough or is_stuck or self.patience.is_over:
                return

    def _without_slips(self, profile: Profile) -> Profile:
        """In a loop, a rival can wait for the rarest of mistakes."""
        kept = {seat: one * (one > _RAREST_IN_LOOPS) for seat, one in profile.items()}
        return {seat: self.game.sequences(seat).behaviour(one) for seat, one in kept.items()}

    def _judged(self, profile: Profile) -> _Judged:
        game, spread, gap, gap_alone = self.game, self.stakes.spread, 0.0, 0.0
        reaches = {seat: game.own_reach(seat, behaviour) for seat, behaviour in profile.items()}
        for side in self.sides:
            least = game.least(side[0], reaches)

            def gain(seats: Sequence[int], least: float = least) -> float:
                return max(game.most(seats, reaches) - least, 0) * float(spread[seats].max())

            gap += (together := gain(side))
            gap_alone += max(gain([seat]) for seat in side) if side[1:] else together
        # No reply speaks for a seat without a choice, yet its value too may be cut short.
        if game.has_loops or len(self.forest.cut):
            for seat in set(np.flatnonzero(spread).tolist()).difference(*self.sides):
                gap = max(gap, game.doubt(seat, reaches) * float(spread[seat]))
        return _Judged(gap, gap_alone, profile)

    def _by_induction(self) -> Profile:
        """Where all know the same, each choice can be settled from the endings back."""
        shares, profile = shares_of(self.forest.arena.source, self.forest.arena.weight), {}
        self._backed_up(shares, is_choosing=True)
        for seat in self.game.seats:
            own = self.game.sequences(seat)
            profile[seat] = np.ones(own.count)
            profile[seat][own.of_edges] = shares[own.edges]
        return profile

    def _backed_up(self, shares: Floats, is_choosing: bool = False) -> Floats:
        """By node and seat, from 0 to 1. If it `is_choosing`, it changes the shares."""
        forest, arena, has_loops = self.forest, self.forest.arena, self.game.has_loops
        scaled = np.array([self.stakes.scaled(seat) for seat in range(len(self.game.endless))])
        values = np.repeat(scaled[:, -1:], arena.nodes, axis=1)
        values[:, self.stakes.ends] = scaled[:, :-1]
        for done in range(MOST_PASSES if has_loops else forest.stages + 1):
            before = values[:, forest.roots]
            for level in reversed(forest.levels):
                if is_choosing:
                    self._choose(level, values, shares)
                first, last = arena.source[[level.start, level.stop - 1]]
                gains = values[:, arena.target[level]] * shares[level]
                starts = arena.first[first : last + 1] - level.start
                values[:, first : last + 1] = np.add.reduceat(gains, starts, axis=1)
            self.patience.spend(len(shares))
            is_late = has_loops and done > FEWEST_PASSES and self.patience.is_over
            if is_late or np.abs(values[:, forest.roots] - before).max() <= STILL * has_loops:
                break
        return values.T

    def _choose(self, level: slice, values: Floats, shares: Floats) -> None:
        forest, arena = self.forest, self.forest.arena
        edges = level.start + np.flatnonzero(arena.mover[arena.source[level]] != CHANCE)
        if not len(edges):
            return
        source = arena.source[edges]
        sets = np.unique(forest.information_set[source], return_inverse=True)[1]
        sizes = np.zeros(sets.max() + 1, int)
        sizes[sets] = arena.first[source + 1] - arena.first[source]
        starts, chance = sizes.cumsum() - sizes, forest.chance[source]
        option = starts[sets] + edges - arena.first[source]
        worth = totals(option, chance * values[arena.mover[source], arena.target[edges]])
        worth /= totals(option, chance) + 1e-300
        is_best = worth >= np.repeat(np.maximum.reduceat(worth, starts), sizes) - _TIE
        shares[edges] = is_best[option] / np.add.reduceat(is_best.astype(int), starts)[sets]
