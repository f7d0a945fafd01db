"""Lowering who sees what, and what each move says."""

import functools
from dataclasses import replace

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.layout import Layout
from verify.compiler.ir.nodes import Const, Expr, Function, Local
from verify.compiler.ir.observations import Notice, Observations, ObservedMove
from verify.compiler.ir.program import Program
from verify.compiler.ir.tidy import tidy, without
from verify.compiler.lowering.attributes import attribute
from verify.compiler.lowering.lower import (
    actor_of,
    begin,
    finish,
    has_to_choose,
    lower_guard,
    parameters_of,
    says,
)
from verify.compiler.lowering.saying import includes, tell
from verify.compiler.lowering.statements import Lowerer
from verify.compiler.lowering.texts import as_text
from verify.compiler.lowering.values import NOTHING, Place, Static, Text, known, scalar
from verify.language.audiences import TEAM
from verify.language.moves import MoveKind
from verify.model.audiences import Audience
from verify.model.members import BLANK, Move
from verify.model.spots import Spot
from verify.support.errors import Location, ModelError


@functools.lru_cache(maxsize=64)
def lower_observations(program: Program) -> Observations:
    layout = program.layout
    changing = (spot for spot in program.shape.hidden if not spot.part.audience.is_fixed)
    moves = {
        move: ObservedMove(_notice(layout, move), _narration(layout, move), _aloud(code.effect))
        for move, code in program.moves.items()
    }
    return Observations({spot: _seen(layout, spot) for spot in changing}, moves)


@functools.lru_cache(maxsize=64)
def lower_out_of_turn(program: Program, move: Move) -> tuple[Function, Function]:
    """Of a simultaneous choice: whether a seat has yet to make it, and its guard in any order."""
    lowerer, seat = (
        begin(program.layout, move.where, "`by`"),
        Local("seat", 0, program.shape.players - 1),
    )
    waits = finish(lowerer, str(move.by), [seat], [has_to_choose(lowerer, move, scalar(seat))])
    return waits, lower_guard(program.layout, move, move.own_guard_source)


def _begin(layout: Layout, where: Location, *audiences: Audience) -> Lowerer:
    game = layout.shape.model.game
    if any(one.declared is TEAM for one in audiences) and not hasattr(game, "team_of"):
        fix = "give the game a method `team_of(self, seat)`, which returns a number or an enum."
        raise ModelError(where, "TEAM is used, but the game has no teams", fix)
    return begin(layout, where, "who sees something")


def _seen(layout: Layout, spot: Spot) -> Function:
    shape, audience = layout.shape, spot.part.audience
    lowerer, keys = _begin(layout, shape.model.where, audience), list(map(known, spot.keys))
    game, seats = Place(shape.structure), map(Static, range(shape.players))
    truths = [lowerer.truth(includes(lowerer, audience, game, seat, keys)) for seat in seats]
    return finish(lowerer, "seen_by", [], truths)


def _notice(layout: Layout, move: Move) -> Function | None:
    shape = layout.shape
    has_secrets = any(one.secret for one in shape.parameters[move])
    if not (has_secrets or move.can_go_unnoticed):
        return None
    lowerer = _begin(layout, move.where, move.seen_by, move.noticed_by)
    codes, values = parameters_of(shape, move)
    actor = None if move.by is None else actor_of(lowerer, move)
    given = [NOTHING if actor is None else scalar(actor), *values]

    def notice(seat: int) -> Expr:
        notices, sees = (
            lowerer.truth(includes(lowerer, one, Place(shape.structure), Static(seat), given))
            for one in (move.noticed_by, move.seen_by)
        )
        most = Const(int(Notice.ALL))
        seen = ops.select(sees, most, Const(int(Notice.BACKS))) if has_secrets else most
        decides = actor and move.kind is MoveKind.DECISION and ops.eq(actor, Const(seat))
        return ops.select(decides or ops.FALSE, most, ops.select(notices, seen, ops.ZERO))

    return finish(lowerer, "seen_by", codes, [notice(seat) for seat in range(shape.players)])


def _narration(layout: Layout, move: Move) -> Function:
    lowerer, (codes, _) = begin(layout, move.where, "a blank"), parameters_of(layout.shape, move)
    try:
        for name in (one for one in BLANK.findall(move.wording) if one not in move.parameters):
            if name != "actor":
                value = attribute(lowerer, Place(layout.shape.structure), name)
                tell(lowerer, as_text(lowerer, value))
            elif move.by is not None:
                tell(lowerer, as_text(lowerer, scalar(actor_of(lowerer, move))))
    except ModelError:  # A property that is only narrated may be any Python.
        tell(lowerer := begin(layout, move.where, "a blank"), Text())
    return _aloud(finish(lowerer, "narration", codes, ()))


def _aloud(function: Function) -> Function:
    if not (function.draft and says(function)):
        return function
    return tidy(replace(function, body=without(ir.Mark, function.draft.body, {})))
