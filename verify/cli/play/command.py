"""`verify play`: step through a game by hand."""

import importlib
import secrets
import sys

import click

from verify.api.loading import load_all
from verify.api.page import console, text
from verify.api.result import Status
from verify.api.traces import save_trace
from verify.cli import options
from verify.cli.play.lines import piped_lines, typed_lines
from verify.cli.play.prompt import Prompt
from verify.cli.play.screen import Screen
from verify.cli.play.session import Session
from verify.engines.reference.playout import RANDOM, Dice, policy_named
from verify.results.trace import Trace
from verify.support.errors import VerifyError


@click.command("play")
@click.argument("game")
@click.option("--seat", type=int, metavar="N", help="See only this seat's view, and play bots.")
@click.option("--bot", "bots", type=int, multiple=True, metavar="SEAT", help="A seat for a bot.")
@click.option("--policy", metavar="NAME", help="How bots decide; by default the game's own way.")
@click.option("--roll", "rolls", is_flag=True, help="Leave every chance move to luck.")
@click.option("--seed", type=int, metavar="S", help="Fixes luck and bots; by default a fresh one.")
@options.from_option
@options.setup_options
def command(
    game: str,
    seat: int | None,
    bots: tuple[int, ...],
    policy: str | None,
    rolls: bool,
    seed: int | None,
    start: str | None,
    setup: options.SetupOptions,
) -> Status:
    """Play a game by hand, at a prompt or from piped lines.

    Without --seat every card is face up, and you move for all seats and for chance.
    """
    loaded = load_all(**setup)[game]
    model = loaded.model
    session = Session(
        loaded.position(start),
        Dice(secrets.randbits(63) if seed is None else seed),
        policy_named(model, policy or next(iter(model.policies), RANDOM.name)),
        seat=seat,
        bots=bots,
        rolls=rolls,
    )
    screen = Screen(session, console(), text)
    prompt = Prompt(screen, loaded.workspace, _search, loaded.replay_hint)
    if sys.stdin.isatty():
        prompt.run(typed_lines(prompt))
    else:
        prompt.run(piped_lines(prompt, click.open_file("-", "r", "utf-8-sig", "replace")))
    return Status.OK


def _search(name: str, arguments: list[str], trace: Trace) -> None:
    """Runs the command itself, so that the prompt has its options and its answers."""
    search: click.Command = importlib.import_module(f"verify.cli.{name}").command
    line = [trace.game, "--from", str(save_trace(trace, "play")), *arguments]
    try:
        with search.make_context(name, line, click.get_current_context().parent) as context:
            search.invoke(context)
    except click.UsageError as error:
        raise VerifyError(error.format_message()) from error
    except click.exceptions.Exit:
        pass  # --help has been printed.
