"""Where lists lie, and what has been learnt about them.

A list's bounds are needed where it is read, before all that changes it has been seen. So a function
is lowered again until nothing more is learnt, and only that last pass counts.
"""

import math
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.support.errors import Location


@dataclass(eq=False)
class Family:
    """The lists that one expression makes, and those that can take their place."""

    where: Location
    form: Any = None
    """A value that stands for any item, with variables that have the bounds of its codes."""
    widened_in: set[int] = field(default_factory=set)
    """The passes in which the form grew."""
    shortest: int = ir.UNBOUNDED
    longest_made: int = 0
    appended: int = 0
    lists: int = 1
    made_within: frozenset[object] | None = None
    """The comprehensions that are around each place where one is made."""
    shared: "Heap | None" = None
    """Set once it is known only in play which list is meant. Each then gets a number in here."""
    merged_into: "Family | None" = None

    @property
    def root(self) -> "Family":
        return self.merged_into.root if self.merged_into else self

    @property
    def capacity(self) -> int:
        return self.longest_made + self.appended


@dataclass(eq=False)
class Heap:
    """Scratch arrays for one list, or for all of a family that is shared."""

    _family: Family
    _arrays: dict[Hashable, ir.CellArray] = field(default_factory=dict)

    @property
    def family(self) -> Family:
        return self._family.root

    @property
    def lengths(self) -> ir.CellArray:
        family = self.family
        return self._array(
            None, (family.lists,), min(family.shortest, family.capacity), family.capacity
        )

    def column(self, code: ir.Expr) -> ir.CellArray:
        """For one code of the form."""
        shape = self.family.lists, max(self.family.capacity, 1)
        return self._array(code, shape, code.low, code.high)

    def _array(self, code: object, shape: tuple[int, ...], low: int, high: int) -> ir.CellArray:
        return self._arrays.setdefault((code, shape, low, high), ir.scratch(shape, low, high))


def share(*heaps: Heap) -> Heap:
    """One heap for the lists of all of these, from the next pass on."""
    family = heaps[0].family
    for heap in heaps:
        if heap.family is not family:
            heap.family.merged_into = family
    family.shared = family.shared or Heap(family)
    return family.shared


class Families:
    """Those of one function, by the place that makes them."""

    def __init__(self) -> None:
        self.by_place: dict[Hashable, Family] = {}
        self.passes = 0
        self.births: dict[ir.Stmt, Heap] = {}
        self.appends: dict[ir.Stmt, Heap] = {}
        self.next_numbers: dict[Heap, ir.Local] = {}

    def facts(self) -> dict[Family, object]:
        return {one: dict(vars(one), widened_in=None) for one in self.by_place.values()}

    def begin_pass(self) -> None:
        self.passes += 1
        self.births, self.appends, self.next_numbers = {}, {}, {}

    def end_pass(self, body: list[ir.Stmt]) -> None:
        """Count how many lists can be made, and how many items appended to one."""
        made, appended = Counter[Heap](), Counter[Heap]()
        born_in: dict[Heap, tuple[ir.For, ...]] = {}
        for statement, loops in _with_loops(body, ()) if self.births else ():
            if heap := self.births.get(statement):
                made[heap] += _rounds(loops)
                born_in[heap] = () if heap.family.shared else loops
            elif heap := self.appends.get(statement):
                appended[heap] += _rounds(tuple(set(loops) - set(born_in.get(heap, ()))))
        for heap, lists in made.items():
            family = heap.family
            family.appended = max(family.appended, appended[heap])
            family.lists = max(family.lists, lists if heap is family.shared else 1)
        body[:0] = [ir.Assign(number, ops.ZERO) for number in self.next_numbers.values()]


def _rounds(loops: tuple[ir.For, ...]) -> int:
    return math.prod(max(loop.times.high, 0) for loop in loops)


def _with_loops(
    body: list[ir.Stmt], loops: tuple[ir.For, ...]
) -> Iterator[tuple[ir.Stmt, tuple[ir.For, ...]]]:
    for one in body:
        yield one, loops
        for inner in ir.bodies(one):
            yield from _with_loops(inner, (*loops, one) if isinstance(one, ir.For) else loops)
