"""Visiting every state at rest that a game can reach."""

import functools
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from verify.engines.native.machine import Machine
from verify.engines.native.search import Edges, Search
from verify.engines.reference.engine import Engine
from verify.engines.reference.replay import Replay, replay
from verify.engines.validation.validate import validate_translation
from verify.graph.connections import Connections, connections
from verify.graph.reference_search import ReferenceSearch
from verify.language.claims import ClaimKind
from verify.language.faults import FaultKind
from verify.model.actions import Action
from verify.model.members import Property
from verify.model.model import Model
from verify.model.setup import Setup
from verify.results.trace import Trace
from verify.support.jobs import Progress, no_progress

if TYPE_CHECKING:
    import networkx as nx

MOST_BYTES = 2**30
MOST_REFERENCE_STATES = 200_000
"""The reference engine keeps each state as Python objects, and does not count their bytes."""


@dataclass(frozen=True)
class Origin:
    """Where a search starts: the start of a game, or the state after some moves."""

    engine: Engine
    run: Replay | None = None

    @classmethod
    def of(cls, model: Model, setup: Setup | None, start: Replay | None) -> "Origin":
        if start is None:
            return cls(Engine(model, setup))
        return cls(start.engine, start if start.actions else None)

    @property
    def state(self) -> Any:
        """None at the start of the game, where the steps of the set-up count too."""
        return self.run.states[-1] if self.run else None

    @property
    def moves(self) -> int:
        return len(self.run.actions) if self.run else 0

    def replayed(self, actions: Sequence[Action], loop_start: int | None = None) -> Replay:
        """A whole game that goes on with these moves, on the reference engine."""
        whole = [*(self.run.actions if self.run else ()), *actions]
        loop = None if loop_start is None else loop_start + self.moves
        model = self.engine.model
        run = replay(model, Trace.of(model, self.engine.setup, whole, loop))
        assert run.legal, f"the reference engine refuses a trace that was found: {run.refusal}"
        return run


@dataclass(frozen=True, eq=False)
class StateGraph:
    """States are numbered in breadth-first order, and 0 is where the search started.

    Each trace leads from the start of the game, and is a shortest one from state 0 on.
    """

    origin: Origin
    search: Search | ReferenceSearch
    watched: Sequence[Property]
    seconds: float
    is_interrupted: bool
    search_with_edges: Callable[[], Search] | None

    @property
    def states(self) -> int:
        return self.search.states

    @property
    def terminal(self) -> int:
        return sum(self.search.ending_counts.values())

    @property
    def complete(self) -> bool:
        return self.search.complete and not self.is_interrupted

    @property
    def limit(self) -> str | None:
        """What cut the search short: `states`, `memory` or `interrupt`."""
        return "interrupt" if self.is_interrupted else self.search.limit

    @property
    def fired(self) -> set[str]:
        return self.search.fired

    @property
    def edges(self) -> Edges:
        """Unless they were kept at once, the first use searches again."""
        return self.linked.edges

    @functools.cached_property
    def linked(self) -> Search | ReferenceSearch:
        """The search that has the edges. It needs more memory, and so may have stopped earlier."""
        return self.search_with_edges() if self.search_with_edges else self.search

    @functools.cached_property
    def connections(self) -> Connections:
        edges = self.edges
        return connections(self.linked.states, edges.source, edges.target)

    @functools.cached_property
    def triggered(self) -> dict[Property, Trace]:
        """The watched properties that are violated or, if they are goals, witnessed."""
        ways = {claim: self.search.trigger(claim) for claim in self.watched}
        runs = {claim: self.origin.replayed(way) for claim, way in ways.items() if way is not None}
        for claim, run in runs.items():
            assert run.shows(claim) is not None, f"the reference engine does not confirm {claim.id}"
        return {claim: run.trace for claim, run in runs.items()}

    @functools.cached_property
    def faults(self) -> dict[FaultKind, Trace]:
        """The first fault of each kind. A dead end is `FaultKind.NO_MOVE`."""
        runs = {kind: self.origin.replayed(way) for kind, (_, way) in self.search.faults.items()}
        for kind, run in runs.items():
            assert run.fault, f"the reference engine does not confirm a fault of {kind.value}"
        return {kind: run.trace for kind, run in runs.items()}

    def trace(self, state: int, loop: Sequence[Action] = ()) -> Trace:
        """The way to a state, and then round a loop that comes back to it."""
        way = self.search.path(state)
        return self.origin.replayed([*way, *loop], len(way) if loop else None).trace

    def to_networkx(self) -> "nx.MultiDiGraph[int]":
        """A node for each state and an edge for each move; see `verify.graph.networks`."""
        from verify.graph.networks import of_states, require_size

        require_size(self.states, 0, self.complete)
        return of_states(self.origin.engine, self.linked)


def explore(
    model: Model,
    setup: Setup | None = None,
    *,
    start: Replay | None = None,
    watch: Sequence[Property] = (),
    on_trust: Sequence[Property] = (),
    engine: str = "native",
    edges: bool = False,
    most_states: int | None = None,
    most_bytes: int = MOST_BYTES,
    jobs: int = 1,
    progress: Progress = no_progress,
    catch_interrupt: bool = False,
) -> StateGraph:
    """Search from the start of the game, or from where `start` ends, which then gives the setup.

    With `catch_interrupt`, Ctrl-C gives the graph as far as it is known. The translation of
    the rules and of what is watched is validated, but for the properties taken `on_trust`.
    """
    origin = Origin.of(model, setup, start)
    watch = [claim for claim in watch if claim.kind is not ClaimKind.CAN_LOOP]

    def native(claims: Sequence[Property], has_edges: bool, states: int | None) -> Search:
        return Search(
            Machine(model, origin.engine.setup),
            watch=claims,
            start=origin.state,
            edges=has_edges,
            most_states=states,
            most_bytes=most_bytes,
            jobs=jobs,
        )

    def again() -> Search:
        second = native((), True, None if search.complete else search.states)
        while second.advance():
            progress("Listing the moves", second.states, search.states)
        return second

    search: Search | ReferenceSearch
    if engine == "native":
        progress("Validating", 0, None)
        validate_translation(origin.engine.shape, (one for one in watch if one not in on_trust))
        progress("Compiling", 0, None)
        search = native(watch, edges, most_states)
    else:
        states = most_states or MOST_REFERENCE_STATES
        search = ReferenceSearch(origin.engine, watch, origin.state, states)
    began, is_interrupted = time.perf_counter(), False
    try:
        while search.advance():
            progress("Visiting states", search.states, None)
    except KeyboardInterrupt:
        if not catch_interrupt:
            raise
        is_interrupted = True
    seconds, has_edges = time.perf_counter() - began, edges or engine != "native"
    return StateGraph(origin, search, watch, seconds, is_interrupted, None if has_edges else again)
