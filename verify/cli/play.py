"""`verify play`: step through a game by hand."""

import importlib
import sys
from pathlib import Path
from typing import Any

import click

from verify.api.loading import load_all
from verify.api.result import Status
from verify.cli import options
from verify.support.errors import VerifyError


@click.command("play")
@click.argument("game")
@click.option("--seat", type=int, metavar="N", help="See only this seat's view, and play bots.")
@click.option("--bot", "bots", type=int, multiple=True, metavar="SEAT", help="A seat for a bot.")
@click.option("--policy", metavar="NAME", help="How bots decide; by default the game's own way.")
@click.option("--roll", is_flag=True, help="Leave every chance move to luck.")
@click.option("--seed", type=int, metavar="S", help="Fixes luck and bots; by default a fresh one.")
@options.from_option
@options.setup_options
def command(game: str, setup: options.SetupOptions, **terms: Any) -> Status:
    """Play a game by hand, at a prompt or from piped lines.

    Without --seat every card is face up, and you move for all seats and for chance.
    """
    lines = None if sys.stdin.isatty() else click.open_file("-", "r", "utf-8-sig", "replace")
    load_all(**setup)[game].play(lines=lines and iter(lines), search=_search, **terms)
    return Status.OK


def _search(name: str, arguments: list[str], game: str, start: Path) -> None:
    """Runs the command itself, so that the prompt has its options and its answers."""
    search: click.Command = importlib.import_module(f"verify.cli.{name}").command
    line = [game, "--from", str(start), *arguments]
    try:
        with search.make_context(name, line, click.get_current_context().parent) as context:
            search.invoke(context)
    except click.UsageError as error:
        raise VerifyError(error.format_message()) from error
    except click.exceptions.Exit:
        pass  # --help has been printed.
