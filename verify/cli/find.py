"""`verify find`: a game that gets somewhere, a proof that none does, or a record."""

from typing import Any

import click

from verify.api.find import LENGTH, RECORD_SECONDS, SECONDS, find
from verify.api.loading import load_all
from verify.api.result import Status
from verify.cli import options
from verify.cli.output import print_result


@click.command("find")
@click.argument("game")
@click.argument("expression", metavar="[EXPR]", required=False)
@options.ending_option
@click.option(
    "--maximize",
    metavar="EXPR",
    help=f"In place of EXPR: a number to get as high as possible, or `{LENGTH}`.",
)
@click.option("--hint", metavar="EXPR", help="Steer by this number, which is smaller when nearer.")
@options.number_option(find, "--count", "N", "Examples wanted.", show_default=False)
@options.number_option(
    find,
    "--timeout",
    "SECONDS",
    f"By default {SECONDS}, for --maximize {RECORD_SECONDS}, and with --moves none.",
)
@options.number_option(
    find,
    "--moves",
    "N",
    "Stop after playing N moves. Unlike a time-out, this always gives the same result.",
)
@options.engine_option("find", "Use only this engine. Repeatable.")
@click.option("--out", type=click.Path(), metavar="FILE", help="A new file for the trace.")
@options.from_option
@options.setup_options
@options.seed_and_jobs(find)
@options.json_option
def command(game: str, setup: options.SetupOptions, as_json: bool, **terms: Any) -> Status:
    """Find a game in which EXPR becomes true, such as "max(scores) >= 40".

    `verify show GAME` lists the names that EXPR can use.
    """
    return print_result(load_all(**setup)[game].find(**terms), as_json)
