"""Texts for narration and reasons. No engine needs them, but making one can fail."""

import ast
import functools

from verify.compiler.lowering.constants import certain
from verify.compiler.lowering.context import Context
from verify.compiler.lowering.operators import (
    tabulate,
    usable,
)
from verify.compiler.lowering.values import (
    Group,
    Method,
    Place,
    Scalar,
    Static,
    Text,
    Value,
    is_text,
)
from verify.model.annotations import is_kind_class
from verify.model.structure import ListOf, RecordOf


def as_text(context: Context, value: Value, template: str = "{!s}") -> Value:
    """`template` is how Python formats the value."""
    match usable(context, value):
        case Scalar(of=of) as kind if is_kind_class(of):
            tabulate(context, kind, lambda one: bool(template.format(one)), "this text")
        case Scalar(of=of, optional=optional):
            for sample in (of(0), *[None] * optional):
                certain(context, "this format", functools.partial(template.format, sample))
        case Static(constant):
            certain(context, "this format", lambda: template.format(constant))
        case Place(RecordOf() | ListOf(item=RecordOf())) | Method():
            context.refuse("this has no text", "name its fields one by one.")
        case other:
            certain(context, "this format", lambda: template.format("" if is_text(other) else ()))
            for item in other.items if isinstance(other, Group) else ():
                as_text(context, item, "{!r}")
    return Text()


def formatted(context: Context, part: ast.FormattedValue) -> None:
    value = context.evaluate(part.value)
    parts = part.format_spec.values if isinstance(part.format_spec, ast.JoinedStr) else []
    if not all(isinstance(one, ast.Constant) for one in parts):
        context.refuse("a format that changes is outside the rules language", "drop the `:…`.")
    conversion = f"!{chr(part.conversion)}" if part.conversion > 0 else ""
    spec = "".join(ast.literal_eval(one) for one in parts)
    as_text(context, value, f"{{{conversion}:{spec}}}")
