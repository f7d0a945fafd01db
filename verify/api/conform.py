"""`conform`: play a running program against the model."""

import functools
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Annotated, Any

from verify.api import result_files
from verify.api.arguments import Between, Cores, File, Seed, checked, path_of
from verify.api.chosen import ChosenGame, cores
from verify.api.conform_result import ConformResult
from verify.api.page import Page, showing_progress
from verify.api.result import Result
from verify.compare.wording import counted
from verify.conformance.live import failures as failure_files
from verify.conformance.live import suite
from verify.conformance.live.examination import Outcome, examine
from verify.conformance.live.programs import InProcess, Process, Program
from verify.conformance.live.steering import Plan
from verify.engines.reference.replay import replay
from verify.language.names import kebab, one_line
from verify.model.setup import Setup
from verify.results import trace_file
from verify.support.errors import BreakdownError, VerifyError
from verify.support.files import (
    refuse_foreign,
    require_writable,
    scratch_folder,
    write_atomically,
    write_new,
)

MOVES, EXPORTED_MOVES = 60_000, 10_000
ADAPTERS = (".py", ".cjs")


@dataclass(frozen=True, repr=False)
class WrittenResult(Result):
    _about: str
    files: list[Path]

    def write(self, page: Page) -> None:
        page.say(one_line(f"Wrote {self.files[0]}: {self._about}"))


@checked
def conform(
    self: ChosenGame,
    program: Callable[..., Any] | File | Iterable[File] = (),
    *,
    moves: Annotated[int, Between(1, 10**9)] | None = None,
    timeout: Annotated[float, Between(0, 86_400, without_low=True)] = 10,
    failures: File | None = None,
    junit: File | None = None,
    sarif: File | None = None,
    export: File | None = None,
    adapter: File | None = None,
    seed: Seed = 0,
    jobs: Cores | None = None,
) -> ConformResult | WrittenResult:
    """Play a program against the model, for each player count and reading left open.

    `program` is a command as a list of words, or `new_game(players, settings, unknowns)` of an
    edition in this process. `export` and `adapter` each write a file, and take no program.
    """
    result_files.discard_earlier(junit, sarif)
    if sum(map(bool, (program, export, adapter))) != 1:
        raise VerifyError(
            "Give a program, as in `verify conform GAME -- python edition.py`; "
            "or else one of --export and --adapter."
        )
    if not program and (junit or sarif or failures):
        raise VerifyError("--junit, --sarif and --failures need a program. Leave them out.")
    if adapter:
        return _write_adapter(Path(adapter))
    setups = {n: self.setup(players=n) for n in self.choice.player_counts(self.model)}
    stored = self.workspace.witnesses(self.model.id).items()
    witnesses = [trace_file.loads(text, path) for path, text in stored]
    plan = functools.partial(Plan, seed=seed, jobs=cores(jobs), witnesses=witnesses)
    if export:
        return _export(self, Path(export), setups, plan(moves or EXPORTED_MOVES))
    files = result_files.reserve(path_of(junit), path_of(sarif))
    runner = _program(program, timeout)
    require_writable(folder := path_of(failures) or scratch_folder("failures"))
    notes: list[str] = []
    earlier = failure_files.stored(folder, self.model.id, notes)
    free = [id for id in self.model.unknowns if id not in map(kebab, self.choice.unknowns)]
    whole = plan(moves or MOVES, free_unknowns=free, failures=earlier)
    with showing_progress() as progress:
        outcome = examine(self.model, runner, setups, self.choice.readings, whole, progress)
    result = ConformResult.of(self, setups, outcome, notes, _kept(folder, outcome))
    result_files.write(files, self.workspace, result.cases())
    return result


def _program(given: Callable[..., Any] | File | Iterable[File], timeout: float) -> Program:
    if callable(given):
        return InProcess(given)
    words = [given] if isinstance(given, str | os.PathLike) else given
    return Process([os.fspath(word) for word in words], timeout)


def _kept(folder: Path, outcome: Outcome) -> tuple[Path | None, Path | None]:
    if not (outcome.problem and outcome.trace):
        return None, None
    return failure_files.store(folder, outcome.problem.kind, outcome.trace, outcome.twin)


def _write_adapter(path: Path) -> WrittenResult:
    if path.suffix not in ADAPTERS:
        raise VerifyError(
            "--adapter takes a new file: NAME.py for Python, NAME.cjs for JavaScript."
        )
    shipped = resources.files("verify.conformance.live.adapters") / f"adapter{path.suffix}"
    write_new(path, shipped.read_bytes())
    return WrittenResult("its first lines say how to use it.", [path])


def _export(games: ChosenGame, path: Path, setups: dict[int, Setup], plan: Plan) -> WrittenResult:
    """The games that a program gets if it plays these readings and gives every key."""
    refuse_foreign(path, suite.MARK)
    require_writable(path.parent)
    readings = next(iter(setups.values())).readings
    edition = InProcess(functools.partial(suite.ModelEdition, games.model, readings))
    with showing_progress() as progress:
        outcome = examine(games.model, edition, setups, readings, plan, progress)
    if outcome.trace:
        fault = replay(games.model, outcome.trace).fault
        assert fault, f"the model departs from itself: {outcome.problem}"
        raise BreakdownError(fault)
    write_atomically(path, suite.dumps(tester := outcome.tester))
    size = f"{counted(len(tester.games), 'game')} with {counted(tester.moves, 'move')}."
    return WrittenResult(size, [path])
