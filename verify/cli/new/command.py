"""`verify new`: start a game."""

from pathlib import Path

import click

from verify.cli import options, output
from verify.cli.new.writing import start_game
from verify.cli.output import Status, say


@click.command("new")
@click.argument("name")
@options.json_option
@click.pass_obj
def command(folder: Path | None, name: str, as_json: bool) -> Status:
    """Start a game: a small model, its properties, a test and a CI workflow.

    The files go into the current folder, or the one that -C names. None is ever overwritten.
    The workflow comes with a wheel of this toolkit, which it installs.
    """
    game, written, kept = start_game(folder or Path(), name)
    if as_json:
        output.print_json({"game": game, "files": [*map(str, written)], "kept": [*map(str, kept)]})
        return Status.OK
    for verb, paths in (("Wrote", written), ("Kept ", kept)):
        for path in paths:
            say(f"{verb} {path}")
    say(f"Next{f', in {folder}' if folder else ''}: `verify check {game}` or `verify play {game}`.")
    return Status.OK
