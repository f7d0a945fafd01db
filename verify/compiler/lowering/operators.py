"""Arithmetic, comparison and truth, with Python's meaning."""

import ast
import functools
import itertools
from collections.abc import Callable, Sequence
from types import NoneType, WrapperDescriptorType
from typing import Any

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Const, Expr
from verify.compiler.lowering.constants import certain, worked_out
from verify.compiler.lowering.context import Context, is_harmless
from verify.compiler.lowering.joins import choose, combine, join
from verify.compiler.lowering.values import (
    REFUSED,
    Group,
    Method,
    Scalar,
    Static,
    Unusable,
    Value,
    as_scalar,
    codes_by_identity,
    concatenated,
    is_none,
    is_text,
    same,
    scalar,
)
from verify.language.faults import FaultKind
from verify.language.sorts import NONE
from verify.model.annotations import is_kind_class
from verify.support.errors import FollowOn

ARITHMETIC: dict[type, Callable[[Expr, Expr], Expr]] = {
    ast.Add: ops.add,
    ast.Sub: ops.sub,
    ast.Mult: ops.mul,
    ast.FloorDiv: ops.div,
    ast.Mod: ops.mod,
}


def usable(context: Context, value: Value) -> Value:
    if value is REFUSED:
        raise FollowOn(context.where, REFUSED.reason, REFUSED.fix)
    if type(value) is Unusable:
        context.refuse(value.reason, value.fix)
    return value


def settled(context: Context, value: Value) -> Value:
    """A value with each of its codes in a variable, so that using it twice costs nothing."""
    if type(value) is Static:
        return value
    if type(value) is Scalar:
        return scalar(context.named(value.code), value.of, value.optional)
    return combine([value], lambda codes: context.named(codes[0]))


def present(context: Context, value: Scalar) -> Expr:
    """The code of a value that must not be None."""
    if not value.optional:
        return value.code
    message = "a value that is None is used"
    return context.checked(value.code, 0, max(value.code.high, 0), FaultKind.RANGE, message)


def number(context: Context, value: Value) -> Expr:
    one = as_scalar(usable(context, value))
    if one is None or one.of not in (int, bool, NoneType):
        fix = "use whole numbers; for a card or an enum, use one of its numeric attributes."
        context.refuse("this is not a whole number of a size that the engines can hold", fix)
    return present(context, one)


def kind_code(context: Context, value: Value, of: Any) -> Expr:
    one = as_kind(context, value, of)
    if one is None:
        context.refuse(f"this is not a {of.__name__}", f"give a {of.__name__} here.")
    if one.code.low < NONE:
        return context.checked(one.code, 0, len(of) - 1, FaultKind.RANGE, f"no {of.__name__}")
    return present(context, one)


def as_kind(context: Context, value: Value, of: Any) -> Scalar | None:
    """The value by the codes of a class that shares kinds with its own. Others get -2."""
    one = as_scalar(usable(context, value))
    if one is None or one.of in (of, NoneType):
        return one
    codes = [codes_by_identity(of).get(kind, NONE - 1) for kind in codes_by_identity(one.of)]
    if max(codes, default=NONE) < 0:
        return None
    code = context.look_up([NONE, *codes], context.named(ops.sub(one.code, Const(NONE))))
    return Scalar(context.named(code), of, one.optional)


def branch(context: Context, test: Expr, a: Callable[[], Value], b: Callable[[], Value]) -> Value:
    if isinstance(test, Const):
        return a() if test.value else b()
    test = context.named(test)
    (then, yes), (otherwise, no) = context.attempt(a), context.attempt(b)
    if is_harmless(then) and is_harmless(otherwise):
        context.run_ahead(then, test)
        context.run_ahead(otherwise, ops.negate(test))
        return usable(context, choose(test, yes, no))
    context.emit(ir.If(test, then, otherwise))
    return usable(context, join((then, otherwise), (yes, no)))


def arithmetic(context: Context, operator: ast.operator, left: Value, right: Value) -> Value:
    if isinstance(operator, ast.Add) and isinstance(left, Group) and isinstance(right, Group):
        return Group(left.items + right.items)
    if isinstance(operator, ast.Add) and is_text(left) and is_text(right):
        return concatenated((left, right))
    if isinstance(operator, ast.Pow):
        base, power = number(context, left), number(context, right)
        if isinstance(power, Const) and 0 <= power.value <= 62:
            factors = [ops.ONE, *[context.named(base)] * power.value]
            return scalar(functools.reduce(ops.mul, factors))
        context.refuse("an exponent must be a constant from 0 to 62", "look it up in a tuple.")
    if type(operator) not in ARITHMETIC:
        fix = "use + - * // % on whole numbers, ** with a small constant, and and/or on truths."
        context.refuse("this operator is outside the rules language", fix)
    a, b = number(context, left), number(context, right)
    if isinstance(operator, ast.FloorDiv | ast.Mod):
        b = context.named(b)
        context.check(ops.ne(b, ops.ZERO), FaultKind.RANGE, "division by zero")
        if b.low <= 0 <= b.high:
            # In a variable, so that it is never worked out where the check has not run.
            return scalar(context.named(ARITHMETIC[type(operator)](a, b)))
    return scalar(ARITHMETIC[type(operator)](a, b))


def equal(context: Context, left: Value, right: Value, by_identity: bool = False) -> Expr:
    left, right = usable(context, left), usable(context, right)
    if isinstance(left, Group) and isinstance(right, Group):
        if len(left.items) != len(right.items):
            return ops.FALSE
        pairs = zip(left.items, right.items, strict=True)
        return conjunction(context, [equal(context, a, b) for a, b in pairs])
    for method in (one for one in (left, right) if isinstance(one, Method)):
        context.refuse(f"{method.name} is a method", f"call it: {method.name}(…).")
    a, b = as_scalar(left), as_scalar(right)
    if not by_identity:
        for value, one in ((left, a), (right, b)):
            _require_plain_equality(context, value, one)
    if a is None or b is None:
        if isinstance(left, Static) and isinstance(right, Static):
            return number(context, certain(context, "==", lambda: left.value == right.value))
        if same(left, Static(None)) or same(right, Static(None)):
            return ops.FALSE
        fix = "compare numbers, cards or tuples; for zones, compare their counts of each kind."
        context.refuse("these cannot be compared", fix)
    a = as_kind(context, a, b.of) or a
    if {a.of, b.of} - {int, bool} and a.of is not b.of:
        if NoneType not in (a.of, b.of):
            reason = f"a {a.of.__name__} is never equal to a {b.of.__name__}"
            context.refuse(reason, "compare values of one type.")
        return ops.both(is_none(a), is_none(b))
    if a.optional != b.optional and max(a.code.low, b.code.low) < 0:
        # The code of None is also the number -1.
        return ops.both(ops.eq(a.code, b.code), ops.le(ops.ZERO, a.code))
    return ops.eq(a.code, b.code)


def _require_plain_equality(context: Context, value: Value, one: Scalar | None) -> None:
    """`==`, `!=` and `in` are lowered alike, which is right only if they go by the value."""
    if one and is_kind_class(one.of):
        of, is_plain = one.of, _equals_only_itself(one.of)
    elif isinstance(value, Static):
        of = type(value.value)
        is_plain = all(isinstance(it, WrapperDescriptorType) for it in (of.__eq__, of.__ne__))
    else:
        return
    if not is_plain:
        reason = f"{of.__name__} has its own idea of ==, which only CPython would heed"
        context.refuse(reason, "compare with `is`, or give that method a plain name and call it.")


@functools.lru_cache(maxsize=256)
def _equals_only_itself(of: Any) -> bool:
    types: set[Any] = set(map(type, of))
    if all(one.__eq__ is object.__eq__ and one.__ne__ is object.__ne__ for one in types):
        return True
    pairs = itertools.product((*of, None), repeat=2)
    try:
        return all((a == b, a != b) == (a is b, a is not b) for a, b in pairs)
    except Exception:
        return False


def less(context: Context, left: Value, right: Value, or_equal: bool) -> Expr:
    if isinstance(left, Group) and isinstance(right, Group):
        result: Expr = Const(int(len(left.items) < len(right.items) + or_equal))
        for a, b in reversed(list(zip(left.items, right.items, strict=False))):
            if any(one and one.optional for one in map(as_scalar, (a, b))):
                context.refuse("tuples with None in them have no order", "use -1 for None.")
            a, b = settled(context, a), settled(context, b)
            ties = ops.both(equal(context, a, b), result)
            result = context.named(ops.either(less(context, a, b, False), ties))
        return result
    return (ops.le if or_equal else ops.lt)(number(context, left), number(context, right))


def conjunction(context: Context, truths: Sequence[Expr]) -> Expr:
    result: Expr = ops.TRUE
    for one in truths:
        result = context.named(ops.both(result, one))
    return result


def scalar_truth(context: Context, value: Scalar) -> Expr:
    if is_kind_class(value.of) and any(_has_own_truth(type(kind)) for kind in value.of):
        return number(context, tabulate(context, value, bool, "its truth"))
    if value.of not in (int, bool):
        return ops.negate(is_none(value))
    if value.optional:
        return ops.lt(ops.ZERO, value.code)
    return value.code if value.of is bool else ops.ne(value.code, ops.ZERO)


def _has_own_truth(of: type) -> bool:
    return any({"__bool__", "__len__"} & vars(base).keys() for base in of.__mro__)


def tabulate(context: Context, kind: Scalar, function: Callable[[Any], Any], what: str) -> Value:
    """A Python function of a card, an enum or a truth, worked out now for each of its values."""
    values = [None] * kind.optional + ([False, True] if kind.of is bool else list(kind.of))
    results = worked_out(context, what, (functools.partial(function, one) for one in values))
    if all(isinstance(one, Exception) for one in results):
        context.refuse(f"{what} fails with {type(results[-1]).__name__}: {results[-1]}", "mend it.")
    if kind.optional and isinstance(results[0], Exception):
        index, results = present(context, kind), results[1:]
    else:
        index = ops.add(kind.code, Const(int(kind.optional)))
    items = [None if isinstance(one, Exception) else one for one in results]
    return pick_known(context, items, context.named(index), f"{what} is missing here")


def pick_known(context: Context, items: Sequence[Value | None], index: Expr, missing: str) -> Value:
    """`items[index]`, for an index that is within them. An item that is None is a fault."""
    defined = context.look_up([int(one is not None) for one in items], index)
    context.check(defined, FaultKind.RANGE, missing)
    filler = next(one for one in items if one is not None)
    if isinstance(index, Const):
        return items[index.value] or filler

    def unite(codes: list[Expr]) -> Expr:
        if all(isinstance(code, Const) for code in codes):
            return context.look_up([code.low for code in codes], index)
        chosen = codes[index.high]
        for at in reversed(range(index.low, index.high)):
            chosen = context.named(ops.select(ops.eq(index, Const(at)), codes[at], chosen))
        return chosen

    return usable(context, combine([one or filler for one in items], unite))
