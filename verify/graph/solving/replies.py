"""The most that a side can get against fixed strategies, knowing only what it observes."""

import functools
import math
from collections.abc import Mapping, Sequence

import numpy as np

from verify.graph.solving.arena import Floats
from verify.graph.solving.forest import Forest, base_shares
from verify.graph.solving.patience import Patience
from verify.graph.solving.sequences import Sequences
from verify.graph.solving.stakes import Stakes

Profile = Mapping[int, Floats]
"""A behaviour for each seat that ever has a choice."""
FEWEST_PASSES, MOST_PASSES = 200, 3000
"""Over stages that loop."""
STILL = 1e-15
_PAUSE = 16


class SequenceGame:
    """Its leaves are the edges that leave a stage: to ends, to cuts, and then the links.

    Each seat's payoffs run from 0 to 1.
    """

    def __init__(self, forest: Forest, stakes: Stakes, patience: Patience) -> None:
        self.forest, self.stakes, self.patience, arena = forest, stakes, patience, forest.arena
        end_of = np.full(arena.nodes, -1)
        end_of[stakes.ends] = np.arange(len(stakes.ends))
        is_link, is_end = (forest.stage_of >= 0)[arena.target], (end_of >= 0)[arena.target]
        is_cut = ~(is_link | is_end | forest.is_inner)
        ends, cuts, links = map(np.flatnonzero, (is_end, is_cut, is_link))
        self.leaves = np.concatenate([ends, cuts, links])
        self.cuts = slice(len(ends), len(ends) + len(cuts))
        self.links = slice(self.cuts.stop, None)
        self.linked = forest.stage_of[arena.target[links]].astype(np.intp)
        self.chance = (forest.chance[arena.source] * base_shares(arena))[self.leaves]
        # What lies past an end is paid as endless play, which `scaled` has last.
        paid = end_of[arena.target[self.leaves]]
        self.payoffs = [stakes.scaled(seat)[paid] for seat in range(len(stakes.endless))]
        self.endless = [float(stakes.scaled(seat)[-1]) for seat in range(len(stakes.endless))]
        self._sequences: dict[tuple[int, ...], Sequences] = {}
        self.seats: list[int] = np.unique(arena.mover[forest.choices]).tolist()
        self.has_loops = bool(len(links)) and arena.has_loops
        self.most_passes = MOST_PASSES

    def sequences(self, *seats: int) -> Sequences:
        if seats not in self._sequences:
            self._sequences[seats] = Sequences(self.forest, seats, self.leaves)
        return self._sequences[seats]

    def own_reach(self, seat: int, behaviour: Floats) -> Floats:
        """By leaf."""
        sequences = self.sequences(seat)
        return sequences.realised(behaviour)[sequences.of_leaves]

    def reach_without(self, seats: Sequence[int], reaches: Mapping[int, Floats]) -> Floats:
        others = (one for seat, one in reaches.items() if seat not in seats)
        return np.asarray(functools.reduce(np.multiply, others, self.chance))

    def least(self, seat: int, reaches: Mapping[int, Floats]) -> float:
        """A lower bound on what a seat gets if nobody changes."""
        return 1 - self._most((), reaches, 1 - self.payoffs[seat], 1 - self.endless[seat])

    def most(self, seats: Sequence[int], reaches: Mapping[int, Floats]) -> float:
        """An upper bound on what these seats can get. Several may share all that they observe."""
        return self._most(seats, reaches, self.payoffs[seats[0]], self.endless[seats[0]])

    def doubt(self, seat: int, reaches: Mapping[int, Floats]) -> float:
        """How far apart the bounds are on what a seat gets if nobody changes."""
        most = self._most((), reaches, self.payoffs[seat], self.endless[seat])
        return most - self.least(seat, reaches)

    def _most(
        self, seats: Sequence[int], reaches: Mapping[int, Floats], payoff: Floats, endless: float
    ) -> float:
        sequences, reach = self.sequences(*seats), self.reach_without(seats, reaches)
        stages, links, payoff = sequences.stages, self.links, payoff.copy()
        payoff[self.cuts], payoff[links] = 1, 0
        fixed, bound = sequences.gathered(reach * payoff), np.ones(stages)
        due = pause = _PAUSE
        for done in range(1, self.most_passes if self.has_loops else stages + 2):
            gains = fixed + sequences.gathered(reach[links] * bound[self.linked], links)
            lower = np.minimum(bound, sequences.at_best(gains)[:stages])
            if self.has_loops and (done >= due or (bound - lower).max() <= STILL):
                held = self._within_reach(sequences, reach, payoff, endless, gains, lower)
                # It costs many passes, so it comes soon again only if it did more than one.
                pause = _PAUSE if (lower - held).max() > (bound - lower).max() else 2 * pause
                lower, due = held, done + pause
            fall, bound = (bound - lower).max(), lower
            self.patience.spend(len(self.leaves) // 2)
            is_late = self.has_loops and done > FEWEST_PASSES and self.patience.is_over
            if fall <= STILL * self.has_loops or is_late or not len(self.linked):
                break
        return float(bound[0])

    def _within_reach(
        self,
        sequences: Sequences,
        reach: Floats,
        payoff: Floats,
        endless: float,
        gains: Floats,
        bound: Floats,
    ) -> Floats:
        """Stages of a loop vouch for each other. This cuts them as `kernels.values` does."""
        mass, is_reached = sequences.at_best(sequences.gathered(reach)), reach > 0
        caps = np.divide(gains, mass, out=np.zeros_like(mass), where=mass > 0)
        held, before, payoff = np.minimum(bound, endless), -math.inf, payoff.copy()
        while np.any(held > before):
            self.patience.spend(len(self.leaves))
            payoff[self.links], widest = held[self.linked], np.zeros(sequences.count)
            np.maximum.at(widest, sequences.of_leaves, payoff * is_reached)
            widest = sequences.widest(widest, caps)[: sequences.stages]
            before, held = held, np.maximum(held, np.minimum(bound, widest))  # type: ignore[assignment]
        return held
