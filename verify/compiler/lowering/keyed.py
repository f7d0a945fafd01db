"""The calls that take a `key`: `sorted`, a list's `sort`, `min` and `max`."""

import ast
import functools
from collections.abc import Callable

from verify.compiler.ir import ops
from verify.compiler.lowering.comprehensions import Key, each, each_of, extreme_by, listed, sort
from verify.compiler.lowering.context import Context
from verify.compiler.lowering.lists import ListCode
from verify.compiler.lowering.operators import settled
from verify.compiler.lowering.values import NOTHING, Group, Method, Pointer, Static, Value

NamedKey = Callable[[Context, ast.expr], Key]
"""Lowers a key that is no lambda."""


def keyed_call(
    context: Context, callee: Static | Method, node: ast.Call, named_key: NamedKey
) -> Value | None:
    """None if it is no such call."""
    options = {one.arg: one.value for one in node.keywords}
    function = callee.value if isinstance(callee, Static) else None

    def require_only(fits: bool, other: str) -> None:
        if not fits or set(options) - {"key", other}:
            context.refuse("this call does not fit", f"give the items, and key= or {other}=.")

    def key() -> Key:
        return _key(context, options["key"], named_key) if "key" in options else lambda item: item

    def in_order(items: ListCode) -> None:
        with context.comprehension(node):
            is_reversed = context.test(options["reverse"]) if "reverse" in options else ops.FALSE
        sort(context, items, key(), context.named(is_reversed))

    if (
        isinstance(callee, Method)
        and isinstance(callee.receiver, Pointer)
        and callee.name == "sort"
    ):
        require_only(not node.args, "reverse")
        items = ListCode(context, callee.receiver)
        items.begin_change()
        in_order(items)
        return NOTHING
    if function is sorted:
        require_only(len(node.args) == 1, "reverse")
        in_order(items := listed(context, node.args[0]))
        return items.pointer
    if not (function is min or function is max) or "key" not in options:
        return None
    require_only(len(node.args) == 1 or (len(node.args) > 1 and len(options) == 1), "default")
    source = functools.partial(each, context, node.args[0])
    if node.args[1:]:
        given = Group(tuple(settled(context, context.evaluate(one)) for one in node.args))
        source = functools.partial(each_of, context, given)
    with context.comprehension(node):
        default = (
            settled(context, context.evaluate(options["default"])) if len(options) > 1 else None
        )
    return extreme_by(context, source, key(), function is max, default)


def _key(context: Context, node: ast.expr, named_key: NamedKey) -> Key:
    match node:
        case ast.Lambda(ast.arguments([], [parameter], None, [], [], None, []), body):

            def apply(item: Value) -> Value:
                context.frame.variables[parameter.arg] = item
                return context.evaluate(body)

        case ast.Lambda():
            context.refuse("a key takes one plain parameter", "write key=lambda item: ….")
        case _:
            with context.comprehension(node):
                named = named_key(context, node)

            def apply(item: Value) -> Value:
                return named(item)

    def key(item: Value) -> Value:
        with context.comprehension(node):
            return apply(item)

    return key
