"""`verify find`: a game that gets somewhere, a proof that none does, or a record."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from verify.cli import options
from verify.cli.goal import ending_option, goal_and_start, scope_of
from verify.cli.output import Status, print_json, replay_hint, save_trace, say, showing_progress
from verify.engines.reference.narration import sentence, story
from verify.engines.reference.replay import Replay, replay
from verify.model.choice import SetupChoice
from verify.model.model import Model
from verify.results.trace import Trace
from verify.search.branch_distance import FAR
from verify.search.effort import ENGINES, Z3, Budget
from verify.search.expression import Expression
from verify.search.find import Finding, find
from verify.search.maximize import Maximum, maximize
from verify.support.errors import VerifyError
from verify.support.files import refuse_existing

SECONDS, RECORD_SECONDS = 60, 20
LENGTH = "moves"
_SHOWN_STEPS = 40
_STATUS = {"found": Status.OK, "impossible": Status.FAILED, "unknown": Status.UNDECIDED}
_BY = {
    "exhaustive": "exhaustive search",
    "random": "random play",
    "guided": "guided search",
    "z3": "Z3",
}


@click.command("find")
@click.argument("game")
@click.argument("expression", metavar="[EXPR]", required=False)
@ending_option
@click.option(
    "--maximize",
    "number",
    metavar="EXPR",
    help=f"In place of EXPR: a number to get as high as possible, or `{LENGTH}`.",
)
@click.option("--hint", metavar="EXPR", help="Steer by this number, which is smaller when nearer.")
@click.option(
    "--count", type=click.IntRange(1, 100), default=1, metavar="N", help="Examples wanted."
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 10**7, min_open=True),
    metavar="SECONDS",
    help=f"By default {SECONDS}, for --maximize {RECORD_SECONDS}, and with --moves none.",
)
@click.option(
    "--moves",
    type=click.IntRange(1, 2**60),
    metavar="N",
    help="Stop after playing N moves. Unlike a time-out, this always gives the same result.",
)
@click.option(
    "--engine",
    "engines",
    type=click.Choice(ENGINES),
    multiple=True,
    help="Use only this engine. Repeatable.",
)
@click.option(
    "--out", type=click.Path(path_type=Path), metavar="FILE", help="A new file for the trace."
)
@options.from_option
@options.setup_options
@options.seed_option
@options.jobs_option
@options.json_option
def command(
    game: str,
    expression: str | None,
    ending: str | None,
    number: str | None,
    hint: str | None,
    count: int,
    timeout: float | None,
    moves: int | None,
    engines: tuple[str, ...],
    out: Path | None,
    start: str | None,
    wanted: SetupChoice,
    seed: int,
    jobs: int,
    as_json: bool,
) -> Status:
    """Find a game in which EXPR becomes true, such as "max(scores) >= 40".

    `verify show GAME` lists the names that EXPR can use.
    """
    if timeout is not None and math.isnan(timeout):
        raise VerifyError("--timeout takes a number of seconds.")
    if timeout is None and moves is None:
        timeout = SECONDS if number is None else RECORD_SECONDS
    budget = Budget(moves, timeout, engines or ENGINES)
    files = _files(out, count)
    model = options.workspace().load(game)
    terms: dict[str, Any] = {"seed": seed, "jobs": jobs, "catch_interrupt": True}
    if number is not None:
        if count > 1 or (expression, ending, hint) != (None, None, None):
            fix = 'Put a condition inside it, as in "score(0) if over else 0".'
            raise VerifyError(f"--maximize goes without EXPR, --ending, --hint and --count. {fix}")
        if set(engines) == {Z3}:
            raise VerifyError("Z3 only bounds a record that another --engine has found. Add one.")
        run = options.starting_point(model, wanted, start)
        measure = None if number.strip() == LENGTH else Expression(run.engine.shape, number)
        with showing_progress() as progress:
            record = maximize(model, None, measure, budget, start=run, progress=progress, **terms)
        return _report_record(run, record, out, as_json)
    goal, run = goal_and_start(model, expression, ending, wanted, start)
    if hint is not None:
        goal = replace(goal, hint=Expression(run.engine.shape, hint).number)
    with showing_progress() as progress:
        found = find(model, None, goal, budget, start=run, count=count, progress=progress, **terms)
    paths = [
        str(save_trace(trace, ending or "found", file))
        for trace, file in zip(found.traces, files, strict=False)
    ]
    nearest = str(save_trace(found.nearest, "nearest")) if found.nearest else None
    if as_json:
        print_json(
            {
                "status": found.status,
                **_common(run, found, paths),
                "traces": paths,
                "nearest": nearest
                and {"trace": nearest, "step": found.nearest_step, "distance": found.distance},
            }
        )
    else:
        show_finding(model, found, len(run.actions), paths)
        if 0 < len(paths) < count:
            say(f"Only {len(paths)} of the {count} examples were found.", "yellow")
        if nearest:
            say(f"See it with: {replay_hint(nearest)} --at {found.nearest_step}")
        say(f"Scope: {scope_of(run)}.")
    return _STATUS[found.status]


def show_finding(model: Model, found: Finding, first: int = 0, paths: Sequence[str] = ()) -> None:
    """The games are told from move `first` on."""
    for at, trace in enumerate(found.traces):
        _tell(model, trace, first, paths[at] if paths[at:] else None)
        moves = len(trace.steps) - first
        how = f" by {_BY[found.engine]}" * (at == 0)
        least = ", and no game is shorter" * (found.shortest and at == 0)
        say(f"Found{how}: {moves:,} move{'s' * (moves != 1)}{least}.", "green")
        for path in paths[at : at + 1]:
            say(f"Trace: {path}")
        if found.traces[at + 1 :]:
            say()
    if found.status == "impossible":
        say(f"Impossible: {found.reason}.", "red")
    elif found.status == "unknown":
        why = "interrupted" if found.is_interrupted else "neither found nor ruled out"
        say(f"Unknown: {why}. {sentence(found.reason) if found.reason else ''}", "yellow")
    if found.nearest:
        step, moves = found.nearest_step, len(found.nearest.steps)
        if found.distance is None or found.distance >= FAR.value:
            say("No game came measurably near. A --hint, or other --players, may help.")
        else:
            say(f"The nearest miss is at distance {found.distance}, after move {step} of {moves}.")


def _files(out: Path | None, count: int) -> list[Path | None]:
    """Further examples go beside the first, as NAME-2.json and so on."""
    if out is None:
        return [None] * count
    refuse_existing(out)
    others = [out.with_stem(f"{out.stem}-{n}") for n in range(2, count + 1)]
    for file in others:
        refuse_existing(file)
    return [out, *others]


def _common(run: Replay, result: Finding | Maximum, paths: Sequence[str]) -> dict[str, object]:
    return {
        "trace": paths[0] if paths else None,
        "shortest": result.shortest,
        "engine": result.engine or None,
        "reason": result.reason,
        "scope": scope_of(run),
        "seconds": result.seconds,
        "interrupted": result.is_interrupted,
    }


def _report_record(run: Replay, record: Maximum, out: Path | None, as_json: bool) -> Status:
    paths = [str(save_trace(record.trace, "record", out))] if record.trace else []
    is_endless = record.trace is not None and record.trace.loop_start is not None
    status = "found" if paths else "impossible" if record.reason and not record.bound else "unknown"
    if status == "unknown":
        record = replace(record, reason="the search ended before it saw a state with a value")
    if as_json:
        print_json(
            {
                "status": status,
                **_common(run, record, paths),
                "value": record.value,
                "upper_bound": record.bound,
                "optimal": record.is_optimal,
                "endless": is_endless,
            }
        )
        return _STATUS[status]
    if record.trace is None:
        say(f"No value was found: {record.reason}.", "yellow")
    else:
        _tell(run.engine.model, record.trace, len(run.actions), paths[0])
        if is_endless:
            say("There is no longest game: this one can go on for ever.", "green")
        elif record.is_optimal:
            say(f"The maximum is {record.value:,}: {record.reason}.", "green")
        else:
            say(f"Best found{' before the interrupt' * record.is_interrupted}: {record.value:,}.")
            bound = f"No game has more than {record.bound}: {record.reason}."
            say("No upper bound is known." if record.bound is None else bound)
        say(f"Trace: {paths[0]}")
    say(f"Scope: {scope_of(run)}.")
    return _STATUS[status]


def _tell(model: Model, trace: Trace, first: int, path: str | None) -> None:
    told = [(step, text) for step, text in story(replay(model, trace)) if step > first or not first]
    if (skipped := len(told) - _SHOWN_STEPS) > 0:
        hint = f": `{replay_hint(path)}` tells them all" if path else ""
        say(f"      … ({skipped:,} earlier steps{hint})", "dim")
    for step, text in told[-_SHOWN_STEPS:]:
        say(f"{step:>4}  {text}")
