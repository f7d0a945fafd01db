"""`verify report`: write the ambiguity reports, or check that they are up to date."""

from collections.abc import Sequence
from pathlib import Path

import click

from verify.checking.plan import Plan
from verify.cli import options
from verify.cli.output import Status, complain, print_json, say, showing_progress
from verify.errors import VerifyError, look_up
from verify.jobs import Jobs
from verify.model.workspace import Workspace
from verify.report.folder import INDEX, MANIFEST, Folder
from verify.report.staleness import complaints, index_complaints

GAMES = 4000


@click.command("report")
@click.argument("names", metavar="[GAME]…", nargs=-1)
@click.option("--check", is_flag=True, help="Write nothing; fail if a report is out of date.")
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
    html: bool,
    out: Path | None,
    games: int,
    wanted: options.Wanted,
    seed: int,
    jobs: int,
    cluster: str | None,
    as_json: bool,
) -> Status:
    """Write a report on the doubtful rules of each game, for a rulebook editor."""
    workspace = options.workspace()
    chosen = list(dict.fromkeys(names or workspace.games))
    for game in chosen:
        look_up("game", game, workspace.games)
    folder = Folder(out or (click.get_current_context().find_root().obj or Path()) / "reports")
    gone = [] if names else [game for game in folder.games if game not in chosen]
    if not (chosen or gone):
        raise VerifyError(f"{workspace.root} has no game. Start one with `verify new NAME`.")
    if check:
        return _check(workspace, chosen + gone, folder, as_json)
    if wanted.readings:
        raise VerifyError("A report covers every reading. For one, use `verify compare --reading`.")
    for game in chosen:
        if game in (INDEX, Path(MANIFEST).stem):
            raise VerifyError(f"A report's folder needs the name {game} itself. Rename the game.")
        wanted.setup(workspace.load(game))
    suffixes = [".md", *[".html"] * html]
    folder.refuse_strangers(name + suffix for name in (*chosen, INDEX) for suffix in suffixes)
    folder.refuse_strangers(f"{game}.json" for game in chosen)
    plan = Plan(wanted.players, wanted.variant, wanted.settings, wanted.unknowns, seed=seed)
    with showing_progress() as progress, Jobs(jobs, cluster, progress) as pool:
        status = _write(workspace, chosen, gone, folder, plan, games, html, pool)
    for path, copy in folder.rescued.items():
        complain(f"{path} had been edited. Your version is kept as {copy}.")
    files = _files(folder, chosen)
    if as_json:
        print_json({"files": files})
        return status
    for game in chosen:
        say(folder.entries[game].title, "bold")
        say(folder.entries[game].summary)
        say("  ".join(str(folder.path / (game + suffix)) for suffix in suffixes) + "\n")
    say(f"Wrote {len(files)} files. Start with {folder.path / (INDEX + suffixes[-1])}")
    return status


def _write(
    workspace: Workspace,
    chosen: Sequence[str],
    gone: Sequence[str],
    folder: Folder,
    plan: Plan,
    games: int,
    html: bool,
    jobs: Jobs,
) -> Status:
    # Loaded here, so that --check stays quick.
    from verify.checking.check import check_games
    from verify.report.build import build
    from verify.report.render import entry_of, game_files, index_files

    failed = []
    for game in gone:
        folder.put(game, None, {})
    for checked in check_games(workspace, chosen, plan, jobs):
        built = build(workspace, checked, plan, games, jobs, draw=html)
        files = game_files(workspace, built, folder.path, html)
        folder.put(checked.game, entry_of(files, built.report), files)
        index = index_files(folder.games)
        folder.put(INDEX, entry_of(index), index)
        failed += [claim.verdict for claim in built.report.properties if not claim.ok]
    return Status.FAILED if "violated" in failed else Status.UNDECIDED if failed else Status.OK


def _check(workspace: Workspace, games: Sequence[str], folder: Folder, as_json: bool) -> Status:
    found = [one for game in games for one in complaints(workspace, game, folder)]
    found += index_complaints(folder)
    if as_json:
        print_json({"files": _files(folder, games), "stale": found})
    else:
        advice = "Run `verify report` again." if found else f"{folder.path} is up to date."
        say("\n".join([*found, advice]))
    return Status.FAILED if found else Status.OK


def _files(folder: Folder, games: Sequence[str]) -> list[str]:
    entries = [folder.entries[name] for name in (INDEX, *games) if name in folder.entries]
    return [str(folder.path / name) for entry in entries for name in entry.files]
