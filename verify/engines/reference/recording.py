"""One seeded game, with all that happens in it."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from verify.engines.reference.engine import Engine, Event
from verify.engines.reference.playout import Dice, play
from verify.engines.reference.replay import why_not
from verify.language.faults import Fault
from verify.model.actions import Action


class Recording(NamedTuple):
    actions: list[Action]
    """One that faults is the last."""
    events: list[Event]
    fault: Fault | None


def record_game(
    engine: Engine, dice: Dice, most_moves: int, opening: Iterable[Action] = ()
) -> Recording:
    """The opening as far as it is legal, then up to `most_moves` random moves."""
    actions, events = list[Action](), list[Event]()
    try:
        state = engine.start(events.append)
        for action in opening:
            if why_not(engine, state, action):
                break
            actions.append(action)
            state = engine.apply(state, action, events.append)
        deque(play(engine, state, dice, (), events.append, actions, most_moves), maxlen=0)
    except Fault as fault:
        return Recording(actions, events, fault)
    return Recording(actions, events, None)
