"""`verify replay`: re-run a trace or a log, or find the readings that fit several."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import click

from verify.cli import options, output
from verify.cli.output import Status, say
from verify.cli.play.screen import citation
from verify.cli.play.session import require_seat
from verify.cli.play.table import draw
from verify.conformance.fit import Fit, broken_by, fit
from verify.conformance.judge import Judgement, Problem, judge
from verify.conformance.log import Log, read_log
from verify.engines.reference.narration import listed, narrate
from verify.engines.reference.replay import is_stale
from verify.language.names import one_line
from verify.logs import regression_test
from verify.model.choice import SetupChoice
from verify.results import trace_file
from verify.support.errors import VerifyError
from verify.support.files import write_new

SUFFIXES = (".json", ".log", ".txt")
_MOST_LISTED = 20


@click.command("replay")
@click.argument(
    "paths", metavar="FILE_OR_FOLDER…", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option("--at", type=click.IntRange(0), metavar="STEP", help="Stop there; draw the table.")
@click.option("--seat", type=int, metavar="N", help="Show only what this seat sees.")
@click.option("--quiet", "-q", is_flag=True, help="Leave out the narration.")
@click.option("--out", type=click.Path(path_type=Path), help="Write the legal part as a trace.")
@click.option("--test", type=click.Path(path_type=Path), help="Write a pytest regression test.")
@click.option("--game", metavar="GAME", help="The game of a log that does not name it.")
@options.setup_options
@options.json_option
def command(
    paths: tuple[Path, ...],
    at: int | None,
    seat: int | None,
    quiet: bool,
    out: Path | None,
    test: Path | None,
    game: str | None,
    wanted: SetupChoice,
    as_json: bool,
) -> Status:
    """Re-run and narrate a trace or a plain log.

    Given a folder or several files, say which readings fit them all. Setup options overrule
    what a file says.
    """
    workspace = options.workspace()
    logs = [
        read_log(trace_file.read_text(p), str(p), workspace, wanted, game) for p in _files(paths)
    ]
    if paths[1:] or paths[0].is_dir():
        if out or test or at is not None or seat is not None:
            raise VerifyError("--at, --seat, --out and --test take a single file.")
        return _several(logs, as_json)
    judged = judge(logs[0])
    run = judged.run
    require_seat(run.engine, seat)
    if seat is not None and as_json:
        raise VerifyError("--json gives the whole game. Leave it or --seat out.")
    if at is not None and at >= len(run.states):
        raise VerifyError(f"--at {at}: the game can be followed to step {len(run.states) - 1}.")
    if out:
        output.save_trace(run.cut(len(run.actions)), "", out)
    if test:
        write_new(test, regression_test(judged, workspace, test))
    if as_json:
        output.print_json(_summary(judged))
    else:
        _narrate(judged, at, seat, quiet)
        for path in filter(None, (out, test)):
            say(one_line(f"Wrote {path}"))
    return Status.FAILED if judged.problem else Status.OK


def _files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        below = (one for one in path.rglob("*") if one.suffix.lower() in SUFFIXES and one.is_file())
        shown = [p for p in below if not any(n[0] == "." for n in p.relative_to(path).parts)]
        if not shown:
            raise VerifyError(
                one_line(f"{path} holds no file that ends in {' or '.join(SUFFIXES)}.")
            )
        yield from sorted(shown)


def _summary(judged: Judgement) -> dict[str, object]:
    return {
        "game": judged.log.model.id,
        "legal": judged.problem is None,
        "steps": len(judged.run.actions),
        "ending": judged.ending,
        "scores": judged.scores,
        "winners": judged.winners,
        "problem": judged.problem and _problem_json(judged.problem),
        "broken": judged.broken,
        "notes": judged.run.notes,
    }


def _problem_json(problem: Problem) -> dict[str, object]:
    where = problem.where and str(problem.where)
    return {**vars(problem), "clauses": [one.id for one in problem.clauses], "where": where}


def _narrate(judged: Judgement, at: int | None, seat: int | None, quiet: bool) -> None:
    run, problem = judged.run, judged.problem
    for note in run.notes:
        say(note, "yellow")
    for number, events in enumerate(() if quiet else run.events[: None if at is None else at + 1]):
        if told := narrate(run.engine, events, seat):
            say(f"{number:>4}  {' '.join(told)}")
    if run.states and (at is not None or (problem and not quiet)):
        output.console().print(draw(run.engine, run.states[-1 if at is None else at], seat))
    if seat is None:
        _print_broken(judged, judged.broken)
    if problem and seat is not None:
        say(f"The log and the model part at step {problem.step}. See it without --seat.", "red")
    elif problem:
        _print_problem(judged.log, problem)
        _suggest_reading(judged.log)
    else:
        end = f"its ending is {judged.ending}" if judged.ending else "the game is not over"
        say(f"All {len(run.actions)} steps are legal, and {end}.", "green")
        if run.trace.loop_start is not None and not run.fault:
            say(f"The table is as after step {run.trace.loop_start}, so this can go on for ever.")


def _print_broken(judged: Judgement, broken: Mapping[str, int], lead: str = "Step") -> None:
    for name, step in broken.items():
        claim = judged.log.model.properties.get(name)
        say(f"{lead} {step} breaks {name}: {claim.text if claim else judged.run.fault}", "red")


def _print_problem(log: Log, problem: Problem) -> None:
    say(problem.within(log), "red")
    for clause in problem.clauses:
        say(f"  Clause {citation(clause)}")
    if problem.where:
        say(f"  In the model: {problem.where}")
    if moves := problem.legal_moves:
        more = f"; and {len(moves) - _MOST_LISTED} more (see --json)" * bool(moves[_MOST_LISTED:])
        say(f"  Legal here: {'; '.join(moves[:_MOST_LISTED])}{more}")


def _suggest_reading(log: Log) -> None:
    try:
        found = fit([log])
    except VerifyError as error:
        say(f"Other readings were not tried: {error}")
        return
    if not found.misfits and _flags(log, found):
        say(f"The whole log fits another reading: {_flags(log, found)}")


def _several(logs: Sequence[Log], as_json: bool) -> Status:
    for log in logs:
        if log.model is not logs[0].model:
            games = f"{logs[0].name} is a game of {logs[0].model.id}, {log.name} of {log.model.id}"
            raise VerifyError(f"{one_line(games)}. Replay one game at a time.")
    with output.showing_progress() as progress:
        found = fit(logs, progress)
        breaking = broken_by(logs, found, progress)
    sets = found.sets
    cases = [] if sets.is_product(found.readings) else sets.cases(found.readings)
    listed_cases = list(itertools.islice(cases, _MOST_LISTED + 1))
    if as_json:
        problems = ((one.log.name, one.problem) for one in found.misfits if one.problem)
        output.print_json(
            {
                "game": logs[0].model.id,
                "legal": not found.misfits,
                "logs": len(logs),
                "fitting": len(logs) - len(found.misfits),
                "readings": sets.open_options(found.readings),
                "combinations": sets.count(found.readings),
                "independent": not listed_cases,
                "problems": [{"file": name, **_problem_json(one)} for name, one in problems],
                "broken": {game.log.name: broken for game, broken in breaking},
                "stale": [log.name for log in logs if is_stale(log.model, log.trace)],
            }
        )
    else:
        for game, broken in breaking:
            _print_broken(game, broken, f"{one_line(game.log.name)}: step")
        _print_fit(logs, found, listed_cases)
    return Status.FAILED if found.misfits else Status.OK


def _print_fit(logs: Sequence[Log], found: Fit, cases: list[dict[str, str]]) -> None:
    if stale := [log.name for log in logs if is_stale(log.model, log.trace)]:
        say(f"Made with another version of the model: {one_line(listed(stale))}.", "yellow")
    for misfit in found.misfits:
        assert misfit.problem
        _print_problem(misfit.log, misfit.problem)
        if misfit.log.name not in found.hopeless:
            say("  Alone it fits some reading, but not one that fits the other logs.")
    fitting = len(logs) - len(found.misfits)
    if found.misfits:
        say(f"No reading fits all {len(logs)} logs. The best fit {fitting} of them.", "red")
    else:
        say(f"All {len(logs)} logs are legal.", "green")
    if not fitting or not found.sets.options:
        return
    rows = []
    fitting_options = found.sets.open_options(found.readings)
    for question, fits in fitting_options.items():
        out = [one for one in found.sets.options[question] if one not in fits]
        if out or question in found.asked:
            rows.append((question, ", ".join(fits), ", ".join(out) or "–"))
        elif all(question in log.trace.setup.readings for log in logs):
            rows.append((question, "(as each log states)", "–"))
        else:
            rows.append((question, "(never came up)", "–"))
    say()
    output.print_table(("question", "fits", "ruled out"), rows)
    if cases:
        say("Not every combination of these fits. Those that do:")
        for case in cases[:_MOST_LISTED]:
            say("  " + " ".join(f"{q}={one}" for q, one in case.items() if fitting_options[q][1:]))
        if cases[_MOST_LISTED:]:
            say("  … and more.")
    if flags := _flags(logs[0], found):
        say(f"The logs depart from the baseline. To check the game as they play it: {flags}")


def _flags(log: Log, found: Fit) -> str:
    """One reading that fits, as options of the command line."""
    case = next(found.sets.cases(found.readings)).items()
    return " ".join(f"--reading {q}={one}" for q, one in case if log.model.baseline[q] != one)
