"""Making simultaneous choices in another order than the seats'."""

import copy
from collections.abc import Sequence

from verify.engines.reference.engine import Engine, locating_faults
from verify.engines.reference.narration import in_words, listed
from verify.engines.reference.playout import Dice
from verify.language.faults import Fault
from verify.language.game import Game, Journal
from verify.model.actions import Action
from verify.model.members import Move
from verify.results.trace import Step


def open_choices(engine: Engine, state: Game, move: Move) -> dict[int, list[Action]]:
    """By each seat that has yet to choose, what it could choose if it came first."""
    if state.over or engine.pending(state) or move not in engine.moves_during(state)[1]:
        return {}
    with locating_faults():
        choices: dict[int, list[Action]] = {
            s: [] for s in state.seats if getattr(state, str(move.by))(s)
        }
        for action in engine.shape.actions_of[move]:
            if action.arguments[0] in choices and move.own_guard(state, *action.arguments):
                choices[action.arguments[0]].append(action)
    return choices


def drawn_choices(choices: dict[int, list[Action]], dice: Dice) -> list[Action]:
    """One for each seat, in a drawn order."""
    left = [own[dice.below(len(own))] for own in choices.values() if own]
    return [left.pop(dice.below(len(left))) for _ in range(len(left))]


def order_matters(engine: Engine, state: Game, actions: Sequence[Action]) -> str:
    """What differs from making them in the order of the seats, if anything does."""
    by_seat = sorted(actions, key=lambda action: action.number)
    try:
        ours = _after(engine, state, by_seat)
    except Fault:  # For other checks to report.
        return ""
    orders = [listed(f"'{Step.of(one)}'" for one in order) for order in (by_seat, actions)]
    try:
        ends = ours, theirs = ours, _after(engine, state, actions)
    except Fault as fault:
        return f"after {orders[1]} the game breaks down: {fault}"
    if isinstance(ours, str) or isinstance(theirs, str):
        return next(end for end in ends if isinstance(end, str))
    if engine.key(ours) == engine.key(theirs):
        return ""
    for spot in engine.shape.spots:
        first, second = (in_words(spot.value_in(end)) for end in ends)
        if first != second:
            return (
                f"{orders[0]} leave `{spot.name}` at {first}, but {orders[1]} leave it at {second}"
            )
    return f"{orders[0]} end the game otherwise than {orders[1]}"


def _after(engine: Engine, state: Game, actions: Sequence[Action]) -> Game | str:
    state, move = copy.copy(state), actions[0].move
    left = open_choices(engine, state, move)
    for action in actions:
        journal = vars(state)["_journal"] = Journal()
        engine.step(state, action)
        vars(state)["_journal"] = None
        del left[action.arguments[0]]
        for seat in (seat for one in journal.revealed for seat in one.seats if seat in left):
            return f"'{Step.of(action)}' reveals something to seat {seat}, which has yet to choose"
        if left and (between := engine.pending(state)):
            return (
                f"after '{Step.of(action)}' the step {between.move.id} runs before all have chosen"
            )
        now = open_choices(engine, state, move) if left else {}
        for seat in (seat for seat in left if now.get(seat) != left[seat]):
            what = "changes what seat {} may choose" if seat in now else "leaves seat {} no choice"
            return f"'{Step.of(action)}' {what.format(seat)}"
    return state
