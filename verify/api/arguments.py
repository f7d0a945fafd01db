"""Holding a call's arguments against its signature, which states their types and ranges once."""

import functools
import inspect
import numbers
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, ParamSpec, TypeVar, Union, get_args, get_origin

from verify.api.errors import explaining_errors
from verify.support.errors import VerifyError, look_up

P = ParamSpec("P")
T = TypeVar("T")


class Between(NamedTuple):
    low: float
    high: float | None = None
    without_low: bool = False

    def allows(self, number: float) -> bool:
        is_above = number > self.low if self.without_low else number >= self.low
        return is_above and (self.high is None or number <= self.high)

    def __str__(self) -> str:
        start = f"{'above' if self.without_low else 'from'} {self.low:,}"
        return f"{start} up" if self.high is None else f"{start} to {self.high:,}"


File = str | os.PathLike[str]
Names = str | Iterable[str]
Seed = Annotated[int, Between(0, 2**32 - 1)]
Cores = Annotated[int, Between(1, 1024)]

_NOUNS = {
    int: "a whole number",
    float: "a number",
    bool: "True or False",
    str: "a string",
    os.PathLike: "a path",
    Callable: "a function",
    type: "a Game class",
}


class _Misfit(Exception):
    pass


def checked(function: Callable[P, T]) -> Callable[P, T]:
    """A wrong call raises `VerifyError`. Numbers arrive as plain ones, and iterables as tuples."""
    signature = inspect.signature(function)
    keywords = {name: one for name, one in signature.parameters.items() if name != "self"}

    @functools.wraps(function)
    def call(*arguments: P.args, **options: P.kwargs) -> T:
        for name in options:
            look_up(f"argument of {function.__name__}:", name, keywords)
        try:
            bound = signature.bind(*arguments, **options)
        except TypeError as error:
            takes = ", ".join(
                f"{n}=" if it.kind is it.KEYWORD_ONLY else n for n, it in keywords.items()
            )
            raise VerifyError(f"{function.__name__}: {error}. It takes {takes}.") from None
        for name, value in bound.arguments.items():
            if one := keywords.get(name):
                is_many = one.kind is one.VAR_POSITIONAL
                hint = Iterable[one.annotation] if is_many else one.annotation  # type: ignore[name-defined]
                bound.arguments[name] = _argument(name, value, hint)
        with explaining_errors():
            return function(*bound.args, **bound.kwargs)

    return call


def limits_of(function: Callable[..., Any], name: str) -> tuple[type, Any, Any]:
    """The type, the `Between` and the default of a number."""
    parameter = inspect.signature(function).parameters[name]
    hint = parameter.annotation
    kind, between = get_args(hint if get_origin(hint) is Annotated else get_args(hint)[0])
    return kind, between, parameter.default


def each(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def pairs(option: str, given: Iterable[str]) -> dict[str, str]:
    """Each NAME=VALUE of a repeatable option."""
    found: dict[str, str] = {}
    for entry in given:
        name, sign, value = (part.strip() for part in entry.lower().partition("="))
        if not (name and sign and value):
            raise VerifyError(f"{option} takes NAME=VALUE, not '{entry[:100]}'.")
        if found.setdefault(name, value) != value:
            raise VerifyError(f"{option} gives {name} two values. Keep one.")
    return found


def path_of(file: File | None) -> Path | None:
    return None if file is None else Path(file)


def _argument(name: str, value: object, hint: Any) -> object:
    try:
        return _converted(value, hint)
    except _Misfit:
        raise VerifyError(f"{name} takes {_noun(hint)}, not {reprlib.repr(value)}.") from None


def _converted(value: Any, hint: Any) -> Any:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        for part in parts:
            with suppress(_Misfit):
                return _converted(value, part)
    elif kind is Annotated:
        value = _converted(value, parts[0])
        if isinstance(parts[1], str) or parts[1].allows(value):
            return value
    elif kind in (int, float):
        is_number = isinstance(value, numbers.Integral if kind is int else numbers.Real)
        if is_number and not isinstance(value, bool):
            return int(value) if isinstance(value, numbers.Integral) else float(value)
    elif kind is Mapping:
        if isinstance(value, Mapping):
            return {_converted(k, parts[0]): _converted(v, parts[1]) for k, v in value.items()}
    elif kind is Iterable:
        if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | type):
            return tuple(_converted(one, parts[0]) for one in value)
    elif isinstance(value, kind):
        return value
    raise _Misfit


def _noun(hint: Any) -> str:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        return " or ".join(_noun(part) for part in parts if part is not NoneType)
    if kind is Annotated:  # With its own words, or with a range.
        return parts[1] if isinstance(parts[1], str) else f"{_noun(parts[0])} {parts[1]}"
    if kind is Mapping:
        return f"a dict from {_noun(parts[0])} to {_noun(parts[1])}"
    if kind is Iterable:
        return f"a list (each {_noun(parts[0])})"
    return _NOUNS.get(kind, f"a {kind.__name__}")
