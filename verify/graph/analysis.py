"""What the graph of states says: how games end, whether they can loop, and where they get stuck."""

import itertools
from dataclasses import dataclass

import numpy as np

from verify.compiler.lowering.lower import lower, lower_property
from verify.engines.native.watches import NEVER
from verify.graph.connections import Mask
from verify.graph.explore import StateGraph
from verify.model.members import Property
from verify.results.trace import Trace


@dataclass(frozen=True)
class Analysis:
    """What it finds is true of the game. What it does not find is absent only if `complete`."""

    complete: bool
    endings: dict[str, tuple[int, Trace]]
    """For each outcome that is reached, its number of states and a shortest game."""
    loop: Trace | None
    """A game that comes back to the nearest state on a cycle."""
    trapped: int
    """The states from which the game can no longer end. Dead ends are among them."""
    trap: Trace | None
    idle_moves: list[str]
    """The moves that were never made."""


def analyse(graph: StateGraph) -> Analysis:
    model = graph.origin.engine.model
    counts, firsts = graph.search.ending_counts, graph.search.first_of
    endings = {id: (counts[id], graph.trace(firsts[id])) for id in model.outcomes if id in firsts}
    idle = [name for name in model.moves if name not in graph.fired]
    # Where each move leads to a later state and none faults, every way leads to an ending.
    # An unfinished search is not worth a second one, for edges that cannot settle anything.
    is_plain = not (graph.search.goes_back or graph.search.faults) or not graph.states
    if is_plain or (not graph.complete and graph.search_with_edges):
        return Analysis(graph.complete, endings, None, 0, None, idle)
    links, linked = graph.connections, graph.linked
    may_end = linked.outcomes() > 0
    may_end[linked.expanded :] = True
    trapped = ~links.leading_to(may_end)
    trap = graph.trace(int(trapped.argmax())) if trapped.any() else None
    loop = _loop(graph, links.on_cycles())
    return Analysis(linked.complete, endings, loop, int(trapped.sum()), trap, idle)


def longest_game(graph: StateGraph) -> Trace:
    """Of a complete graph: a game with the most moves, or a loop if there is no most."""
    if looping := analyse(graph).loop:
        return looping
    edges = graph.edges
    entries = np.full(graph.states, NEVER)  # The last edge of a longest way to each state.
    level, last = np.arange(graph.states) == 0, 0
    while (onward := np.flatnonzero(level[edges.source] & (edges.target != NEVER))).size:
        reached = edges.target[onward]
        level[:], entries[reached], last = False, onward, reached[0]
        level[reached] = True
    actions = []
    while (edge := entries[last]) != NEVER:
        actions.append(graph.origin.engine.shape.actions[edges.action[edge]])
        last = edges.source[edge]
    return graph.origin.replayed(actions[::-1]).trace


def loop_through(graph: StateGraph, claim: Property) -> Trace | None:
    """A witness of a `can_loop` property. None refutes it only if `graph.linked.complete`."""
    if not graph.search.goes_back:
        return None
    holds = graph.linked.values(lower_property(lower(graph.origin.engine.shape), claim)) == 1
    return _loop(graph, holds & graph.connections.on_cycles())


def _loop(graph: StateGraph, candidates: Mask) -> Trace | None:
    if not candidates.any():
        return None
    state, edges, actions = int(candidates.argmax()), graph.edges, []
    for source, target in itertools.pairwise(graph.connections.cycle(state)):
        first, last = np.searchsorted(edges.source, np.array([source, source + 1], np.int32))
        edge = first + (edges.target[first:last] == target).argmax()
        actions.append(graph.origin.engine.shape.actions[edges.action[edge]])
    return graph.trace(state, actions)
