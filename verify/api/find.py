"""`find`: a game that gets somewhere, a proof that none does, or a record."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from verify.api.arguments import Between, Cores, File, Names, Seed, checked, path_of
from verify.api.chosen import ChosenGame, Start, cores, scope_of
from verify.api.engines import engines_for
from verify.api.goal import goal_and_start
from verify.api.page import Page, showing_progress
from verify.api.result import Result, Status
from verify.api.traces import save_trace
from verify.engines.reference.narration import sentence, story
from verify.engines.reference.replay import Replay, replay
from verify.results.engine_names import EXHAUSTIVE, GUIDED, RANDOM, Z3
from verify.results.scope import Scope
from verify.results.trace import Trace
from verify.search import find as search
from verify.search import maximize as record_search
from verify.search.branch_distance import FAR
from verify.search.effort import Budget
from verify.search.expression import Expression
from verify.support.errors import VerifyError
from verify.support.files import refuse_existing

SECONDS, RECORD_SECONDS = 60, 20
LENGTH = "moves"
_SHOWN_STEPS = 40
_BY = {EXHAUSTIVE: "exhaustive search", RANDOM: "random play", GUIDED: "guided search", Z3: "Z3"}
Answer = Literal["found", "impossible", "unknown"]


class NearestMiss(NamedTuple):
    trace: Trace
    step: int
    distance: int | None


@dataclass(frozen=True, repr=False)
class _SearchResult(Result):
    _game: ChosenGame
    _start: Replay
    _name: str
    _written: list[Path]
    """The files of `out`."""
    status: Answer
    trace: Trace | None
    shortest: bool
    engine: str | None
    reason: str
    scope: Scope
    seconds: float
    interrupted: bool

    @property
    def exit_status(self) -> Status:
        return Status.of(failed=self.status == "impossible", undecided=self.status == "unknown")

    def _json(self) -> dict[str, Any]:
        path = self.trace and self._path(self.trace)
        return super()._json() | {"trace": path, "scope": str(self.scope)}

    def _path(self, trace: Trace, at: int = 0) -> Path:
        return self._written[at] if self._written else save_trace(trace, self._name)

    def _tell(self, page: Page, trace: Trace, path: Path) -> None:
        first, whole = self.scope.start, story(replay(self._start.engine.model, trace))
        told = [(step, text) for step, text in whole if step > first or not first]
        if (skipped := len(told) - _SHOWN_STEPS) > 0:
            hint = self._game.replay_hint(path)
            page.say(f"      … ({skipped:,} earlier steps: `{hint}` tells them all)", "dim")
        for step, text in told[-_SHOWN_STEPS:]:
            page.say(f"{step:>4}  {text}")


@dataclass(frozen=True, repr=False)
class FindResult(_SearchResult):
    _count: int
    traces: list[Trace]
    nearest: NearestMiss | None

    def _json(self) -> dict[str, Any]:
        miss = self.nearest
        return super()._json() | {
            "traces": [self._path(trace, at) for at, trace in enumerate(self.traces)],
            "nearest": miss and miss._asdict() | {"trace": save_trace(miss.trace, "nearest")},
        }

    def write(self, page: Page) -> None:
        for at, trace in enumerate(self.traces):
            self._tell(page, trace, path := self._path(trace, at))
            moves = len(trace.steps) - self.scope.start
            how = f" by {_BY[str(self.engine)]}" * (at == 0)
            least = ", and no game is shorter" * (self.shortest and at == 0)
            page.say(f"Found{how}: {moves:,} move{'s' * (moves != 1)}{least}.", "green")
            page.say(f"Trace: {path}" + "\n" * bool(self.traces[at + 1 :]))
        if self.status == "impossible":
            page.say(f"Impossible: {self.reason}.", "red")
        elif self.status == "unknown":
            why = "interrupted" if self.interrupted else "neither found nor ruled out"
            page.say(f"Unknown: {why}. {sentence(self.reason) if self.reason else ''}", "yellow")
        if 0 < len(self.traces) < self._count:
            page.say(f"Only {len(self.traces)} of the {self._count} examples were found.", "yellow")
        if self.nearest:
            self._write_miss(page, *self.nearest)
        page.say(f"Scope: {self.scope}.")

    def _write_miss(self, page: Page, trace: Trace, step: int, distance: int | None) -> None:
        if distance is None or distance >= FAR.value:
            page.say("No game came measurably near. A --hint, or other --players, may help.")
        else:
            place = f"after move {step} of {len(trace.steps)}"
            page.say(f"The nearest miss is at distance {distance}, {place}.")
        page.say(f"See it with: {self._game.replay_hint(save_trace(trace, 'nearest'), step)}")


@dataclass(frozen=True, repr=False)
class MaximizeResult(_SearchResult):
    value: int | None
    upper_bound: int | None
    optimal: bool
    endless: bool

    def write(self, page: Page) -> None:
        if self.trace is None:
            page.say(f"No value was found: {self.reason}.", "yellow")
        else:
            self._tell(page, self.trace, path := self._path(self.trace))
            if self.endless:
                page.say("There is no longest game: this one can go on for ever.", "green")
            elif self.optimal:
                page.say(f"The maximum is {self.value:,}: {self.reason}.", "green")
            else:
                page.say(f"Best found{' before the interrupt' * self.interrupted}: {self.value:,}.")
                bound = f"No game has more than {self.upper_bound}: {self.reason}."
                page.say("No upper bound is known." if self.upper_bound is None else bound)
            page.say(f"Trace: {path}")
        page.say(f"Scope: {self.scope}.")


@checked
def find(
    self: ChosenGame,
    expression: str | None = None,
    *,
    ending: str | None = None,
    maximize: str | None = None,
    hint: str | None = None,
    count: Annotated[int, Between(1, 100)] = 1,
    timeout: Annotated[float, Between(0, 10**7, without_low=True)] | None = None,
    moves: Annotated[int, Between(1, 2**60)] | None = None,
    engine: Names = (),
    out: File | None = None,
    start: Start | None = None,
    seed: Seed = 0,
    jobs: Cores | None = None,
) -> FindResult | MaximizeResult:
    """A game in which an expression becomes true, has an ending, or gets a number highest."""
    if timeout is None and moves is None:
        timeout = SECONDS if maximize is None else RECORD_SECONDS
    budget, files = Budget(moves, timeout, engines_for("find", engine)), _files(path_of(out), count)
    terms: dict[str, Any] = {"seed": seed, "jobs": cores(jobs), "catch_interrupt": True}
    if maximize is not None:
        if count > 1 or (expression, ending, hint) != (None, None, None):
            fix = 'Put a condition inside it, as in "score(0) if over else 0".'
            raise VerifyError(f"--maximize goes without EXPR, --ending, --hint and --count. {fix}")
        return _maximize(self, self.position(start), maximize, budget, files, terms)
    goal, run = goal_and_start(self, expression, ending, start)
    if hint is not None:
        goal = replace(goal, hint=Expression(run.engine.shape, hint).number)
    with showing_progress() as progress:
        found = search.find(
            self.model, None, goal, budget, start=run, count=count, progress=progress, **terms
        )
    return FindResult(
        self,
        run,
        ending or "found",
        [save_trace(trace, "", file) for trace, file in zip(found.traces, files, strict=False)],
        found.status,
        next(iter(found.traces), None),
        *_account(run, found),
        count,
        found.traces,
        NearestMiss(found.nearest, found.nearest_step, found.distance) if found.nearest else None,
    )


def _maximize(
    game: ChosenGame,
    run: Replay,
    number: str,
    budget: Budget,
    files: list[Path],
    terms: dict[str, Any],
) -> MaximizeResult:
    if budget.engines == {Z3}:
        raise VerifyError("Z3 only bounds a record that another --engine has found. Add one.")
    measure = None if number.strip() == LENGTH else Expression(run.engine.shape, number)
    with showing_progress() as progress:
        record = record_search.maximize(
            game.model, None, measure, budget, start=run, progress=progress, **terms
        )
    status: Answer = "found" if record.trace else "impossible"
    if not record.trace and (record.bound or not record.reason):
        status, record.reason = "unknown", "the search ended before it saw a state with a value"
    return MaximizeResult(
        game,
        run,
        "record",
        [save_trace(record.trace, "", file) for file in files if record.trace],
        status,
        record.trace,
        *_account(run, record),
        record.value,
        record.bound,
        record.is_optimal,
        record.trace is not None and record.trace.loop_start is not None,
    )


def _account(
    run: Replay, found: search.Finding | record_search.Maximum
) -> tuple[bool, str | None, str, Scope, float, bool]:
    engine, scope = found.engine or None, scope_of(run)
    return found.shortest, engine, found.reason, scope, found.seconds, found.is_interrupted


def _files(out: Path | None, count: int) -> list[Path]:
    """Further examples go beside the first, as NAME-2.json and so on."""
    if out is None:
        return []
    refuse_existing(out)
    others = [out.with_stem(f"{out.stem}-{n}") for n in range(2, count + 1)]
    for file in others:
        refuse_existing(file)
    return [out, *others]
