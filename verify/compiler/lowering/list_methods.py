"""The methods and operators of lists."""

import ast
from collections.abc import Callable

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Const, Expr, Local
from verify.compiler.lowering.comprehensions import Take, each_of
from verify.compiler.lowering.context import Context
from verify.compiler.lowering.lists import ListCode, new_list
from verify.compiler.lowering.operators import arithmetic, equal, number
from verify.compiler.lowering.values import NOTHING, Pointer, Static, Value, scalar
from verify.language.faults import FaultKind


class ListMethods(ListCode):
    METHODS = (
        *("append", "extend", "insert", "pop", "remove", "clear", "sort", "reverse"),
        *("copy", "count", "index"),
    )

    def append(self, item: Value, /) -> Value:
        return self.extend_by(lambda take: take(item))

    def extend(self, items: Value, /) -> Value:
        return self.extend_by(lambda take: each_of(self.context, items, take))

    def extend_by(self, source: Callable[[Take], object]) -> Value:
        def take(item: Value) -> None:
            at = self.context.named(self.size(), 0, max(self.family.capacity - 1, 0))
            self.put(at, item)
            self.context.families.appends[self.resize(ops.add(at, ops.ONE))] = self.heap

        self.begin_change()
        source(take)
        return NOTHING

    def insert(self, index: Value, item: Value, /) -> Value:
        at = _as_slice_end(self.context, number(self.context, index), self.size())
        self.append(item)
        self._rearrange(
            lambda slot, last: ops.select(ops.eq(slot, at), last, ops.sub(slot, ops.lt(at, slot)))
        )
        return NOTHING

    def reverse(self) -> Value:
        self._rearrange(lambda slot, last: ops.sub(last, slot))
        return NOTHING

    def pop(self, index: Value | None = None, /) -> Value:
        self._may_shrink()
        context, at = self.context, self.position(index or Static(-1))
        item, last = self.get(at), context.named(ops.most(ops.sub(self.size(), ops.ONE), ops.ZERO))
        if index and last.high > 0:
            with context.repeat(last) as slot, context.when(ops.le(at, slot)):
                self.put(slot, self.get(ops.add(slot, ops.ONE)))
        self.resize(last)
        return item

    def remove(self, item: Value, /) -> Value:
        self.pop(self.index(item))
        return NOTHING

    def clear(self) -> Value:
        self._may_shrink()
        self.resize(ops.ZERO)
        return NOTHING

    def copy(self) -> Value:
        return concatenated_lists(self.context, self.pointer)

    def count(self, item: Value, /) -> Value:
        return scalar(self._matches(item)[0])

    def index(self, item: Value, /) -> Value:
        count, first = self._matches(item)
        self.context.check(ops.lt(ops.ZERO, count), FaultKind.RANGE, "the list has no such item")
        return scalar(self.context.named(first, 0, max(first.high - 1, 0)))

    def _matches(self, item: Value) -> tuple[Expr, Expr]:
        """How many items equal this one, and how many stand before the first that does."""
        context, size = self.context, self.size()
        if size.high == 0:
            return size, size
        count, first = (Local(name, 0, size.high, joined=True) for name in ("count", "first"))
        context.body += [ir.Assign(count, ops.ZERO), ir.Assign(first, ops.ZERO)]
        with context.repeat(size) as at:
            is_match = context.mark(equal(context, self.get(at), item))
            context.emit(ir.Assign(count, ops.add(count, is_match)))
            context.emit(ir.Assign(first, ops.add(first, ops.eq(count, ops.ZERO))))
        return count, first

    def _rearrange(self, source: Callable[[Expr, Expr], Expr]) -> None:
        """Each slot takes the item from `source(slot, last slot)`."""
        self.begin_change()
        context, size = self.context, self.size()
        if size.high > 0:
            old = ListCode(context, concatenated_lists(context, self.pointer))
            with context.repeat(size) as slot:
                at = context.named(source(slot, ops.sub(size, ops.ONE)), 0, size.high - 1)
                self.put(slot, old.get(at))

    def _may_shrink(self) -> None:
        self.begin_change()
        self.family.shortest = 0


def operated(context: Context, operator: ast.operator, left: Value, right: Value) -> Value:
    """`left + right` and the like, for lists too."""
    lists = [one for one in (left, right) if isinstance(one, Pointer)]
    if not lists:
        return arithmetic(context, operator, left, right)
    if isinstance(operator, ast.Add) and lists[1:]:
        return concatenated_lists(context, *lists)
    if not isinstance(operator, ast.Mult) or lists[1:]:
        fix = "add a list to it, as in `items + list(others)`, or multiply it by a number."
        context.refuse("this operator does not work on this list", fix)
    times = context.named(ops.most(number(context, right if lists[0] is left else left), ops.ZERO))
    with new_list(context) as (made, push), context.repeat(times):
        each_of(context, lists[0], push)
    return made.pointer


def concatenated_lists(context: Context, *lists: Value) -> Pointer:
    with new_list(context) as (made, push):
        for one in lists:
            each_of(context, one, push)
    return made.pointer


def sliced(context: Context, whole: ListCode, node: ast.Slice) -> Value:
    if node.step:
        context.refuse("a slice cannot have a step", "use reversed(…), or loop over a range.")
    ends = [one and number(context, context.evaluate(one)) for one in (node.lower, node.upper)]
    size = whole.size()
    start, stop = (
        _as_slice_end(context, end, size) for end in (ends[0] or ops.ZERO, ends[1] or size)
    )
    times = context.named(ops.most(ops.sub(stop, start), ops.ZERO))
    with new_list(context) as (made, push):
        if times.high > 0:
            with context.repeat(times) as n:
                push(whole.get(context.named(ops.add(start, n), 0, size.high - 1)))
    return made.pointer


def _as_slice_end(context: Context, end: Expr, size: Expr) -> Expr:
    at = ops.select(context.mark(ops.lt(end, ops.ZERO)), ops.add(end, size), end)
    return context.named(ops.least(ops.most(at, ops.ZERO), size))


def equal_lists(context: Context, left: ListCode, right: ListCode) -> Expr:
    size, other = left.size(), right.size()
    result = ops.eq(size, other)
    for at in map(Const, range(min(size.high, other.high))):
        a, b = left.get(at), right.get(at)
        result = context.named(ops.both(result, ops.either(ops.le(size, at), equal(context, a, b))))
    return result
