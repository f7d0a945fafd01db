"""Reading a plain log or a trace file, and writing a plain log."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from verify.errors import VerifyError, look_up
from verify.logs.spelling import MOST_CHARACTERS, read_move, words_of
from verify.model.members import Move
from verify.model.model import Model
from verify.model.setup import Setup
from verify.model.workspace import Workspace
from verify.reference.replay import actions_in, engine_for, usable_setup
from verify.results import trace_file
from verify.results.trace import Step, Trace, typed

HEADINGS = ("game", "players", "variant", "set", "unknown", "reading")
CLAIMS = ("scores", "ending", "winners")
_NUMBERING = re.compile(r"^\d+[.)]\s*")
_SEAT = re.compile(r"(?:seat\s*)?(\d+)")


class Claim(NamedTuple):
    """What a log says of the game after some steps: its mover, scores, ending or winners."""

    steps: int
    what: str
    value: Any
    line: int
    move: Move | None = None
    """The move that comes next, in a claim about its mover."""


@dataclass(frozen=True)
class Log:
    name: str
    model: Model
    trace: Trace
    """Its setup has only the readings that are stated."""
    lines: tuple[int, ...] = ()
    """The line of each step, in a plain log."""
    claims: tuple[Claim, ...] = ()

    def under(self, readings: Mapping[str, str]) -> "Log":
        """The same, with the questions that it leaves open read in this way."""
        setup = replace(self.trace.setup, readings={**readings, **self.trace.setup.readings})
        return replace(self, trace=replace(self.trace, setup=setup))


@dataclass
class Heading:
    """The game and setup, as far as a file or the command line gives them."""

    game: str | None = None
    players: int | None = None
    variant: str | None = None
    settings: dict[str, int] = field(default_factory=dict)
    unknowns: dict[str, tuple[int, ...]] = field(default_factory=dict)
    readings: dict[str, str] = field(default_factory=dict)

    def overruled(self, model: Model, given: "Heading") -> Setup:
        """What is `given` overrules this heading."""
        players = self.players if given.players is None else given.players
        if players is None and len(model.game.players) > 1:
            raise VerifyError("How many play? Add a line `players: N`, or give --players.")

        def scale(one: Heading) -> dict[str, int]:
            preset = look_up("variant", one.variant, model.game.variants) if one.variant else {}
            return {**preset, **one.settings}

        return Setup(
            model.game.players[0] if players is None else players,
            scale(self) | scale(given),
            self.unknowns | given.unknowns,
            self.readings | given.readings,
        )


Resolver = Callable[[Heading], Model]
"""Gives the game for a file's heading, and may fill in what that leaves out."""


def read_log(text: str, name: str, workspace: Workspace, given: Heading | None = None) -> Log:
    """A log or a trace of any game of the workspace."""
    given = given or Heading()

    def named(heading: Heading) -> Model:
        if not (game := given.game or heading.game):
            raise VerifyError(
                "No game is named. Start with a line `game: NAME`, or give --game. "
                "If this is a JSON trace, it must start with {."
            )
        return workspace.load("-".join(words_of(game)))

    return _read(text, name, named, given)


def read_log_of(model: Model, path: Path, given: Heading, players: int | None = None) -> Log:
    """A log or a trace of this game. A log need not name it, nor these `players`."""

    def known(heading: Heading) -> Model:
        if heading.game and words_of(heading.game) != words_of(model.id):
            raise VerifyError(f"This is a game of {heading.game[:100]}, not of {model.id}.")
        if heading.players is None:
            heading.players = players
        return model

    return _read(trace_file.read_text(path), str(path), known, given)


def _read(text: str, name: str, resolve: Resolver, given: Heading) -> Log:
    """A text that starts like JSON is a trace, and any other a plain log."""
    if not text.strip():
        raise VerifyError(f"{name} is empty.")
    if not text.lstrip().startswith(("{", "[")):
        return _plain_log(text, name, resolve, given)
    trace = trace_file.loads(text, name)
    with _located(name):
        model = resolve(heading := Heading(trace.game, **vars(trace.setup)))
        trace = replace(trace, game=model.id, setup=heading.overruled(model, given))
        # A stale trace sheds what the model does not take. What is given must not go that way.
        usable = Heading(**vars(usable_setup(model, trace)[0]))
        model.setup(**vars(usable.overruled(model, given)))
        actions_in(engine_for(model, trace).shape, trace)
    return Log(name, model, trace)


def plain_text(model: Model, setup: Setup, steps: tuple[Step, ...]) -> str:
    """A log of these steps. It states the whole setup, so that new defaults do not change it."""
    lines = [f"game: {model.id}", f"players: {setup.players}"]
    lines += [f"set: {name}={value}" for name, value in setup.settings.items()]
    lines += [f"unknown: {name}={typed(list(values))}" for name, values in setup.unknowns.items()]
    lines += [f"reading: {name}={option}" for name, option in setup.readings.items()]
    return "\n".join([*lines, "", *map(str, steps), ""])


@contextmanager
def _located(place: str) -> Iterator[None]:
    try:
        yield
    except VerifyError as error:
        raise VerifyError(f"{place}: {error}") from error


def _plain_log(text: str, name: str, resolve: Resolver, given: Heading) -> Log:
    heading = Heading()
    body: list[tuple[int, str | None, str]] = []
    for line, key, value in _entries(text, name):
        if key in HEADINGS:
            with _located(f"{name}:{line}"):
                if body:
                    raise VerifyError(f"`{key}:` belongs before the moves. A file holds one game.")
                _read_heading(heading, key, value)
        else:
            body.append((line, key, value))
    with _located(name):
        model = resolve(heading)
        setup = heading.overruled(model, given)
        shape = model.shape(model.setup(**vars(setup)))
    steps: list[Step] = []
    lines, claims = [], []
    for line, key, value in body:
        with _located(f"{name}:{line}"):
            if key in CLAIMS:
                claims.append(Claim(len(steps), key, _claimed(model, key, value), line))
                continue
            seat = _SEAT.fullmatch(key or "")
            if key is not None and not seat:
                look_up("heading", key, dict.fromkeys((*HEADINGS, *CLAIMS, "seat N")))
            action = read_move(shape, value)
            if seat and action.move.by:
                claims.append(Claim(len(steps), "mover", int(seat[1]), line, action.move))
            steps.append(Step.of(action))
            lines.append(line)
    return Log(name, model, Trace(model.id, setup, tuple(steps)), tuple(lines), tuple(claims))


def _entries(text: str, name: str) -> Iterator[tuple[int, str | None, str]]:
    """The number of each line that says something, what stands before its colon, and the rest."""
    moves = 0
    for number, line in enumerate(text.splitlines(), 1):
        if not (content := line.partition("#")[0].strip()):
            continue
        if len(content) > MOST_CHARACTERS:
            raise VerifyError(f"{name}:{number}: a line has at most {MOST_CHARACTERS} characters.")
        before, colon, value = _NUMBERING.sub("", content).partition(":")
        key = before.strip().lower() if colon else None
        moves += key not in (*HEADINGS, *CLAIMS)
        trace_file.refuse_long_game(moves, name)
        yield number, key, (value if colon else before).strip()


def _read_heading(heading: Heading, key: str, value: str) -> None:
    entry: Any
    if key in ("game", "variant", "players"):
        table, name = vars(heading), key
        entry = _number(value) if key == "players" else "-".join(words_of(value))
    else:
        name, sign, value = value.partition("=")
        if not sign:
            raise VerifyError(f"Write it as `{key}: NAME=VALUE`.")
        name = "-".join(words_of(name))
        if key == "set":
            table, entry = heading.settings, _number(value)
        elif key == "unknown":
            table, entry = heading.unknowns, tuple(_numbers(value))
        else:
            table, entry = heading.readings, "-".join(words_of(value))
    if table.get(name) not in (None, entry):
        raise VerifyError(f"{name} is given two values. Keep one.")
    table[name] = entry


def _claimed(model: Model, key: str, value: str) -> Any:
    if key == "ending":
        endings: dict[str, str | None] = {"-".join(words_of(id)): id for id in model.outcomes}
        return look_up("ending", "-".join(words_of(value)), {"none": None, **endings})
    if key == "winners":
        return [] if value.lower() == "none" else sorted(_numbers(value))
    return _numbers(value)


def _numbers(text: str) -> list[int]:
    return [_number(word) for word in text.replace(",", " ").split() or [""]]


def _number(word: str) -> int:
    try:
        return int(word)
    except ValueError:
        raise VerifyError(f"'{word.strip()}' is not a whole number.") from None
