"""Making a list, and reading and writing its items."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.nodes import UNBOUNDED, Const, Expr, Local
from verify.compiler.lowering import storage
from verify.compiler.lowering.context import Context
from verify.compiler.lowering.heaps import Family, Heap, share
from verify.compiler.lowering.joins import combine, outline
from verify.compiler.lowering.operators import settled, usable
from verify.compiler.lowering.values import (
    Group,
    Place,
    Pointer,
    Scalar,
    Sparse,
    Unusable,
    Value,
    as_scalar,
)
from verify.language.faults import FaultKind
from verify.support.errors import FollowOn

Push = Callable[[Value], None]
MOST_WIDENINGS = 3
"""Numbers that grow in more passes than these are taken to have no bound."""


class ListCode:
    def __init__(self, context: Context, pointer: Pointer) -> None:
        self.context, self.pointer, self.heap = context, pointer, pointer.heap
        if self.heap is context.sorting:
            fix = "write `items = sorted(items, key=…)`."
            context.refuse(
                "a key reads the list that it sorts, which Python empties meanwhile", fix
            )

    @property
    def family(self) -> Family:
        return self.heap.family

    def size(self) -> Expr:
        if (lengths := self.heap.lengths).low == lengths.high:
            return Const(lengths.low)
        return self.context.load(lengths, [self.pointer.number])

    def resize(self, size: Expr) -> ir.Stmt:
        self.context.emit(store := ir.Store(self.heap.lengths, (self.pointer.number,), size))
        return store

    def position(self, index: Value) -> Expr:
        return storage.position(self.context, index, self.size(), FaultKind.RANGE, "the list")

    def get(self, at: Expr) -> Value:
        if self.family.form is None:
            fix = "start it with an item, or append one in a statement of its own."
            raise FollowOn(self.context.where, "this list is always empty", fix)

        def load(codes: list[Expr]) -> Expr:
            if isinstance(code := codes[0], Const):
                return code
            return self.context.load(self.heap.column(code), (self.pointer.number, at))

        return combine([self.family.form], load)

    def put(self, at: Expr, item: Value) -> None:
        def store(codes: list[Expr]) -> Expr:
            if isinstance(code := codes[0], Local):
                array = self.heap.column(code)
                self.context.emit(ir.Store(array, (self.pointer.number, at), codes[1]))
            return code

        self.admit(item)
        combine([self.family.form, item], store)

    def admit(self, item: Value) -> None:
        """Widen the form of the items, so that it fits this one too."""
        context, item = self.context, _as_item(self.context, item)
        family = self.family

        def variable(codes: list[Expr]) -> Expr:
            low, high = min(code.low for code in codes), max(code.high for code in codes)
            return Const(low) if low == high else Local("item", low, high)

        form = combine([family.form or item, item], variable)
        if _is_mixed(form):
            fix = "keep to one type; a number that may be None must never be negative."
            context.refuse("the items of this list have different types", fix)
        if family.form is None or outline(form) != outline(family.form):
            family.widened_in.add(context.families.passes)
            is_endless = family.form and len(family.widened_in) > MOST_WIDENINGS
            family.form = _unbounded(form, family.form) if is_endless else form

    def items(self) -> list[Value]:
        """As many as it can hold. Those past its length are arbitrary."""
        return [self.get(Const(at)) for at in range(self.family.capacity)]

    def begin_change(self) -> None:
        """A comprehension may run in another order than Python's, and so must leave no trace."""
        around = self.context.comprehensions
        if around and around[-1] not in (self.family.made_within or ()):
            reason = "a comprehension or a key must not change a list from outside it"
            self.context.refuse(reason, "use a `for` statement.")


@contextmanager
def new_list(context: Context, role: str = "") -> Iterator[tuple[ListCode, Push]]:
    """An empty list, and the way to fill it. `role` tells those of one expression apart."""
    families, loops, body = context.families, context.loops, context.body
    family = families.by_place.setdefault((context.path, role), Family(context.where)).root
    around = frozenset[object](context.comprehensions)
    family.made_within = around if family.made_within is None else around & family.made_within
    heap = family.shared or Heap(family)
    made = ListCode(context, Pointer(heap, _next_number(context, heap)))
    size, most, start = Local("size", 0, UNBOUNDED, joined=True), 0, len(body)
    context.emit(ir.Assign(size, ops.ZERO))
    pushes: set[ir.Stmt] = set()

    def push(item: Value) -> None:
        nonlocal most
        most += context.rounds_since(loops)
        made.family.longest_made = max(made.family.longest_made, most)
        made.put(context.named(size, 0, max(most - 1, 0)), item)
        context.emit(step := ir.Assign(size, ops.add(size, ops.ONE)))
        pushes.add(step)

    yield made, push
    fewest = _fewest(body[start:], pushes)
    made.family.shortest = min(made.family.shortest, fewest)
    families.births[made.resize(context.named(size, fewest, most))] = heap


def list_of(context: Context, sparse: Sparse) -> ListCode:
    with new_list(context, "cells") as (made, push), context.repeat(Const(sparse.times)) as n:
        item, is_in = sparse.find(sparse.codes, n)
        with context.when(is_in):
            push(settled(context, item))
    return made


def list_code(context: Context, value: Value) -> ListCode | None:
    """For reading: of a list, or of the cells that a grid gives."""
    if isinstance(value, Sparse):
        return list_of(context, value)
    return ListCode(context, value) if isinstance(value, Pointer) else None


def _next_number(context: Context, heap: Heap) -> Expr:
    if (lists := heap.family.lists) == 1 or heap is not heap.family.shared:
        return ops.ZERO
    counter = context.families.next_numbers.setdefault(heap, Local("lists", 0, lists, True))
    number = context.named(counter, 0, lists - 1)
    context.emit(ir.Assign(counter, ops.add(number, ops.ONE)))
    return number


def _fewest(body: list[ir.Stmt], pushes: set[ir.Stmt]) -> int:
    return sum(
        max(one.times.low, 0) * _fewest(one.body, pushes)
        if isinstance(one, ir.For)
        else one in pushes
        for one in body
    )


def _as_item(context: Context, value: Value) -> Value:
    match usable(context, value):
        case Group(items):
            return Group(tuple(_as_item(context, item) for item in items))
        case Pointer(heap, number):
            return Pointer(share(heap), number)
    if not as_scalar(value) and not isinstance(value, Place):
        fix = "keep numbers, truths, cards, tuples and lists in it. A tuple can hold texts."
        context.refuse("a list cannot hold this", fix)
    return value


def _is_mixed(form: Value) -> bool:
    return (
        any(map(_is_mixed, form.items)) if isinstance(form, Group) else isinstance(form, Unusable)
    )


def _unbounded(form: Value, earlier: Value) -> Value:
    """Without those bounds of its numbers that have moved."""
    if isinstance(form, Group) and isinstance(earlier, Group):
        return Group(tuple(map(_unbounded, form.items, earlier.items)))
    if not (isinstance(form, Scalar) and form.of is int and isinstance(earlier, Scalar)):
        return form
    new, old = form.code, earlier.code
    low = new.low if new.low >= min(old.low, -1) else -UNBOUNDED
    high = new.high if new.high == old.high else UNBOUNDED
    return Scalar(Local("item", low, high), int, form.optional)
