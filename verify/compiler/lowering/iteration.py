"""What a `for` can run over, in a statement or a comprehension."""

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import EnumType

from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Const, Expr
from verify.compiler.lowering import storage
from verify.compiler.lowering.constants import certain, container
from verify.compiler.lowering.context import Context
from verify.compiler.lowering.operators import settled, usable
from verify.compiler.lowering.values import Group, Picked, Place, Span, Static, Value, known, scalar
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


Listed = list[tuple[Value, Expr]]
"""A loop that is unrolled: each item, and whether it is there."""


def rounds(context: Context, node: ast.expr, in_order: bool) -> Counted | Listed:
    """Unless order matters, a zone is taken kind by kind, which keeps sums over it linear."""
    if (wrapper := _wrapper(context, node)) is None:
        return rounds_of(context, context.evaluate(node), in_order)
    assert isinstance(node, ast.Call)
    [argument] = node.args
    if wrapper is enumerate:
        return _numbered(rounds(context, argument, in_order=True))
    value = None if _wrapper(context, argument) else context.evaluate(argument)
    if value is None or (isinstance(value, Static) and isinstance(value.value, PieceType)):
        fix = "reverse a tuple of it, as in reversed(tuple(Card))."
        context.refuse("Python cannot reverse this", fix)
    return _backwards(context, rounds_of(context, value, in_order=True))


def _wrapper(context: Context, node: ast.expr) -> object:
    """`enumerate` or `reversed`, if this is a plain call of one."""
    match node:
        case ast.Call(ast.Name() as name, [_], []):
            called = context.evaluate(name)
            if isinstance(called, Static) and any(called.value is f for f in (enumerate, reversed)):
                return called.value
    return None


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
    if isinstance(items := container(context, value), list | tuple | Mapping):
        return [(known(item), ops.TRUE) for item in items]
    zone = storage.zone_code(context, value)
    row = zone if isinstance(zone, storage.RowCode) else None
    if row and in_order:
        return Counted(row.size(), row.card_at, row=row)
    if zone and not in_order:
        return Counted(zone.kinds, lambda n: scalar(n, zone.zone.sort.of), zone.copies_of, row)
    if zone:
        fix = "loop over the kinds, as in `for card in Card`, and use `bag.count(card)`."
        context.refuse("a bag has no order to loop in", fix)
    fix = "loop over a range, a tuple, the seats, an enum or piece class, an array or a row."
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
    if parts is None or not isinstance(value, Group) or len(value.items) != len(parts):
        context.refuse("this cannot be unpacked so", "assign a tuple to as many names as it has.")
    return list(zip(parts, value.items, strict=True))


def _numbered(inner: Counted | Listed) -> Counted | Listed:
    if isinstance(inner, list):
        return [(Group((Static(at), item)), there) for at, (item, there) in enumerate(inner)]
    return Counted(inner.times, lambda n: Group((scalar(n), inner.item(n))), row=inner.row)


def _backwards(context: Context, inner: Counted | Listed) -> Counted | Listed:
    if isinstance(inner, list):
        return inner[::-1]

    def item(n: Expr) -> Value:
        from_end = ops.sub(ops.sub(inner.times, ops.ONE), n)
        return inner.item(context.named(ops.most(from_end, ops.ZERO)))

    return Counted(inner.times, item, row=inner.row)
