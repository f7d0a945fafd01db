"""`verify solve`: the value of a game under best play."""

from typing import Any

import click

from verify.api.loading import load_all
from verify.api.result import Status
from verify.api.solve import AIMS, solve
from verify.cli import options
from verify.cli.output import print_result


@click.command("solve")
@click.argument("game")
@click.option(
    "--for",
    "for_",
    default="wins",
    show_default=True,
    metavar=f"[{'|'.join(AIMS)}]",
    help="What each seat plays for.",
)
@options.number_option(solve, "--gap", "G", "With hidden cards, stop this near to best play.")
@options.number_option(solve, "--timeout", "SECONDS", "Then give the answer so far, with its gap.")
@options.number_option(solve, "--max-memory", "MB", "For the positions and their moves.")
@options.from_option
@options.setup_options
@options.json_option
def command(game: str, setup: options.SetupOptions, as_json: bool, **terms: Any) -> Status:
    """The value for each seat under best play, and the best first moves.

    No seat plays as if it saw a hidden card.
    """
    return print_result(solve(load_all(**setup)[game], **terms), as_json)
