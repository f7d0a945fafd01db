"""What a seat sees of each field and move, as plain values that hold nothing of what is hidden."""

import functools
from collections.abc import Callable, Sequence, Set
from itertools import chain, compress, repeat
from types import SimpleNamespace
from typing import Any, TypeAlias

from verify.compiler.ir.layout import Layout
from verify.compiler.ir.observations import Notice, face_down
from verify.engines.reference.engine import Engine, locating_faults
from verify.language.audiences import EVERYONE
from verify.language.faults import Fault
from verify.language.game import Game
from verify.language.moves import MoveKind
from verify.model.actions import Action
from verify.model.audiences import Audience
from verify.model.model import Shape
from verify.model.setup import Setup
from verify.model.spots import Spot
from verify.model.structure import BagOf, Cell, Leaf, ListOf, RecordOf, RowOf, Structure
from verify.support.errors import ModelError

Reader: TypeAlias = Callable[[Sequence[int]], Any]
"""From the cells of a `Layout` to a value."""

layout_of = functools.lru_cache(maxsize=64)(Layout)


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


class Viewer:
    """With no seat, nothing is hidden."""

    def __init__(self, shape: Shape, seat: int | None) -> None:
        self.shape, self.seat, self._layout = shape, seat, layout_of(shape)
        hidden = () if seat is None else shape.hidden
        self._changing = [spot for spot in hidden if not spot.part.audience.is_fixed]
        self._unseen = self._unseen_of([s for s in hidden if s not in self._changing], None)
        self._readers = functools.lru_cache(maxsize=256)(self._make_readers)

    def of_state(self, state: Game) -> SeatView:
        return self._view(self._layout.encode(state), self._unseen_of(self._changing, state))

    def of_cells(self, cells: Sequence[int], setup: Setup) -> SeatView:
        state = self._layout.decode(cells, setup) if self._changing else None
        return self._view(cells, self._unseen_of(self._changing, state) if state else ())

    def _view(self, cells: Sequence[int], also_unseen: tuple[Spot, ...]) -> SeatView:
        fields = {name: read(cells) for name, read in self._readers(also_unseen)}
        view = SeatView(**fields, **vars(self.shape.scale))
        view.seat = self.seat
        return view

    def _unseen_of(self, spots: Sequence[Spot], state: Game | None) -> tuple[Spot, ...]:
        return tuple(one for one in spots if not is_seen(one, state, self.seat or 0))

    def _make_readers(self, also_unseen: tuple[Spot, ...]) -> list[tuple[str, Reader]]:
        unseen = {(spot.part, spot.at) for spot in (*self._unseen, *also_unseen)}
        fields = self.shape.structure.fields.items()
        return [(name, _reader(self._layout, part, (), unseen)) for name, part in fields]


viewer = functools.lru_cache(maxsize=256)(Viewer)


def _includes(audience: Audience, state: Game | None, seat: int, given: Sequence[object]) -> bool:
    if audience.is_fixed:
        return audience.includes(state, seat, given)
    try:
        with locating_faults():
            return audience.includes(state, seat, given)
    except Fault as fault:
        reason = f"it cannot be said who sees this, since {fault.message}"
        raise ModelError(fault.where, reason, "let it give a truth in every state.") from fault


def is_seen(spot: Spot, state: Game | None, seat: int) -> bool:
    return _includes(spot.part.audience, state, seat, spot.keys)


def notice(
    engine: Engine,
    state: Game,
    action: Action,
    seat: int | None,
    includes: Callable[..., bool] = _includes,
) -> Notice:
    """Of a move that is about to be made. A seat sees all of its own decision."""
    move = action.move
    has_secrets = any(one.secret for one in engine.shape.parameters[move])
    if seat is None or not (has_secrets or move.can_go_unnoticed):
        return Notice.ALL
    given = engine.actor(state, move), *action.arguments
    notices, sees = (includes(one, state, seat, given) for one in (move.noticed_by, move.seen_by))
    if move.kind is MoveKind.DECISION and given[0] == seat:
        return Notice.ALL
    return (Notice.BACKS if has_secrets and not sees else Notice.ALL) if notices else Notice.NOTHING


def _reader(
    layout: Layout, part: Structure, at: tuple[int, ...], unseen: Set[tuple[Leaf, tuple[int, ...]]]
) -> Reader:
    match part:
        case Cell():
            place, look = layout.cells[part].position(at), _looks(part, (part, at) not in unseen)
            return lambda cells: look(cells[place])
        case RowOf():
            row, look = layout.rows[part], _looks(part, (part, at) not in unseen)
            first, length = row.slots.position((*at, 0)), row.length.position(at)
            return lambda cells: tuple(map(look, cells[first : first + cells[length]]))
        case BagOf():
            return _bag_reader(
                part, layout.cells[part].position((*at, 0)), (part, at) not in unseen
            )
        case RecordOf():
            fields = {n: _reader(layout, one, at, unseen) for n, one in part.fields.items()}
            return lambda cells: SeenRecord(**{name: read(cells) for name, read in fields.items()})
        case ListOf(item=Cell() as cell, keys=None) if cell.audience.declared is EVERYONE:
            first, look = layout.cells[cell].position((*at, 0)), _looks(cell, True)
            return lambda cells: tuple(map(look, cells[first : first + part.length]))
        case ListOf(keys=keys):
            items = [_reader(layout, part.item, (*at, n), unseen) for n in range(part.length)]
            if keys:
                by_kind = dict(zip(keys.kinds, items, strict=True))
                return lambda cells: SeenByKind({key: read(cells) for key, read in by_kind.items()})
            return lambda cells: tuple([read(cells) for read in items])


@functools.lru_cache(maxsize=1024)
def _looks(part: Leaf, is_seen: bool) -> Callable[[int], Any]:
    """From a code to what is seen."""
    decode = part.sort.decode
    return functools.lru_cache(1024)(decode if is_seen else lambda n: face_down(part, decode(n)))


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
