"""`verify explore`: visit every state, and say what the graph of them shows."""

from pathlib import Path

import click

from verify.cli import options
from verify.cli.goal import scope_of
from verify.cli.output import Status, print_json, print_table, save_trace, say, showing_progress
from verify.engines.reference.narration import listed
from verify.engines.reference.replay import replay
from verify.graph.analysis import Analysis, analyse
from verify.graph.explore import MOST_BYTES, StateGraph, explore
from verify.model.choice import SetupChoice
from verify.results.trace import Trace
from verify.search.expression import Expression, Labels
from verify.support.errors import VerifyError
from verify.support.files import refuse_existing, write_new

_LIMITS = {
    "states": "The search stopped at its limit of states (--max-states).",
    "memory": "The search stopped at its limit of memory (--max-memory), or at the system's.",
    "interrupt": "The search was interrupted.",
}


@click.command("explore")
@click.argument("game")
@click.option(
    "--graph",
    "file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write the graph to a new .svg, .dot, .graphml or .mmd file.",
)
@click.option("--group-by", metavar="EXPR", help="Fold states with equal values into one node.")
@click.option("--max-states", type=click.IntRange(1), metavar="N", help="Stop at this many states.")
@click.option(
    "--max-memory",
    type=click.IntRange(1, 2**20),
    default=MOST_BYTES >> 20,
    show_default=True,
    metavar="MB",
    help="Stop when the native engine's states take this much.",
)
@options.from_option
@options.setup_options
@options.engine_option
@options.json_option
def command(
    game: str,
    file: Path | None,
    group_by: str | None,
    max_states: int | None,
    max_memory: int,
    start: str | None,
    wanted: SetupChoice,
    engine: str,
    as_json: bool,
) -> Status:
    """Visit every state: endings, dead ends, loops and moves that never fire."""
    model = options.workspace().load(game)
    run = options.starting_point(model, wanted, start)
    labels = None if group_by is None else Expression(run.engine.shape, group_by).labels()
    if file:
        max_states = _prepare_drawing(file, labels, max_states)
    elif labels:
        raise VerifyError("--group-by folds the graph that --graph FILE writes. Name a file.")
    with showing_progress() as progress:
        graph = explore(
            model,
            start=run,
            engine=engine,
            edges=file is not None,
            most_states=max_states,
            most_bytes=max_memory << 20,
            progress=progress,
            catch_interrupt=True,
        )
        progress("Analysing", graph.states, None)
        found = analyse(graph)
        if file and not graph.is_interrupted:
            progress("Drawing", graph.states, None)
            _draw(graph, file, labels)
    drawn = file if not graph.is_interrupted else None
    if as_json:
        print_json(_summary(graph, found) | {"graph": drawn and str(drawn), "scope": scope_of(run)})
    else:
        _print(graph, found, drawn)
        say(f"Scope: {scope_of(run)}.")
    if graph.faults or found.trapped:
        return Status.FAILED
    return Status.OK if found.complete else Status.UNDECIDED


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


def _saved(trace: Trace | None, name: str) -> str | None:
    return str(save_trace(trace, name)) if trace else None


def _summary(graph: StateGraph, found: Analysis) -> dict[str, object]:
    return {
        "states": graph.states,
        "terminal": graph.terminal,
        "complete": graph.complete,
        "seconds": graph.seconds,
        "limit": graph.limit,
        "analysed": found.complete,
        "endings": {
            id: {"states": states, "moves": len(trace.steps), "trace": _saved(trace, id)}
            for id, (states, trace) in found.endings.items()
        },
        "faults": {kind.value: _saved(trace, kind.value) for kind, trace in graph.faults.items()},
        "loop": _saved(found.loop, "loop"),
        "trapped": found.trapped,
        "trap": _saved(found.trap, "trap"),
        "idle_moves": found.idle_moves,
    }


def _print(graph: StateGraph, found: Analysis, file: Path | None) -> None:
    model = graph.origin.engine.model
    say(f"{graph.states:,} states, {graph.terminal:,} of them terminal, in {graph.seconds:.2f} s")
    if graph.limit:
        say(f"{_LIMITS[graph.limit]} Try --variant mini or --from TRACE.", "yellow")
    elif not found.complete:
        say("The moves between them need more than --max-memory to be analysed.", "yellow")
    if found.endings:
        say()
        rows = (
            (id, f"{states:,}", len(trace.steps), _saved(trace, id))
            for id, (states, trace) in found.endings.items()
        )
        print_table(("ending", ">states", ">fewest moves", "trace"), rows)
    never = "never" if graph.complete else "not yet"
    if missing := [id for id in model.endings if id not in found.endings]:
        say(f"Endings {never} reached: {listed(missing)}.")
    if found.idle_moves:
        say(f"Moves {never} made: {listed(found.idle_moves)}.")
    for kind, trace in graph.faults.items():
        fault = replay(model, trace).fault
        say(f"The game breaks down: {fault}. See {_saved(trace, kind.value)}", "red")
    if found.trap:
        count = f"From {found.trapped:,} of the states"
        say(f"{count} no ending can be reached. See {_saved(found.trap, 'trap')}", "red")
    elif found.complete and not graph.faults:
        say("There is no dead end, and an ending can be reached from every state.")
    if found.loop:
        say(f"Play can go round in a loop for ever. See {_saved(found.loop, 'loop')}", "yellow")
    elif found.complete:
        say("No game can loop.")
    if file:
        say(f"Wrote {file}" + ("" if graph.complete else ", with the states found so far"))
