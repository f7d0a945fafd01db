"""`verify balance`: a short summary of how a game plays when it is played well."""

from typing import Any

import click

from verify.api.balance import balance
from verify.api.loading import load_all
from verify.api.result import Status
from verify.cli import options
from verify.cli.output import print_result


@click.command("balance")
@click.argument("game")
@options.number_option(balance, "--games", "K", "How many games to play.")
@click.option(
    "--policy", default="learned", show_default=True, metavar="NAME", help="How all seats decide."
)
@options.setup_options
@options.seed_and_jobs(balance)
@options.json_option
def command(game: str, setup: options.SetupOptions, as_json: bool, **terms: Any) -> Status:
    """Sum up a game under good play: seats, length, skill, lead and idle moves."""
    return print_result(load_all(**setup)[game].balance(**terms), as_json)
