"""`verify simulate`: play many games, and say how they turn out."""

from typing import Any

import click

from verify.api.loading import load_all
from verify.api.result import Status
from verify.api.simulate import simulate
from verify.cli import options
from verify.cli.output import print_result


@click.command("simulate")
@click.argument("game")
@options.number_option(simulate, "--games", "K", "How many games to play.")
@options.policy_option
@click.option("--csv", type=click.Path(), metavar="FILE", help="A new file, for a row a game.")
@options.setup_options
@options.engine_option("simulate")
@options.seed_and_jobs(simulate)
@options.json_option
def command(game: str, setup: options.SetupOptions, as_json: bool, **terms: Any) -> Status:
    """Play many games, and say how they turn out.

    --policy takes one name for all seats, or one for each: --policy sensible,random.
    """
    return print_result(load_all(**setup)[game].simulate(**terms), as_json)
