"""Where each part of a state, each reading and each unknown lies among the IR's arrays."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from verify.compiler.ir.nodes import CellArray, Space
from verify.language.game import Game
from verify.model.model import Shape
from verify.model.setup import Setup
from verify.model.spots import Spot
from verify.model.structure import BagOf, Cell, Leaf, ListOf, RecordOf, RowOf, Structure


@dataclass(frozen=True)
class RowArrays:
    """Slots past the length hold 0, so equal rows have equal cells. Counts follow from slots."""

    slots: CellArray
    length: CellArray
    counts: CellArray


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
        for leaf, indexes, holder, key in _leaves(self.shape.structure, state, ()):
            value = holder[key]
            if isinstance(leaf, Cell):
                cells[self.cells[leaf].position(indexes)] = leaf.sort.encode(value)
                continue
            first = self.counts(leaf).position((*indexes, 0))
            cells[first : first + len(value._counts)] = value._counts
            if isinstance(leaf, RowOf):
                first = self.rows[leaf].slots.position((*indexes, 0))
                cells[first : first + len(value)] = map(leaf.sort.encode, value)
                cells[self.rows[leaf].length.position(indexes)] = len(value)
        cells[-1] = [None, *self.shape.model.outcomes.values()].index(state._outcome)
        return cells

    def decode(self, cells: Sequence[int], setup: Setup) -> Game:
        state = self.shape.blank(setup)
        for leaf, indexes, holder, key in _leaves(self.shape.structure, state, ()):
            if isinstance(leaf, Cell):
                holder[key] = leaf.sort.decode(cells[self.cells[leaf].position(indexes)])
                continue
            zone = holder[key]
            first = self.counts(leaf).position((*indexes, 0))
            zone._counts = list(cells[first : first + len(leaf.sort.kinds)])
            if isinstance(leaf, RowOf):
                first = self.rows[leaf].slots.position((*indexes, 0))
                length = cells[self.rows[leaf].length.position(indexes)]
                zone._cards = [leaf.sort.decode(code) for code in cells[first : first + length]]
        vars(state)["_outcome"] = [None, *self.shape.model.outcomes.values()][cells[-1]]
        return state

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


def _leaves(
    part: ListOf | RecordOf, value: Any, indexes: tuple[int, ...]
) -> Iterator[tuple[Leaf, tuple[int, ...], Any, Any]]:
    """Each leaf with its indexes, and the list or dict and the key under which it is held."""
    children: list[tuple[Structure, tuple[int, ...], Any, Any]]
    if isinstance(part, ListOf):
        children = [(part.item, (*indexes, at), value._items, at) for at in range(part.length)]
    else:
        children = [(field, indexes, vars(value), name) for name, field in part.fields.items()]
    for child, inner, holder, key in children:
        if isinstance(child, ListOf | RecordOf):
            yield from _leaves(child, holder[key], inner)
        else:
            yield child, inner, holder, key
