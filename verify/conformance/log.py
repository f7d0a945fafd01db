"""Reading a plain log or a trace file, and writing a plain log."""

import functools
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from verify.engines.reference.replay import actions_in, engine_for, unsigned_actions, usable_setup
from verify.language.names import one_line, plain_forms, printable
from verify.model.actions import Action
from verify.model.choice import SetupChoice
from verify.model.members import Move
from verify.model.model import Model, Shape
from verify.model.setup import Setup
from verify.model.workspace import Workspace
from verify.players.marks import read_name, read_number, read_numbers, unreadable, words_of
from verify.players.spelling import MOST_CHARACTERS, meanings, read_move
from verify.results import trace_file
from verify.results.trace import Step, Trace, typed
from verify.support.errors import VerifyError, look_up

HEADINGS = ("game", "players", "variant", "set", "unknown", "reading")
CLAIMS = ("legal", "scores", "ending", "winners")
_BULLET = r"(?:[-+*>•·◦‣▪]+\s+|[-•·◦‣▪](?=[^\W\d]))"
_NUMBERING = re.compile(rf"^{_BULLET}?(?:\d+[.)]\s*{_BULLET}?)?")
_NUMBERED_TAIL = re.compile(r"(?:#[-+]?\d[^#]*)+")
_SEAT = re.compile(r"(?:seat\s*)?(\d+)")


class Assertion(NamedTuple):
    """What a log says after some steps: the legal moves, mover, scores, ending or winners."""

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
    claims: tuple[Assertion, ...] = ()

    def under(self, readings: Mapping[str, str]) -> "Log":
        """The same, with the questions that it leaves open read in this way."""
        setup = replace(self.trace.setup, readings={**readings, **self.trace.setup.readings})
        return replace(self, trace=replace(self.trace, setup=setup))


Resolver = Callable[[str | None, SetupChoice], tuple[Model, SetupChoice]]
"""Gives the game that a file names, and its heading with what that leaves out filled in."""


def read_log(
    text: str,
    name: str,
    workspace: Workspace,
    given: SetupChoice | None = None,
    game: str | None = None,
) -> Log:
    """A log or a trace of any game of the workspace. What is given overrules the file."""

    def named(stated: str | None, heading: SetupChoice) -> tuple[Model, SetupChoice]:
        if not (wanted := game or stated):
            raise VerifyError(
                "No game is named. Start with a line `game: NAME`, or give --game. "
                "If this is a JSON trace, it must start with {."
            )
        return workspace.load(read_name(wanted)), heading

    return _read(text, name, named, given or SetupChoice())


def read_log_of(
    model: Model, source: Path | Trace, given: SetupChoice, players: int | None = None
) -> Log:
    """A log or a trace of this game. A log need not name it, nor these `players`."""

    def known(stated: str | None, heading: SetupChoice) -> tuple[Model, SetupChoice]:
        if stated and read_name(stated) != model.id:
            raise VerifyError(f"This is a game of {stated[:100]}, not of {model.id}.")
        return model, replace(heading, players=players) if heading.players is None else heading

    return _read(*text_and_name(source), known, given)


def text_and_name(source: Path | Trace) -> tuple[str, str]:
    if isinstance(source, Trace):
        return trace_file.dumps(source), "the trace"
    return trace_file.read_text(source), str(source)


def _overruled(model: Model, heading: SetupChoice, given: SetupChoice) -> Setup:
    """With only what one of the two states."""
    players = heading.players if given.players is None else given.players
    if players is None and len(model.game.players) > 1:
        raise VerifyError("How many play? Add a line `players: N`, or give --players.")
    count = model.game.players[0] if players is None else players

    def scale(one: SetupChoice) -> dict[str, int]:
        return {**model.preset(one.variant, count), **one.settings}

    return Setup(
        count,
        scale(heading) | scale(given),
        {**heading.unknowns, **given.unknowns},
        {**heading.readings, **given.readings},
    )


def _read(text: str, name: str, resolve: Resolver, given: SetupChoice) -> Log:
    """A text that starts like JSON is a trace, and any other a plain log."""
    shown = one_line(name)
    if not text.strip():
        raise VerifyError(f"{shown} is empty.")
    if not text.lstrip().startswith(("{", "[")):
        return replace(_plain_log(text, shown, resolve, given), name=name)
    trace = trace_file.loads(text, shown)
    with _located(shown):
        model, heading = resolve(trace.game, SetupChoice(**vars(trace.setup)))
        trace = replace(trace, game=model.id, setup=_overruled(model, heading, given))
        # A stale trace sheds what the model does not take. What is given must not go that way.
        usable = SetupChoice(**vars(usable_setup(model, trace)[0]))
        model.setup(**vars(_overruled(model, usable, given)))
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
def _located(place: str, advice: str = "") -> Iterator[None]:
    try:
        yield
    except VerifyError as error:
        raise VerifyError(printable(f"{place}: {error}{advice}")) from error


class _Entry(NamedTuple):
    """A line that says something."""

    line: int
    key: str | None
    """What stands before its colon."""
    value: str
    comment: str


def _plain_log(text: str, name: str, resolve: Resolver, given: SetupChoice) -> Log:
    stated: dict[str, Any] = {"settings": {}, "unknowns": {}, "readings": {}}
    body: list[_Entry] = []
    for entry in _entries(text, name):
        if entry.key in HEADINGS:
            # A late heading is refused below. The fault may be a title above it, which comes first.
            with suppress(VerifyError) if body else _located(f"{name}:{entry.line}"):
                _read_heading(stated, entry.key, entry.value)
        if body or entry.key not in HEADINGS:
            body.append(entry)
    with _located(name):
        model, heading = resolve(stated.pop("game", None), SetupChoice(**stated))
        setup = _overruled(model, heading, given)
        shape = model.shape(model.setup(**vars(setup)))
    former = _former_actions(shape, text, body)
    steps: list[Step] = []
    lines, claims = list[int](), list[Assertion]()
    late = next((entry.line for entry in body if entry.key in HEADINGS), 0)
    for line, key, value, comment in body:
        advice = " If this line is a title or a note, start it with #." * (line < late)
        with _located(f"{name}:{line}", advice):
            if key in HEADINGS:
                raise VerifyError(f"`{key}:` belongs before the moves. A file holds one game.")
            _refuse_false_comment(shape, key, value, comment)
            if key == "legal":
                offered = frozenset(_offered(shape, value))
                if claims and claims[-1][:2] == (len(steps), key):  # The list goes on.
                    claims[-1] = claims[-1]._replace(value=claims[-1].value | offered)
                else:
                    claims.append(Assertion(len(steps), key, offered, line))
                continue
            if key in CLAIMS:
                claims.append(Assertion(len(steps), key, _claimed(shape, key, value), line))
                continue
            seat = _SEAT.fullmatch(key or "")
            if key is not None and not seat:
                if key in ("offered", "offers", "moves", "legal moves"):
                    raise VerifyError("Write the moves that were on offer after `legal:`.")
                look_up("heading", key, dict.fromkeys((*HEADINGS, *CLAIMS, "seat N")))
            action = former.get(value) or known_move(shape, value)
            if seat and action.move.by:
                claims.append(Assertion(len(steps), "mover", int(seat[1]), line, action.move))
            steps.append(_step_of(action).unsigned() if value in former else _step_of(action))
            lines.append(line)
    return Log(name, model, Trace(model.id, setup, tuple(steps)), tuple(lines), tuple(claims))


def _former_actions(shape: Shape, text: str, body: list[_Entry]) -> dict[str, Action]:
    """Moves without their cards' minus signs, which is how the first release spelt them.

    In a log that also has such a sign, one of these names a card that the game does not have.
    """
    named = (move for move in shape.model.moves.values() if move.id in text)
    actions = [one for move in named for one in unsigned_actions(shape, move).values()]
    if {entry.value for entry in body} & {str(Step.of(one)) for one in actions}:
        return {}
    return {str(Step.of(one).unsigned()): one for one in actions}


def _entries(text: str, name: str) -> Iterator[_Entry]:
    moves = 0
    for number, line in _lines(plain_forms(text), name):
        content, sign, comment = line.partition("#")
        if not content.strip():
            continue
        before, colon, value = _NUMBERING.sub("", content.strip()).partition(":")
        key = before.strip().lower() if colon else None
        if len(content.strip()) > MOST_CHARACTERS and key != "legal":
            raise VerifyError(f"{name}:{number}: a line has at most {MOST_CHARACTERS} characters.")
        if sign and not comment.strip() and content[-1].isalnum():
            raise VerifyError(f"{name}:{number}: {unreadable('#', 'Take it out.')}")
        moves += key not in (*HEADINGS, *CLAIMS)
        trace_file.refuse_long_game(moves, name)
        yield _Entry(number, key, (value if colon else before).strip(), sign + comment)


def _lines(text: str, name: str) -> Iterator[tuple[int, str]]:
    """A form feed or U+2028 ends a line too, but editors do not count it, so we do not."""
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        comment_end = ""
        for part in line.splitlines(keepends=True):
            if comment_end and part.partition("#")[0].strip():
                fix = "Put a line break there, or a space if the comment goes on."
                raise VerifyError(f"{name}:{number}: {unreadable(comment_end, fix)}")
            comment_end = part[-1] if "#" in part else comment_end
            yield number, part


def _refuse_false_comment(shape: Shape, key: str | None, value: str, comment: str) -> None:
    """`pick 1 #3` may pick one token or two."""
    if not (tail := _NUMBERED_TAIL.match(comment[:MOST_CHARACTERS])):
        return
    if key == "legal":
        goes_on = bool(meanings(shape, f"{_listed(shape, value)[-1][:MOST_CHARACTERS]} {tail[0]}"))
    elif key in CLAIMS:
        goes_on = key == "winners" and all(map(str.isdecimal, words_of(tail[0])))
    else:
        goes_on = bool(meanings(shape, f"{value} {tail[0]}"))
    if goes_on:
        raise unreadable("#", "Write a number without it, and a comment with a space after it.")


def _read_heading(stated: dict[str, Any], key: str, value: str) -> None:
    entry: Any
    if key in ("game", "variant", "players"):
        table, name = stated, key
        entry = read_number(value) if key == "players" else read_name(value)
    else:
        name, sign, value = value.partition("=")
        if not sign:
            raise VerifyError(f"Write it as `{key}: NAME=VALUE`.")
        name = read_name(name)
        if key == "set":
            table, entry = stated["settings"], read_number(value)
        elif key == "unknown":
            table, entry = stated["unknowns"], tuple(read_numbers(value))
        else:
            table, entry = stated["readings"], read_name(value)
    if table.get(name) not in (None, entry):
        raise VerifyError(f"{name} is given two values. Keep one.")
    table[name] = entry


def _offered(shape: Shape, value: str) -> Iterator[Action]:
    if value.lower() == "none" and "none" not in shape.model.moves:
        return
    if not (spelt := [one.strip() for one in _listed(shape, value) if one.strip()]):
        raise VerifyError("List the moves with `;` between them, or write `legal: none`.")
    yield from (known_move(shape, one) for one in spelt)


def _listed(shape: Shape, value: str) -> list[str]:
    """A semicolon parts two moves. Without any, a comma does where a move's name follows."""
    if ";" in value:
        return value.split(";")
    names = "|".join(re.escape(id.partition("-")[0]) for id in shape.model.moves)
    return re.split(rf",(?=\s*(?:{names})(?![^\W_]))", value, flags=re.IGNORECASE)


known_move = functools.lru_cache(maxsize=2**16)(read_move)
"""Logs and lists of legal moves name the same ones over and over."""
_step_of = functools.lru_cache(maxsize=2**16)(Step.of)


def _claimed(shape: Shape, key: str, value: str) -> Any:
    if key == "ending":
        endings: dict[str, str | None] = {read_name(id): id for id in shape.model.outcomes}
        return look_up("ending", read_name(value), {"none": None, **endings})
    if key == "winners":
        return [] if value.lower() == "none" else sorted(read_numbers(value))
    return read_numbers(value, shape.players)
