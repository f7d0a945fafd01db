"""`tell`, `reveal` and `sees`."""

import functools
from collections.abc import Sequence
from types import NoneType

from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Expr, Say
from verify.compiler.lowering.contents import contents
from verify.compiler.lowering.context import COMPREHENSION, Context
from verify.compiler.lowering.operators import equal, usable
from verify.compiler.lowering.values import (
    Group,
    Place,
    Static,
    Text,
    Value,
    as_scalar,
    is_none,
    is_text,
    text_codes,
)
from verify.model.audiences import Audience
from verify.model.reveals import reveal_text
from verify.support.errors import suggestion


def tell(context: Context, sentence: Value) -> None:
    if not is_text(usable(context, sentence)):
        context.refuse("this is not a text", 'write it like f"Seat {seat} passes".')
    # A comprehension may run once for each kind, where Python runs it for each card.
    codes = None if context.frozen == COMPREHENSION else text_codes(sentence)
    context.emit(Say(codes, context.where))


def reveal(context: Context, values: Sequence[Value], to: Value) -> None:
    shown = tuple(one for one in values if not is_text(one))
    if not shown or any(isinstance(one, Text) for one in values):
        context.refuse(
            "words do not say what is learnt, so they would excuse any leak in this step",
            'name the values, as in self.reveal(self.hands[seat], "the hand"). '
            "Add to=seat if only one seat learns them.",
        )
    if context.frozen == COMPREHENSION:
        context.refuse("a comprehension cannot reveal anything", "use a `for` statement.")
    if any(isinstance(one, Place) and one.part is context.layout.shape.structure for one in shown):
        context.refuse("the whole game cannot be revealed", "name its fields.")
    form, codes = contents(context, Group(shown))
    hears = (_is_among(context, seat, to) for seat in range(context.layout.shape.players))
    source, line = context.frame.source, context.where.line
    text = (
        reveal_text(source.namespace, source.function.__code__.co_filename, line)
        if source
        else None
    )
    context.emit(Say(tuple(codes), context.where, tuple(hears), form, text))


def includes(
    context: Context, audience: Audience, game: Value, seat: Value, given: Sequence[Value]
) -> Value:
    return context.inline(audience.source, [game, seat, *audience.taken(given)], {})


def seen(context: Context, game: Value, seat: Value, field: Value, *indexes: Value) -> Value:
    spots = {one.part.name: one for one in context.layout.shape.spots}
    name = str(field.value) if isinstance(field, Static) else ""
    if name not in spots:
        context.refuse("this names no field of the game", suggestion(name, spots))
    if len(indexes) != len(spots[name].at):
        fix = f"give one for each container around it, as in {spots[name].name}."
        context.refuse(f"{name} takes {len(spots[name].at)} indexes", fix)
    return includes(context, spots[name].part.audience, game, seat, indexes)


def _is_among(context: Context, seat: int, to: Value) -> Expr:
    seats = to.items if isinstance(to, Group) else (to,)
    if not all((one := as_scalar(it)) and one.of in (int, NoneType) for it in seats):
        context.refuse("to= takes a seat, a tuple of seats, or None for all", "give a seat.")
    to_all = is_none(one) if (one := as_scalar(to)) else ops.FALSE
    return functools.reduce(ops.either, (equal(context, it, Static(seat)) for it in seats), to_all)
