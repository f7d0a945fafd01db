"""Which states lead to which: with NetworkX where the graph is small, and SciPy where it is not."""

from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Mask: TypeAlias = NDArray[np.bool_]
Numbers: TypeAlias = NDArray[np.int32]
MOST_NETWORKX_EDGES = 20_000


class Connections(Protocol):
    def on_cycles(self) -> Mask:
        """The states that can come back to themselves."""

    def leading_to(self, goals: Mask) -> Mask:
        """The states from which one of these can be reached, and these themselves."""

    def cycle(self, state: int) -> list[int]:
        """A shortest way from a state on a cycle back to it, with the state at both ends."""


def connections(states: int, sources: Numbers, targets: Numbers) -> Connections:
    """An edge with a negative target leads nowhere."""
    real = targets >= 0
    kind = NetworkXGraph if max(states, len(sources)) <= MOST_NETWORKX_EDGES else SparseGraph
    return kind(states, sources[real], targets[real])


class NetworkXGraph:
    def __init__(self, states: int, sources: Numbers, targets: Numbers) -> None:
        import networkx

        self.nx = networkx
        self.graph: networkx.DiGraph[int] = networkx.empty_graph(states, networkx.DiGraph)
        self.graph.add_edges_from(zip(sources.tolist(), targets.tolist(), strict=True))

    def on_cycles(self) -> Mask:
        parts = self.nx.strongly_connected_components(self.graph)
        cyclic = [state for part in parts if len(part) > 1 for state in part]
        return self._mask([*cyclic, *self.nx.nodes_with_selfloops(self.graph)])

    def leading_to(self, goals: Mask) -> Mask:
        layers = self.nx.bfs_layers(self.graph.reverse(copy=False), np.flatnonzero(goals).tolist())
        return self._mask([state for layer in layers for state in layer])

    def cycle(self, state: int) -> list[int]:
        ways = self.nx.single_source_shortest_path(self.graph, state)
        returning = (ways[last] for last in self.graph.predecessors(state) if last in ways)
        return [*min(returning, key=len), state]

    def _mask(self, states: list[int]) -> Mask:
        mask = np.zeros(len(self.graph), bool)
        mask[states] = True
        return mask


class SparseGraph:
    def __init__(self, states: int, sources: Numbers, targets: Numbers) -> None:
        from scipy.sparse import csgraph

        self.csgraph, self.states = csgraph, states
        self.sources, self.targets = sources, targets

    def on_cycles(self) -> Mask:
        matrix = self._matrix(self.sources, self.targets)
        _, parts = self.csgraph.connected_components(matrix, connection="strong")
        cyclic: Mask = (np.bincount(parts) > 1)[parts][: self.states]
        cyclic[self.sources[self.sources == self.targets]] = True
        return cyclic

    def leading_to(self, goals: Mask) -> Mask:
        # One search backwards from a spare state, to which all the goals lead.
        ends = np.flatnonzero(goals).astype(np.int32)
        spare = np.full_like(ends, self.states)
        matrix = self._matrix(np.append(self.targets, spare), np.append(self.sources, ends))
        mask = np.zeros(self.states + 1, bool)
        mask[self.csgraph.breadth_first_order(matrix, self.states, True, False)] = True
        return mask[:-1]

    def reached_from(self, state: int) -> Mask:
        backwards = SparseGraph(self.states, self.targets, self.sources)
        return backwards.leading_to(np.arange(self.states) == state)

    def cycle(self, state: int) -> list[int]:
        matrix = self._matrix(self.sources, self.targets)
        order, parents = self.csgraph.breadth_first_order(matrix, state)
        way = [state, int(order[np.isin(order, self.sources[self.targets == state])][0])]
        while way[-1] != state:
            way.append(int(parents[way[-1]]))
        return way[::-1]

    def _matrix(self, sources: Numbers, targets: Numbers) -> object:
        from scipy.sparse import csr_array

        return csr_array((np.ones(len(sources), bool), (sources, targets)), (self.states + 1,) * 2)
