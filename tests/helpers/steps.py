"""Single steps of seeded games on the reference engine, for another engine to repeat."""

import copy
from typing import NamedTuple

from verify.engines.reference.engine import Engine
from verify.engines.reference.playout import Dice, pick
from verify.language.faults import Fault


class Sample(NamedTuple):
    """`after` is the state that the one step leads to, or its fault. No action is `set_up`."""

    engine: Engine
    before: object
    action: object
    after: object


def single_steps(model, seed, players=None, variant=None, most=2000):
    """One game under drawn readings and unknowns, automatic steps included."""
    dice = Dice(seed)
    shape = model.shape(model.setup(players, variant=variant))
    engine = Engine(model, shape.draw_setup(dice.between))
    state, action = shape.blank(engine.setup), None
    for _ in range(most):
        after = copy.copy(state)
        try:
            engine.step(after, action)
        except Fault as fault:
            yield Sample(engine, state, action, fault)
            return
        yield Sample(engine, state, action, after)
        state = after
        try:
            action = (
                None if state.over else engine.pending(state) or pick(engine.legal(state), dice)
            )
        except Fault:
            return
        if action is None:
            return
