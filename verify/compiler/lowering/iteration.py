"""What a `for` can run over, in a statement or a comprehension."""

import ast
import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import EnumType

from verify.compiler.ir import ops
from verify.compiler.ir.nodes import CellArray, Const, Expr
from verify.compiler.lowering import storage
from verify.compiler.lowering.constants import certain, container
from verify.compiler.lowering.context import Context
from verify.compiler.lowering.lists import list_code
from verify.compiler.lowering.operators import number, pick_known, settled, usable
from verify.compiler.lowering.values import (
    Group,
    Picked,
    Place,
    Span,
    Sparse,
    Static,
    Value,
    known,
    scalar,
)
from verify.language.faults import FaultKind
from verify.language.pieces import PieceType
from verify.model.annotations import is_kind_class
from verify.model.structure import ListOf


@dataclass(frozen=True)
class Counted:
    """A real loop: round n has the item `item(n)`, which occurs `copies(n)` times."""

    times: Expr
    item: Callable[[Expr], Value]
    copies: Callable[[Expr], Expr] | None = None
    row: storage.RowCode | None = None
    steady: tuple[tuple[CellArray, str], ...] = ()
    """What the loop must not change, with its name."""


Listed = list[tuple[Value, Expr]]
"""A loop that is unrolled: each item, and whether it is there."""


def rounds(
    context: Context, node: ast.expr, in_order: bool, with_gaps: bool = False
) -> Counted | Listed:
    """Unless order matters, a zone is taken kind by kind, which keeps sums over it linear.

    `with_gaps`, rounds that are in order may have no copy of their item.
    """
    if (wrapper := _wrapper(context, node)) is None:
        value = context.evaluate(node)
        return rounds_of(context, value, in_order and not (with_gaps and isinstance(value, Sparse)))
    assert isinstance(node, ast.Call)
    argument, *others = [*node.args, *(one.value for one in node.keywords)]
    if wrapper is zip:
        sources = [rounds(context, one, in_order=True) for one in node.args]
        return _zipped(context, sources, context.test(others[-1]) if node.keywords else ops.FALSE)
    if wrapper is enumerate:
        inner = rounds(context, argument, in_order=True)
        start = number(context, context.evaluate(others[0])) if others else ops.ZERO
        return _numbered(inner, context.named(start))
    items = None if _wrapper(context, argument) else context.evaluate(argument)
    if items is None or (isinstance(items, Static) and isinstance(items.value, PieceType)):
        fix = "reverse a tuple of it, as in reversed(tuple(Card))."
        context.refuse("Python cannot reverse this", fix)
    return _backwards(context, rounds_of(context, items, in_order=True))


def _wrapper(context: Context, node: ast.expr) -> object:
    """`enumerate`, `reversed` or `zip`, if this is a call of one that fits."""
    match node:
        case ast.Call(ast.Name() as name, [_, *others], keywords):
            called = context.evaluate(name)
            function = called.value if isinstance(called, Static) else None
            extras = [*[""] * len(others), *(one.arg for one in keywords)]
            if (
                (function is reversed and not extras)
                or (function is enumerate and extras in ([], [""], ["start"]))
                or (function is zip and set(extras) <= {"", "strict"})
            ):
                return function
    return None


def card_by_card(source: Counted | Listed) -> Counted | Listed:
    """A row in its order, where it was to be taken kind by kind."""
    if isinstance(source, Counted) and source.row and source.copies:
        return Counted(source.row.size(), source.row.card_at)
    return source


def rounds_of(context: Context, value: Value, in_order: bool) -> Counted | Listed:
    match usable(context, value):
        case Group(items):
            return [(item, ops.TRUE) for item in items]
        case Picked(positions, truths):
            if in_order:
                fix = "loop over the positions, and test `position in subset`."
                context.refuse("a subset has no order", fix)
            return [(Static(at), truth) for at, truth in zip(positions, truths, strict=True)]
        case Span(start, times, step):
            return Counted(times, lambda n: scalar(ops.add(start, ops.mul(n, Const(step)))))
        case Static(of) if is_kind_class(of):
            if type(of).__iter__ not in (EnumType.__iter__, PieceType.__iter__):
                context.refuse(f"{of.__name__} has its own way to list its kinds", "drop that.")
            certain(context, "listing the kinds", lambda: len(of))
            return Counted(Const(len(of)), lambda n: scalar(n, of))
        case Place(ListOf(keys=None) as part, indexes, before):

            def item(at: Expr) -> Value:
                return storage.read(context, Place(part.item, (*indexes, at), before))

            return Counted(Const(part.length), item)
        case Sparse(times, find, codes) if not in_order:
            found = functools.cache(functools.partial(find, codes))
            return Counted(Const(times), lambda n: found(n)[0], lambda n: found(n)[1])
    if held := list_code(context, value):
        name = "the length of this list" + ", or of one that can take its place," * bool(
            held.family.shared
        )
        return Counted(held.size(), held.get, steady=((held.heap.lengths, name),))
    if isinstance(items := container(context, value), list | tuple | Mapping):
        return [(known(item), ops.TRUE) for item in items]
    zone = storage.zone_code(context, value)
    row = zone if isinstance(zone, storage.RowCode) else None
    if row and in_order:
        return Counted(row.size(), row.card_at, steady=((row.arrays.slots, row.zone.name),))
    if zone and not in_order:
        return Counted(zone.kinds, lambda n: scalar(n, zone.zone.sort.of), zone.copies_of, row)
    if zone:
        fix = "loop over the kinds, as in `for card in Card`, and use `bag.count(card)`."
        context.refuse("a bag has no order to loop in", fix)
    fix = (
        "loop over a range, a tuple, a list, the seats, an enum or piece class, an array or a row."
    )
    context.refuse("the rules language cannot loop over this", fix)
    return None


def bind(context: Context, target: ast.expr, value: Value) -> None:
    """Give a loop variable, or a tuple of them, its value."""
    if isinstance(target, ast.Name):
        context.frame.variables[target.id] = settled(context, value)
    else:
        for part, item in unpacked(context, target, value):
            bind(context, part, item)


def unpacked(context: Context, target: ast.expr, value: Value) -> list[tuple[ast.expr, Value]]:
    parts = target.elts if isinstance(target, ast.Tuple) else None
    if parts and (held := list_code(context, usable(context, value))):
        fits = ops.eq(held.size(), Const(len(parts)))
        context.check(fits, FaultKind.RANGE, f"the list does not have {len(parts)} items")
        last = max(held.family.capacity - 1, 0)
        value = Group(tuple(held.get(Const(min(at, last))) for at in range(len(parts))))
    if parts is None or not isinstance(value, Group) or len(value.items) != len(parts):
        context.refuse("this cannot be unpacked so", "assign a tuple to as many names as it has.")
    return list(zip(parts, value.items, strict=True))


def _numbered(inner: Counted | Listed, start: Expr) -> Counted | Listed:
    def pair(n: Expr, item: Value) -> Value:
        return Group((scalar(ops.add(start, n)), item))

    if isinstance(inner, list):
        return [(pair(Const(at), item), there) for at, (item, there) in enumerate(inner)]
    return Counted(inner.times, lambda n: pair(n, inner.item(n)), steady=inner.steady)


def _zipped(context: Context, sources: list[Counted | Listed], is_strict: Expr) -> Counted | Listed:
    def counted(source: Counted | Listed) -> Counted:
        if isinstance(source, Counted):
            return source
        items = [item for item, _ in source]
        return Counted(Const(len(items)), lambda n: pick_known(context, items, n, ""))

    loops = list(map(counted, sources))
    if is_strict != ops.FALSE and any(one.times != loops[0].times for one in loops):
        context.refuse("these are not known to have one length", "write strict=False.")
    if len(tuples := [one for one in sources if isinstance(one, list)]) == len(sources):
        rows = zip(*tuples, strict=False)
        return [(Group(tuple(item for item, _ in row)), ops.TRUE) for row in rows]
    times = context.named(functools.reduce(ops.least, [one.times for one in loops]))
    steady = tuple(array for one in loops for array in one.steady)
    return Counted(times, lambda n: Group(tuple(one.item(n) for one in loops)), steady=steady)


def _backwards(context: Context, inner: Counted | Listed) -> Counted | Listed:
    if isinstance(inner, list):
        return inner[::-1]

    def item(n: Expr) -> Value:
        from_end = ops.sub(ops.sub(inner.times, ops.ONE), n)
        return inner.item(context.named(ops.most(from_end, ops.ZERO)))

    return Counted(inner.times, item, steady=inner.steady)
