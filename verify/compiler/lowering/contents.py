"""All that a value holds at this moment, as codes."""

import itertools

from verify.compiler.ir.nodes import Const, Expr
from verify.compiler.ir.observations import Form
from verify.compiler.lowering import storage
from verify.compiler.lowering.context import Context
from verify.compiler.lowering.operators import usable
from verify.compiler.lowering.values import Group, Picked, Place, Value, as_scalar
from verify.language.sorts import Sort
from verify.model.structure import BagOf, ListOf, RecordOf, RowOf


def contents(context: Context, value: Value) -> tuple[Form, list[Expr]]:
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
