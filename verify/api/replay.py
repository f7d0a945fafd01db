"""`replay`: re-run a trace or a log, or find the readings that fit several."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from verify.api.arguments import Between, File, checked, path_of
from verify.api.chosen import ChosenGame, ChosenGames
from verify.api.page import Page, showing_progress
from verify.api.problems import grounds, problem_json
from verify.api.result import Result, Status
from verify.api.table_drawing import draw
from verify.api.traces import save_trace
from verify.conformance.fairness import ChanceTally, Fairness
from verify.conformance.fit import Fit, fit, under_the_fit
from verify.conformance.judge import Judgement, Problem, judge
from verify.conformance.log import Log, read_log, read_log_of, text_and_name
from verify.engines.reference.narration import listed, narrate, step_numbers
from verify.engines.reference.replay import is_stale
from verify.language.names import one_line
from verify.logs import regression_test
from verify.results.trace import Trace
from verify.support.errors import VerifyError
from verify.support.files import write_new

SUFFIXES = (".json", ".log", ".txt")
_MOST_LISTED = 20


@dataclass(frozen=True, repr=False)
class ReplayResult(Result):
    _judged: Judgement
    _at: int | None
    _seat: int | None
    _quiet: bool
    _written: list[Path]
    game: str
    legal: bool
    steps: int
    ending: str | None
    scores: list[int]
    winners: list[int]
    problem: Problem | None
    broken: dict[str, int]
    """The properties that the game breaks, each with the step."""
    notes: Sequence[str]

    @property
    def trace(self) -> Trace:
        """The legal part."""
        return self._judged.run.cut(self.steps)

    @property
    def exit_status(self) -> Status:
        return Status.of(failed=self.problem)

    def _json(self) -> dict[str, Any]:
        refuse_json_for(self._seat)
        return super()._json() | {"problem": self.problem and problem_json(self.problem)}

    def write(self, page: Page) -> None:
        _narrate(page, self._judged, self._at, self._seat, self._quiet)
        for path in self._written:
            page.say(one_line(f"Wrote {path}"))


@dataclass(frozen=True, repr=False)
class FitResult(Result):
    _logs: Sequence[Log]
    _fit: Fit
    _cases: list[dict[str, str]]
    _breaking: Sequence[tuple[Judgement, Mapping[str, int]]]
    game: str
    legal: bool
    logs: int
    fitting: int
    readings: Mapping[str, Sequence[str]]
    """For each question, the options that fit."""
    combinations: int
    independent: bool
    problems: list[tuple[str, Problem]]
    """Each with the name of its file."""
    broken: dict[str, Mapping[str, int]]
    stale: list[str]
    unfinished: list[str]
    """The logs that fit, and stop before their game is over."""
    chance: Fairness | None
    """Of the plain logs. None if they are staged."""

    @property
    def exit_status(self) -> Status:
        return Status.of(failed=not self.legal or (self.chance and not self.chance.fair))

    def _json(self) -> dict[str, Any]:
        problems = [{"file": name, **problem_json(one)} for name, one in self.problems]
        return super()._json() | {"problems": problems}

    def write(self, page: Page) -> None:
        for game, broken in self._breaking:
            _print_broken(page, game, broken, f"{one_line(game.log.name)}: step")
        if self.stale:
            names = one_line(listed(self.stale))
            page.say(f"Made with another version of the model: {names}.", "yellow")
        _print_fit(page, self._logs, self._fit, self._cases)
        if self.unfinished:
            some = [*map(one_line, self.unfinished[:3]), *["…"] * bool(self.unfinished[3:])]
            count = f"{len(self.unfinished):,} of {self.logs:,} games"
            page.say(f"Left unfinished: {count} ({', '.join(some)}).", "yellow")
        if self.chance and self.chance.draws:
            _print_chance(page, self.chance, bool(self._logs[0].model.unknowns))


@checked
def replay(
    self: ChosenGames,
    *paths: File | Trace,
    at: Annotated[int, Between(0)] | None = None,
    seat: int | None = None,
    quiet: bool = False,
    out: File | None = None,
    test: File | None = None,
    game: str | None = None,
    staged: bool = False,
) -> ReplayResult | FitResult:
    """Re-run a trace or a plain log. Given a folder or several, say which readings fit them all.

    The setup that the game was loaded with overrules what a file says. Several plain logs have
    their chance moves tested against the weights, unless they are `staged`.
    """
    sources = [one if isinstance(one, Trace) else Path(one) for one in paths]
    if not (logs := [_read(self, one, game) for one in _files(sources)]):
        raise VerifyError("Name a trace, a log, or a folder of them.")
    trace_file, test_file = path_of(out), path_of(test)
    for log in logs if test_file or logs[1:] else ():
        if log.trace.assumptions:
            advice = "Replay it on its own, and without --test."
            raise VerifyError(f"{one_line(log.name)} plays on past a hole in the rules. {advice}")
    if sources[1:] or (isinstance(sources[0], Path) and sources[0].is_dir()):
        if trace_file or test_file or at is not None or seat is not None:
            raise VerifyError("--at, --seat, --out and --test take a single file.")
        return _fit(logs, staged)
    run = (judged := judge(logs[0])).run
    run.engine.shape.require_seat(seat)
    if at is not None and at >= len(run.states):
        raise VerifyError(f"--at {at}: the game can be followed to step {len(run.states) - 1}.")
    if test_file and not self.workspace.is_portable:
        raise VerifyError("A test needs the game in a workspace folder. Move it to one.")
    if trace_file:
        save_trace(run.cut(len(run.actions)), "", trace_file)
    if test_file:
        write_new(test_file, regression_test(judged, self.workspace, test_file))
    return ReplayResult(
        judged,
        at,
        seat,
        quiet,
        [path for path in (trace_file, test_file) if path],
        judged.log.model.id,
        judged.problem is None,
        len(run.actions),
        judged.ending,
        judged.scores,
        judged.winners,
        judged.problem,
        judged.broken,
        run.notes,
    )


def refuse_json_for(seat: int | None) -> None:
    if seat is not None:
        raise VerifyError("--json gives the whole game. Leave it or --seat out.")


def _files(paths: Sequence[Path | Trace]) -> Iterator[Path | Trace]:
    for path in paths:
        if isinstance(path, Trace) or not path.is_dir():
            yield path
            continue
        below = (one for one in path.rglob("*") if one.suffix.lower() in SUFFIXES and one.is_file())
        shown = [p for p in below if not any(n[0] == "." for n in p.relative_to(path).parts)]
        if not shown:
            raise VerifyError(
                one_line(f"{path} holds no file that ends in {' or '.join(SUFFIXES)}.")
            )
        yield from sorted(shown)


def _read(games: ChosenGames, source: Path | Trace, game: str | None) -> Log:
    if isinstance(games, ChosenGame) and game in (None, games.model.id):
        return read_log_of(games.model, source, games.choice)
    return read_log(*text_and_name(source), games.workspace, games.choice, game)


def _fit(logs: Sequence[Log], staged: bool) -> FitResult:
    for log in logs:
        if log.model is not logs[0].model:
            games = f"{logs[0].name} is a game of {logs[0].model.id}, {log.name} of {log.model.id}"
            raise VerifyError(f"{one_line(games)}. Replay one game at a time.")
    breaking, unfinished, tally = [], [], ChanceTally(logs[0].model)
    # LLVM loads slowly, and a single replay does without it.
    from verify.conformance.screening import Screening

    screening = Screening(logs[0].model, len(logs))
    with showing_progress() as progress:
        found = fit(logs, progress)
        for done, judged in enumerate(under_the_fit(logs, found)):
            progress("Checking properties", done, len(logs))
            if broken := screening.broken(judged):
                breaking.append((judged, broken))
            if not (judged.problem or judged.ending or judged.run.fault):
                unfinished.append(judged.log.name)
            # A trace comes from a search, which picks its chance moves.
            if judged.log.lines and not staged:
                tally.add(judged.run)
    sets = found.sets
    cases = [] if sets.is_product(found.readings) else sets.cases(found.readings)
    listed_cases = list(itertools.islice(cases, _MOST_LISTED + 1))
    return FitResult(
        logs,
        found,
        listed_cases,
        breaking,
        logs[0].model.id,
        not found.misfits,
        len(logs),
        len(logs) - len(found.misfits),
        sets.open_options(found.readings),
        sets.count(found.readings),
        not listed_cases,
        [(one.log.name, one.problem) for one in found.misfits if one.problem],
        {game.log.name: broken for game, broken in breaking},
        [log.name for log in logs if is_stale(log.model, log.trace)],
        unfinished,
        None if staged else tally.test(),
    )


def _narrate(page: Page, judged: Judgement, at: int | None, seat: int | None, quiet: bool) -> None:
    run, problem = judged.run, judged.problem
    for note in run.notes:
        page.say(note, "yellow")
    steps = () if quiet else run.events[: None if at is None else at + 1]
    for number, events in zip(step_numbers(run.engine, steps, seat), steps, strict=False):
        if told := narrate(run.engine, events, seat):
            page.say(f"{number:>4}  {' '.join(told)}")
    if run.states and (at is not None or (problem and not quiet)):
        page.console.print(draw(run.engine, run.states[-1 if at is None else at], seat))
    if seat is None:
        _print_broken(page, judged, judged.broken)
    if problem and seat is not None:
        page.say(
            f"The log and the model part at step {problem.step}. See it without --seat.", "red"
        )
    elif problem:
        _print_problem(page, judged.log, problem)
        _suggest_reading(page, judged.log)
    else:
        end = f"its ending is {judged.ending}" if judged.ending else "the game is not over"
        made = len(run.actions) if seat is None else step_numbers(run.engine, run.events, seat)[-1]
        page.say(f"All {made} steps are legal, and {end}.", "green")
        if run.trace.loop_start is not None and not run.fault:
            page.say(
                f"The table is as after step {run.trace.loop_start}, so this can go on for ever."
            )


def _print_broken(
    page: Page, judged: Judgement, broken: Mapping[str, int], lead: str = "Step"
) -> None:
    for name, step in broken.items():
        claim = judged.log.model.properties.get(name)
        page.say(f"{lead} {step} breaks {name}: {claim.text if claim else judged.run.fault}", "red")


def _print_problem(page: Page, log: Log, problem: Problem) -> None:
    page.say(problem.within(log), "red")
    for line in grounds(problem):
        page.say(line)


def _print_chance(page: Page, chance: Fairness, has_unknowns: bool) -> None:
    rate = f"A fair shuffle fails this test in at most 1 of {1 / chance.false_alarms:,.0f} folders."
    if chance.fair:
        page.say(f"The {chance.draws:,} chance moves show no bias. {rate}")
        return
    page.say(
        f"The {chance.draws:,} chance moves do not fit their weights: {chance.suspect}.", "red"
    )
    page.say(f"  {rate} If the logs were written or picked on purpose, give --staged.")
    if has_unknowns:
        page.say("  If the program has other values for the unknowns, log them with `unknown:`.")


def _suggest_reading(page: Page, log: Log) -> None:
    try:
        found = fit([log])
    except VerifyError as error:
        page.say(f"Other readings were not tried: {error}")
        return
    if not found.misfits and _flags(log, found):
        page.say(f"The whole log fits another reading: {_flags(log, found)}")


def _print_fit(page: Page, logs: Sequence[Log], found: Fit, cases: list[dict[str, str]]) -> None:
    for misfit in found.misfits:
        assert misfit.problem
        _print_problem(page, misfit.log, misfit.problem)
        if misfit.log.name not in found.hopeless:
            page.say("  Alone it fits some reading, but not one that fits the other logs.")
    fitting = len(logs) - len(found.misfits)
    if found.misfits:
        page.say(f"No reading fits all {len(logs)} logs. The best fit {fitting} of them.", "red")
    else:
        page.say(f"All {len(logs)} logs are legal.", "green")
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
    page.say()
    page.table(("question", "fits", "ruled out"), rows)
    if cases:
        page.say("Not every combination of these fits. Those that do:")
        for case in cases[:_MOST_LISTED]:
            page.say(
                "  " + " ".join(f"{q}={one}" for q, one in case.items() if fitting_options[q][1:])
            )
        if cases[_MOST_LISTED:]:
            page.say("  … and more.")
    if flags := _flags(logs[0], found):
        page.say(f"The logs depart from the baseline. To check the game as they play it: {flags}")


def _flags(log: Log, found: Fit) -> str:
    """One reading that fits, as options of the command line."""
    case = next(found.sets.cases(found.readings)).items()
    return " ".join(f"--reading {q}={one}" for q, one in case if log.model.baseline[q] != one)
