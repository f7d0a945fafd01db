"""Where each part of a state, each reading and each unknown lies among the IR's arrays."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product, repeat
from typing import Any, NamedTuple

from verify.compiler.ir.nodes import CellArray, Space
from verify.language.game import Game
from verify.model.model import Shape
from verify.model.setup import Setup
from verify.model.spots import Spot
from verify.model.structure import BagOf, Cell, Leaf, ListOf, RecordOf, RowOf, Structure

_HOLDING = (ListOf, RecordOf)


@dataclass(frozen=True)
class RowArrays:
    """Slots past the length hold 0, so equal rows have equal cells. Counts follow from slots."""

    slots: CellArray
    length: CellArray
    counts: CellArray


class _Placed(NamedTuple):
    """Where one cell, or the counts of one zone, start. A row has slots and a length too."""

    leaf: Leaf
    at: int
    slots: int = 0
    length: int = 0


class Layout:
    """Each field has an array with one dimension for each container around it."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.state: list[CellArray] = []
        self.config: list[CellArray] = []
        self.cells: dict[Cell | BagOf, CellArray] = {}
        """For a bag, its counts, with the kind as the last index."""
        self.rows: dict[RowOf, RowArrays] = {}
        self._place(shape.structure, ())
        model = shape.model
        self.outcome = self._add(Space.STATE, "(outcome)", (), 0, len(model.outcomes))
        """0 while the game goes on, else 1 + the position in `Model.outcomes`."""
        self._outcomes = [None, *model.outcomes.values()]
        self.readings = {
            name: self._add(Space.CONFIG, f"(reading {name})", (), 0, len(question) - 1)
            for name, question in model.questions.items()
        }
        """The position of the option that is played."""
        self.unknowns = {
            name: self._add(Space.CONFIG, f"(unknown {name})", (len(it.default),), it.low, it.high)
            for name, it in shape.unknowns.items()
        }

    @property
    def blank(self) -> list[int]:
        """The cells before `set_up`."""
        return [value for array in self.state for value in array.values]

    def encode_setup(self, setup: Setup) -> list[int]:
        options = self.shape.model.options
        readings = [list(options(name)).index(setup.readings[name]) for name in self.readings]
        return readings + [value for name in self.unknowns for value in setup.unknowns[name]]

    def decode_setup(self, config: Sequence[int]) -> Setup:
        options = self.shape.model.options
        readings = {
            name: list(options(name))[config[a.offset]] for name, a in self.readings.items()
        }
        unknowns = {
            n: tuple(config[a.offset : a.offset + a.size]) for n, a in self.unknowns.items()
        }
        return Setup(self.shape.players, self.shape.settings, unknowns, readings)

    def encode(self, state: Game) -> list[int]:
        cells = [0] * (self.outcome.offset + 1)
        for (leaf, at, slots, length), (holder, key) in self._each_leaf(state):
            value = holder[key]
            if isinstance(leaf, Cell):
                cells[at] = leaf.sort.encode(value)
                continue
            cells[at : at + len(value._counts)] = value._counts
            if isinstance(leaf, RowOf):
                cells[slots : slots + len(value)] = map(leaf.sort.encode, value)
                cells[length] = len(value)
        cells[-1] = self._outcomes.index(state._outcome)
        return cells

    def decode(self, cells: Sequence[int], setup: Setup) -> Game:
        state = self.shape.blank(setup)
        for (leaf, at, slots, length), (holder, key) in self._each_leaf(state):
            if isinstance(leaf, Cell):
                holder[key] = leaf.sort.decode(cells[at])
                continue
            zone = holder[key]
            zone._counts = list(cells[at : at + len(leaf.sort.kinds)])
            if isinstance(leaf, RowOf):
                zone._cards = list(map(leaf.sort.decode, cells[slots : slots + cells[length]]))
        vars(state)["_outcome"] = self._outcomes[cells[-1]]
        return state

    def _each_leaf(self, state: Game) -> Iterator[tuple[_Placed, tuple[Any, Any]]]:
        return zip(self._placed, _holders(self.shape.structure, state, []), strict=True)

    @cached_property
    def _placed(self) -> list[_Placed]:
        return list(self._placed_within(self.shape.structure, ()))

    def _placed_within(self, part: Structure, at: tuple[int, ...]) -> Iterator[_Placed]:
        match part:
            case Cell():
                yield _Placed(part, self.cells[part].position(at))
            case BagOf():
                yield _Placed(part, self.cells[part].position((*at, 0)))
            case RowOf():
                row = self.rows[part]
                counts, slots = (one.position((*at, 0)) for one in (row.counts, row.slots))
                yield _Placed(part, counts, slots, row.length.position(at))
            case ListOf():
                for index in range(part.length):
                    yield from self._placed_within(part.item, (*at, index))
            case RecordOf():
                for field in part.fields.values():
                    yield from self._placed_within(field, at)

    def counts(self, zone: BagOf | RowOf) -> CellArray:
        return self.cells[zone] if isinstance(zone, BagOf) else self.rows[zone].counts

    def arrays(self, part: Leaf) -> list[CellArray]:
        """Of a cell; of a bag's counts; or of a row's length, slots and counts."""
        if isinstance(part, RowOf):
            return [self.rows[part].length, self.rows[part].slots, self.rows[part].counts]
        return [self.cells[part]]

    def positions(self, spot: Spot) -> list[int]:
        arrays = self.arrays(spot.part)
        inner = ((one, product(*map(range, one.shape[len(spot.at) :]))) for one in arrays)
        return [array.position((*spot.at, *at)) for array, indexes in inner for at in indexes]

    def _place(self, part: Structure, outer: tuple[int, ...]) -> None:
        name, state = part.name, Space.STATE
        match part:
            case Cell(sort=sort):
                start = sort.encode(part.start)
                self.cells[part] = self._add(state, name, outer, sort.codes[0], sort.high, start)
            case BagOf(sort=sort):
                self.cells[part] = self._add(state, name, (*outer, len(sort.kinds)), 0, part.copies)
            case RowOf(sort=sort):
                self.rows[part] = RowArrays(
                    self._add(state, name, (*outer, part.capacity), 0, sort.high),
                    self._add(state, f"{name}.(length)", outer, 0, part.capacity),
                    self._add(state, f"{name}.(counts)", (*outer, len(sort.kinds)), 0, part.copies),
                )
            case ListOf():
                self._place(part.item, (*outer, part.length))
            case RecordOf():
                for field in part.fields.values():
                    self._place(field, outer)

    def _add(
        self, space: Space, name: str, shape: tuple[int, ...], low: int, high: int, start: int = 0
    ) -> CellArray:
        arrays = self.state if space is Space.STATE else self.config
        offset = arrays[-1].offset + arrays[-1].size if arrays else 0
        arrays.append(CellArray(name, space, shape, low, high, (start,) * math.prod(shape), offset))
        return arrays[-1]


def _holders(
    part: ListOf | RecordOf, value: Any, found: list[tuple[Any, Any]]
) -> list[tuple[Any, Any]]:
    """For each leaf, the list or dict and the key under which it is held."""
    if isinstance(part, RecordOf):
        fields = vars(value)
        for name, field in part.fields.items():
            if isinstance(field, _HOLDING):
                _holders(field, fields[name], found)
            else:
                found.append((fields, name))
    elif isinstance(part.item, _HOLDING):
        for item in value._items:
            _holders(part.item, item, found)
    else:
        found += zip(repeat(value._items), range(part.length))
    return found
