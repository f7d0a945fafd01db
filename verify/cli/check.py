"""`verify check`: prove and test the properties."""

from typing import Any

import click

from verify.api.check import check
from verify.api.loading import load_all
from verify.api.result import Status
from verify.cli import options
from verify.cli.output import print_result
from verify.cli.result_files import DiscardingCommand


@click.command("check", cls=DiscardingCommand)
@click.argument("games", nargs=-1, metavar="[GAME]...")
@click.option("--property", multiple=True, metavar="ID", help="Check only this one.")
@options.engine_option("check", "Use only this one.")
@click.option(
    "--sheet",
    type=click.Path(),
    metavar="FILE",
    help="Fail unless this is the rule text of the model. A folder has GAME.txt for each game.",
)
@click.option("--no-cache", is_flag=True, help="Prove afresh.")
@click.option("--junit", type=click.Path(dir_okay=False), help="Write the results as JUnit XML.")
@click.option("--sarif", type=click.Path(dir_okay=False), help="Write the failures as SARIF.")
@options.setup_options
@options.seed_and_jobs(check)
@options.cluster_option
@options.json_option
def command(
    games: tuple[str, ...], setup: options.SetupOptions, as_json: bool, **terms: Any
) -> Status:
    """Prove and test the properties of some games, or of all.

    It covers every player count, reading and unknown that no option fixes.
    """
    return print_result(load_all(*games, **setup).check(**terms), as_json)
