"""`verify explore`: visit every state, and say what the graph of them shows."""

from typing import Any

import click

from verify.api.explore import explore
from verify.api.loading import load_all
from verify.api.result import Status
from verify.cli import options
from verify.cli.output import print_result


@click.command("explore")
@click.argument("game")
@click.option(
    "--graph",
    type=click.Path(),
    metavar="FILE",
    help="Write the graph to a new .svg, .dot, .graphml or .mmd file.",
)
@click.option("--group-by", metavar="EXPR", help="Fold states with equal values into one node.")
@options.number_option(explore, "--max-states", "N", "Stop at this many states.")
@options.number_option(
    explore, "--max-memory", "MB", "Stop when the native engine's states take this much."
)
@options.number_option(
    explore, "--jobs", "N", "Cores to use; by default all, up to 8. Results do not depend on it."
)
@options.from_option
@options.setup_options
@options.engine_option("explore")
@options.json_option
def command(game: str, setup: options.SetupOptions, as_json: bool, **terms: Any) -> Status:
    """Visit every state: endings, dead ends, loops and moves that never fire."""
    return print_result(load_all(**setup)[game].explore(**terms), as_json)
