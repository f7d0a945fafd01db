"""Visiting every state at rest, nearest first."""

import contextlib
import mmap
import time
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from verify.compiler.ir import nodes as ir
from verify.engines.native.batches import evaluate, expand
from verify.engines.native.chunking import ChunkMaker
from verify.engines.native.codegen.buffers import Words
from verify.engines.native.codegen.faults import fault_of
from verify.engines.native.crew import Crew
from verify.engines.native.growing import Growing, pages
from verify.engines.native.kernels.breadth_first import (
    NEEDS_STATES,
    STORED,
    EdgeList,
    Frontier,
    search_on,
    stop_in_chunk,
    store_chunk,
)
from verify.engines.native.kernels.chunks import NO_ACTION, Chunk, write_start
from verify.engines.native.kernels.store import BUCKET, StateStore, first_to_split, split_buckets
from verify.engines.native.machine import (
    SLICE_SECONDS,
    Machine,
    Pace,
    Packed,
    refuse_memories,
    slices,
)
from verify.engines.native.watches import NEVER, Watch
from verify.language.faults import Fault, FaultKind
from verify.language.game import Game
from verify.language.policies import Policy
from verify.model.actions import Action

MOST_BYTES = 2 << 30
MOST_STATES = 2**30
"""Numbers of states and of slots must fit 32 bits."""
_FIRST_SLOTS, _SLOT_BYTES, _EDGE_BYTES = 256, 4, 17
_HEADROOM = 128 << 20
"""What a large search leaves of the system's memory, for the work on its results."""
_OWN_ROWS = 2048
"""The moves in a chunk that no other thread sees. They stay in the core's cache."""
_STATES_FOR_CREW, _STATES_FOR_FITTING, _STATES_FOR_INLINING = 20_000, 250_000, 3_000_000
"""A search with fewer is over before these would pay."""


class Edges(NamedTuple):
    """The moves of the expanded states, by source and then by action."""

    source: NDArray[np.int32]
    target: NDArray[np.int32]
    """NEVER if the move faults."""
    action: NDArray[np.int32]
    weight: NDArray[np.int32]
    triggered: NDArray[np.bool_]
    """Whether any watch triggered in the move or its automatic steps."""


class Search:
    """States are numbered as they are found, from 0 for the start. It goes on past faults.

    With `policies`, only the decisions that they prefer are followed. Its tables grow as
    needed, until `most_bytes` or the system's memory is used up. Nothing that it gives depends
    on `jobs`, the number of threads.
    """

    def __init__(
        self,
        machine: Machine,
        *,
        watch: Sequence[Watch] = (),
        start: Game | None = None,
        policies: Sequence[Policy] = (),
        edges: bool = False,
        most_states: int | None = None,
        most_bytes: int = MOST_BYTES,
        jobs: int = 1,
    ) -> None:
        refuse_memories(policies)
        self.machine, self.watch, self.policies = machine, list(watch), policies
        self.complete = False
        self.limit: Literal["states", "memory"] | None = None
        self._most_states = MOST_STATES if most_states is None else min(most_states, MOST_STATES)
        self._most_bytes, self._state_bytes = most_bytes, 8 * machine.rules.packed_words + 4
        self._pace, self._jobs = Pace(), jobs
        self._crew: Crew | None = None
        self._maker = ChunkMaker(machine, watch, policies, start is None, edges)
        outcomes = len(machine.model.outcomes) + 1
        self._store, self._findings = _store(machine.rules.packed_words), self._maker.findings()
        self._frontier = Frontier(
            store=self._store,
            edges=_edge_list() if edges else None,  # type: ignore[arg-type]
            findings=self._findings,
            outcome_counts=Words.zeros(outcomes),
            first_of=Words.of([NEVER] * outcomes),
        )
        self._chunk = self._maker.chunk(_OWN_ROWS)
        write_start(self._chunk, self._findings, machine.given(start))
        self._store_chunk(self._chunk)
        self._take_stock()

    def advance(self) -> bool:
        """Search on for a moment. False once it is complete or at a limit."""
        if self.complete or self.limit:
            return False
        try:
            if self.states >= _STATES_FOR_FITTING:
                self._maker.fit(self.states >= _STATES_FOR_INLINING)
            if not self._search_with_crew():
                self._search_alone()
            self._take_stock()
        except BaseException:
            self._dismiss_crew()
            raise
        return not self.complete and not self.limit

    def run(self) -> Self:
        while self.advance():
            pass
        return self

    @property
    def states(self) -> int:
        return self._store.count

    @property
    def terminal(self) -> int:
        return sum(self.ending_counts.values())

    @property
    def expanded(self) -> int:
        """How many states have all their successors stored."""
        return self._frontier.expanded

    @property
    def goes_back(self) -> bool:
        """Whether some move leads to a state that was found no later. If not, nothing loops."""
        return bool(self._frontier.goes_back)

    @property
    def bytes(self) -> int:
        """What the states, their parent links, the hash table and the edges take."""
        edges = self._frontier.edges
        return self._bytes(self.states, edges.count if edges else 0)

    @property
    def packed(self) -> Packed:
        return self._store.states.array[: self.states].view(np.uint64)

    @property
    def ending_counts(self) -> dict[str, int]:
        """The number of states of each outcome that was reached."""
        counts = self._frontier.outcome_counts.array[1:].tolist()
        return {id: n for id, n in zip(self.machine.model.outcomes, counts, strict=True) if n}

    @property
    def first_of(self) -> dict[str, int]:
        """A nearest state of each outcome that was reached."""
        firsts = zip(self.machine.model.outcomes, self._frontier.first_of.array[1:], strict=True)
        return {id: int(state) for id, state in firsts if state != NEVER}

    @property
    def fired(self) -> set[str]:
        return set(self.machine.fired(self._findings.run))

    @property
    def faults(self) -> dict[FaultKind, tuple[Fault, list[Action]]]:
        """A nearest fault of each kind, with the moves that lead into it."""
        codes, places = self._findings.faults.array, self._findings.fault_places.array
        found = [
            (fault_of(int(codes[at])), self._path_to(int(places[at]))) for at in codes.nonzero()[0]
        ]
        found.sort(key=lambda one: len(one[1]))
        nearest: dict[FaultKind, tuple[Fault, list[Action]]] = {}
        for fault, path in found:
            nearest.setdefault(fault.kind, (fault, path))
        return nearest

    @property
    def edges(self) -> Edges:
        if not (kept := self._frontier.edges):
            raise ValueError("this search keeps no edges")
        *numbers, flags = (getattr(kept, n).array[: kept.count] for n in Edges._fields)
        return Edges._make([*numbers, flags.view(np.bool_)])

    def game(self, state: int) -> Game:
        return self.machine.unpack(self.packed[state])

    def path(self, state: int) -> list[Action]:
        """A shortest one. Only parents are stored, so each move is found by trying them all."""
        chain, parents = [state], self._store.parents.array[: self.states]
        while parents[chain[-1]] != NEVER:
            chain.append(int(parents[chain[-1]]))
        rows = self.packed[chain[::-1]]
        moves = expand(self.machine, rows[:-1], policies=self.policies)
        fits = (moves.states == rows[moves.parent + 1]).all(axis=1)
        _, firsts = np.unique(moves.parent[fits], return_index=True)
        return [self.machine.shape.actions[number] for number in moves.action[fits][firsts]]

    def trigger(self, watch: Watch) -> list[Action] | None:
        """A shortest way to trigger a watch, or to its peak."""
        first = self._findings.run.watchers[self.watch.index(watch)].first
        return None if first == NEVER else self._path_to(first)

    def peak(self, watch: Watch) -> int | None:
        watcher = self._findings.run.watchers[self.watch.index(watch)]
        return None if watcher.first == NEVER else watcher.peak

    def values(self, function: ir.Function) -> NDArray[np.int64]:
        """For each state; UNDEFINED where the function faults."""
        return evaluate(self.machine, self.packed, [function])[:, 0]

    def outcomes(self) -> NDArray[np.int32]:
        """For each state, 0 or 1 + the position in `Model.outcomes`."""
        cell = self.machine.program.layout.outcome
        code = ir.Local("outcome", cell.low, cell.high)
        function = ir.Function("outcome", (), [ir.Load(code, cell, ())], (code,))
        return self.values(function).astype(np.int32)

    def _path_to(self, place: int) -> list[Action]:
        after_source, action = divmod(place, NO_ACTION + 1)
        path = self.path(after_source - 1) if after_source else []
        return path if action == NO_ACTION else [*path, self.machine.shape.actions[action]]

    def _search_alone(self) -> None:
        began = time.perf_counter()
        if search_on(self._frontier, self._chunk, self._pace.size) == STORED:
            self._pace.note(began)
        else:
            self._store_chunk(self._chunk)

    def _search_with_crew(self) -> bool:
        """False if there is no work for one."""
        if self._jobs == 1 or self.states < _STATES_FOR_CREW:
            return False
        crew = self._crew = self._crew or Crew(self._frontier, self._maker, self._jobs)
        until = time.perf_counter() + SLICE_SECONDS
        while not self.limit and time.perf_counter() < until:
            try:
                chunk = crew.next_chunk()
            except (MemoryError, RuntimeError):  # The system denies a chunk or a thread.
                self._dismiss_crew()
                chunk, self._jobs = None, 1
            if not chunk:
                return False
            self._store_chunk(chunk)
        return True

    def _dismiss_crew(self) -> None:
        """What it has not handed in is lost. The search goes on from `expanded`."""
        crew, self._crew = self._crew, None
        if crew:
            crew.dismiss()

    def _take_stock(self) -> None:
        self.machine.refuse_overflow(self._findings.run)
        self.complete = not self.limit and self.expanded == self.states
        if self.complete or self.limit:
            self._dismiss_crew()

    def _store_chunk(self, chunk: Chunk) -> None:
        """All of it, or as much as the limits allow."""
        while (answer := store_chunk(self._frontier, chunk)) != STORED:
            if answer == NEEDS_STATES:
                self._allow_more_states()
            else:
                edges = self._frontier.edges
                self._grow(edges, Edges._fields, self._granted(edges.room // 8 + 64, _EDGE_BYTES))
            if self.limit:
                stop_in_chunk(self._frontier, chunk)
                return

    def _allow_more_states(self) -> None:
        store, slots = self._store, self._store.mask + 1
        if store.count >= self._most_states:
            self.limit = "states"
            return
        if store.count == slots // 2:
            # If this is cut short, as by Ctrl-C, the limit keeps half-filled slots from being used.
            self.limit = "memory"
            if self._spare_bytes() < slots * _SLOT_BYTES:
                return
            slots *= 2
            try:
                with self._headroom():
                    _lengthen(store, "slots", slots)
            except MemoryError:
                return
            start = first_to_split(store)
            store.mask, store.was_full = slots - 1, False
            for first, stop in slices(slots // 2 // BUCKET):
                split_buckets(store, start + first, start + stop)
            self.limit = None
        wanted = min(store.count + store.count // 8 + 16, slots // 2, self._most_states)
        more = self._granted(wanted - store.count, self._state_bytes)
        self._grow(store, ("states", "parents"), more)

    def _grow(self, table: StateStore | EdgeList, columns: Sequence[str], more: int) -> None:
        # Until all addresses are new, the limit keeps the kernel away from them.
        limit, self.limit = self.limit, "memory"
        with contextlib.suppress(MemoryError), self._headroom():
            for name in columns:
                _lengthen(table, name, table.room + more + 1)
            table.room += more
            self.limit = limit

    def _headroom(self) -> mmap.mmap:
        return pages(min(self.bytes, _HEADROOM))

    def _granted(self, wanted: int, bytes_each: int) -> int:
        if (count := min(wanted, self._spare_bytes() // bytes_each)) <= 0:
            self.limit = "memory"
        return max(count, 0)

    def _spare_bytes(self) -> int:
        edges = self._frontier.edges
        return self._most_bytes - self._bytes(self._store.room, edges.room if edges else 0)

    def _bytes(self, states: int, edges: int) -> int:
        slots = self._store.mask + 1
        return states * self._state_bytes + slots * _SLOT_BYTES + edges * _EDGE_BYTES


def _store(words: int) -> StateStore:
    columns: dict[str, Any] = {"states": Growing(64, words), "parents": Growing(32)}
    columns["slots"] = Growing(32)
    store = StateStore(words=words, mask=_FIRST_SLOTS - 1, **columns)
    _lengthen(store, "slots", _FIRST_SLOTS)
    return store


def _edge_list() -> EdgeList:
    columns: dict[str, Any] = {n: Growing(8 if n == "triggered" else 32) for n in Edges._fields}
    return EdgeList(**columns)


def _lengthen(table: StateStore | EdgeList, name: str, rows: int) -> None:
    column = getattr(table, name)
    column.grow(rows)
    setattr(table, name, column)
