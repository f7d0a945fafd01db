"""All that one seat observes of a move and the automatic steps after it."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from verify.compiler.ir.observations import Notice, face_down
from verify.engines.reference.engine import Choice, Engine, Event
from verify.engines.reference.visibility import SeatView, notice, viewer
from verify.language.game import Game
from verify.model.actions import Action


class Standing(NamedTuple):
    """What a seat sees of a state at rest."""

    view: SeatView
    mover: int | None
    """In a game with moves that go unnoticed, only the seat itself is named."""
    legal: tuple[Action, ...]
    """Its own moves."""


def standing(engine: Engine, state: Game, choices: Sequence[Choice], seat: int) -> Standing:
    mover, view = engine.mover(state, choices), viewer(engine.shape, seat).of_state(state)
    if mover == seat:
        return Standing(view, mover, tuple(choice.action for choice in choices))
    return Standing(view, mover if engine.model.shows_mover else None, ())


def shown(engine: Engine, events: Sequence[Event], seat: int) -> Hashable:
    """The move as a seat sees it; or if that goes unnoticed, what is revealed, if anything."""
    before, action = events[0].before, events[0].action
    assert before and action
    if look := look_of(engine, before, action, seat):
        return look
    steps = [tuple(revealed(event, seat).items()) for event in events]
    return tuple((number, step) for number, step in enumerate(steps) if step) or None


def revealed(event: Event, seat: int) -> dict[tuple[str, int], tuple[object, ...]]:
    """By line, in their order. The seat cannot tell in which round of a loop each came."""
    lines: dict[tuple[str, int], tuple[object, ...]] = {}
    for one in (one for one in event.journal.revealed if seat in one.seats):
        lines[one.file, one.line] = (*lines.get((one.file, one.line), ()), one.values)
    return lines


def look_of(engine: Engine, state: Game, action: Action, seat: int) -> Hashable:
    """None if the seat does not notice the move."""
    if (seen := notice(engine, state, action, seat)) is not Notice.BACKS:
        return action if seen else None
    arguments = zip(engine.shape.parameters[action.move], action.arguments, strict=True)
    return action.move, *(
        face_down(one, value) if one.secret else value for one, value in arguments
    )
