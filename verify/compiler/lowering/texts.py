"""Texts for narration and reasons. Making one can fail, and what it is made of can leak."""

import ast
import functools

from verify.compiler.lowering.constants import certain
from verify.compiler.lowering.contents import contents, first_of
from verify.compiler.lowering.context import Context
from verify.compiler.lowering.lists import list_code
from verify.compiler.lowering.operators import (
    tabulate,
    usable,
)
from verify.compiler.lowering.values import (
    Allowance,
    Group,
    Method,
    Place,
    Scalar,
    Span,
    Static,
    Text,
    Value,
    concatenated,
    is_text,
    tag,
    text_codes,
)
from verify.model.annotations import is_kind_class
from verify.model.structure import ListOf, RecordOf


def as_text(context: Context, value: Value, template: str = "{!s}") -> Value:
    """`template` is how Python formats the value."""
    match value := usable(context, value):
        case Scalar(of=of) as kind if is_kind_class(of):
            return concatenated([tabulate(context, kind, template.format, "this text")])
        case Scalar(of=of, optional=optional):
            for sample in (of(0), *[None] * optional):
                certain(context, "this format", functools.partial(template.format, sample))
        case Static(constant):
            return concatenated(
                [certain(context, "this format", lambda: template.format(constant))]
            )
        case Place(RecordOf() | ListOf(item=RecordOf())) | Method() | Allowance():
            context.refuse("this has no text", "name its fields one by one.")
        case other:
            certain(context, "this format", lambda: template.format("" if is_text(other) else ()))
    if isinstance(value, Text | Group):
        items = value.items if isinstance(value, Group) else ()
        inner = [as_text(context, item, "{!r}") for item in items] if items else [value]
        ends = (Text((tag(template, type(value), end),)) for end in "()")
        return concatenated([next(ends), *filter(is_text, inner), next(ends)])
    if held := list_code(context, value):
        texts = [text_codes(as_text(context, item, "{!r}")) or () for item in held.items()]
        codes = first_of(context, held.size(), texts)
        return Text((tag(template, type(value), len(codes)), *codes))
    if isinstance(value, Span):
        return Text((tag(template, "range", value.step), value.start, value.times))
    _, codes = contents(context, value)
    what = value.part.name if isinstance(value, Place) else getattr(value, "of", "subset")
    return Text((tag(template, what, len(codes), getattr(value, "optional", "")), *codes))


def formatted(context: Context, part: ast.FormattedValue) -> Value:
    value = context.evaluate(part.value)
    parts = part.format_spec.values if isinstance(part.format_spec, ast.JoinedStr) else []
    if not all(isinstance(one, ast.Constant) for one in parts):
        context.refuse("a format that changes is outside the rules language", "drop the `:…`.")
    conversion = f"!{chr(part.conversion)}" if part.conversion > 0 else ""
    spec = "".join(ast.literal_eval(one) for one in parts)
    return as_text(context, value, f"{{{conversion}:{spec}}}")
