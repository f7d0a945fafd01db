"""Trace files: JSON, and never more than data."""

import json
import re
from pathlib import Path
from typing import Any, TypeVar

from verify.language.names import one_line
from verify.model.assumptions import Assumption, Way
from verify.model.setup import Setup
from verify.results.trace import Step, Trace
from verify.support.errors import VerifyError, look_up, suggestion

T = TypeVar("T")
FORMAT = 1
MOST_ASSUMPTIONS = 32
MOST_BYTES = 8_000_000
MOST_STEPS = 20_000
MOST_NESTING = 8
_KEYS = ("format", "game", "model", "players", "settings", "unknowns", "readings", "loop_start")
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.DOTALL)


def dumps(trace: Trace) -> str:
    """One move a line, so that a trace reads and diffs well."""
    head = {"format": FORMAT, "game": trace.game, "model": trace.model, **vars(trace.setup)}
    head["loop_start"] = trace.loop_start
    if trace.assumptions:
        head["assumptions"] = [{**vars(one), "way": one.way.value} for one in trace.assumptions]
    lines = [f"  {_json(key)}: {_json(value)},\n" for key, value in head.items()]
    moves = (_json({"move": step.move, "args": step.arguments}) for step in trace.steps)
    listed = ",".join(f"\n    {move}" for move in moves)
    return f'{{\n{"".join(lines)}  "moves": [{listed}\n  ]\n}}\n'


def loads(text: str, name: str = "the trace") -> Trace:
    """Letter case and spaces around names do not matter."""
    _refuse_deep_nesting(text, name)
    try:
        data = json.loads(text, object_pairs_hook=_tidy_object, parse_float=_whole_if_it_is)
    except ValueError as error:
        raise VerifyError(f"{name} is not a trace: {error}") from error
    data = _expect(data, dict, name, "the file")
    if _expect(data.get("format"), int, name, '"format"') != FORMAT:
        raise VerifyError(f'{name} needs "format": {FORMAT}. A higher one needs a newer release.')
    _refuse_other_keys(data, (*_KEYS, "assumptions", "moves"), name)
    moves = _expect(data.get("moves"), list, name, '"moves"')
    refuse_long_game(len(moves), name)
    steps = []
    for number, entry in enumerate(moves, 1):
        move = _expect(entry, dict, name, f"step {number}").get("move")
        _refuse_other_keys(entry, ("move", "args"), f"{name}, step {number}")
        arguments = _expect(entry.get("args", {}), dict, name, f'"args" of step {number}')
        steps.append(Step(_expect(move, str, name, f'"move" of step {number}'), arguments))

    def table(key: str, of: type[T]) -> dict[str, T]:
        entries = _expect(data.get(key, {}), dict, name, f'"{key}"')
        return {one: _expect(value, of, name, f"{key}.{one}") for one, value in entries.items()}

    unknowns = {
        key: tuple(_expect(value, int, name, f"each of unknowns.{key}") for value in values)
        for key, values in table("unknowns", list).items()
    }
    players = _expect(data.get("players"), int, name, '"players"')
    setup = Setup(players, table("settings", int), unknowns, table("readings", str))
    loop = data.get("loop_start")
    if loop is not None and not 0 <= _expect(loop, int, name, '"loop_start"') < len(steps):
        raise VerifyError(f'{name}: "loop_start" must be from 0 to {len(steps) - 1}.')
    game = _expect(data.get("game"), str, name, '"game"')
    assumed = _expect(data.get("assumptions", []), list, name, '"assumptions"')
    if len(assumed) > MOST_ASSUMPTIONS:
        raise VerifyError(f"{name} has more than the limit of {MOST_ASSUMPTIONS} assumptions.")
    assumptions = tuple(_assumption(one, name) for one in assumed)
    return Trace(game, setup, tuple(steps), loop, str(data.get("model") or ""), assumptions)


def _assumption(entry: Any, name: str) -> Assumption:
    _refuse_other_keys(_expect(entry, dict, name, "an assumption"), ("way", "at", "using"), name)
    way, at = (_expect(entry.get(key), str, name, f'each "{key}"') for key in ("way", "at"))
    using = _expect(entry.get("using", []), list, name, 'each "using"')
    return Assumption(
        look_up(f"way to play on in {name}:", way, {one.value: one for one in Way}),
        at,
        tuple(_expect(one, str, name, 'each of "using"') for one in using),
    )


def read_text(path: Path) -> str:
    name = one_line(str(path))
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise VerifyError(f"{name} is larger than the limit of {MOST_BYTES:,} bytes.")
        return content.decode("utf-8-sig")
    except OSError as error:
        raise VerifyError(f"Cannot read {name}: {error.strerror}.") from error
    except UnicodeError as error:
        raise VerifyError(f"{name} is not UTF-8 text. Save it as UTF-8.") from error


def read(path: Path) -> Trace:
    return loads(read_text(path), str(path))


def refuse_long_game(steps: int, name: str) -> None:
    if steps > MOST_STEPS:
        raise VerifyError(f"{name} has more than the limit of {MOST_STEPS:,} moves.")


def _refuse_deep_nesting(text: str, name: str) -> None:
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > MOST_NESTING:
            raise VerifyError(f"{name} nests deeper than the limit of {MOST_NESTING} levels.")


def _whole_if_it_is(number: str) -> float:
    """JSON has one type of number, and some programs write 2 as 2.0."""
    whole = re.fullmatch(r"(-?\d+)\.0+", number)
    return int(whole[1]) if whole else float(number)


def _tidy_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    tidy: dict[str, Any] = {}
    for spelled, value in pairs:
        if (key := _tidy(spelled)) in tidy:
            raise ValueError(f'"{key[:100]}" stands twice in one object')
        tidy[key] = list(map(_tidy, value)) if isinstance(value, list) else _tidy(value)
    return tidy


def _tidy(value: Any) -> Any:
    """No name holds a control code, so one that did will be refused, and shown without it."""
    return one_line(value.strip().lower()) if isinstance(value, str) else value


def _refuse_other_keys(data: dict[str, Any], keys: tuple[str, ...], name: str) -> None:
    """A mistyped "readings" would otherwise replay another game without a word."""
    for key in data:
        if key not in keys:
            raise VerifyError(f"{name}: unknown key '{key[:100]}'. {suggestion(key, keys)}")


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _expect(value: Any, of: type[T], name: str, what: str) -> T:
    if type(value) is not of:
        wanted = {dict: "an object", list: "a list", str: "a string", int: "a whole number"}[of]
        raise VerifyError(f"{name}: {what} must be {wanted}.")
    return value
