"""A game with secrets as a forest of histories.

A *stage* is one tree. It begins at a state that is common knowledge, since from there on the past
cannot matter. A move to such a state is a *link*, so stages are shared and may form loops.
"""

import functools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.engines.native.machine import Packed
from verify.graph.connections import Mask, Numbers
from verify.graph.solving.arena import CHANCE, Arena, Ends, Floats, Places, shares_of
from verify.graph.solving.histories import Histories, Moves, Observer, Prints, TooLarge, fingerprint

EDGE_BYTES = 64
MOST_DEPTH, LOOPING_EDGE_BYTES = 256, 2048
"""Stages in which play comes back to a state may have no end, and get less of the memory."""
NEGLIGIBLE, MOST_CUT_OFF = 1e-14, 0.1
"""Shares of random games."""


@dataclass(frozen=True, eq=False)
class Forest:
    arena: Arena
    ends: Ends
    cut: Places
    """Nodes whose moves were not followed."""
    levels: list[slice]
    """Of edges. All that lead to a node within its stage come before those that leave it."""
    knowledge: Prints
    """By node and seat."""
    chance: Floats
    prints: Prints
    roots: Places
    root_states: Packed
    stage_of: Numbers
    """By node: the stage that it is a root of, or -1. Only stage 0 can have several."""
    is_in_step: bool
    """Whether each seat always knows how many moves were made."""

    @property
    def stages(self) -> int:
        return int(self.stage_of[self.roots[-1]]) + 1

    @functools.cached_property
    def is_inner(self) -> Mask:
        """By edge: whether it leads to a node of its own stage that has moves."""
        arena = self.arena
        return ((self.stage_of < 0) & (np.diff(arena.first) > 0))[arena.target]

    @functools.cached_property
    def inner_levels(self) -> list[Places]:
        return [one.start + np.flatnonzero(self.is_inner[one]) for one in self.levels]

    @functools.cached_property
    def entry(self) -> Numbers:
        """By node, an edge of its stage that leads to it, or -1."""
        entry = np.full(self.arena.nodes, -1, np.int32)
        entry[self.arena.target[self.is_inner]] = np.flatnonzero(self.is_inner)
        return entry

    @functools.cached_property
    def choices(self) -> Places:
        return np.flatnonzero(self.arena.mover != CHANCE)

    @functools.cached_property
    def information_set(self) -> Numbers:
        """By node, a number that it shares with those that its mover cannot tell from it."""
        mover, numbers = self.arena.mover[self.choices], np.full(self.arena.nodes, -1, np.int32)
        keys = fingerprint([self.knowledge[self.choices, mover], mover])
        numbers[self.choices] = np.unique(keys, return_inverse=True)[1]
        return numbers

    @property
    def information_sets(self) -> int:
        return int(self.information_set.max()) + 1

    @property
    def is_open(self) -> bool:
        """Whether every seat knows the state whenever it has a choice."""
        return not len(self.cut) and self._is_known_to_movers(self.prints[self.choices])

    @property
    def is_shared(self) -> bool:
        """Whether at each choice all seats that ever choose know just what the mover knows."""
        sets = self.information_set[self.choices]
        return self.is_in_step and all(
            self._is_known_to_movers(theirs := self.knowledge[self.choices, seat])
            and len(np.unique(theirs)) == sets.max() + 1
            for seat in np.unique(self.arena.mover[self.choices])
        )

    def pooled(self, seats: Sequence[int]) -> Prints:
        """By node, what these seats would know if they told each other everything at once."""
        each, arena = self.knowledge[:, seats], self.arena
        pooled = fingerprint(each.T)
        for edges in self.inner_levels if len(seats) > 1 else ():
            source, target = arena.source[edges], arena.target[edges]
            is_news = (each[source] != each[target]).any(axis=1)
            more = fingerprint([pooled[source], *each[target].T])
            pooled[target] = np.where(is_news, more, pooled[source])
        return pooled

    def reach(self, shares: Floats) -> Floats:
        """By node, the chance to get there from the start of its stage."""
        arena, reach = self.arena, np.where(self.stage_of < 0, 0, self.chance)
        for edges in self.inner_levels:
            np.add.at(reach, arena.target[edges], reach[arena.source[edges]] * shares[edges])
        return reach

    def _is_known_to_movers(self, facts: Prints) -> bool:
        sets, guess = self.information_set[self.choices], np.zeros(self.information_sets, np.uint64)
        guess[sets] = facts
        return bool((guess[sets] == facts).all())


def unfold(observer: Observer, start: Histories, most_bytes: int) -> Forest:
    """A stage that may have no end is cut off, once few random games are left in it."""
    grower = _Grower(observer, most_bytes)
    if len(start) == 1:
        grower.stages[int(start.prints[0])] = 0
    grower.count = 1
    grower.grow(start)
    while grower.waiting:
        states, grower.waiting = np.concatenate(grower.waiting), []
        grower.grow(observer.known(states, grower.count - len(states)))
    return grower.forest(tuple(start.chance.tolist()))


class _Grower:
    def __init__(self, observer: Observer, most_bytes: int) -> None:
        self.observer, self.spare_bytes = observer, most_bytes
        self.stages: dict[int, int] = {}
        """By the fingerprint of its state."""
        self.waiting: list[Packed] = []
        self.count = self.nodes = self.edges = 0
        self.levels: list[slice] = []
        self.parts: dict[str, list[NDArray[Any]]] = defaultdict(list)
        self.is_in_step = True

    def grow(self, level: Histories) -> None:
        """Some stages, level by level."""
        self._add(roots=self.nodes + np.arange(len(level)), root_states=level.states)
        self._add(root_stages=level.stage)
        out_of_step, depth, comes_back = np.zeros(self.count, bool), 0, False
        last_edge = self.edges + self.spare_bytes // LOOPING_EDGE_BYTES
        while len(level):
            self.observer.progress("Listing what each seat knows", self.edges, None)
            most = self.spare_bytes // (EDGE_BYTES + self.observer.bytes_each)
            left = np.bincount(level.stage, level.at_random).max()
            if may_cut := comes_back and left <= MOST_CUT_OFF:
                is_enough = left < NEGLIGIBLE or depth >= MOST_DEPTH
                most = 0 if is_enough else min(most, last_edge - self.edges)
            elif comes_back and depth >= MOST_DEPTH:
                raise TooLarge("play goes round for too long while something stays hidden")
            if (moves := self.observer.moves(level, most)) is None:
                if not may_cut:
                    raise MemoryError
                self._add(cut=self._add_nodes(len(level)))
                return
            level, depth = self._follow(level, moves, out_of_step), depth + 1
            comes_back |= bool((level.prints == level.earlier).any())
            if depth & depth - 1 == 0:  # Brent's way to find a cycle.
                level = replace(level, earlier=level.prints)

    def forest(self, start: tuple[float, ...]) -> Forest:
        self._add(cut=np.zeros(0, int))
        whole = {name: np.concatenate(self.parts.pop(name)) for name in list(self.parts)}
        roots, target = whole["roots"], whole["target"]
        stage_of = np.full(self.nodes, -1, np.int32)
        stage_of[roots] = whole["root_stages"]
        # A link names its stage as ~stage, since the root had no number yet.
        target[target < 0] = roots[len(start) - 1 :][~target[target < 0]]
        return Forest(
            Arena(whole["source"], target, whole["action"], whole["weight"], whole["mover"], start),
            Ends(whole["ends"], whole["end_states"], whole["outcomes"]),
            whole["cut"],
            self.levels,
            whole["knowledge"],
            whole["chance"],
            whole["prints"],
            roots,
            whole["root_states"],
            stage_of,
            self.is_in_step,
        )

    def _follow(self, level: Histories, moves: Moves, out_of_step: Mask) -> Histories:
        step, is_end = self.observer.step(level, moves), moves.outcome > 0
        source, following = moves.parent + np.int32(self.nodes), step.following
        self._add(mover=step.mover, knowledge=step.knowledge)
        self._add(chance=level.chance, prints=level.prints)
        self.nodes += len(level)
        target = np.empty_like(source)
        target[is_end] = self._add_ends(moves.states[is_end], moves.outcome[is_end])
        # After a move that went unnoticed, a seat may mistake a history for a longer one.
        out_of_step[following.stage[step.is_unnoticed]] = True
        self.is_in_step &= not step.is_unnoticed.any()
        is_link, onward = following.are_known() & ~out_of_step[following.stage], target[~is_end]
        onward[is_link] = ~self._stages_of(following.prints[is_link], following.states[is_link])
        following = following[~is_link]
        level, place = following.merged() if self.is_in_step else (following, range(len(following)))
        onward[~is_link] = self.nodes + np.asarray(place, int)
        target[~is_end] = onward
        self._add(source=source, target=target, action=moves.action, weight=moves.weight)
        self.levels.append(slice(self.edges, self.edges + len(source)))
        self.edges += len(source)
        self.spare_bytes -= len(source) * EDGE_BYTES
        return level

    def _stages_of(self, prints: Prints, states: Packed) -> Numbers:
        prints, firsts, place = np.unique(prints, return_index=True, return_inverse=True)
        numbers = np.array([self.stages.get(one, -1) for one in prints.tolist()], np.int32)
        if len(new := np.flatnonzero(numbers < 0)):
            numbers[new] = self.count + np.arange(len(new))
            self.stages.update(zip(prints[new].tolist(), numbers[new].tolist(), strict=True))
            self.waiting.append(states[firsts[new]])
            self.count += len(new)
            self.spare_bytes -= self.waiting[-1].nbytes + len(new) * EDGE_BYTES
        return numbers[place]

    def _add_ends(self, states: Packed, outcomes: Numbers) -> Places:
        _, firsts, place = np.unique(fingerprint(states.T), return_index=True, return_inverse=True)
        nodes = self._add_nodes(len(firsts))
        self._add(ends=nodes, end_states=states[firsts], outcomes=outcomes[firsts])
        self.spare_bytes -= self.parts["end_states"][-1].nbytes
        return nodes[place]

    def _add_nodes(self, count: int) -> Places:
        """That have no moves."""
        knowledge = np.zeros((count, self.observer.machine.shape.players), np.uint64)
        self._add(mover=np.full(count, CHANCE, np.int32), knowledge=knowledge)
        self._add(chance=np.zeros(count), prints=np.zeros(count, np.uint64))
        self.nodes += count
        return np.arange(self.nodes - count, self.nodes)

    def _add(self, **parts: NDArray[Any]) -> None:
        for name, part in parts.items():
            self.parts[name].append(part)


def base_shares(arena: Arena) -> Floats:
    """By edge: its chance, or 1 for a choice."""
    shares = shares_of(arena.source, arena.weight)
    return np.where(arena.mover[arena.source] == CHANCE, shares, 1)
