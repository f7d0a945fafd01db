"""Breadth-first search. The store is its own queue, since it keeps states in order of arrival.

Chunks of the queue can be expanded at any time and on any thread, but are stored in their order.
So nothing that a search gives depends on where one chunk ends and the next begins.
"""

from verify.engines.native.codegen.buffers import Bytes, Halves, Struct, Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.codegen.memory import OVERFLOWED
from verify.engines.native.kernels.chunks import (
    Chunk,
    Findings,
    add_findings,
    copy_findings,
    expand_chunk,
)
from verify.engines.native.kernels.store import StateStore, expect, expect_state, number_of
from verify.engines.native.kernels.words import NEVER, copy

STORED, NEEDS_STATES, NEEDS_EDGES = range(3)
LOOK_AHEAD = 24
"""How many look-ups it takes for something to come from memory."""


class EdgeList(Struct):
    source: Halves
    target: Halves
    action: Halves
    weight: Halves
    triggered: Bytes
    count: int = 0
    """Those of the expanded states."""
    room: int = 0


class Frontier(Struct):
    store: StateStore
    edges: EdgeList
    """False if none are kept."""
    findings: Findings
    expanded: int = 0
    """States before this one have all their successors stored."""
    goes_back: bool = False
    outcome_counts: Words
    first_of: Words


@kernel
def search_on(frontier: Frontier, chunk: Chunk, chunks: int) -> int:
    """On this thread alone. Unless it answers STORED, the chunk waits for `store_chunk`."""
    for _ in range(chunks):
        first = frontier.expanded
        if first == frontier.store.count:
            break
        load_chunk(frontier, chunk, first, min(first + chunk.most_sources, frontier.store.count))
        expand_chunk(chunk)
        if answer := store_chunk(frontier, chunk):
            return answer
    return STORED


@kernel
def load_chunk(frontier: Frontier, chunk: Chunk, first: int, stop: int) -> None:
    store = frontier.store
    copy(chunk.sources, store.states[first * store.words :], (stop - first) * store.words)
    copy_findings(chunk.findings, frontier.findings)
    chunk.first, chunk.stop = first, stop


@kernel
def store_chunk(frontier: Frontier, chunk: Chunk) -> int:
    """The chunk must begin at `expanded`. It can go on once there is room for what it needs."""
    edges, first, stop = frontier.edges, chunk.stored, chunk.rows
    if has_edges := edges and chunk.reached:  # The start's own row is no edge.
        stop = min(stop, edges.room - edges.count)
    chunk.stored = chunk.inner.number_rows(frontier, chunk, stop)
    if has_edges:
        _write_edges(edges, chunk, first)
    if chunk.stored < chunk.rows:
        return NEEDS_STATES if chunk.stored < stop else NEEDS_EDGES
    frontier.expanded = chunk.reached
    if has_edges:
        edges.count += chunk.rows
    if chunk.findings.run.config[OVERFLOWED]:
        # Perhaps in a watcher that an earlier chunk has triggered meanwhile, and so put to rest.
        _expand_again(frontier, chunk, chunk.reached)
    add_findings(frontier.findings, chunk.findings)
    return STORED


@kernel
def stop_in_chunk(frontier: Frontier, chunk: Chunk) -> None:
    """There is no room for a row. Its source is the last state whose findings count."""
    source, rows = chunk.parents[chunk.stored], chunk.stored
    if source == NEVER:
        return
    while rows and chunk.parents[rows - 1] == source:
        rows -= 1
    frontier.expanded = source
    if frontier.edges:
        frontier.edges.count += rows
    _expand_again(frontier, chunk, source + 1)
    add_findings(frontier.findings, chunk.findings)


@kernel
def number_rows(frontier: Frontier, chunk: Chunk, stop: int) -> int:
    """Go on storing the rows. Gives the first for which there is no room, or `stop`."""
    store, hashes, known = frontier.store, chunk.hashes, frontier.store.count
    for row in range(chunk.stored, min(chunk.stored + 2 * LOOK_AHEAD, stop)):
        expect(store, hashes[row])
    for row in range(chunk.stored, stop):
        expect(store, hashes[row + 2 * LOOK_AHEAD])
        expect_state(store, hashes[row + LOOK_AHEAD])
        parent, outcome, target = chunk.parents[row], chunk.outcomes[row], NEVER
        if outcome != NEVER:
            target = number_of(store, chunk.states[row * store.words :], hashes[row], parent)
            if target == NEVER:
                return row
            frontier.outcome_counts[outcome] += store.count - known
            if frontier.first_of[outcome] == NEVER:
                frontier.first_of[outcome] = target
            if target <= parent:
                frontier.goes_back = True
        chunk.targets[row], known = target, store.count
    return stop


@kernel
def _write_edges(edges: EdgeList, chunk: Chunk, first: int) -> None:
    for row in range(first, chunk.stored):
        edge = edges.count + row
        edges.source[edge], edges.target[edge] = chunk.parents[row], chunk.targets[row]
        edges.action[edge], edges.weight[edge] = chunk.actions[row], chunk.weights[row]
        edges.triggered[edge] = chunk.triggered[row]


@kernel
def _expand_again(frontier: Frontier, chunk: Chunk, stop: int) -> None:
    load_chunk(frontier, chunk, chunk.first, stop)
    expand_chunk(chunk)
