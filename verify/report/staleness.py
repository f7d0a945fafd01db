"""Whether the reports in a folder still speak of the models as they are."""

from collections.abc import Iterator

from verify.checking.plan import Plan
from verify.engines.reference.replay import replay
from verify.model.workspace import Workspace
from verify.report.folder import INDEX, Entry, Folder
from verify.report.provenance import narrowing
from verify.results import trace_file
from verify.sheet.matching import Match
from verify.sheet.text import Sheet
from verify.support.errors import VerifyError


def complaints(workspace: Workspace, game: str, folder: Folder) -> Iterator[str]:
    """Each reason why a game's report is out of date."""
    if not (entry := folder.entries.get(game)):
        yield f"{folder.path} has no report of {game}."
    elif game not in workspace.games:
        yield f"{folder.path} has a report of {game}, which is no game of this workspace."
    else:
        if entry.fingerprint != workspace.fingerprint(game):
            yield (
                f"The model, properties or stored witnesses of {game} changed since its report, "
                "or the data that they read, or the toolkit."
            )
        yield from _changed_files(folder, entry)
        for name in entry.files:
            if name.startswith("witnesses/") and (path := folder.path / name).is_file():
                try:
                    run = replay(workspace.load(game), trace_file.read(path))
                except VerifyError as error:
                    yield f"{path} no longer replays. {error}"
                    continue
                if run.refusal:
                    step = len(run.actions) + 1
                    yield f"{path} no longer replays: at step {step}, {run.refusal.reason}."


def too_narrow(workspace: Workspace, game: str, plan: Plan, folder: Folder) -> Iterator[str]:
    narrowed = folder.entries[game].narrowed if game in folder.entries else ""
    if narrowed and narrowed != narrowing(workspace.load(game), plan):
        yield f"The report of {game} is narrowed by {narrowed}."


def of_another_text(
    workspace: Workspace, game: str, sheet: Sheet | None, folder: Folder
) -> Iterator[str]:
    if not (entry := folder.entries.get(game)):
        return
    if entry.quotes_sheet and not sheet:
        yield f"The report of {game} quotes its sheet, and --sheet is not given."
    elif sheet and not entry.quotes_sheet:
        yield f"The report of {game} was written without its sheet."
    elif sheet and Match(workspace.load(game), sheet).changes:
        yield f"{sheet.name} is not the sheet that the report of {game} quotes."


def index_complaints(folder: Folder) -> Iterator[str]:
    yield from _changed_files(folder, folder.entries.get(INDEX, Entry({})))
    if folder.games and INDEX not in folder.entries:
        yield f"{folder.path} has no index."


def _changed_files(folder: Folder, entry: Entry) -> Iterator[str]:
    for name in entry.files:
        path = folder.path / name
        if not path.exists():
            # Pages are large, and often kept out of version control.
            if path.suffix != ".html":
                yield f"{path} is missing."
        elif not folder.is_intact(name, entry):
            yield f"{path} was edited after the report wrote it."
