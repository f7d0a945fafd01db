"""`verify conform`: play a running program against the model."""

from typing import Any

import click

from verify.api.conform import EXPORTED_MOVES, MOVES, conform
from verify.api.loading import load_all
from verify.api.result import Status
from verify.cli import options
from verify.cli.output import print_result
from verify.cli.result_files import DiscardingCommand

_FILE = click.Path(dir_okay=False)


@click.command("conform", cls=DiscardingCommand)
@click.argument("game")
@click.argument("program", nargs=-1, metavar="-- COMMAND…")
@options.number_option(
    conform,
    "--moves",
    "N",
    f"How much to play and search. By default {MOVES:,}, and with --export {EXPORTED_MOVES:,}.",
)
@options.number_option(conform, "--timeout", "SECONDS", "How long one answer may take.")
@click.option(
    "--failures",
    type=click.Path(file_okay=False),
    help="Where failing games are kept, to be played first next time. By default in .verify/.",
)
@click.option("--junit", type=_FILE, help="Write the results as JUnit XML.")
@click.option("--sarif", type=_FILE, help="Write a failure as SARIF.")
@click.option("--export", type=_FILE, help="In place of COMMAND: write the games as JSON.")
@click.option("--adapter", type=_FILE, help="In place of COMMAND: write NAME.py or NAME.cjs.")
@options.setup_options
@options.seed_and_jobs(conform)
@options.json_option
def command(game: str, setup: options.SetupOptions, as_json: bool, **terms: Any) -> Status:
    """Play a running program against the model.

    COMMAND is run without a shell, and answers each line of JSON with its state. It may play any
    reading and any values of the unknowns that no option fixes. Every player count is played.
    """
    return print_result(load_all(**setup)[game].conform(**terms), as_json)
