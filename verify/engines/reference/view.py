"""The table as one seat sees it, or with every card face up: plain data for any viewer to draw."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import starmap
from typing import Any

from verify.compiler.ir.observations import FaceDown, Unseen
from verify.engines.reference.visibility import viewer
from verify.language.containers import BySeat
from verify.language.game import Game
from verify.language.grids import HexGrid
from verify.language.names import words
from verify.language.pieces import Piece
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
    drawing: str = ""
    """Of a grid: its lines, for a font of fixed width."""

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
    fields, seen = shape.structure.fields, viewer(shape, seat).of_state(state)

    def areas(*names: str) -> tuple[Area, ...]:
        parts = (fields[name] for name in names)
        return tuple(a for part in parts for a in _areas(part, seen[part.name], part.label, None))

    table = shape.model.game.table or [[name] for name in fields]
    rest = [name for name in fields if not any(name in line for line in table)]
    return View(tuple(areas(*line) for line in table), areas(*rest))


def card_of(kind: object, copies: int = 1) -> Card:
    if isinstance(kind, FaceDown):
        return Card(str(kind), kind.back, face_down=True, copies=copies)
    name = words(kind)
    return Card(
        name, str(getattr(kind, "face", name)), str(getattr(kind, "tint", "")), False, copies
    )


def _areas(part: Structure, value: Any, label: str, owner: int | None) -> Iterator[Area]:
    match part:
        case Cell() if isinstance(value, Piece | FaceDown):
            yield Area(part.name, label, owner, (card_of(value),))
        case Cell():
            yield Area(part.name, label, owner, text=_text(part, value))
        case RowOf():
            yield Area(part.name, label, owner, tuple(map(card_of, value)))
        case BagOf():
            yield Area(part.name, label, owner, tuple(starmap(card_of, Counter(value).items())))
        case RecordOf():
            for name, field in part.fields.items():
                yield from _areas(field, value[name], f"{label}: {field.label}", owner)
        case ListOf(item=ListOf(item=Cell())) if part.is_grid:
            rows = [[_face(one) for one in row] for row in value]
            text = " / ".join(map(" ".join, rows))
            yield Area(part.name, label, owner, None, text, _drawn(rows, part.container is HexGrid))
        case ListOf(item=Cell() as cell, keys=None) if part.container is not BySeat:
            yield Area(part.name, label, owner, text=", ".join(_text(cell, one) for one in value))
        case ListOf(item=Cell() as cell) if part.keys:
            texts = (f"{words(key)}: {_text(cell, one)}" for key, one in value.items())
            yield Area(part.name, label, owner, text=", ".join(texts))
        case ListOf():
            for key, item in value.items() if part.keys else enumerate(value):
                if part.container is BySeat:
                    holder = key if owner is None else owner
                    yield from _areas(part.item, item, f"{label}, seat {key}", holder)
                else:
                    yield from _areas(part.item, item, f"{label} {words(key)}", owner)


def _face(value: object) -> str:
    if value is None or isinstance(value, bool):
        return "#" if value else "·"
    return "?" if isinstance(value, Unseen) else card_of(value).face


def _drawn(rows: list[list[str]], is_slanted: bool) -> str:
    """With the numbers of the columns above, and those of the rows at the left."""
    lines = [["", *map(str, range(len(rows[0])))]]
    lines += ([str(at), *row] for at, row in enumerate(rows))
    width = max(len(one) for line in lines for one in line) + 1
    width += is_slanted and width % 2
    return "\n".join(
        (" " * (at * width // 2 * is_slanted) + "".join(one.rjust(width) for one in line))[1:]
        for at, line in enumerate(lines)
    )


def _text(cell: Cell, value: object) -> str:
    if isinstance(value, FaceDown | Unseen):
        return str(value)
    return f"seat {value}" if cell.sort.is_seat and value is not None else words(value)
