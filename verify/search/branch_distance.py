"""Truths with two companions: how much has to change to make them true, and to make them false.

`a <= b` is `a - b` from true, `and` adds up, and `or` takes the nearer.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Const, Expr, Operator

FAR = Const(2**20)


class BranchDistance(NamedTuple):
    value: Expr
    to_true: Expr
    to_false: Expr


def plain(value: Expr) -> BranchDistance:
    if isinstance(value, Const):
        return BranchDistance(value, *((ops.ZERO, FAR) if value.value > 0 else (FAR, ops.ZERO)))
    return at_most(value, ops.ONE, value)


def at_most(value: Expr, a: Expr, b: Expr) -> BranchDistance:
    excess = ops.sub(a, b)
    return BranchDistance(
        value, ops.most(excess, ops.ZERO), ops.most(ops.sub(ops.ONE, excess), ops.ZERO)
    )


def _not(a: BranchDistance) -> BranchDistance:
    return BranchDistance(ops.negate(a.value), a.to_false, a.to_true)


def _and(a: BranchDistance, b: BranchDistance) -> BranchDistance:
    value = ops.both(a.value, b.value)
    return BranchDistance(value, ops.add(a.to_true, b.to_true), ops.least(a.to_false, b.to_false))


def _or(a: BranchDistance, b: BranchDistance) -> BranchDistance:
    value = ops.either(a.value, b.value)
    return BranchDistance(value, ops.least(a.to_true, b.to_true), ops.add(a.to_false, b.to_false))


def chosen(test: BranchDistance, a: BranchDistance, b: BranchDistance) -> BranchDistance:
    value = ops.select(test.value, a.value, b.value)
    ways = zip(a[1:], b[1:], strict=True)
    away = (ops.least(ops.add(test.to_true, x), ops.add(test.to_false, y)) for x, y in ways)
    return BranchDistance(value, *away)


LOGIC: Mapping[Operator, Callable[..., BranchDistance]] = {
    Operator.NOT: _not,
    Operator.AND: _and,
    Operator.OR: _or,
    Operator.SELECT: chosen,
}
