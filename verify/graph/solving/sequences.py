"""The sequence form (von Stengel): a strategy is a number for each run of a seat's own moves."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from verify.graph.solving.arena import Floats, Places, totals
from verify.graph.solving.forest import Forest


class Tier(NamedTuple):
    """The information sets that come after equally many own moves."""

    sequences: slice
    starts: Places
    """By set, its first sequence within the tier."""
    parents: Places
    """By set, the sequence that leads to it."""


class Sequences:
    """Of some seats that act as one. The first ones are empty: one for each stage.

    A *behaviour* says for each sequence how often its last move is made where it can be.
    """

    def __init__(self, forest: Forest, seats: Sequence[int], leaves: Places) -> None:
        arena, self.stages = forest.arena, forest.stages
        is_own, depth = np.isin(arena.mover, seats), np.zeros(arena.nodes, np.int32)
        for edges in forest.inner_levels:
            depth[arena.target[edges]] = depth[arena.source[edges]] + is_own[arena.source[edges]]
        nodes = np.flatnonzero(is_own)
        knowledge = forest.pooled(seats)[nodes] if len(nodes) else nodes
        _, firsts, sets = np.unique(knowledge, return_index=True, return_inverse=True)
        order = np.argsort(depth[nodes[firsts]], kind="stable")
        examples, sets = nodes[firsts[order]], np.argsort(order)[sets]
        self.sizes = np.diff(arena.first)[examples]
        self.starts = self.stages + self.sizes.cumsum() - self.sizes
        self.count = self.stages + int(self.sizes.sum())
        self.edges, owner = arena.edges_of(nodes)
        self.of_edges = self.edges + (self.starts[sets] - arena.first[nodes])[owner]

        latest, after = forest.stage_of.copy(), np.full(len(arena.source), -1, np.int32)
        after[self.edges] = self.of_edges
        for level, inner in zip(forest.levels, forest.inner_levels, strict=True):
            after[level] = np.where(after[level] < 0, latest[arena.source[level]], after[level])
            latest[arena.target[inner]] = after[inner]
        parents = latest[examples].astype(np.intp)
        assert (parents[sets] == latest[nodes]).all(), "a seat has forgotten a move of its own"
        self.of_leaves = after[leaves].astype(np.intp)
        self._before = np.append(np.arange(self.stages), np.repeat(parents, self.sizes))
        self._evenly = np.append(np.ones(self.stages), self.of_sets(1 / self.sizes))
        self.tiers = []
        for own in np.split(np.arange(len(order)), np.flatnonzero(np.diff(depth[examples])) + 1):
            if len(starts := self.starts[own]):
                sequences = slice(starts[0], starts[-1] + self.sizes[own[-1]])
                self.tiers.append(Tier(sequences, starts - starts[0], parents[own]))

    def behaviour(self, weights: Floats) -> Floats:
        """In proportion to these. Where all of a set are 0, its moves are equally likely."""
        behaviour, totals = self._evenly.copy(), self.of_sets(np.add.reduceat(weights, self.starts))
        np.divide(weights[self.stages :], totals, out=behaviour[self.stages :], where=totals > 0)
        return behaviour

    def of_sets(self, values: Floats) -> Floats:
        """From one for each information set to one for each sequence that is not empty."""
        return np.repeat(values, self.sizes)

    def realised(self, behaviour: Floats) -> Floats:
        """For each sequence, the chance of all its moves together."""
        chance = behaviour.copy()
        for tier in self.tiers[1:]:
            chance[tier.sequences] *= chance[self._before[tier.sequences]]
        return chance

    def gathered(self, gains: Floats, leaves: slice = slice(None)) -> Floats:
        """From one for each leaf to the sum for each sequence that ends there."""
        return totals(self.of_leaves[leaves], gains, self.count)

    def followed(self, gains: Floats, behaviour: Floats) -> Floats:
        """Adds to each sequence, in place, what follows it under this behaviour."""
        for sequences, starts, parents in reversed(self.tiers):
            shares = gains[sequences] * behaviour[sequences]
            np.add.at(gains, parents, np.add.reduceat(shares, starts))
        return gains

    def at_best(self, gains: Floats) -> Floats:
        """The same under the best behaviour."""
        for sequences, starts, parents in reversed(self.tiers):
            np.add.at(gains, parents, np.maximum.reduceat(gains[sequences], starts))
        return gains

    def widest(self, values: Floats, caps: Floats) -> Floats:
        """In place, for each sequence the best of its value and the capped ones after it."""
        for sequences, starts, parents in reversed(self.tiers):
            capped = np.minimum(values[sequences], caps[sequences])
            np.maximum.at(values, parents, np.maximum.reduceat(capped, starts))
        return values
