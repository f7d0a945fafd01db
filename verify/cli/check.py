"""`verify check`: prove and test the properties."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from verify.checking.explanation import explain, vacuity
from verify.checking.isolation import check_each
from verify.checking.plan import ENGINES, Checked, Plan
from verify.cli import broken, options, result_files
from verify.cli.output import (
    Status,
    print_json,
    print_table,
    replay_hint,
    save_trace,
    say,
    showing_progress,
    text,
)
from verify.engines.reference.narration import listed
from verify.language.claims import Evidence
from verify.model.choice import SetupChoice
from verify.model.model import Model
from verify.model.workspace import Workspace
from verify.results.trace import Trace
from verify.results.validation import Validation
from verify.results.verdict import Verdict
from verify.support.errors import VerifyError
from verify.support.files import write_atomically
from verify.support.jobs import Jobs

_FILE = click.Path(dir_okay=False, path_type=Path)


class _Check(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not (ctx.resilient_parsing or set(args) & set(ctx.help_option_names)):
            result_files.discard_earlier(args)
        return super().parse_args(ctx, args)


@click.command("check", cls=_Check)
@click.argument("games", nargs=-1, metavar="[GAME]...")
@click.option("--property", "properties", multiple=True, metavar="ID", help="Check only this one.")
@click.option(
    "--engine", "engines", multiple=True, type=click.Choice(ENGINES), help="Use only this one."
)
@click.option("--no-cache", is_flag=True, help="Prove afresh.")
@click.option("--junit", "junit_file", type=_FILE, help="Write the results as JUnit XML.")
@click.option("--sarif", "sarif_file", type=_FILE, help="Write the failures as SARIF.")
@options.setup_options
@options.seed_option
@options.jobs_option
@options.cluster_option
@options.json_option
def command(
    games: tuple[str, ...],
    properties: tuple[str, ...],
    engines: tuple[str, ...],
    no_cache: bool,
    junit_file: Path | None,
    sarif_file: Path | None,
    wanted: SetupChoice,
    seed: int,
    jobs: int,
    cluster: str | None,
    as_json: bool,
) -> Status:
    """Prove and test the properties of some games, or of all.

    It covers every player count, reading and unknown that no option fixes.
    """
    files = result_files.reserve(junit_file, sarif_file)
    workspace = options.workspace()
    if not workspace.games:
        raise VerifyError(f"{workspace.root} has no game. Start one with `verify new NAME`.")
    plan = Plan(**vars(wanted), properties=properties, seed=seed, use_cache=not no_cache)
    plan = replace(plan, engines=tuple(one for one in ENGINES if one in (engines or ENGINES)))
    with showing_progress() as progress, Jobs(jobs, cluster, progress) as workers:
        checked, errors = check_each(workspace, games or list(workspace.games), plan, workers)
    verdicts = [verdict for one in checked for verdict in one.verdicts]
    bare = [one.game for one in checked if not workspace.load(one.game).properties]
    results = (
        {"results": list(map(_as_json, verdicts)), "without_properties": bare} if as_json else {}
    )
    documents = {path: form.dumps(workspace, verdicts, errors) for path, form in files.items()}
    for path, document in documents.items():
        write_atomically(path, document)
    if as_json:
        print_json((results if checked else {}) | broken.as_json(errors))
    elif checked:
        _print(workspace, checked)
        for game in bare:
            place = f"properties/{workspace.games[game]}.py"
            say(f"{game} has no properties of its own. They go in {place}.", "yellow")
        _print_total(verdicts, list(errors))
    broken.tell(errors)
    if errors:
        return Status.WRONG_CALL
    if any(verdict.verdict is Evidence.VIOLATED for verdict in verdicts):
        return Status.FAILED
    return Status.OK if all(verdict.is_ok() for verdict in verdicts) else Status.UNDECIDED


def _saved(trace: Trace | None, name: str) -> str | None:
    return str(save_trace(trace, name)) if trace else None


def _as_json(verdict: Verdict) -> dict[str, Any]:
    return {
        "game": verdict.game,
        "property": verdict.property,
        "ok": verdict.is_ok(),
        "verdict": verdict.verdict.value,
        "needs": verdict.needs.value,
        "scope": str(verdict.scope),
        "engine": verdict.engine,
        "seconds": round(verdict.seconds, 3),
        "trace": _saved(verdict.trace, verdict.property),
        "twin": _saved(verdict.twin, f"{verdict.property}-twin"),
        "reason": verdict.reason,
        "also": verdict.also_in_words(),
        "vacuous": verdict.vacuous,
        "where": str(verdict.where),
        "exclusions": [
            {"reading": str(one.reading), "trace": _saved(one.trace, verdict.property)}
            for one in verdict.exclusions
        ],
    }


def _print(workspace: Workspace, checked: Sequence[Checked]) -> None:
    for one in checked:
        model = workspace.load(one.game)
        rows = ((it.property, _graded(it), it.engine, it.scope) for it in one.verdicts)
        title = model.title + " (unchanged, so from the cache)" * one.from_cache
        print_table(("property", "verdict", "engine", "scope"), rows, title)
        if one.graph and one.graph.complete:
            say(f"Exhausted {one.graph.states:,} states ({one.graph.scope}).\n")
        _print_validation(one.validation)
        for id in one.faults:
            say(
                f"Some games break down, and are checked only so far. See --property {id}\n",
                "yellow",
            )
        for it in (it for it in one.verdicts if it.vacuous is not False):
            say(f"{it.where}: {it.property} holds, but {vacuity(it)}.\n", "yellow")
        _print_exclusions(one.verdicts)
        _print_failed_proofs(one.verdicts, in_full=len(one.verdicts) == 1)
    for one in checked:
        for verdict in one.verdicts:
            if not verdict.is_ok():
                _print_failure(workspace.load(one.game), verdict)


def _print_validation(validation: Validation) -> None:
    if validation.functions:
        lines = listed(map(str, validation.undecided))
        rest = f" Some were not reached, at {lines}." * bool(validation.undecided)
        say(f"The translation agrees with Python on {validation.branches:,} branches.{rest}\n")


def _print_total(verdicts: Sequence[Verdict], unchecked: Sequence[str]) -> None:
    counts = Counter(verdict.verdict for verdict in verdicts)
    tally = ", ".join(f"{counts[kind]} {kind.value}" for kind in Evidence if counts[kind])
    if vacuous := sum(verdict.vacuous is True for verdict in verdicts):
        tally += f"; {vacuous} of them vacuous"
    if failed := sum(not verdict.is_ok() for verdict in verdicts):
        say(f"Not ok: {failed} of {len(verdicts)} ({tally}).", "bold red")
    elif not unchecked:
        say(f"All ok: {tally}.", "bold green")
    if unchecked:
        rest = "" if failed else f" The rest is ok: {tally}."
        say(f"Not checked: {', '.join(unchecked)}.{rest}", "bold red")


def _graded(verdict: Verdict) -> object:
    if verdict.is_ok() and verdict.vacuous is not False:
        return text(f"{verdict.verdict.value}, {'maybe ' * (not verdict.vacuous)}vacuous", "yellow")
    if verdict.is_ok():
        return text(verdict.verdict.value, "green")
    if verdict.verdict is Evidence.VIOLATED:
        return text("VIOLATED", "bold red")
    return text(f"{verdict.verdict.value}, needs {verdict.needs.value}", "yellow")


def _print_exclusions(verdicts: Sequence[Verdict]) -> None:
    left_out = [(verdict.property, one) for verdict in verdicts for one in verdict.exclusions]
    for id, one in left_out:
        found = f"false: {_saved(one.trace, id)}" if one.trace else "undecided"
        say(f"Under {one.reading}, {id} is {found}")
    if left_out:
        say()


def _print_failed_proofs(verdicts: Sequence[Verdict], in_full: bool) -> None:
    """Of built-in properties, which pass without a proof."""
    for one in verdicts:
        if one.is_ok() and one.reason and one.verdict is not Evidence.PROVED and not one.is_whole:
            brief = f"For the reason, add --property {one.property}"
            say(f"{one.property} is not proved. {one.reason if in_full else brief}\n")


def _print_failure(model: Model, verdict: Verdict) -> None:
    say(f"{verdict.game}: {verdict.property}", "bold")
    say(explain(model, verdict))
    for trace, name in ((verdict.trace, ""), (verdict.twin, "-twin")):
        if trace:
            say(replay_hint(save_trace(trace, verdict.property + name)), "cyan")
    say()
