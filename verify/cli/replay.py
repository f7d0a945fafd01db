"""`verify replay`: re-run a trace or a log, or find the readings that fit several."""

from typing import Any

import click

from verify.api.loading import load_all
from verify.api.replay import refuse_json_for, replay
from verify.api.result import Status
from verify.cli import options
from verify.cli.output import print_result


@click.command("replay")
@click.argument("paths", metavar="FILE_OR_FOLDER…", nargs=-1, required=True, type=click.Path())
@options.number_option(replay, "--at", "STEP", "Stop there; draw the table.")
@click.option("--seat", type=int, metavar="N", help="Show only what this seat sees.")
@click.option("--quiet", "-q", is_flag=True, help="Leave out the narration.")
@click.option("--out", type=click.Path(), help="Write the legal part as a trace.")
@click.option("--test", type=click.Path(), help="Write a pytest regression test.")
@click.option("--game", metavar="GAME", help="The game of a log that does not name it.")
@click.option("--staged", is_flag=True, help="The logs were not dealt at random: do not test that.")
@options.setup_options
@options.json_option
def command(
    paths: tuple[str, ...], setup: options.SetupOptions, as_json: bool, **terms: Any
) -> Status:
    """Re-run and narrate a trace or a plain log.

    Given a folder or several files, say which readings fit them all, and test the chance moves
    against their weights. Setup options overrule what a file says.
    """
    if as_json:
        refuse_json_for(terms["seat"])  # Before any file is written.
    return print_result(load_all(**setup).replay(*paths, **terms), as_json)
