"""`verify compare`: one option against the baseline."""

from typing import Any

import click

from verify.api.compare import compare
from verify.api.loading import load_all
from verify.api.result import Status
from verify.cli import options
from verify.cli.output import print_result


@click.command("compare")
@click.argument("game")
@options.number_option(compare, "--games", "K", "Games to play under each of the two.")
@click.option(
    "--given", multiple=True, metavar="ID=OPTION", help="Read another question so, on both sides."
)
@click.option("--out", type=click.Path(), metavar="FILE", help="Where to save the witness.")
@options.setup_options
@options.policy_option
@options.seed_and_jobs(compare)
@options.cluster_option
@options.json_option
def command(game: str, setup: options.SetupOptions, as_json: bool, **terms: Any) -> Status:
    """Hold the option of --reading against the baseline: where they part, and what changes."""
    return print_result(load_all(**setup)[game].compare(**terms), as_json)
