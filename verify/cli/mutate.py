"""`verify mutate`: test the properties by editing the rules."""

from typing import Any

import click

from verify.api.loading import load_all
from verify.api.mutate import mutate
from verify.api.result import Status
from verify.cli import options
from verify.cli.output import print_result


@click.command("mutate")
@click.argument("game")
@options.number_option(mutate, "--sample", "K", "How many edits to try, drawn by the seed.")
@options.setup_options
@options.seed_and_jobs(mutate)
@options.json_option
def command(game: str, setup: options.SetupOptions, as_json: bool, **terms: Any) -> Status:
    """List the small edits of the rules that no property notices.

    The edits are made in memory: your files stay as they are.
    """
    return print_result(load_all(**setup)[game].mutate(**terms), as_json)
