"""Making a piece, and asking for its class."""

import functools
import inspect
import itertools
from collections.abc import Mapping, Sequence
from typing import Any

from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Const, Expr
from verify.compiler.lowering.constants import certain, worked_out
from verify.compiler.lowering.context import Context
from verify.compiler.lowering.operators import (
    pick_known,
    tabulate,
)
from verify.compiler.lowering.values import (
    Group,
    Scalar,
    Static,
    Value,
    as_scalar,
    scalar,
)
from verify.language.faults import FaultKind
from verify.language.pieces import Piece, fields_of
from verify.model.annotations import is_kind_class

MOST_PIECES = 100_001


def make_piece(
    context: Context, of: type[Piece], arguments: Sequence[Value], named: Mapping[str, Value]
) -> Value:
    """A piece from its fields, looked up among all the values that the arguments can have."""
    index: Expr = ops.ZERO
    domains: list[list[Any]] = []
    missing = f"there is no such {of.__name__}"
    certain(context, "listing the kinds", lambda: len(of))
    numbers = [n for kind in of for n in fields_of(kind) if isinstance(n, int)] or [0]
    for value in (*arguments, *named.values()):
        if isinstance(value, Static):
            domains.append([value.value])
            continue
        if not isinstance(value, Scalar):
            context.refuse("a piece's fields are single values", "pass numbers, enums or truths.")
        code = value.code
        if value.of is int and not value.optional and _keeps_its_fields(of):
            code = context.checked(code, min(numbers), max(numbers), FaultKind.RANGE, missing)
        if (index.high + 1) * (code.high - code.low + 1) > MOST_PIECES:
            context.refuse("too many pieces could be meant", "make more of the fields constant.")
        options = (
            scalar(Const(n), value.of, value.optional) for n in range(code.low, code.high + 1)
        )
        domains.append([one.value for one in options if isinstance(one, Static)])
        index = ops.add(ops.mul(index, Const(len(domains[-1]))), ops.sub(code, Const(code.low)))
    try:
        inspect.signature(of.__init__).bind(of, *arguments, **named)
    except TypeError as error:
        context.refuse(f"this call does not fit: {error}", "mend its arguments.")
    made: list[Value | None] = []
    for fields in itertools.product(*domains):
        keywords = dict(zip(named, fields[len(arguments) :], strict=True))
        making = functools.partial(of, *fields[: len(arguments)], **keywords)
        [piece] = worked_out(context, f"making a {of.__name__}", [making])
        made.append(None if isinstance(piece, Exception) else piece)
    if not any(made):
        context.check(ops.FALSE, FaultKind.RANGE, missing)
        return Static(next(iter(of)))
    return pick_known(context, made, context.named(index), missing)


def _keeps_its_fields(of: type[Piece]) -> bool:
    """If so, a number that no kind has makes no piece."""
    is_rewritten = hasattr(of, "__post_init__") or of.__new__ is not object.__new__
    is_generated = of.__init__.__code__.co_filename == Piece.__init__.__code__.co_filename
    has_fractions = any(isinstance(n, float) for kind in of for n in fields_of(kind))
    return is_generated and not is_rewritten and not has_fractions


def is_instance(context: Context, value: Value, classes: Value, /) -> Value:
    wanted = classes.items if isinstance(classes, Group) else (classes,)
    of = tuple(one.value for one in wanted if isinstance(one, Static))
    kind = as_scalar(value)
    if len(of) < len(wanted) or not (kind and is_kind_class(kind.of)):
        context.refuse("isinstance takes a card and its classes", "compare with `is` or ==.")
    return tabulate(context, kind, lambda one: isinstance(one, of), "isinstance")
