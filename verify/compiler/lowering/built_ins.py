"""The built-in functions that take their arguments as values."""

import ast
from collections.abc import Callable

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Const, Expr
from verify.compiler.lowering import folds, storage
from verify.compiler.lowering.constants import certain, container
from verify.compiler.lowering.context import Context
from verify.compiler.lowering.joins import choose
from verify.compiler.lowering.list_methods import concatenated_lists
from verify.compiler.lowering.lists import ListCode
from verify.compiler.lowering.operators import (
    arithmetic,
    less,
    number,
    settled,
    usable,
)
from verify.compiler.lowering.pieces import is_instance
from verify.compiler.lowering.texts import as_text
from verify.compiler.lowering.values import (
    Group,
    Picked,
    Place,
    Pointer,
    Span,
    Sparse,
    Static,
    Value,
    scalar,
)
from verify.compiler.lowering.while_loops import new_limit
from verify.language.limits import Limit
from verify.model.annotations import is_kind_class
from verify.model.structure import ListOf


def length(context: Context, value: Value) -> Expr:
    match usable(context, value):
        case Group(items):
            return Const(len(items))
        case Span(times=times):
            return times
        case Picked(truths=truths):
            total: Expr = ops.ZERO
            for one in truths:
                total = ops.add(total, one)
            return total
        case Pointer() as pointer:
            return ListCode(context, pointer).size()
        case Sparse(candidates, find, codes):
            count = ir.Local("size", 0, candidates, joined=True)
            context.emit(ir.Assign(count, ops.ZERO))
            with context.repeat(Const(candidates)) as n:
                context.emit(ir.Assign(count, ops.add(count, find(codes, n)[1])))
            return count
        case Place(ListOf(length=size)):
            return Const(size)
        case Static(constant) if is_kind_class(constant) or container(context, value) is not None:
            return number(context, certain(context, "its length", lambda: len(constant)))
    zone = storage.zone_code(context, value)
    return zone.size() if zone else context.refuse("this has no length", "use a zone or a tuple.")


def _range(
    context: Context, first: Value, second: Value | None = None, third: Value | None = None, /
) -> Value:
    start = number(context, first) if second else ops.ZERO
    stop, step = number(context, second or first), number(context, third) if third else ops.ONE
    if not isinstance(step, Const) or step.value == 0:
        context.refuse("a range needs a constant step", "use a number such as 1 or -1.")
    distance = ops.sub(stop, start) if step.value > 0 else ops.sub(start, stop)
    stride = abs(step.value)
    times = (
        distance if stride == 1 else ops.div(ops.add(distance, Const(stride - 1)), Const(stride))
    )
    return Span(start, context.named(ops.most(times, ops.ZERO)), step.value)


def _abs(context: Context, value: Value, /) -> Value:
    one = number(context, value)
    return scalar(ops.most(ops.most(one, ops.sub(ops.ZERO, one)), ops.ZERO))


def _divmod(context: Context, a: Value, b: Value, /) -> Value:
    return Group(tuple(arithmetic(context, op, a, b) for op in (ast.FloorDiv(), ast.Mod())))


def _extreme(is_max: bool) -> Callable[..., Value]:
    def lower(context: Context, first: Value, second: Value, /, *others: Value) -> Value:
        best = folds.orderable(context, first)
        for one in (folds.orderable(context, value) for value in (second, *others)):
            if isinstance(one, Group):
                better = (
                    less(context, best, one, False) if is_max else less(context, one, best, False)
                )
                best = usable(context, choose(context.named(better), one, best))
            else:
                pair = number(context, best), number(context, one)
                best = scalar(ops.most(*pair) if is_max else ops.least(*pair))
            best = settled(context, best)
        return best

    return lower


PLAIN: dict[object, Callable[..., Value]] = {
    Limit: new_limit,
    list: lambda context, /: concatenated_lists(context),
    abs: _abs,
    divmod: _divmod,
    int: lambda context, value, /: scalar(number(context, value)),
    isinstance: is_instance,
    str: lambda context, value, /: as_text(context, value),
    len: lambda context, value, /: scalar(length(context, value)),
    max: _extreme(is_max=True),
    min: _extreme(is_max=False),
    range: _range,
}
