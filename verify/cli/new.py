"""`verify new`: start a game."""

from pathlib import Path

import click

from verify.api.new import new
from verify.api.result import Status
from verify.cli import options
from verify.cli.output import print_result


@click.command("new")
@click.argument("name")
@click.option(
    "--from",
    "sheet",
    type=click.Path(),
    metavar="FILE",
    help="A rule text, whose sentences become the clauses: plain text, Markdown or HTML.",
)
@options.json_option
@click.pass_obj
def command(folder: Path | None, name: str, sheet: str | None, as_json: bool) -> Status:
    """Start a game: a small model, its properties, a test and a CI workflow.

    The files go into the current folder, or the one that -C names. None is ever overwritten.
    The workflow comes with a wheel of this toolkit, which it installs.
    """
    return print_result(new(name, sheet=sheet, workspace=folder), as_json)
