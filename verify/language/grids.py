"""Boards of squares and of hexagons. A cell is a tuple of its row and its column."""

import functools
import itertools
from typing import Any, ClassVar, TypeAlias, TypeVar, overload

from verify.language.containers import Array
from verify.language.faults import Fault, FaultKind

T = TypeVar("T")
Pair: TypeAlias = tuple[int, int]
Pairs: TypeAlias = tuple[Pair, ...]


class Grid(Array[Array[T]]):
    """An array of rows. Whatever lists cells does so in a fixed order, as a tuple."""

    _SIDES: ClassVar[Pairs]
    directions: ClassVar[Pairs]
    """The steps along straight lines, in reading order."""

    @overload
    def __getitem__(self, index: int) -> Array[T]: ...
    @overload
    def __getitem__(self, index: Pair) -> T: ...
    def __getitem__(self, index: int | Pair) -> Array[T] | T:
        if not isinstance(index, tuple):
            return super().__getitem__(index)
        row, column = self._checked(index)
        return self._items[row][column]

    def __setitem__(self, index: Pair, value: T) -> None:  # type: ignore[override]
        row, column = self._checked(index)
        self._items[row][column] = value

    def has(self, cell: Pair) -> bool:
        """Whether the cell is on the board."""
        return 0 <= cell[0] < len(self._items) and 0 <= cell[1] < len(self._items[0])

    def cells(self) -> Pairs:
        return tuple(adjacency(self._size, ()))

    def count(self, item: T) -> int:
        return sum(row._items.count(item) for row in self._items)

    def neighbours(self, cell: Pair, diagonal: bool = False) -> Pairs:
        """The cells that share a side with it; on squares, with `diagonal` a corner too."""
        return adjacency(self._size, self._steps(diagonal))[self._checked(cell)]

    def ray(self, cell: Pair, step: Pair) -> Pairs:
        """The cells that follow it in one direction, up to the edge."""
        row, column = self._checked(cell)
        ahead = ((row + n * step[0], column + n * step[1]) for n in range(1, max(self._size)))
        return tuple(filter(self.has, ahead))

    def lines(self, length: int) -> tuple[Pairs, ...]:
        """Every straight line of this many cells, diagonals too."""
        return lines_of(self._size, self.directions, length)

    def group(self, cell: Pair, diagonal: bool = False) -> Pairs:
        """The cell, and all that are connected to it through neighbours that hold the same."""
        near = adjacency(self._size, self._steps(diagonal))
        rows, item = [row._items for row in self._items], self[cell]
        found, waiting = {cell}, [cell]
        while waiting:
            for other in near[waiting.pop()]:
                if other not in found and rows[other[0]][other[1]] == item:
                    found.add(other)
                    waiting.append(other)
        return tuple(sorted(found))

    @classmethod
    def _steps(cls, diagonal: bool) -> Pairs:
        return cls.directions if diagonal else cls._SIDES

    @property
    def _size(self) -> Pair:
        return len(self._items), len(self._items[0])

    def _checked(self, cell: Any) -> Pair:
        if not self.has(cell):
            raise Fault(FaultKind.RANGE, f"{self._name} has no cell {cell}")
        row, column = cell
        return row, column


class SquareGrid(Grid[T]):
    """Squares, each with four neighbours and four more across its corners."""

    _SIDES = ((-1, 0), (0, -1), (0, 1), (1, 0))
    directions = ((-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1))


class HexGrid(Grid[T]):
    """Hexagons in a rhombus: each row lies half a cell to the right of the one above."""

    _SIDES = directions = ((-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0))


@functools.lru_cache(maxsize=64)
def adjacency(size: Pair, steps: Pairs) -> dict[Pair, Pairs]:
    """The neighbours of each cell."""
    cells = dict.fromkeys(itertools.product(range(size[0]), range(size[1])))
    return {
        (row, column): tuple(
            near for down, right in steps if (near := (row + down, column + right)) in cells
        )
        for row, column in cells
    }


@functools.lru_cache(maxsize=64)
def lines_of(size: Pair, directions: Pairs, length: int) -> tuple[Pairs, ...]:
    cells = adjacency(size, directions)
    lines = (
        tuple((row + n * down, column + n * right) for n in range(length))
        for row, column in cells
        for down, right in directions
        if (down, right) > (0, 0)
    )
    return tuple(dict.fromkeys(line for line in lines if line and line[-1] in cells))
