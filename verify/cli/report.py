"""`verify report`: write the ambiguity reports, or check that they are up to date."""

from typing import Any

import click

from verify.api.loading import load_all
from verify.api.report import report
from verify.api.result import Status
from verify.cli import options
from verify.cli.output import print_result


@click.command("report")
@click.argument("names", metavar="[GAME]…", nargs=-1)
@click.option("--check", is_flag=True, help="Write nothing; fail if a report is out of date.")
@click.option("--remove", is_flag=True, help="Delete the reports of the named games.")
@click.option("--html", is_flag=True, help="Also write a self-contained page for each game.")
@click.option(
    "--sheet",
    type=click.Path(),
    metavar="FILE",
    help="Quote and mend this rule text. A folder has GAME.txt for each game.",
)
@click.option(
    "--out",
    type=click.Path(),
    metavar="DIR",
    help="The folder of the reports; by default reports/ in the workspace, or with --sheet"
    " .verify/reports/.",
)
@click.option(
    "--policy",
    default="learned",
    show_default=True,
    metavar="NAME",
    help="The good play by which questions are ranked.",
)
@options.number_option(report, "--games", "K", "Games for each option, player count and policy.")
@options.setup_options
@options.seed_and_jobs(report)
@options.cluster_option
@options.json_option
def command(
    names: tuple[str, ...], setup: options.SetupOptions, as_json: bool, **terms: Any
) -> Status:
    """Write a report on the doubtful rules of each game, for a rulebook editor."""
    return print_result(load_all(*names, **setup).report(**terms), as_json)
