"""The methods of a grid."""

from typing import Any

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Const, Expr, Local
from verify.compiler.lowering import storage
from verify.compiler.lowering.context import Context
from verify.compiler.lowering.operators import equal, number, pick_known, usable
from verify.compiler.lowering.values import (
    Group,
    Place,
    Sparse,
    Static,
    Value,
    known,
    scalar,
    truth_value,
)
from verify.language.faults import FaultKind
from verify.language.grids import Pairs, adjacency, lines_of
from verify.model.structure import Cell, ListOf

Codes = tuple[Expr, ...]
_NO = Static(False)


class GridCode:
    METHODS = ("has", "cells", "count", "neighbours", "ray", "lines", "group")

    def __init__(self, context: Context, place: Place) -> None:
        assert isinstance(place.part, ListOf) and isinstance(place.part.item, ListOf)
        self.context, self.place, self.item = context, place, place.part.item.item
        self.of: Any = place.part.container
        self.size = self.rows, self.columns = place.part.length, place.part.item.length

    def at(self, cell: Value) -> Place:
        return self._place(self._checked(cell))

    def has(self, cell: Value) -> Value:
        return truth_value(self._has(self._pair(cell)))

    def cells(self) -> Value:
        return Sparse(self.rows * self.columns, lambda _, n: (_cell(self._numbered(n)), ops.TRUE))

    def count(self, item: Value) -> Value:
        context = self.context
        total = Local("count", 0, self.rows * self.columns, joined=True)
        context.emit(ir.Assign(total, ops.ZERO))
        with context.repeat(Const(total.high)) as n:
            context.emit(ir.Assign(total, ops.add(total, self._holds(n, item))))
        return scalar(total)

    def neighbours(self, cell: Value, diagonal: Value = _NO) -> Value:
        steps = self._steps(diagonal)

        def find(start: Codes, n: Expr) -> tuple[Value, Expr]:
            step = [self.context.look_up(axis, n) for axis in zip(*steps, strict=True)]
            return self._candidate(tuple(map(ops.add, start, step)))

        return Sparse(len(steps), find, self._checked(cell))

    def ray(self, cell: Value, step: Value) -> Value:
        def find(codes: Codes, n: Expr) -> tuple[Value, Expr]:
            ahead = (ops.mul(ops.add(n, ops.ONE), one) for one in codes[2:])
            return self._candidate(tuple(map(ops.add, codes[:2], ahead)))

        return Sparse(max(self.size) - 1, find, (*self._checked(cell), *self._pair(step)))

    def lines(self, length: Value) -> Value:
        if not isinstance(cells := number(self.context, length), Const):
            self.context.refuse("a line's length must be a constant or a setting", "use ray(…).")
        lines = list(map(known, lines_of(self.size, self.of.directions, cells.value)))
        if not lines:
            return Group(())
        return Sparse(len(lines), lambda _, n: (pick_known(self.context, lines, n, ""), ops.TRUE))

    def group(self, cell: Value, diagonal: Value = _NO) -> Value:
        context, near = self.context, adjacency(self.size, self._steps(diagonal))
        start = self._checked(cell)
        item = storage.read(context, self._place(start))
        passable, reached = (ir.scratch((len(near),), 0, 1) for _ in range(2))
        with context.repeat(Const(len(near))) as n:
            context.emit(ir.Store(passable, (n,), self._holds(n, item)))
        numbers = {one: n for n, one in enumerate(near)}
        neighbours = tuple(tuple(numbers[one] for one in cells) for cells in near.values())
        first = ops.add(ops.mul(start[0], Const(self.columns)), start[1])
        context.emit(ir.Spread(reached, passable, first, neighbours))

        def find(_: Codes, n: Expr) -> tuple[Value, Expr]:
            return _cell(self._numbered(n)), context.mark(context.load(reached, (n,)))

        return Sparse(len(near), find)

    def _steps(self, diagonal: Value) -> Pairs:
        if not isinstance(truth := self.context.truth(diagonal), Const):
            self.context.refuse("diagonal= must be a constant", "make one call in each branch.")
        steps: Pairs = self.of._steps(bool(truth.value))
        return steps

    def _pair(self, cell: Value) -> Codes:
        if not isinstance(cell := usable(self.context, cell), Group) or len(cell.items) != 2:
            self.context.refuse("this is not a cell or a step", "give a tuple: (row, column).")
        return tuple(self.context.named(number(self.context, one)) for one in cell.items)

    def _has(self, cell: Codes) -> Expr:
        pairs = zip(cell, self.size, strict=True)
        return ops.both(*(self.context.mark(ops.within(at, 0, size - 1)) for at, size in pairs))

    def _checked(self, cell: Value) -> Codes:
        message = f"{self.place.part.name} has no such cell"
        pairs = zip(self._pair(cell), self.size, strict=True)
        return tuple(
            self.context.checked(at, 0, n - 1, FaultKind.RANGE, message) for at, n in pairs
        )

    def _candidate(self, cell: Codes) -> tuple[Value, Expr]:
        """One that is off the board is moved onto it, since code may run ahead with it."""
        cell = tuple(map(self.context.named, cell))
        pairs = zip(cell, self.size, strict=True)
        inside = tuple(ops.least(ops.most(at, ops.ZERO), Const(size - 1)) for at, size in pairs)
        return _cell(inside), self._has(cell)

    def _numbered(self, n: Expr) -> Codes:
        return ops.div(n, Const(self.columns)), ops.mod(n, Const(self.columns))

    def _place(self, cell: Codes) -> Place:
        return Place(self.item, (*self.place.indexes, *cell), self.place.before)

    def _holds(self, n: Expr, item: Value) -> Expr:
        if not isinstance(self.item, Cell):
            self.context.refuse("these cells hold no single values", "loop over cells().")
        return equal(self.context, storage.read(self.context, self._place(self._numbered(n))), item)


def grid_code(context: Context, value: Value) -> GridCode | None:
    if isinstance(value, Place) and isinstance(value.part, ListOf) and value.part.is_grid:
        return GridCode(context, value)
    return None


def _cell(codes: Codes) -> Value:
    return Group(tuple(map(scalar, codes)))
