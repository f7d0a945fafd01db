"""`report`: write the ambiguity reports, check that they are up to date, or remove them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from verify.api.arguments import Between, Cores, File, Seed, checked, path_of
from verify.api.chosen import ChosenGames
from verify.api.page import Page, complain
from verify.api.result import Result, Status, broken_as_json, broken_in_words
from verify.api.sheets import ChangedSheetResult, read_sheets, reviews_of
from verify.checking.plan import Plan
from verify.report.folder import INDEX, MARKDOWN_PARTS, Folder
from verify.report.provenance import USUAL_FOLDER
from verify.report.staleness import complaints, index_complaints, of_another_text, too_narrow
from verify.report.writing import Writer, remove_reports
from verify.results.broken import Broken, noting
from verify.sheet.text import Sheet
from verify.support.errors import VerifyError
from verify.support.files import SCRATCH, scratch_folder

if TYPE_CHECKING:
    from verify.report.data import Report


@dataclass(frozen=True, repr=False)
class ReportResult(Result):
    _folder: Folder
    _pages: set[str]
    reports: dict[str, "Report"]
    """What each game's report says, as data."""
    files: list[Path]
    left_over: list[str]
    broken: Broken

    @property
    def exit_status(self) -> Status:
        claims = (claim for report in self.reports.values() for claim in report.properties)
        return Status.of_failures((one.verdict for one in claims if not one.ok), self.broken)

    def _json(self) -> dict[str, Any]:
        written = {"files": self.files, "left_over": self.left_over} if self.reports else {}
        return written | broken_as_json(self.broken)

    def write(self, page: Page) -> None:
        path = self._folder.path
        for game, report in self.reports.items():
            page.say(report.title, "bold")
            page.say(report.summary)
            endings = ("md", *MARKDOWN_PARTS, *["html"] * (game in self._pages))
            page.say("\n".join(str(path / f"{game}.{ending}") for ending in endings) + "\n")
        if self.reports:
            index = INDEX + (".html" if self._pages else ".md")
            page.say(f"Wrote {len(self.files)} files. Start with {path / index}")

    def complaints(self) -> list[str]:
        others = f"{self._folder.path} also has reports of games that are not in this workspace"
        fix = _how_to_remove(self._folder, self.left_over)
        left_over = [f"{others}: {', '.join(self.left_over)}. {fix}"] * bool(self.left_over)
        return left_over + broken_in_words(self.broken)


@dataclass(frozen=True, repr=False)
class StalenessResult(Result):
    _folder: Folder
    _advice: list[str]
    files: list[Path]
    stale: list[str]
    left_over: list[str]
    broken: Broken

    @property
    def exit_status(self) -> Status:
        return Status.of(failed=self.stale, broken=self.broken)

    def _json(self) -> dict[str, Any]:
        found = {"files": self.files, "stale": self.stale, "left_over": self.left_over}
        return found | broken_as_json(self.broken)

    def write(self, page: Page) -> None:
        if self.stale or not self.broken:
            page.say("\n".join(self.stale + self._advice) or f"{self._folder.path} is up to date.")

    def complaints(self) -> list[str]:
        return broken_in_words(self.broken)


@dataclass(frozen=True, repr=False)
class RemovalResult(Result):
    _folder: Folder
    files: list[Path]
    removed: list[Path]

    def write(self, page: Page) -> None:
        page.say(f"Removed {len(self.removed)} files from {self._folder.path}.")


@checked
def report(
    self: ChosenGames,
    *,
    check: bool = False,
    remove: bool = False,
    html: bool = False,
    sheet: File | None = None,
    out: File | None = None,
    policy: str = "learned",
    games: Annotated[int, Between(2, 100_000)] = 4000,
    seed: Seed = 0,
    jobs: Cores | None = None,
    cluster: str | None = None,
) -> ReportResult | StalenessResult | RemovalResult | ChangedSheetResult:
    """Write a report on the doubtful rules; or `check` that it is up to date; or `remove` it."""
    if remove and (check or not self.names):
        raise VerifyError("--remove takes the names of games, and does not go with --check.")
    if out is None and sheet is not None:
        out = SCRATCH / USUAL_FOLDER if check or remove else scratch_folder(USUAL_FOLDER)
    folder = Folder(path_of(out) or _default_folder(self))
    try:
        if remove:
            removed = remove_reports(folder, self.names)
            return RemovalResult(folder, _files(folder, []), removed)
        chosen = self.ids(may_be_empty=check and bool(folder.games))
        left_over = [] if self.names else [game for game in folder.games if game not in chosen]
        if self.choice.readings:
            fix = "For one, use `verify compare --reading`."
            raise VerifyError(f"A report covers every reading. {fix}")
        plan = Plan(**vars(self.choice), seed=seed, reuses_verdicts=False)
        sheets = read_sheets(path_of(sheet), chosen)
        if check:
            return _staleness(self, chosen, left_over, plan, sheets, folder)
        reviews = []
        for game in sheets:
            with noting({}, game):  # The writer tells of a game that does not load.
                reviews += reviews_of(self.workspace, sheets, [game])
        if not all(one.ok for one in reviews):
            return ChangedSheetResult(self.workspace, reviews)
        writer = Writer(self.workspace, folder, plan, games, html, policy, sheets)
        with self.workers(jobs, cluster) as workers:
            writer.write(chosen, workers)
        self.go_on_despite(writer.broken)
        files = _files(folder, list(writer.reports))
        return ReportResult(folder, writer.pages, writer.reports, files, left_over, writer.broken)
    finally:
        for path, copy in folder.rescued.items():
            complain(f"{path} had been edited. Your version is kept as {copy}.")


def _default_folder(games: ChosenGames) -> Path:
    """In the workspace; for the bundled games, in the current folder."""
    root = games.workspace.root
    is_around = Path.cwd().resolve().is_relative_to(root)
    return (games.folder or Path(os.path.relpath(root) if is_around else "")) / USUAL_FOLDER


def _staleness(
    games: ChosenGames,
    chosen: list[str],
    left_over: list[str],
    plan: Plan,
    sheets: Mapping[str, Sheet],
    folder: Folder,
) -> StalenessResult:
    workspace = games.workspace
    found: list[str] = []
    broken: Broken = {}
    for game in chosen:
        with noting(broken, game):
            found += complaints(workspace, game, folder)
            found += too_narrow(workspace, game, plan, folder)
            found += of_another_text(workspace, game, sheets.get(game), folder)
    games.go_on_despite(broken)
    found += index_complaints(folder)
    advice = ["Run `verify report` again."] * bool(found)
    if left_over:
        found += [one for game in left_over for one in complaints(workspace, game, folder)]
        advice.append(_how_to_remove(folder, left_over))
    files = _files(folder, chosen + left_over)
    return StalenessResult(folder, advice, files, found, left_over, broken)


def _how_to_remove(folder: Folder, games: Sequence[str]) -> str:
    return f"To delete what is left over, run `{folder.removal(*games)}`."


def _files(folder: Folder, games: Sequence[str]) -> list[Path]:
    entries = [folder.entries[name] for name in (INDEX, *games) if name in folder.entries]
    return [folder.path / name for entry in entries for name in entry.files]
