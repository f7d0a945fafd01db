"""`verify odds`: how likely something is to happen in a game."""

from typing import Any

import click

from verify.api.loading import load_all
from verify.api.odds import odds
from verify.api.result import Status
from verify.cli import options
from verify.cli.output import print_result


@click.command("odds")
@click.argument("game")
@click.argument("expression", metavar="[EXPR]", required=False)
@options.ending_option
@click.option(
    "--given", metavar="CONDITION", help="Count only the games in which this is true at some point."
)
@options.policy_option
@options.number_option(odds, "--precision", "P", "Half the width of a sampled interval.")
@click.option("--sample", is_flag=True, help="Play games, even where an exact answer is in reach.")
@options.from_option
@options.setup_options
@options.seed_and_jobs(odds)
@options.json_option
def command(game: str, setup: options.SetupOptions, as_json: bool, **terms: Any) -> Status:
    """The chance that EXPR is true at some point of a game, or that it has an ending.

    Where all states fit, it also gives the worst and the best case over all strategies.
    --policy takes one name for all seats, or one for each: --policy sensible,random.
    """
    return print_result(load_all(**setup)[game].odds(**terms), as_json)
