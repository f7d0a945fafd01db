"""`verify holes`: what the rules leave open."""

from typing import Any

import click

from verify.api.holes import holes
from verify.api.loading import load_all
from verify.api.result import Status
from verify.cli import options
from verify.cli.output import print_result


@click.command("holes")
@click.argument("game")
@options.policy_option
@options.number_option(holes, "--games", "N", "Games to count shares in, for each player count.")
@options.number_option(holes, "--moves", "N", "The budget of one guided search, in moves played.")
@options.setup_options
@options.seed_and_jobs(holes)
@options.json_option
def command(game: str, setup: options.SetupOptions, as_json: bool, **terms: Any) -> Status:
    """List what the rules leave open, each with a game that shows it and a question to paste.

    Exit status 1 if there is a hole that no question or clause answers, and 3 if one is only
    suspected. Without --players it covers every count.
    """
    return print_result(load_all(**setup)[game].holes(**terms), as_json)
