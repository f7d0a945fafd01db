"""Declaring a game's state, settings and unknowns."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, TypeAlias

from verify.language.audiences import SeenBy, Visibility
from verify.support.errors import Location, ModelError, is_toolkit

Size: TypeAlias = int | Callable[[Any], int]
"""A number, or a function of the game that reads only its settings and `player_count`."""
Box: TypeAlias = int | Callable[[Any, Any], int]
"""The copies of each kind: a number, or a function of the game and a kind."""
Lengths: TypeAlias = Size | tuple[Size, ...]


def caller() -> Location:
    """The line of the model that is being executed."""
    frame = sys._getframe(1)
    while frame.f_back and (is_toolkit(frame.f_globals) or frame.f_globals["__name__"] == "enum"):
        frame = frame.f_back
    return Location.of(frame)


def require_audience(argument: str, given: object, where: Location) -> None:
    if not isinstance(given, Visibility | FunctionType):
        fix = "use EVERYONE, OWNER, OTHERS, TEAM, NOBODY, or a function of the game and a seat."
        raise ModelError(where, f"{argument}={given!r} does not say who sees this", fix)


@dataclass(frozen=True)
class Declaration:
    start: object = None
    low: Size | None = None
    high: Size | None = None
    copies: Size | None = None
    capacity: Size | None = None
    length: Lengths = ()
    seen_by: SeenBy | None = None
    label: str = ""
    box: Box | None = None
    marker: bool = False
    where: Location = field(default_factory=caller)

    def __post_init__(self) -> None:
        if self.seen_by is not None:
            require_audience("seen_by", self.seen_by, self.where)


@dataclass(frozen=True)
class Setting:
    default: int
    low: int
    high: int
    about: str


@dataclass(frozen=True)
class Unknown:
    default: Sequence[int] | Callable[[Any], Sequence[int]]
    low: Size
    high: Size | None
    total: Size | None
    about: str
    where: Location = field(default_factory=caller)


def state(
    start: object = None,
    *,
    length: Lengths = (),
    seen_by: SeenBy | None = None,
    label: str = "",
    marker: bool = False,
) -> Any:
    """A field of truths, seats, enums, pieces or records. `length` sizes each `Array` in it.

    A `marker` only names a card, and does not hold one.
    """
    return Declaration(start, length=length, seen_by=seen_by, label=label, marker=marker)


def number(
    low: Size,
    high: Size,
    *,
    start: Size | None = None,
    length: Lengths = (),
    seen_by: SeenBy | None = None,
    label: str = "",
) -> Any:
    """A field of whole numbers from `low` to `high`, both included."""
    return Declaration(start, low, high, length=length, seen_by=seen_by, label=label)


def zone(
    *,
    copies: Size | None = None,
    capacity: Size | None = None,
    length: Lengths = (),
    seen_by: SeenBy | None = None,
    label: str = "",
    box: Box | None = None,
    marker: bool = False,
) -> Any:
    """A field of bags or rows: at most `copies` of one kind, and in a row `capacity` in all.

    With `box`, the game starts with these components here, and none is ever lost or made.
    """
    return Declaration(None, None, None, copies, capacity, length, seen_by, label, box, marker)


def setting(default: int, *, low: int, high: int, about: str) -> Any:
    """A number that scales the game: `--set NAME=VALUE`."""
    return Setting(default, low, high, about)


def unknown(
    default: Sequence[int] | Callable[[Any], Sequence[int]],
    *,
    about: str,
    low: Size = 0,
    high: Size | None = None,
    total: Size | None = None,
) -> Any:
    """Numbers that the sheet does not give: each from `low` to `high`, and `total` together."""
    return Unknown(default, low, high, total, about)
