"""`play`: a game by hand at the prompt, against policies or bots."""

import functools
import secrets
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from verify.api.arguments import checked
from verify.api.chosen import ChosenGame, Start
from verify.api.page import Page, console
from verify.api.prompt.lines import piped_lines, typed_lines
from verify.api.prompt.prompt import Prompt, Search
from verify.api.prompt.screen import Screen
from verify.api.prompt.session import Session
from verify.players.bots import Player
from verify.players.policies import RANDOM
from verify.players.scenario import Scenario
from verify.support.errors import VerifyError


@checked
def play(
    self: ChosenGame,
    *,
    seat: int | None = None,
    players: Mapping[int, str | Player] | None = None,
    bots: Iterable[int] = (),
    policy: str | Player | None = None,
    roll: bool = False,
    seed: int | None = None,
    start: Start | None = None,
    lines: Iterator[str] | Iterable[str] | None = None,
    search: Search | None = None,
) -> Scenario[Any]:
    """Play at the prompt, and give the table as it was left.

    `players` take their seats, and `policy` plays for `bots` and against `seat`. `lines` stand in
    for the keyboard, and `search` answers the prompt's `find` and `odds`.
    """
    usual = policy or next(iter(self.model.policies), RANDOM.name)
    seated = dict.fromkeys(bots, usual) | dict(players or {})
    self.named_policies([usual, *seated.values()])
    seed = secrets.randbits(63) if seed is None else seed
    run = self.position(start, seed=seed % 2**32, is_face_up=False)
    session = Session(run, seed, usual, self.policies, seat=seat, bots=seated, rolls=roll)
    search = search or functools.partial(_search, self)
    prompt = Prompt(Screen(session, console()), self.workspace, search, self.replay_hint)
    if lines is None:
        prompt.run(typed_lines(prompt, sys.stdin.isatty()))
    else:
        prompt.run(piped_lines(prompt, lines))
    return session.table()


def _search(game: ChosenGame, command: str, arguments: list[str], _: str, start: Path) -> None:
    match arguments:
        case ["--ending", ending]:
            found = getattr(game, command)(ending=ending, start=start)
        case [expression] if not expression.startswith("--"):
            found = getattr(game, command)(expression.strip(), start=start)
        case _:
            more = f"For more, `save FILE` and call game.{command}(…, start=FILE)."
            raise VerifyError(f"Here `{command}` takes EXPR or --ending ID. {more}")
    found.write(Page(console()))
