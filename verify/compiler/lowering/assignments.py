"""Assignments to variables, fields and items."""

import ast
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from verify.compiler.lowering import storage
from verify.compiler.lowering.attributes import item_of
from verify.compiler.lowering.context import Context
from verify.compiler.lowering.iteration import unpacked
from verify.compiler.lowering.list_methods import ListMethods, operated
from verify.compiler.lowering.lists import ListCode
from verify.compiler.lowering.operators import settled
from verify.compiler.lowering.values import Place, Pointer, Value
from verify.model.structure import ListOf, RecordOf
from verify.support.errors import suggestion


class _Slot(NamedTuple):
    read: Callable[[], Value]
    write: Callable[[Value], None]


def assign(context: Context, target: ast.expr, value: Value) -> None:
    if isinstance(target, ast.Tuple):
        for part, item in unpacked(context, target, value):
            assign(context, part, item)
    else:
        outer = context.enter(target)
        _slot(context, target).write(value)
        context.leave(outer)


def update(context: Context, target: ast.expr, operator: ast.operator, node: ast.expr) -> None:
    """`+=` and the like. A list is changed in place, which its other names see."""
    slot = _slot(context, target)
    old, value = slot.read(), context.evaluate(node)
    if not isinstance(old, Pointer):
        slot.write(settled(context, operated(context, operator, old, value)))
    elif isinstance(operator, ast.Add):
        ListMethods(context, old).extend(value)
        slot.write(old)
    else:
        context.refuse("only += changes a list in place", "write `items = items * n`.")


def _slot(context: Context, target: ast.expr) -> _Slot:
    if isinstance(target, ast.Name):
        name = target.id
        return _Slot(
            partial(context.evaluate, target),
            lambda new: context.frame.variables.update({name: new}),
        )
    has_owner = isinstance(target, ast.Attribute | ast.Subscript)
    owner = context.evaluate(target.value) if has_owner else None  # type: ignore[attr-defined]
    match target, owner:
        case ast.Attribute(attr=name), Place(RecordOf(fields=fields), indexes, before):
            if name not in fields:
                fix = f"declare it in the class. {suggestion(name, fields)}"
                context.refuse(f"{name} is not a field, so it cannot be changed", fix)
            place = Place(fields[name], indexes, before)
        case ast.Subscript(slice=ast.Slice()), _:
            context.refuse("a slice cannot be assigned to", "assign the items in a loop.")
        case ast.Subscript(slice=index), Place(ListOf()) as array:
            place = item_of(context, array, context.evaluate(index))
        case ast.Subscript(slice=index), Pointer() as pointer:
            return _item_slot(ListCode(context, pointer), context.evaluate(index))
        case _:
            fix = (
                "change only fields, and the items of arrays and of lists that are made in play; "
                "a row changes by append, pop and remove."
            )
            context.refuse("this cannot be assigned to", fix)
    return _Slot(partial(storage.read, context, place), partial(storage.write, context, place))


def _item_slot(items: ListCode, index: Value) -> _Slot:
    """The position is worked out for each access, since the length may change in between."""
    items.begin_change()
    return _Slot(
        lambda: items.get(items.position(index)), lambda new: items.put(items.position(index), new)
    )
