"""Refusing a move whose secrets cannot be what it declares."""

import inspect
from collections.abc import Iterable, Sequence

from verify.language.audiences import OWNER
from verify.language.game import Game
from verify.language.pieces import back_of
from verify.model.actions import Parameter
from verify.model.annotations import is_kind_class
from verify.model.members import Move
from verify.support.errors import ModelError


def check_secrecy(
    move: Move, parameters: Sequence[Parameter], moves: Iterable[Move], game: type[Game]
) -> None:
    if move.seen_by.declared is not OWNER and not any(one.secret for one in parameters):
        fix = "mark a parameter as Secret[…]. To hide the move itself, use noticed_by=."
        raise ModelError(move.where, "seen_by= says who sees a secret, and this move has none", fix)
    if not move.is_simultaneous:
        return
    if not inspect.isfunction(getattr(game, str(move.by), None)):
        fix = (
            f"write `def {move.by}(self, seat)`, which is true of each seat that has yet to choose."
        )
        raise ModelError(move.where, f"by={move.by!r} names no method", fix)
    seat, *choices = parameters
    if not seat.sort.is_seat or seat.sort.optional or seat.secret:
        reason = "the first parameter of a simultaneous choice is the seat that makes it"
        raise ModelError(move.where, reason, f"write `{seat.name}: Seat`.")
    for one in (one for one in choices if not one.secret):
        reason = f"a seat that is asked later would know {one.name}"
        raise ModelError(move.where, reason, "mark it as Secret[…], and reveal it afterwards.")
    for one in (one for one in choices if is_kind_class(one.sort.of)):
        if len(set(map(back_of, one.sort.kinds))) > 1:
            reason = f"a seat that is asked later would see the back of {one.name}, and they differ"
            raise ModelError(move.where, reason, "let it name a member of a plain Enum instead.")
    for other in (one for one in moves if one is not move and one.is_simultaneous):
        if not (move.during and other.during) or set(move.during) & set(other.during):
            reason = f"a seat that is asked later would know who chose {other.id} over {move.id}"
            raise ModelError(move.where, reason, "make them one move, with a Secret parameter.")
