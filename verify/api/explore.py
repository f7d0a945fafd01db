"""`explore`: visit every state, and say what the graph of them shows."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from verify.api.arguments import Between, Cores, File, checked, path_of
from verify.api.chosen import ChosenGame, Start, cores, scope_of
from verify.api.engines import engines_for
from verify.api.page import Page, showing_progress
from verify.api.result import Result, Status
from verify.api.traces import saved
from verify.engines.reference.narration import listed
from verify.engines.reference.replay import replay
from verify.graph import explore as search
from verify.graph.analysis import analyse
from verify.graph.explore import StateGraph
from verify.language.faults import FaultKind
from verify.results.engine_names import NATIVE
from verify.results.scope import Scope
from verify.results.trace import Trace
from verify.search.expression import Expression, Labels
from verify.support.errors import VerifyError
from verify.support.files import refuse_existing, write_new

if TYPE_CHECKING:
    import networkx as nx

_LIMITS = {
    "states": "The search stopped at its limit of states (--max-states).",
    "memory": "The search stopped at its limit of memory (--max-memory), or at the system's.",
    "interrupt": "The search was interrupted.",
}


class Reached(NamedTuple):
    """An ending: how many states have it, and a shortest game."""

    states: int
    moves: int
    trace: Trace


@dataclass(frozen=True, repr=False)
class ExploreResult(Result):
    _graph: StateGraph
    states: int
    terminal: int
    complete: bool
    seconds: float
    limit: str | None
    analysed: bool
    endings: dict[str, Reached]
    faults: dict[FaultKind, Trace]
    loop: Trace | None
    trapped: int
    trap: Trace | None
    idle_moves: list[str]
    graph: Path | None
    """The file that was written."""
    scope: Scope

    def to_networkx(self) -> "nx.MultiDiGraph[int]":
        """A node for each state, and an edge for each move."""
        return self._graph.to_networkx()

    @property
    def exit_status(self) -> Status:
        return Status.of(failed=self.faults or self.trapped, undecided=not self.analysed)

    def _json(self) -> dict[str, Any]:
        return super()._json() | {
            "endings": {
                id: one._asdict() | {"trace": saved(one.trace, id)}
                for id, one in self.endings.items()
            },
            "faults": {kind.value: saved(trace, kind.value) for kind, trace in self.faults.items()},
            "loop": saved(self.loop, "loop"),
            "trap": saved(self.trap, "trap"),
            "scope": str(self.scope),
        }

    def write(self, page: Page) -> None:
        model, say = self._graph.origin.engine.model, page.say
        say(f"{self.states:,} states, {self.terminal:,} of them terminal, in {self.seconds:.2f} s")
        if self.limit:
            say(f"{_LIMITS[self.limit]} Try --variant mini or --from TRACE.", "yellow")
        elif not self.analysed:
            say("The moves between them need more than --max-memory to be analysed.", "yellow")
        if self.endings:
            say()
            rows = (
                (id, f"{one.states:,}", one.moves, saved(one.trace, id))
                for id, one in self.endings.items()
            )
            page.table(("ending", ">states", ">fewest moves", "trace"), rows)
        never = "never" if self.complete else "not yet"
        if missing := [id for id in model.endings if id not in self.endings]:
            say(f"Endings {never} reached: {listed(missing)}.")
        if self.idle_moves:
            say(f"Moves {never} made: {listed(self.idle_moves)}.")
        for kind, trace in self.faults.items():
            fault = replay(model, trace).fault
            say(f"The game breaks down: {fault}. See {saved(trace, kind.value)}", "red")
        if self.trap:
            count = f"From {self.trapped:,} of the states"
            say(f"{count} no ending can be reached. See {saved(self.trap, 'trap')}", "red")
        elif self.analysed and not self.faults:
            say("There is no dead end, and an ending can be reached from every state.")
        if self.loop:
            say(f"Play can go round in a loop for ever. See {saved(self.loop, 'loop')}", "yellow")
        elif self.analysed:
            say("No game can loop.")
        if self.graph:
            say(f"Wrote {self.graph}" + ("" if self.complete else ", with the states found so far"))
        say(f"Scope: {self.scope}.")


@checked
def explore(
    self: ChosenGame,
    *,
    graph: File | None = None,
    group_by: str | None = None,
    max_states: Annotated[int, Between(1)] | None = None,
    max_memory: Annotated[int, Between(1, 2**20)] = search.MOST_BYTES >> 20,
    start: Start | None = None,
    engine: str = NATIVE,
    jobs: Cores | None = None,
) -> ExploreResult:
    """Visit every state. `graph` names a new file to draw them in; `max_memory` is in MB."""
    [engine], file = engines_for("explore", engine), path_of(graph)
    run = self.position(start)
    labels = None if group_by is None else Expression(run.engine.shape, group_by).labels()
    if file:
        max_states = _prepare_drawing(file, labels, max_states)
    elif labels:
        raise VerifyError("--group-by folds the graph that --graph FILE writes. Name a file.")
    with showing_progress() as progress:
        visited = search.explore(
            self.model,
            start=run,
            engine=engine,
            edges=file is not None,
            most_states=max_states,
            most_bytes=max_memory << 20,
            jobs=cores(jobs),
            progress=progress,
            catch_interrupt=True,
        )
        progress("Analysing", visited.states, None)
        found = analyse(visited)
        if file and not visited.is_interrupted:
            progress("Drawing", visited.states, None)
            _draw(visited, file, labels)
    return ExploreResult(
        visited,
        visited.states,
        visited.terminal,
        visited.complete,
        visited.seconds,
        visited.limit,
        found.complete,
        {id: Reached(count, len(it.steps), it) for id, (count, it) in found.endings.items()},
        visited.faults,
        found.loop,
        found.trapped,
        found.trap,
        found.idle_moves,
        None if visited.is_interrupted else file,
        scope_of(run),
    )


def _prepare_drawing(file: Path, labels: Labels | None, max_states: int | None) -> int | None:
    """Refuse a wrong file before the search, and stop where the graph would be refused anyway."""
    from verify.graph.networks import MOST_NODES
    from verify.graph.writers import FORMATS

    if file.suffix.lower() not in FORMATS:
        raise VerifyError(f"Cannot draw {file}. Use one of the suffixes {listed(FORMATS)}.")
    refuse_existing(file)
    return max_states if labels else min(max_states or MOST_NODES + 1, MOST_NODES + 1)


def _draw(graph: StateGraph, file: Path, labels: Labels | None) -> None:
    from verify.graph.networks import quotient, require_size
    from verify.graph.writers import FORMATS

    write, most = FORMATS[file.suffix.lower()]
    purpose = f"to draw as {file.suffix} (.dot and .graphml take more)"
    if most and not labels:
        require_size(graph.states, len(graph.edges.source), graph.complete, most, purpose)
    if labels:
        network = quotient(graph.origin.engine, graph.linked, labels.function, labels.name)
    else:
        network = graph.to_networkx()
    if most:
        require_size(len(network), network.number_of_edges(), graph.complete, most, purpose)
    write_new(file, write(network))
