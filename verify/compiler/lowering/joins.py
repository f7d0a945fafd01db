"""Making one value out of several that arrive by different paths."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import TypeVar

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Expr, Local, Stmt
from verify.compiler.lowering.heaps import share
from verify.compiler.lowering.values import (
    Group,
    Picked,
    Place,
    Pointer,
    Scalar,
    Span,
    Sparse,
    Static,
    Text,
    Unusable,
    Value,
    as_scalar,
    common_type,
    is_text,
    same,
    scalar,
    text_codes,
)

V = TypeVar("V")
MIXED = Unusable(
    "this value has different types on different paths",
    "keep to one type; a number that may be None must never be negative.",
)


def combine(values: Sequence[Value], unite: Callable[[list[Expr]], Expr]) -> Value:
    """A value of the form that all of these share, with `unite` applied to their codes."""
    first = values[0]
    if unusable := next((one for one in values if isinstance(one, Unusable)), None):
        return unusable
    if isinstance(first, Static) and all(same(first, one) for one in values):
        return first
    if all(map(is_text, values)):
        texts = [codes for one in values if (codes := text_codes(one)) is not None]
        padded = zip_longest(*texts, fillvalue=ops.ZERO)
        return Text(
            tuple(unite(list(one)) for one in padded) if len(texts) == len(values) else None
        )
    if len(scalars := [s for one in values if (s := as_scalar(one))]) == len(values):
        common = common_type(scalars)
        return scalar(unite([one.code for one in scalars]), *common) if common else MIXED
    if groups := _all_of(Group, values, lambda one: len(one.items)):
        columns = zip(*(one.items for one in groups), strict=True)
        return Group(tuple(combine(column, unite) for column in columns))
    if places := _all_of(Place, values, lambda one: (one.part, one.before)):
        indexes = zip(*(one.indexes for one in places), strict=True)
        return replace(places[0], indexes=tuple(unite(list(column)) for column in indexes))
    if spans := _all_of(Span, values, lambda one: one.step):
        start, times = unite([one.start for one in spans]), unite([one.times for one in spans])
        return Span(start, times, spans[0].step)
    if subsets := _all_of(Picked, values, lambda one: one.positions):
        truths = zip(*(one.truths for one in subsets), strict=True)
        return replace(subsets[0], truths=tuple(unite(list(column)) for column in truths))
    if lists := _all_of(Pointer, values, lambda _: None):
        heaps = list(dict.fromkeys(one.heap for one in lists))
        heap = share(*heaps) if heaps[1:] else heaps[0]
        return Pointer(heap, unite([one.number for one in lists]))
    if sparse := _all_of(Sparse, values, lambda one: one.find):
        held = zip(*(one.codes for one in sparse), strict=True)
        return replace(sparse[0], codes=tuple(unite(list(column)) for column in held))
    if all(same(first, one) for one in values):
        return first
    if any(isinstance(one, Sparse) for one in values):
        return Unusable("these are other cells on other paths", "put each into list(…).")
    if all(isinstance(one, Place) for one in values):
        fix = "write the statement once in each branch of an `if`, or pass the field to a helper."
        return Unusable("this stands for different fields on different paths", fix)
    for one in values:
        if isinstance(one, Static) and not as_scalar(one) and not is_text(one):
            reason = f"a value in play cannot be this {type(one.value).__name__}: {one.value!r:.60}"
            fix = "use whole numbers, truths, members of a plain Enum, pieces, or tuples of these."
            return Unusable(reason, fix)
    return MIXED


def join(tails: Sequence[list[Stmt]], values: Sequence[Value], from_loop: bool = False) -> Value:
    """Assign each value at the end of its path. What leaves a loop always gets a variable."""

    def unite(codes: list[Expr]) -> Expr:
        low, high = min(code.low for code in codes), max(code.high for code in codes)
        if low == high:
            return ir.Const(low)
        if not from_loop and all(code == codes[0] for code in codes):
            return codes[0]
        local = Local("joined", low, high, joined=True)
        for tail, code in zip(tails, codes, strict=True):
            tail.append(ir.Assign(local, code))
        return local

    return combine(values, unite)


def join_variables(
    tails: Sequence[list[Stmt]], scopes: Sequence[dict[str, Value]]
) -> dict[str, Value]:
    joined: dict[str, Value] = {}
    for name in {name: None for scope in scopes for name in scope}:
        if all(name in scope for scope in scopes):
            values = [scope[name] for scope in scopes]
            unchanged = all(value is values[0] for value in values)
            joined[name] = values[0] if unchanged else join(tails, values)
        else:
            joined[name] = Unusable(f"{name} is not set on every path", "set it before the `if`.")
    return joined


def choose(test: Expr, a: Value, b: Value) -> Value:
    """`a if test else b`, for values that are both worked out."""
    return combine((a, b), lambda codes: ops.select(test, *codes))


def codes_of(value: Value) -> list[Expr]:
    """Every code in a value, in the order in which `combine` visits them."""
    match value:
        case Scalar():
            return [value.code]
        case Group():
            return [code for item in value.items for code in codes_of(item)]
        case Place():
            return list(value.indexes)
        case Span():
            return [value.start, value.times]
        case Picked():
            return list(value.truths)
        case Pointer():
            return [value.number]
        case Sparse():
            return list(value.codes)
    return []


def outline(value: Value) -> object:
    """Equal for two values whose types and bounds are."""
    if isinstance(value, Group):
        return tuple(map(outline, value.items))
    bounds = [(code.low, code.high) for code in codes_of(value)]
    if isinstance(value, Scalar):
        return bounds, value.of, value.optional
    return bounds, value.heap if isinstance(value, Pointer) else type(value)


def _all_of(of: type[V], values: Sequence[Value], form: Callable[[V], object]) -> list[V]:
    found: list[V] = [one for one in values if isinstance(one, of)]
    return found if len(found) == len(values) and len(set(map(form, found))) == 1 else []
