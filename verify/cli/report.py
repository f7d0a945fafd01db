"""`verify report`: write the ambiguity reports, or check that they are up to date."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from verify.checking.plan import Plan
from verify.cli import broken, options
from verify.cli.output import Status, complain, print_json, say, showing_progress
from verify.model.choice import SetupChoice
from verify.model.workspace import Workspace
from verify.report.folder import INDEX, Folder
from verify.report.provenance import narrowing
from verify.report.staleness import complaints, index_complaints
from verify.report.writing import Broken, Writer, noting, remove_reports
from verify.support.errors import VerifyError, look_up
from verify.support.jobs import Jobs

GAMES = 4000


@click.command("report")
@click.argument("names", metavar="[GAME]…", nargs=-1)
@click.option("--check", is_flag=True, help="Write nothing; fail if a report is out of date.")
@click.option("--remove", is_flag=True, help="Delete the reports of the named games.")
@click.option("--html", is_flag=True, help="Also write a self-contained page for each game.")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder of the reports; by default reports/ in the workspace.",
)
@click.option(
    "--games",
    type=click.IntRange(2, 100_000),
    default=GAMES,
    show_default=True,
    metavar="K",
    help="Games for each option, player count and policy.",
)
@options.setup_options
@options.seed_option
@options.jobs_option
@options.cluster_option
@options.json_option
def command(
    names: tuple[str, ...],
    check: bool,
    remove: bool,
    html: bool,
    out: Path | None,
    games: int,
    wanted: SetupChoice,
    seed: int,
    jobs: int,
    cluster: str | None,
    as_json: bool,
) -> Status:
    """Write a report on the doubtful rules of each game, for a rulebook editor."""
    if remove and (check or not names):
        raise VerifyError("--remove takes the names of games, and does not go with --check.")
    folder = Folder(out or _default_folder(options.workspace()))
    try:
        if remove:
            return _remove(names, folder, as_json)
        workspace = options.workspace()
        chosen = list(dict.fromkeys(names or workspace.games))
        for game in chosen:
            look_up("game", game, workspace.games)
        left_over = [] if names else [game for game in folder.games if game not in chosen]
        if not (chosen or (check and left_over)):
            raise VerifyError(f"{workspace.root} has no game. Start one with `verify new NAME`.")
        if wanted.readings:
            fix = "For one, use `verify compare --reading`."
            raise VerifyError(f"A report covers every reading. {fix}")
        plan = Plan(wanted.players, wanted.variant, wanted.settings, wanted.unknowns, seed=seed)
        if check:
            return _check(workspace, chosen, left_over, plan, folder, as_json)
        writer = Writer(workspace, folder, plan, games, html)
        with showing_progress() as progress, Jobs(jobs, cluster, progress) as pool:
            writer.write(chosen, pool)
        return _conclude(writer, left_over, as_json)
    finally:
        for path, copy in folder.rescued.items():
            complain(f"{path} had been edited. Your version is kept as {copy}.")


def _default_folder(workspace: Workspace) -> Path:
    """In the workspace; for the bundled games, in the current folder."""
    named: Path | None = click.get_current_context().find_root().obj
    is_around = Path.cwd().resolve().is_relative_to(workspace.root)
    return (named or Path(os.path.relpath(workspace.root) if is_around else "")) / "reports"


def _remove(games: Sequence[str], folder: Folder, as_json: bool) -> Status:
    removed = [str(path) for path in remove_reports(folder, games)]
    if as_json:
        print_json({"files": _files(folder, []), "removed": removed})
    else:
        say(f"Removed {len(removed)} files from {folder.path}.")
    return Status.OK


def _conclude(writer: Writer, left_over: Sequence[str], as_json: bool) -> Status:
    folder, errors = writer.folder, writer.broken
    files = _files(folder, list(writer.reports))
    if as_json:
        written = {"files": files, "left_over": left_over} if writer.reports else {}
        print_json(written | broken.as_json(errors))
    elif writer.reports:
        for game, report in writer.reports.items():
            say(report.title, "bold")
            say(report.summary)
            pages = (game + suffix for suffix in (".md", *[".html"] * (game in writer.pages)))
            say("  ".join(str(folder.path / page) for page in pages) + "\n")
        index = INDEX + (".html" if writer.pages else ".md")
        say(f"Wrote {len(files)} files. Start with {folder.path / index}")
    if left_over:
        others = f"{folder.path} also has reports of games that are not in this workspace"
        complain(f"{others}: {', '.join(left_over)}. {_how_to_remove(folder, left_over)}")
    broken.tell(errors)
    claims = [claim for report in writer.reports.values() for claim in report.properties]
    failed = [claim.verdict for claim in claims if not claim.ok]
    if errors:
        return Status.WRONG_CALL
    return Status.FAILED if "violated" in failed else Status.UNDECIDED if failed else Status.OK


def _check(
    workspace: Workspace,
    games: Sequence[str],
    left_over: Sequence[str],
    plan: Plan,
    folder: Folder,
    as_json: bool,
) -> Status:
    found: list[str] = []
    errors: Broken = {}
    for game in games:
        with noting(errors, game):
            found += complaints(workspace, game, folder)
            found += _too_narrow(workspace, game, plan, folder)
    found += index_complaints(folder)
    if folder.games and INDEX not in folder.entries:
        found.append(f"{folder.path} has no index.")
    advice = ["Run `verify report` again."] * bool(found)
    if left_over:
        found += [one for game in left_over for one in complaints(workspace, game, folder)]
        advice.append(_how_to_remove(folder, left_over))
    if as_json:
        files = _files(folder, [*games, *left_over])
        result = {"files": files, "stale": found, "left_over": left_over}
        print_json(result | broken.as_json(errors))
    elif found or not errors:
        say("\n".join([*found, *advice]) or f"{folder.path} is up to date.")
    broken.tell(errors)
    return Status.WRONG_CALL if errors else Status.FAILED if found else Status.OK


def _too_narrow(workspace: Workspace, game: str, plan: Plan, folder: Folder) -> Iterator[str]:
    narrowed = folder.entries[game].narrowed if game in folder.entries else ""
    if narrowed and narrowed != narrowing(workspace.load(game), plan):
        yield f"The report of {game} is narrowed by {narrowed}."


def _how_to_remove(folder: Folder, games: Sequence[str]) -> str:
    return f"To delete what is left over, run `{folder.removal(*games)}`."


def _files(folder: Folder, games: Sequence[str]) -> list[str]:
    entries = [folder.entries[name] for name in (INDEX, *games) if name in folder.entries]
    return [str(folder.path / name) for entry in entries for name in entry.files]
