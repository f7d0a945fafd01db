"""What a seat sees of each field, as plain values that hold nothing of what is hidden."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import chain, compress, repeat
from types import SimpleNamespace
from typing import Any, TypeAlias

from verify.compiler.ir.layout import Layout
from verify.language.containers import BySeat
from verify.language.fields import EVERYONE, OWNER
from verify.language.pieces import Piece, back_of
from verify.model.model import Shape
from verify.model.structure import BagOf, Cell, ListOf, RecordOf, RowOf, Structure

Reader: TypeAlias = Callable[[Sequence[int]], Any]
"""From the cells of a `Layout` to a value."""

layout_of = functools.lru_cache(maxsize=64)(Layout)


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


class SeenByKind(dict[Any, Any]):
    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self.values()))


class SeenRecord(SimpleNamespace):
    """Fields by name, as `record.hands` or `record["hands"]`. `vars` gives them all."""

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(vars(self).values()))


class SeatView(SeenRecord):
    """A game's fields, settings and seats. Two views are equal if one seat sees the same in both.

    Zones and arrays are tuples, and a bag is sorted by kind.
    """

    __slots__ = ("seat",)
    seat: int | None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SeatView) and (self.seat, vars(self)) == (other.seat, vars(other))

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __reduce__(self) -> tuple[Any, ...]:
        return SeatView, (), (vars(self), {"seat": self.seat})

    __hash__ = SeenRecord.__hash__


@functools.lru_cache(maxsize=256)
def viewer(shape: Shape, seat: int | None) -> Callable[[Sequence[int]], SeatView]:
    """With no seat, nothing is hidden."""
    layout, fields = layout_of(shape), shape.structure.fields.items()
    readers = [(name, _reader(layout, part, (), None, seat)) for name, part in fields]

    def see(cells: Sequence[int]) -> SeatView:
        view = SeatView(**{name: read(cells) for name, read in readers}, **vars(shape.scale))
        view.seat = seat
        return view

    return see


def _reader(
    layout: Layout, part: Structure, at: tuple[int, ...], owner: int | None, seat: int | None
) -> Reader:
    is_seen = seat is None or part.seen_by is EVERYONE or (part.seen_by is OWNER and owner == seat)
    match part:
        case Cell():
            place, look = layout.cells[part].position(at), _looks(part, is_seen)
            return lambda cells: look(cells[place])
        case RowOf():
            row, look = layout.rows[part], _looks(part, is_seen)
            first, length = row.slots.position((*at, 0)), row.length.position(at)
            return lambda cells: tuple(map(look, cells[first : first + cells[length]]))
        case BagOf():
            return _bag_reader(part, layout.cells[part].position((*at, 0)), is_seen)
        case RecordOf():
            fields = {n: _reader(layout, one, at, owner, seat) for n, one in part.fields.items()}
            return lambda cells: SeenRecord(**{name: read(cells) for name, read in fields.items()})
        case ListOf(item=Cell() as cell, keys=None) if part.container is not BySeat:
            first, look = layout.cells[cell].position((*at, 0)), _looks(cell, is_seen)
            return lambda cells: tuple(map(look, cells[first : first + part.length]))
        case ListOf(keys=keys):
            is_owned = owner is None and part.container is BySeat
            items = [
                _reader(layout, part.item, (*at, index), index if is_owned else owner, seat)
                for index in range(part.length)
            ]
            if keys:
                by_kind = dict(zip(keys.kinds, items, strict=True))
                return lambda cells: SeenByKind({key: read(cells) for key, read in by_kind.items()})
            return lambda cells: tuple([read(cells) for read in items])


@functools.lru_cache(maxsize=1024)
def _looks(part: Cell | BagOf | RowOf, is_seen: bool) -> Callable[[int], Any]:
    """From a code to what is seen. Whether a card lies in a place is public, like a zone's size."""
    is_card = not isinstance(part, Cell) or issubclass(part.sort.of, Piece)

    def look(code: int) -> Any:
        value = part.sort.decode(code)
        if is_seen or (is_card and value is None):
            return value
        return FaceDown(back_of(value)) if is_card else Unseen.HIDDEN

    return functools.lru_cache(maxsize=1024)(look)


def _bag_reader(part: BagOf, first: int, is_seen: bool) -> Reader:
    looks = list(map(_looks(part, is_seen), part.sort.codes))
    # Equal backs lie together, since an order by kind would give hidden cards away.
    groups = {look: [one == look for one in looks] for look in (() if is_seen else set(looks))}
    backs = sorted(groups.items(), key=lambda group: looks.index(group[0]))

    def read(cells: Sequence[int]) -> tuple[Any, ...]:
        counts = cells[first : first + len(looks)]
        if is_seen:
            stacks = map(repeat, compress(looks, counts), filter(None, counts))
        else:
            stacks = (repeat(back, sum(compress(counts, kinds))) for back, kinds in backs)  # type: ignore[assignment]
        return tuple(chain.from_iterable(stacks))

    return read
