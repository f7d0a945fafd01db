"""Declaring moves and their guards."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Annotated, Any, TypeAlias, TypeVar

from verify.language.audiences import EVERYONE, OWNER, SeenBy
from verify.language.sheet import Cites, Clause, cited
from verify.language.zones import Bag, Row, Zone

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., None])

Secret: TypeAlias = Annotated[T, "secret"]
"""A parameter that only the move's `seen_by` see: by default its actor. The others see its back."""
Subset: TypeAlias = frozenset[int]
"""A parameter that picks any of the positions that `among` gives for it."""

During: TypeAlias = Enum | Iterable[Enum] | None
Among: TypeAlias = Mapping[str, range | Callable[[Any], range]]


class MoveKind(Enum):
    DECISION = "decision"
    CHANCE = "chance"
    AUTOMATIC = "automatic"


@dataclass(frozen=True)
class MoveMark:
    kind: MoveKind
    by: str | None
    during: tuple[Enum, ...] | None
    among: Among
    cites: tuple[Clause, ...]
    seen_by: SeenBy = OWNER
    noticed_by: SeenBy = EVERYONE
    is_simultaneous: bool = False


class Forbidden(Exception):
    """A guard said no."""

    def __init__(self, clause: Clause | None, reason: str) -> None:
        super().__init__(reason)
        self.clause, self.reason = clause, reason


def require(condition: object, clause: Clause | None = None, reason: str = "") -> None:
    """A guard: the move is legal only if the condition holds. Guards come first in a move."""
    if not condition:
        raise Forbidden(clause, reason)


def weight(chances: int) -> None:
    """A guard of a chance move: how likely this outcome is beside the others. 0 rules it out."""
    require(chances > 0, reason="this outcome has no chance here")


def draw(card: T, source: Zone[T], to: Bag[T] | Row[T] | None = None) -> None:
    """The last guard of a chance move: each card of the zone is as likely, and this one leaves."""
    weight(source.count(card))
    _take(card, source, to)


def pick(
    card: T, source: Zone[T], to: Bag[T] | Row[T] | None = None, clause: Clause | None = None
) -> None:
    """The last guard of a decision: the card must be in the zone, and leaves it."""
    require(card in source, clause, "that card is not there")
    _take(card, source, to)


def _take(card: T, source: Zone[T], to: Bag[T] | Row[T] | None) -> None:
    if to is None:
        source.remove(card)
    else:
        source.move(card, to)


GUARDS = (require, weight, draw, pick)


def _marking(
    kind: MoveKind, by: str | None, during: During, among: Among | None, cites: Cites, *rest: Any
) -> Callable[[F], F]:
    steps = (during,) if isinstance(during, Enum) else None if during is None else tuple(during)

    def mark(method: F) -> F:
        method.__dict__["move"] = MoveMark(kind, by, steps, among or {}, cited(cites), *rest)
        return method

    return mark


def decision(
    *,
    by: str,
    cites: Cites,
    during: During = None,
    among: Among | None = None,
    seen_by: SeenBy = OWNER,
    noticed_by: SeenBy = EVERYONE,
) -> Callable[[F], F]:
    """A move that a player chooses. `by` names the field or property that holds the seat."""
    return _marking(MoveKind.DECISION, by, during, among, cites, seen_by, noticed_by)


def simultaneous(
    *,
    by: str,
    cites: Cites,
    during: During = None,
    among: Among | None = None,
) -> Callable[[F], F]:
    """A choice that seats make at once. `by` names a method: whether a seat has yet to choose.

    The move's first parameter is the seat, and the others are secret.
    """
    return _marking(MoveKind.DECISION, by, during, among, cites, OWNER, EVERYONE, True)


def chance(
    *,
    cites: Cites,
    during: During = None,
    by: str | None = None,
    among: Among | None = None,
    seen_by: SeenBy = OWNER,
    noticed_by: SeenBy = EVERYONE,
) -> Callable[[F], F]:
    """A move that luck picks, by `weight`. `by` is the seat that it is made for."""
    return _marking(MoveKind.CHANCE, by, during, among, cites, seen_by, noticed_by)


def automatic(*, cites: Cites, during: During = None, by: str | None = None) -> Callable[[F], F]:
    """A step that happens by itself. Of those whose guards hold, the first declared runs."""
    return _marking(MoveKind.AUTOMATIC, by, during, None, cites)
