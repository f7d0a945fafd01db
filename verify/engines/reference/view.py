"""The table as one seat sees it, or with every card face up: plain data for any viewer to draw."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from verify.language.containers import BySeat
from verify.language.fields import EVERYONE, OWNER
from verify.language.game import Game
from verify.language.names import words
from verify.language.pieces import Piece, back_of
from verify.model.model import Shape
from verify.model.structure import BagOf, Cell, ListOf, RecordOf, RowOf, Structure


@dataclass(frozen=True)
class Card:
    """`name` reads in a sentence, `face` fits on a drawn card. Face down, both are its back."""

    name: str
    face: str
    tint: str = ""
    face_down: bool = False
    copies: int = 1


@dataclass(frozen=True)
class Area:
    """A zone, a single value, or an array of single values."""

    field: str
    label: str
    owner: int | None
    cards: tuple[Card, ...] | None = None
    text: str = ""
    """The value, where there are no `cards`."""

    def __str__(self) -> str:
        if self.cards is None:
            return self.text
        shown = (c.name if c.copies == 1 else f"{c.copies} × {c.name}" for c in self.cards)
        return ", ".join(shown) or "empty"


@dataclass(frozen=True)
class View:
    lines: tuple[tuple[Area, ...], ...]
    """The model's `table`."""
    status: tuple[Area, ...]
    """The fields that `table` leaves out."""

    @property
    def areas(self) -> tuple[Area, ...]:
        return sum(self.lines, ()) + self.status


def view(shape: Shape, state: Game, seat: int | None = None) -> View:
    """With no seat, nothing is hidden."""
    fields = shape.structure.fields

    def areas(*names: str) -> tuple[Area, ...]:
        parts = ((fields[name], vars(state)[name]) for name in names)
        return tuple(
            a for part, value in parts for a in _areas(part, value, part.label, None, seat)
        )

    table = shape.model.game.table or [[name] for name in fields]
    rest = [name for name in fields if not any(name in line for line in table)]
    return View(tuple(areas(*line) for line in table), areas(*rest))


def card_of(kind: object, is_seen: bool = True, copies: int = 1) -> Card:
    if not is_seen:
        back = back_of(kind)
        return Card(f"face-down {back}", back, face_down=True, copies=copies)
    name = words(kind)
    return Card(
        name, str(getattr(kind, "face", name)), str(getattr(kind, "tint", "")), False, copies
    )


def _areas(
    part: Structure, value: Any, label: str, owner: int | None, seat: int | None
) -> Iterator[Area]:
    is_seen = seat is None or part.seen_by is EVERYONE or (part.seen_by is OWNER and owner == seat)
    match part:
        case Cell() if isinstance(value, Piece):
            yield Area(part.name, label, owner, (card_of(value, is_seen),))
        case Cell():
            yield Area(part.name, label, owner, text=_text(part, value, is_seen))
        case RowOf():
            yield Area(part.name, label, owner, tuple(card_of(kind, is_seen) for kind in value))
        case BagOf():
            yield Area(part.name, label, owner, _stacks(part, value, is_seen))
        case RecordOf():
            for name, field in part.fields.items():
                yield from _areas(field, vars(value)[name], f"{label}: {field.label}", owner, seat)
        case ListOf(item=Cell() as cell) if part.container is not BySeat:
            texts = [_text(cell, item, is_seen) for item in value._items]
            if part.keys:
                texts = [f"{words(k)}: {t}" for k, t in zip(part.keys.kinds, texts, strict=True)]
            yield Area(part.name, label, owner, text=", ".join(texts))
        case ListOf():
            for index, item in enumerate(value._items):
                if part.container is BySeat:
                    holder = index if owner is None else owner
                    yield from _areas(part.item, item, f"{label}, seat {index}", holder, seat)
                else:
                    key = words(part.keys.kinds[index]) if part.keys else index
                    yield from _areas(part.item, item, f"{label} {key}", owner, seat)


def _text(cell: Cell, value: object, is_seen: bool) -> str:
    if isinstance(value, Piece):
        return card_of(value, is_seen).name
    if not is_seen:
        # Whether a card lies in a place is public, like the size of a zone.
        return "none" if value is None and issubclass(cell.sort.of, Piece) else "hidden"
    return f"seat {value}" if cell.sort.is_seat and value is not None else words(value)


def _stacks(part: BagOf, bag: Any, is_seen: bool) -> tuple[Card, ...]:
    # Stacks keep the order of all kinds, since an order by content would give hidden cards away.
    stacks: dict[object, tuple[object, int]] = {}
    for kind in part.sort.kinds:
        look = kind if is_seen else back_of(kind)
        stacks[look] = kind, stacks.get(look, (kind, 0))[1] + bag.count(kind)
    return tuple(card_of(kind, is_seen, copies) for kind, copies in stacks.values() if copies)
