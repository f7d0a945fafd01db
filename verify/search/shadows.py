"""Truths with two companions: how much has to change to make them true, and to make them false.

`a <= b` is `a - b` from true, `and` adds up, and `or` takes the nearer.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from verify.ir import ops
from verify.ir.nodes import Const, Expr, Operator

FAR = Const(2**20)


class Shadowed(NamedTuple):
    value: Expr
    to_true: Expr
    to_false: Expr


def plain(value: Expr) -> Shadowed:
    if isinstance(value, Const):
        return Shadowed(value, *((ops.ZERO, FAR) if value.value > 0 else (FAR, ops.ZERO)))
    return at_most(value, ops.ONE, value)


def at_most(value: Expr, a: Expr, b: Expr) -> Shadowed:
    excess = ops.sub(a, b)
    return Shadowed(value, ops.most(excess, ops.ZERO), ops.most(ops.sub(ops.ONE, excess), ops.ZERO))


def _not(a: Shadowed) -> Shadowed:
    return Shadowed(ops.negate(a.value), a.to_false, a.to_true)


def _and(a: Shadowed, b: Shadowed) -> Shadowed:
    value = ops.both(a.value, b.value)
    return Shadowed(value, ops.add(a.to_true, b.to_true), ops.least(a.to_false, b.to_false))


def _or(a: Shadowed, b: Shadowed) -> Shadowed:
    value = ops.either(a.value, b.value)
    return Shadowed(value, ops.least(a.to_true, b.to_true), ops.add(a.to_false, b.to_false))


def chosen(test: Shadowed, a: Shadowed, b: Shadowed) -> Shadowed:
    value = ops.select(test.value, a.value, b.value)
    ways = zip(a[1:], b[1:], strict=True)
    away = (ops.least(ops.add(test.to_true, x), ops.add(test.to_false, y)) for x, y in ways)
    return Shadowed(value, *away)


LOGIC: Mapping[Operator, Callable[..., Shadowed]] = {
    Operator.NOT: _not,
    Operator.AND: _and,
    Operator.OR: _or,
    Operator.SELECT: chosen,
}
