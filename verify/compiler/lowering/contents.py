"""All that a value holds at this moment, as codes."""

import itertools
from collections.abc import Sequence

from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Const, Expr
from verify.compiler.ir.observations import Form, Prefix
from verify.compiler.lowering import storage
from verify.compiler.lowering.context import Context
from verify.compiler.lowering.lists import list_code
from verify.compiler.lowering.operators import usable
from verify.compiler.lowering.values import Group, Picked, Place, Value, as_scalar
from verify.language.sorts import NONE, Sort
from verify.model.structure import BagOf, ListOf, RecordOf, RowOf


def first_of(context: Context, size: Expr, items: Sequence[Sequence[Expr]]) -> list[Expr]:
    """The length of a list and the codes of its items, with nothing of what lies past its end."""
    return [size] + [
        context.named(ops.select(ops.lt(Const(at), size), code, Const(NONE)))
        for at, codes in enumerate(items)
        for code in codes
    ]


def contents(context: Context, value: Value) -> tuple[Form, list[Expr]]:
    if held := list_code(context, value):
        size, parts = held.size(), [contents(context, item) for item in held.items()]
        forms = Prefix((Sort(int, 0, size.high), *(form for form, _ in parts)))
        return forms, first_of(context, size, [own for _, own in parts])
    match usable(context, value):
        case Group(items):
            parts = [contents(context, item) for item in items]
            return tuple(form for form, _ in parts), [code for _, own in parts for code in own]
        case Picked(positions, truths):
            return positions, list(truths)
        case Place(ListOf(item=item, length=length), indexes, before):
            places = [Place(item, (*indexes, Const(at)), before) for at in range(length)]
        case Place(RecordOf(fields=fields), indexes, before):
            places = [Place(field, indexes, before) for field in fields.values()]
        case Place(BagOf() | RowOf() as zone, indexes, before):
            return zone, [
                context.load(array, (*indexes, *map(Const, at)), before)
                for array in context.layout.arrays(zone)
                for at in itertools.product(*map(range, array.shape[len(indexes) :]))
            ]
        case _:
            if (one := as_scalar(value)) is None:
                fix = "name fields, zones, numbers, truths, cards, or tuples of these."
                context.refuse("this is nothing that a seat can learn", fix)
            return Sort(one.of, 0, 0, one.optional), [context.named(one.code)]
    return contents(context, Group(tuple(storage.read(context, place) for place in places)))
