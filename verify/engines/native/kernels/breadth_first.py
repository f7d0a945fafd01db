"""Breadth-first search. The store is its own queue, since it keeps states in order of arrival.

Successors wait in a batch before they are looked up, so that their slots come from memory together.
"""

from verify.engines.native.codegen.buffers import Bytes, Halves, Struct, Words
from verify.engines.native.codegen.faults import KIND_BITS
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.codegen.routines import ACTION_BITS
from verify.engines.native.kernels.engine import (
    action_of,
    apply,
    begin,
    find_scores,
    keep_preferred,
    list_legal,
    weight_of,
)
from verify.engines.native.kernels.monitor import outcome_of
from verify.engines.native.kernels.packing import hash_of, pack, unpack
from verify.engines.native.kernels.store import StateStore, expect, number_of
from verify.engines.native.kernels.structs import Runner
from verify.engines.native.kernels.words import NEVER, copy

BATCH = 64
NO_ACTION = 2**ACTION_BITS - 1
PAUSED, DONE, NEEDS_STATES, NEEDS_EDGES = range(4)


class EdgeList(Struct):
    source: Halves
    target: Halves
    action: Halves
    weight: Halves
    triggered: Bytes
    count: int = 0
    room: int = 0


class StateBatch(Struct):
    states: Words
    hashes: Words
    sources: Words
    outcomes: Words
    edges: Words
    size: int
    """`BATCH`, and the successors of one more state."""
    count: int = 0
    stored: int = 0


class Frontier(Struct):
    run: Runner
    store: StateStore
    batch: StateBatch
    edges: EdgeList
    """False if none are kept."""
    here: Words
    there: Words
    next_state: int = 0
    expanded: int = 0
    """States before this one have all their successors stored, by the first `edges_done` edges."""
    edges_done: int = 0
    goes_back: bool = False
    outcome_counts: Words
    first_of: Words
    faults: Words
    """For each kind, the first in a move and then the first in a state at rest."""
    fault_places: Words


@kernel
def place(source: int, action: int) -> int:
    """A move from a state, as one number that is not negative. The start has the source NEVER."""
    return source + 1 << ACTION_BITS | action


@kernel
def begin_search(frontier: Frontier, start: Words) -> None:
    frontier.run.clock = place(NEVER, NO_ACTION)
    _arrive(frontier, NEVER, begin(frontier.run, frontier.there, start), NEVER)


@kernel
def search_on(frontier: Frontier, batches: int) -> int:
    """It can go on after any answer, once there is room for what it needs."""
    batch, store, edges = frontier.batch, frontier.store, frontier.edges
    while _store_batch(frontier):
        if frontier.next_state == store.count:
            return DONE
        if edges and edges.count + batch.size > edges.room:
            return NEEDS_EDGES
        if (batches := batches - 1) < 0:
            return PAUSED
        tried = 0
        while tried < BATCH and frontier.next_state < store.count:
            tried += _expand(frontier, frontier.next_state)
            frontier.next_state += 1
    return NEEDS_STATES


@kernel
def _expand(frontier: Frontier, source: int) -> int:
    """Gives the number of moves that it tried, or 1 if there was none."""
    run, here, edges = frontier.run, frontier.here, frontier.edges
    unpack(run.rules, frontier.store.states[source * run.rules.packed_words :], here)
    if outcome_of(here):
        fault = find_scores(run, here)
    else:
        fault = list_legal(run, here) or keep_preferred(run, here)
    if fault:
        _note_fault(frontier, fault, place(source, NO_ACTION))
    if fault or outcome_of(here):
        return 1
    for at in range(run.count):
        action, edge = action_of(run.choices[at]), NEVER
        run.clock = place(source, action)
        copy(frontier.there, here, run.rules.words)
        fault = apply(run, frontier.there, action)
        if edges:
            edge, edges.count = edges.count, edges.count + 1
            edges.source[edge], edges.target[edge], edges.action[edge] = source, NEVER, action
            edges.weight[edge] = weight_of(run.choices[at])
            edges.triggered[edge] = run.last_trigger == run.clock
        _arrive(frontier, source, fault, edge)
    return run.count


@kernel
def _arrive(frontier: Frontier, source: int, fault: int, edge: int) -> None:
    rules, batch, at = frontier.run.rules, frontier.batch, frontier.batch.count
    if fault:
        _note_fault(frontier, fault, frontier.run.clock)
        return
    pack(rules, frontier.there, batch.states[at * rules.packed_words :])
    batch.sources[at], batch.edges[at] = source, edge
    batch.outcomes[at], batch.count = outcome_of(frontier.there), at + 1


@kernel
def _store_batch(frontier: Frontier) -> bool:
    """Whether there was room for all of it."""
    batch, store, edges = frontier.batch, frontier.store, frontier.edges
    for at in range(batch.count):
        batch.hashes[at] = hash_of(batch.states[at * store.words :], store.words)
        expect(store, batch.hashes[at])
    for at in range(batch.stored, batch.count):
        known, state = store.count, batch.states[at * store.words :]
        number = number_of(store, state, batch.hashes[at], batch.sources[at])
        if number == NEVER:
            batch.stored = at
            return False
        if number == known:
            outcome = batch.outcomes[at]
            frontier.outcome_counts[outcome] += 1
            if frontier.first_of[outcome] == NEVER:
                frontier.first_of[outcome] = number
        if number <= batch.sources[at]:
            frontier.goes_back = True
        if batch.edges[at] != NEVER:
            edges.target[batch.edges[at]] = number
    batch.count, batch.stored = 0, 0
    frontier.expanded, frontier.edges_done = frontier.next_state, edges.count if edges else 0
    return True


@kernel
def _note_fault(frontier: Frontier, fault: int, where: int) -> None:
    at = 2 * (fault & KIND_BITS) + (action_of(where) == NO_ACTION)
    if not frontier.faults[at]:
        frontier.faults[at], frontier.fault_places[at] = fault, where
