"""`verify diff`: today's model against an older one."""

from typing import Any

import click

from verify.api.diff import diff
from verify.api.loading import load_all
from verify.api.result import Status
from verify.cli import options
from verify.cli.output import print_result


@click.command("diff")
@click.argument("game")
@click.argument("old")
@options.number_option(diff, "--games", "K", "Games to play for the figures, if the two differ.")
@options.policy_option
@options.number_option(diff, "--effort", "N", "Try this many times as hard before giving up.")
@click.option("--out", type=click.Path(), metavar="FILE", help="Where to save the trace.")
@options.setup_options
@options.seed_and_jobs(diff)
@options.json_option
def command(game: str, setup: options.SetupOptions, as_json: bool, **terms: Any) -> Status:
    """Prove a rewrite the same, or show a game in which it parts from the old version.

    OLD is a workspace folder or a git revision, such as HEAD. Its code gets run. All player
    counts, readings and unknowns are covered, unless you narrow them.

    Exit status: 0 the same; 1 different; 3 undecided.
    """
    return print_result(load_all(**setup)[game].diff(**terms), as_json)
