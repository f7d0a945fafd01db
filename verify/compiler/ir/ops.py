"""Building expressions, with constants folded and bounds worked out."""

import math
import operator
from collections.abc import Callable

from verify.compiler.ir.nodes import UNBOUNDED, Const, Expr, Op, Operator

FALSE, TRUE = ZERO, ONE = Const(0), Const(1)

MEANING: dict[Operator, Callable[..., int]] = {
    Operator.ADD: operator.add,
    Operator.SUB: operator.sub,
    Operator.MUL: operator.mul,
    Operator.DIV: operator.floordiv,
    Operator.MOD: operator.mod,
    Operator.MIN: min,
    Operator.MAX: max,
    Operator.EQ: lambda a, b: int(a == b),
    Operator.LT: lambda a, b: int(a < b),
    Operator.LE: lambda a, b: int(a <= b),
    Operator.AND: operator.and_,
    Operator.OR: operator.or_,
    Operator.NOT: lambda a: 1 - a,
    Operator.SELECT: lambda test, a, b: a if test else b,
}


def is_bounded(a: Expr) -> bool:
    return a.low > -UNBOUNDED and a.high < UNBOUNDED


def clamped(low: float, high: float) -> tuple[int, int]:
    """Bounds near the limit of a machine word count as none."""
    if low < -(2**62) or high > 2**62:
        return (0 if low >= 0 else -UNBOUNDED), (0 if high <= 0 else UNBOUNDED)
    return int(low), int(high)


def _low(a: Expr) -> float:
    """UNBOUNDED only marks that no bound is known, and must not be reckoned with."""
    return a.low if a.low > -UNBOUNDED or isinstance(a, Const) else -math.inf


def _high(a: Expr) -> float:
    return a.high if a.high < UNBOUNDED or isinstance(a, Const) else math.inf


def _op(kind: Operator, operands: tuple[Expr, ...], low: float, high: float) -> Expr:
    return Const(int(low)) if low == high else Op(kind, operands, *clamped(low, high))


def _plus(x: float, y: float) -> float:
    return x if abs(x) == math.inf else y if abs(y) == math.inf else x + y


def _times(x: float, y: float) -> float:
    if x and y and math.inf in (abs(x), abs(y)):
        return math.inf if (x > 0) == (y > 0) else -math.inf
    return x * y if x and y else 0


def add(a: Expr, b: Expr) -> Expr:
    if ZERO in (a, b):
        return b if a == ZERO else a
    return _op(Operator.ADD, (a, b), _plus(_low(a), _low(b)), _plus(_high(a), _high(b)))


def sub(a: Expr, b: Expr) -> Expr:
    if b == ZERO:
        return a
    return _op(Operator.SUB, (a, b), _plus(_low(a), -_high(b)), _plus(_high(a), -_low(b)))


def mul(a: Expr, b: Expr) -> Expr:
    if ONE in (a, b):
        return b if a == ONE else a
    corners = [_times(x, y) for x in (_low(a), _high(a)) for y in (_low(b), _high(b))]
    return _op(Operator.MUL, (a, b), min(corners), max(corners))


def div(a: Expr, b: Expr) -> Expr:
    if b == ZERO:
        return ZERO
    if (b.low > 0 or b.high < 0) and is_bounded(a) and is_bounded(b):
        corners = [x // y for x in (a.low, a.high) for y in (b.low, b.high)]
        return _op(Operator.DIV, (a, b), min(corners), max(corners))
    most = max(-_low(a), _high(a))
    return _op(Operator.DIV, (a, b), 0 if min(a.low, b.low) >= 0 else -most, most)


def mod(a: Expr, b: Expr) -> Expr:
    if isinstance(b, Const) and (b == ZERO or isinstance(a, Const)):
        return Const(a.low % b.value) if b.value else ZERO
    if a.low >= 0 and _high(a) < _low(b):
        return a
    return _op(Operator.MOD, (a, b), min(0, _low(b) + 1), max(0, _high(b) - 1))


def least(a: Expr, b: Expr) -> Expr:
    return _op(Operator.MIN, (a, b), min(_low(a), _low(b)), min(_high(a), _high(b)))


def most(a: Expr, b: Expr) -> Expr:
    return _op(Operator.MAX, (a, b), max(_low(a), _low(b)), max(_high(a), _high(b)))


def eq(a: Expr, b: Expr) -> Expr:
    return _op(Operator.EQ, (a, b), a == b, _low(a) <= _high(b) and _low(b) <= _high(a))


def lt(a: Expr, b: Expr) -> Expr:
    return _op(Operator.LT, (a, b), _high(a) < _low(b), _low(a) < _high(b))


def le(a: Expr, b: Expr) -> Expr:
    return _op(Operator.LE, (a, b), _high(a) <= _low(b), _low(a) <= _high(b))


def negate(a: Expr) -> Expr:
    if isinstance(a, Op) and a.operator is Operator.NOT:
        return a.operands[0]
    return _op(Operator.NOT, (a,), 1 - a.high, 1 - a.low)


def ne(a: Expr, b: Expr) -> Expr:
    return negate(eq(a, b))


def both(a: Expr, b: Expr) -> Expr:
    if TRUE in (a, b):
        return b if a == TRUE else a
    return _op(Operator.AND, (a, b), min(a.low, b.low), min(a.high, b.high))


def either(a: Expr, b: Expr) -> Expr:
    if FALSE in (a, b):
        return b if a == FALSE else a
    return _op(Operator.OR, (a, b), max(a.low, b.low), max(a.high, b.high))


def select(test: Expr, a: Expr, b: Expr) -> Expr:
    if isinstance(test, Const) or a == b:
        return b if test == FALSE else a
    return _op(Operator.SELECT, (test, a, b), min(_low(a), _low(b)), max(_high(a), _high(b)))


def within(a: Expr, low: int, high: int) -> Expr:
    return both(le(Const(low), a), TRUE if high == UNBOUNDED else le(a, Const(high)))
