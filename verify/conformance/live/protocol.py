"""The lines that we exchange with a program, and what its answers mean."""

import json
import math
from collections import deque
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from verify.conformance.live.programs import Mishap, Program
from verify.conformance.log import known_move
from verify.language.names import kebab, one_line, printable
from verify.model.actions import Action
from verify.model.model import Shape
from verify.model.setup import Setup
from verify.support.errors import VerifyError

KEYS = ("legal", "mover", "weights", "scores", "winners", "ending", "views")
CHANCE = "chance"
_SHOWN_CHARACTERS, _MOST_IGNORED = 400, 10
Weight = int | float | Fraction


class Answer(NamedTuple):
    """A program's state. None stands for what it has not given."""

    legal: dict[Action, Weight]
    """With 1 for each, unless it `has_weights`."""
    strange: dict[str, str]
    """What it offers that is no move of the game, and why not."""
    has_weights: bool
    mover: int | str | None
    scores: list[float] | None
    winners: list[int] | None
    ending: str | None
    views: list[Any] | None


def new_game(setup: Setup) -> dict[str, Any]:
    return {"players": setup.players, "settings": setup.settings, "unknowns": setup.unknowns}


class Dialogue:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.given: set[str] = set()
        """The keys that the program has used."""
        self.ignored: set[str] = set()
        self._recent: deque[tuple[str, str | bytes]] = deque(maxlen=4)
        self._spellings: dict[Action, str] = {}

    def new(self, shape: Shape, setup: Setup) -> Answer:
        self._shape = shape
        return self._ask({"new": new_game(setup)})

    def play(self, action: Action) -> Answer:
        """One that was offered, which goes back in the program's own spelling."""
        return self._ask({"play": self._spellings[action]})

    def require_silence(self, seconds: float = 0) -> None:
        if stray := self.program.stray_output(seconds):
            self._recent.append(("<", stray.partition(b"\n")[0]))
            raise Mishap("printed more than one line for a request. Use standard error for others.")

    def evidence(self) -> str:
        """The last lines of both sides, and the end of the program's error output."""
        lines = ["The last exchange:"]
        for sign, line in self._recent:
            text = line if isinstance(line, str) else line.decode(errors="replace")
            rest = " …" * (len(text) > _SHOWN_CHARACTERS)
            lines.append(f"  {sign} {one_line(text[:_SHOWN_CHARACTERS].rstrip())}{rest}")
        if errors := self.program.error_output().strip():
            lines.append("Its error output ends with:")
            lines += (f"  | {printable(line)}" for line in errors.splitlines()[-30:])
        return "\n".join(lines)

    def restart(self) -> None:
        self.program.stop()
        self._recent.clear()

    def _ask(self, request: dict[str, Any]) -> Answer:
        self.require_silence()
        self._recent.append((">", line := json.dumps(request)))
        self._recent.append(("<", reply := self.program.ask(line)))
        try:
            data = json.loads(reply, parse_constant=str)
        except (ValueError, RecursionError):
            data = None
        if not isinstance(data, dict):
            raise Mishap(
                "printed a line that is no JSON object. Each answer is one line of UTF-8, and "
                "any other text belongs on standard error."
            )
        if data.get("error") and "legal" not in data:
            raise Mishap("answered with an error.")
        for key in data.keys() - self.given:
            if key not in KEYS and len(self.ignored) < _MOST_IGNORED:
                self.ignored.add(key[:100])
            elif key in KEYS and data[key] is not None:
                self.given.add(key)
        return self._answer(data)

    def _answer(self, data: dict[str, Any]) -> Answer:
        players = self._shape.players
        spelt = _list(data, "legal", (str,), 'a list of moves as texts, like ["bet", "give 1"]')
        if spelt is None:
            raise Mishap('gave no "legal". Each answer needs it; once the game is over it is [].')
        mover, ending = data.get("mover") if spelt else None, data.get("ending")
        if type(mover) is float and mover.is_integer():
            mover = int(mover)
        if type(mover) is not int and mover not in (None, CHANCE):
            raise _nonsense("mover", f'a seat, counted from 0, or "{CHANCE}"')
        if not isinstance(ending, str | None):
            raise _nonsense("ending", "the id of an ending")
        # Some languages cannot leave a list out.
        has_weights = bool(spelt and data.get("weights")) and type(mover) is not int
        weights = _weights(data, len(spelt)) if has_weights else [1] * len(spelt)
        legal, strange = dict[Action, Weight](), dict[str, str]()
        for text, weight in zip(spelt, weights, strict=True):
            try:
                action = known_move(self._shape, text)
            except VerifyError as error:
                strange[text] = str(error)
                break
            if weight:
                legal[action], self._spellings[action] = legal.get(action, 0) + weight, text
        winners = _list(data, "winners", (int, float), "a list of seats")
        return Answer(
            legal,
            strange,
            has_weights,
            mover,
            _list(data, "scores", (int, float), f"{players} numbers, by seat", players),
            winners and sorted(set(winners)),
            ":".join(map(kebab, ending[:200].split(":"))) if ending else None,
            _list(data, "views", (), f"a list of {players}, by seat", players),
        )


def _list(
    data: dict[str, Any], key: str, of: tuple[type, ...], wanted: str, length: int | None = None
) -> list[Any] | None:
    if (items := data.get(key)) is None:
        return None
    if not isinstance(items, list) or length not in (None, len(items)):
        raise _nonsense(key, wanted)
    if of and not set(map(type, items)) <= set(of):
        raise _nonsense(key, wanted)
    return items


def _weights(data: dict[str, Any], moves: int) -> list[Weight]:
    wanted = 'a number, or a fraction like "1/3", for each legal move; none negative, not all 0'
    given = _list(data, "weights", (int, float, str), wanted, moves) or []
    with suppress(ValueError, ZeroDivisionError, OverflowError, TypeError):
        weights = [Fraction(*map(int, w.split("/"))) if type(w) is str else w for w in given]
        if min(weights) >= 0 and 0 < float(sum(weights)) < math.inf:
            return weights
    raise _nonsense("weights", wanted)


def _nonsense(key: str, wanted: str) -> Mishap:
    return Mishap(f'gave a "{key}" that makes no sense. It must be {wanted}.')
