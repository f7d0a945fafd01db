"""What a seat observes, for the proofs, the searches, `play`, bots and the API alike.

Of a spot or an argument it sees the value, or else what `face_down` leaves of it. Of a step it
notices the move, hears the narration, and learns what is revealed to it.
"""

import functools
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import Any, TypeAlias

from verify.compiler.ir.nodes import Function
from verify.language.audiences import EVERYONE
from verify.language.moves import MoveKind
from verify.language.pieces import Piece, back_of
from verify.language.sorts import Sort
from verify.model.actions import Parameter
from verify.model.annotations import is_kind_class
from verify.model.members import Move
from verify.model.spots import Spot
from verify.model.structure import BagOf, Cell, Leaf, RowOf


@dataclass(frozen=True)
class FaceDown:
    """A card of which only the back is seen."""

    back: str

    def __repr__(self) -> str:
        return f"face-down {self.back}"


class Unseen(Enum):
    HIDDEN = "hidden"
    """A value that is no card, and is not seen."""

    def __repr__(self) -> str:
        return "hidden"

    __str__ = __repr__


class Notice(IntEnum):
    """How much a seat sees of a move."""

    NOTHING = 0
    BACKS = 1
    ALL = 2


def face_down(place: Leaf | Parameter, value: object) -> FaceDown | Unseen | None:
    """Whether a piece lies in a field is public, like a zone's size and the backs in it."""
    if isinstance(place, Cell) and value is None and issubclass(place.sort.of, Piece):
        return None
    return FaceDown(back_of(value)) if holds_cards(place) else Unseen.HIDDEN


def holds_cards(place: Leaf | Parameter) -> bool:
    return (
        issubclass(place.sort.of, Piece)
        if isinstance(place, Cell)
        else is_kind_class(place.sort.of)
    )


def is_public_card(move: Move, parameter: Parameter) -> bool:
    return holds_cards(parameter) and (not parameter.secret or move.seen_by.declared is EVERYONE)


def is_dealt(move: Move, target: Spot) -> bool:
    """Whether a card that comes from no zone is meant to be secret. One that is bought is not."""
    return move.kind is MoveKind.CHANCE or isinstance(target.part, Cell)


@functools.lru_cache(maxsize=1024)
def backs(place: Leaf | Parameter) -> tuple[int, ...]:
    """A number for each code, the same for those that look the same face down."""
    codes = place.sort.codes if holds_cards(place) else place.sort.codes[:1]
    looks = [face_down(place, place.sort.decode(code)) for code in codes]
    numbers = {look: number for number, look in enumerate(dict.fromkeys(looks))}
    return tuple(numbers[look] for look in looks)


Form: TypeAlias = "Sort | BagOf | RowOf | range | tuple[Form, ...]"
"""Of a revealed value. A zone takes the codes of `Layout.positions`; a range is a subset of it."""


class Prefix(tuple[Any, ...]):
    """The form of a list: its length, and then as many items as it can hold."""


def parts_of(form: Form, codes: Iterator[Any]) -> Iterator[tuple[Form, list[Any]]]:
    """Each single value, zone and subset, with its codes."""
    if isinstance(form, tuple):
        for inner in form:
            yield from parts_of(inner, codes)
    elif isinstance(form, BagOf | RowOf):
        slots = 1 + form.capacity if isinstance(form, RowOf) else 0
        yield form, list(itertools.islice(codes, slots + len(form.sort.kinds)))
    else:
        yield form, list(itertools.islice(codes, len(form) if isinstance(form, range) else 1))


def decoded(form: Form, codes: Iterator[int]) -> object:
    """As a `Revelation` holds it."""
    if isinstance(form, tuple):
        items: tuple[Any, ...] = tuple(decoded(inner, codes) for inner in form)
        return items[1 : 1 + items[0]] if isinstance(form, Prefix) else items
    [(_, own)] = parts_of(form, codes)
    if isinstance(form, RowOf):
        return tuple(map(form.sort.decode, own[1 : 1 + own[0]]))
    if isinstance(form, BagOf):
        return tuple(k for k, count in zip(form.sort.kinds, own, strict=True) for _ in range(count))
    return (
        frozenset(itertools.compress(form, own)) if isinstance(form, range) else form.decode(*own)
    )


@dataclass(frozen=True)
class ObservedMove:
    """Each function takes the move's codes."""

    notice: Function | None
    """Gives each seat's `Notice`. None if everyone sees all."""
    narration: Function
    """Says the blanks of the docstring, other than the parameters."""
    effect: Function
    """The move's effect, with what it says."""


@dataclass(frozen=True, eq=False)
class Observations:
    seen: Mapping[Spot, Function]
    """For each spot whose audience may change, a truth for each seat."""
    moves: Mapping[Move, ObservedMove]

    @property
    def functions(self) -> list[Function]:
        of_moves = (one for move in self.moves.values() for one in vars(move).values())
        return [*self.seen.values(), *filter(None, of_moves)]
