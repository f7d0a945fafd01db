"""`verify show`: list the games, or describe one."""

import click

from verify.api.loading import load_all
from verify.api.result import Status
from verify.cli import options
from verify.cli.output import print_result


@click.command("show")
@click.argument("game", required=False)
@options.setup_options
@options.json_option
def command(game: str | None, setup: options.SetupOptions, as_json: bool) -> Status:
    """List the games, or describe one.

    A game's description has its clauses, questions, moves and endings, and the names that an
    expression can use.
    """
    games = load_all(**setup)
    return print_result(games.show() if game is None else games[game].show(), as_json)
