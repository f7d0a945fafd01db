"""Reading and changing the state: fields, arrays, bags and rows."""

from collections.abc import Callable
from types import NoneType

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Const, Expr, Local
from verify.compiler.lowering.context import Context
from verify.compiler.lowering.operators import as_kind, kind_code, number, present
from verify.compiler.lowering.values import NOTHING, Place, Value, as_scalar, scalar
from verify.language.faults import FaultKind
from verify.model.structure import BagOf, Cell, ListOf, RowOf


def read(context: Context, place: Place) -> Value:
    """A cell's value; a container stays a place."""
    if not isinstance(cell := place.part, Cell):
        return place
    code = context.load(context.layout.cells[cell], place.indexes, place.before)
    return scalar(code, cell.sort.of, cell.sort.optional)


def write(context: Context, place: Place, value: Value) -> None:
    if not isinstance(cell := place.part, Cell):
        fix = "change what is in it: assign its items, or use add, remove, clear or move_all."
        context.refuse(f"{cell.name} cannot be replaced as a whole", fix)
    sort = cell.sort
    one = as_kind(context, value, sort.of) or as_scalar(value)
    if one is None or one.of not in (sort.of, NoneType, bool if sort.of is int else None):
        context.refuse(f"{cell.name} holds a {sort.of.__name__}", "store a value of that type.")
    stays_optional = sort.optional and one.optional
    code = one.code if stays_optional else present(context, one)
    low = sort.codes[0] if stays_optional else sort.low
    message = f"{cell.name} would leave its range, {sort.low} to {sort.high}"
    code = context.checked(code, low, sort.high, FaultKind.RANGE, message)
    context.store(context.layout.cells[cell], place.indexes, code)


def position(context: Context, index: Value, length: Expr, kind: FaultKind, name: str) -> Expr:
    """An index as Python reads it, with -1 for the last, checked against the length."""
    at = context.named(number(context, index))
    at = context.named(ops.select(ops.lt(at, ops.ZERO), ops.add(at, length), at))
    context.check(
        ops.both(ops.le(ops.ZERO, at), ops.lt(at, length)), kind, f"{name} has nothing there"
    )
    return context.named(at, 0, max(length.high - 1, 0))


def item(context: Context, place: Place, index: Value) -> Place:
    part = place.part
    assert isinstance(part, ListOf)
    if part.keys:
        at = context.named(kind_code(context, index, part.keys.of))
    else:
        at = position(context, index, Const(part.length), FaultKind.RANGE, part.name)
    return Place(part.item, (*place.indexes, at), place.before)


class ZoneCode:
    """The methods of a bag, and those that a row shares."""

    METHODS: tuple[str, ...] = ("add", "remove", "count", "clear", "move", "move_all")

    def __init__(self, context: Context, place: Place) -> None:
        assert isinstance(place.part, BagOf | RowOf)
        self.context, self.place, self.zone = context, place, place.part
        self.counts = context.layout.counts(self.zone)
        self.kinds = Const(len(self.zone.sort.kinds))

    def copies_of(self, kind: Expr) -> Expr:
        return self._load(self.counts, kind)

    def size(self) -> Expr:
        total = Local("size", 0, self.kinds.value * self.zone.copies, joined=True)
        self.context.emit(ir.Assign(total, ops.ZERO))
        with self.context.repeat(self.kinds) as kind:
            self.context.emit(ir.Assign(total, ops.add(total, self.copies_of(kind))))
        return total

    def count(self, kind: Value) -> Value:
        return scalar(self.copies_of(self._code(kind)))

    def add(self, kind: Value, copies: Value = scalar(ops.ONE)) -> Value:  # noqa: B008
        self._put(self._code(kind), number(self.context, copies))
        return NOTHING

    def remove(self, kind: Value, copies: Value = scalar(ops.ONE)) -> Value:  # noqa: B008
        self._take(self._code(kind), number(self.context, copies))
        return NOTHING

    def clear(self) -> Value:
        self._zero(self.counts, self.kinds)
        return NOTHING

    def move(self, kind: Value, to: Value) -> Value:
        if (target := zone_code(self.context, to)) is None:
            self.context.refuse("a card can only be moved to a bag or a row", "assign it instead.")
        self.remove(kind)
        return target.append(kind) if isinstance(target, RowCode) else target.add(kind)

    def move_all(self, to: Value) -> Value:
        if (
            not isinstance(to, Place)
            or not isinstance(to.part, BagOf)
            or to.part.sort != self.zone.sort
        ):
            self.context.refuse("move_all needs a bag of the same cards", "move them one by one.")
        target = ZoneCode(self.context, to)
        with self.context.repeat(self.kinds) as kind:
            copies = self.copies_of(kind)
            self._store(self.counts, kind, ops.ZERO)
            target._put(kind, copies)
        return NOTHING

    def _code(self, kind: Value) -> Expr:
        return self.context.named(kind_code(self.context, kind, self.zone.sort.of))

    def _load(self, array: ir.CellArray, *at: Expr) -> Expr:
        return self.context.load(array, (*self.place.indexes, *at), self.place.before)

    def _store(self, array: ir.CellArray, at: Expr, value: Expr) -> None:
        self.context.store(array, (*self.place.indexes, at), value)

    def _zero(self, array: ir.CellArray, times: Expr) -> None:
        with self.context.repeat(times) as at:
            self._store(array, at, ops.ZERO)

    def _change(
        self,
        kind: Expr,
        copies: Expr,
        by: Callable[[Expr, Expr], Expr],
        fault: FaultKind,
        message: str,
    ) -> None:
        negative = f"a negative number of cards goes to or from {self.zone.name}"
        copies = self.context.checked(copies, 0, max(copies.high, 0), FaultKind.RANGE, negative)
        # Stored as a sum, even where only one value fits, so that conservation cancels by form.
        count = self.context.named(by(self.copies_of(kind), copies))
        self.context.check(ops.within(count, 0, self.zone.copies), fault, message)
        self._store(self.counts, kind, count)

    def _put(self, kind: Expr, copies: Expr) -> None:
        message = f"{self.zone.name} would hold more than {self.zone.copies} of a kind"
        self._change(kind, copies, ops.add, FaultKind.RANGE, message)

    def _take(self, kind: Expr, copies: Expr) -> None:
        message = f"{self.zone.name} has no such card left to take"
        self._change(kind, copies, ops.sub, FaultKind.EMPTY_ZONE, message)


class RowCode(ZoneCode):
    """Each operation keeps the counts in step with the slots, which provers take on trust."""

    METHODS = ("append", "pop", "remove", "remove_last", "count", "clear", "move", "move_all")

    def __init__(self, context: Context, place: Place) -> None:
        super().__init__(context, place)
        assert isinstance(place.part, RowOf)
        self.arrays = context.layout.rows[place.part]
        self.capacity = place.part.capacity

    def size(self) -> Expr:
        return self._load(self.arrays.length)

    def card_at(self, at: Expr) -> Value:
        """The card at a position that is within the row."""
        code = self._load(self.arrays.slots, at)
        self.context.emit(ir.Assume(ops.le(ops.ONE, self.copies_of(code))))
        return scalar(code, self.zone.sort.of)

    def position(self, index: Value) -> Expr:
        return position(self.context, index, self.size(), FaultKind.EMPTY_ZONE, self.zone.name)

    def append(self, kind: Value) -> Value:
        message = f"{self.zone.name} would hold more than {self.capacity} cards"
        at = self.context.checked(self.size(), 0, self.capacity - 1, FaultKind.RANGE, message)
        code = self._code(kind)
        self._put(code, ops.ONE)
        self._store(self.arrays.slots, at, code)
        self._resize(ops.add(at, ops.ONE))
        return NOTHING

    def pop(self, index: Value | None = None) -> Value:
        at = self.position(index or scalar(Const(-1)))
        card = self.card_at(at)
        self._take(self._code(card), ops.ONE)
        self._close_gap((lambda slot, _: ops.le(at, slot)) if index else None)
        return card

    def remove(self, kind: Value) -> Value:  # type: ignore[override]
        code = self._code(kind)
        self._take(code, ops.ONE)
        found = Local("found", 0, 1, joined=True)
        self.context.emit(ir.Assign(found, ops.FALSE))

        def is_past_gap(_: Expr, card: Expr) -> Expr:
            self.context.emit(ir.Assign(found, ops.either(found, ops.eq(card, code))))
            return found

        self._close_gap(is_past_gap)
        return NOTHING

    def remove_last(self, kind: Value) -> Value:
        context, code = self.context, self._code(kind)
        self._take(code, ops.ONE)
        gap = Local("gap", 0, self.capacity, joined=True)
        context.emit(ir.Assign(gap, ops.ZERO))
        with context.repeat(self.size()) as slot:
            is_match = ops.eq(self._load(self.arrays.slots, slot), code)
            context.emit(ir.Assign(gap, ops.select(is_match, slot, gap)))
        self._close_gap(lambda slot, _: ops.le(gap, slot))
        return NOTHING

    def clear(self) -> Value:
        self._empty_slots()
        return super().clear()

    def move_all(self, to: Value) -> Value:
        self._empty_slots()
        return super().move_all(to)

    def _empty_slots(self) -> None:
        self._zero(self.arrays.slots, Const(self.capacity))
        self._resize(ops.ZERO)

    def _resize(self, length: Expr) -> None:
        self.context.store(self.arrays.length, self.place.indexes, length)

    def _close_gap(self, shifts: Callable[[Expr, Expr], Expr] | None) -> None:
        """Shorten the row by one: each slot for which `shifts` holds takes the next one's card."""
        context, slots, length = self.context, self.arrays.slots, self.size()
        context.emit(ir.Assume(ops.le(ops.ONE, length)))
        last = context.named(ops.most(ops.sub(length, ops.ONE), ops.ZERO))
        if shifts and last.high > 0:
            with context.repeat(last) as slot, context.when(shifts(slot, self._load(slots, slot))):
                self._store(slots, slot, self._load(slots, ops.add(slot, ops.ONE)))
        self._store(slots, last, ops.ZERO)
        self._resize(last)


def zone_code(context: Context, value: Value) -> ZoneCode | None:
    if isinstance(value, Place) and isinstance(value.part, BagOf | RowOf):
        return (RowCode if isinstance(value.part, RowOf) else ZoneCode)(context, value)
    return None
