"""A game as arrays: nodes, the edges between them, and who chooses among those."""

import functools
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from verify.engines.native.batches import evaluate
from verify.engines.native.codegen.buffers import Bytes, Halves
from verify.engines.native.kernels.components import Components, DepthFirst, find_components
from verify.engines.native.machine import Machine, Packed
from verify.graph.connections import Numbers
from verify.language.moves import MoveKind

Floats: TypeAlias = NDArray[np.float64]
Places: TypeAlias = NDArray[np.integer]
CHANCE = -1


class Ends(NamedTuple):
    """The nodes at which the game is over."""

    nodes: Places
    states: Packed
    outcomes: Numbers


@dataclass(frozen=True, eq=False)
class Arena:
    """Edges are ordered by their source. Play begins at one of the first nodes."""

    source: Numbers
    target: Numbers
    action: Numbers
    weight: Numbers
    mover: Numbers
    """By node: the seat that has a choice of moves, or else CHANCE."""
    start: tuple[float, ...] = (1.0,)
    """The chance of each first node."""

    @property
    def nodes(self) -> int:
        return len(self.mover)

    @functools.cached_property
    def first(self) -> Numbers:
        """By node, and one more: its first edge."""
        return np.append(0, np.bincount(self.source, minlength=self.nodes).cumsum()).astype("i4")

    @functools.cached_property
    def components(self) -> Components:
        graph = Components(
            first=Halves(self.first),
            target=Halves(self.target),
            order=Halves.zeros(self.nodes),
            starts=Halves.zeros(self.nodes + 1),
            loops=Bytes.zeros(self.nodes),
        )
        room = {name: Halves.zeros(self.nodes) for name in ("rank", "low", "path", "waiting")}
        walk = DepthFirst(cursor=Halves(self.first.copy()), ranked=0, **room)
        find_components(graph, walk, len(self.start))
        return graph

    @property
    def reachable(self) -> Numbers:
        """The nodes, part by part."""
        graph = self.components
        return graph.order.array[: graph.starts[graph.count]]

    @functools.cached_property
    def part_of(self) -> Numbers:
        graph, parts = self.components, np.zeros(self.nodes, np.int32)
        sizes = np.diff(graph.starts.array[: graph.count + 1])
        parts[self.reachable] = np.repeat(np.arange(graph.count), sizes)
        return parts

    @property
    def has_loops(self) -> bool:
        return bool(self.components.loops.array.any())

    def edges_of(self, nodes: Places) -> tuple[Places, Places]:
        """All their edges, and for each the position of its source among them."""
        counts = self.first[nodes + 1] - self.first[nodes]
        owner = np.repeat(np.arange(len(nodes)), counts)
        return np.arange(len(owner)) + (self.first[nodes] - counts.cumsum() + counts)[owner], owner

    def at_start(self, values: NDArray[np.number]) -> Floats:
        """The mean of something that each node has."""
        return np.asarray(np.array(self.start) @ values[: len(self.start)])


def totals(groups: Places, amounts: NDArray[np.number], count: int = 0) -> Floats:
    """For each group, or at least that many."""
    return np.bincount(groups, amounts, count).astype(np.float64, copy=False)


def shares_of(source: Places, weight: NDArray[np.number]) -> Floats:
    """Weights as parts of their source's total."""
    return np.asarray(weight / totals(source, weight)[source])


def movers(machine: Machine, states: Packed, source: Numbers, action: Numbers) -> Numbers:
    """The seat that is to move in each state, even if it has no choice. Else CHANCE."""
    codes = list(machine.program.moves.values())
    sizes = [len(machine.shape.actions_of[code.move]) for code in codes]
    move, mover = np.full((2, len(states)), CHANCE, np.int32)
    move[source] = np.repeat(np.arange(len(codes), dtype=np.int32), sizes)[action]
    for number, code in enumerate(codes):
        if code.actor and code.move.kind is MoveKind.DECISION and (own := move == number).any():
            mover[own] = evaluate(machine, states[own], [code.actor])[:, 0]
    return np.asarray(mover)


def with_a_choice(mover: Numbers, source: Numbers) -> Numbers:
    return np.where(np.bincount(source, minlength=len(mover)) > 1, mover, CHANCE)
