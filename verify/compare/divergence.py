"""Where two options part, on the reference engine. This is what parting means.

Two options part at the first state at rest where the table, the legal moves or the outcome differ.
"""

import copy
import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from verify.engines.reference.engine import Choice, Engine
from verify.language.faults import Fault
from verify.language.game import Game, Journal
from verify.language.sheet import Reading
from verify.model.actions import Action
from verify.model.model import Model
from verify.model.setup import Setup


def alternatives(model: Model, setup: Setup) -> list[Reading]:
    """Every option that the setup does not play by."""
    return [
        Reading(question, option)
        for question in model.questions
        for option in model.options(question)
        if option != setup.readings[question]
    ]


class Standing(NamedTuple):
    """A state at rest with what follows from it, or the fault on the way there."""

    state: Game | None
    choices: Sequence[Choice] = ()
    result: object = None
    """The mover; at an ending the scores and winners; or the kind of the fault."""


def advance(engine: Engine, state: Game | None, action: Action | None) -> Standing:
    """Make a legal move; with no state and no action, start the game."""
    try:
        after = engine.apply(state, action) if state and action else engine.start()
        if after.ended():
            return Standing(after, result=(engine.scores(after), engine.winners(after)))
        choices = engine.legal(after)
        return Standing(after, choices, engine.mover(after, choices))
    except Fault as fault:
        return Standing(None, result=fault.kind)


def differ(engine: Engine, one: Standing, other: Standing) -> bool:
    if one.state is None or other.state is None:
        return one.result != other.result
    return one[1:] != other[1:] or engine.key(one.state) != engine.key(other.state)


def is_among(action: Action, choices: Iterable[Choice]) -> bool:
    return any(choice.action is action for choice in choices)


def first_parting(
    model: Model, setup: Setup, option: Reading, actions: Iterable[Action]
) -> int | None:
    """After how many of these moves the option parts from the setup, playing both in full."""
    ours, theirs = Engine(model, setup), Engine(model, setup.reading(*option))
    here = there = Standing(None)
    for made, action in enumerate((None, *actions)):
        if action and not is_among(action, here.choices):
            break
        here, there = advance(ours, here.state, action), advance(theirs, there.state, action)
        if differ(ours, here, there):
            return made
    return None


class Lookout:
    """Watches many options at once. It plays a move again only under those that it asked about."""

    def __init__(self, model: Model, setup: Setup, options: Iterable[Reading]) -> None:
        self.engine = Engine(model, setup)
        self.waiting = {option: Engine(model, setup.reading(*option)) for option in options}

    def step(self, state: Game | None, action: Action | None) -> tuple[Standing, list[Reading]]:
        """Like `advance`, with the options that part there. Those are watched no longer."""
        if state is None:
            here, asked = advance(self.engine, None, None), set(self.engine.model.questions)
        else:
            journal = vars(state)["_journal"] = Journal()
            here = advance(self.engine, state, action)
            asked = {one.about().id for one in set(journal.consulted)}
        parted = [
            option
            for option, engine in self.waiting.items()
            if option.question in asked
            and differ(engine, here, advance(engine, state and read_as(engine, state), action))
        ]
        for option in parted:
            del self.waiting[option]
        return here, parted

    def follow(self, actions: Sequence[Action]) -> dict[Reading, Sequence[Action]]:
        """The moves up to each parting, in a game that is played as far as it is legal."""
        found: dict[Reading, Sequence[Action]] = {}
        here = Standing(None)
        for made, action in enumerate((None, *actions)):
            if not self.waiting or (action and not is_among(action, here.choices)):
                break
            here, parted = self.step(here.state, action)
            found |= dict.fromkeys(parted, actions[:made])
        return found


def read_as(engine: Engine, state: Game) -> Game:
    """The same table, played on by this engine's readings."""
    twin = copy.copy(state)
    vars(twin).update(_readings=_readings_of(engine), _journal=None)
    return twin


@functools.lru_cache(maxsize=256)
def _readings_of(engine: Engine) -> object:
    return engine.shape.blank(engine.setup)._readings


@dataclass
class Sweep:
    """What a breadth-first search has seen."""

    shortest: Mapping[Reading, Sequence[Action]] = field(default_factory=dict)
    clear: int = 0
    """No other option parts in fewer moves than this."""
    complete: bool = False
    """No other option parts at all."""


def sweep(model: Model, setup: Setup, options: Iterable[Reading], most_moves: int) -> Sweep:
    """Try all games, the short ones first, until so many moves have been made."""
    lookout = Lookout(model, setup, options)
    start, parted = lookout.step(None, None)
    shortest: dict[Reading, Sequence[Action]] = dict.fromkeys(parted, ())
    level: list[tuple[Standing, tuple[Action, ...]]] = [(start, ())]
    seen, clear = set(), 1
    while level and lookout.waiting:
        most_moves -= sum(len(standing.choices) for standing, _ in level)
        if most_moves < 0:
            return Sweep(shortest, clear)
        following = []
        for standing, path in level:
            for action, _ in standing.choices:
                after, parted = lookout.step(standing.state, action)
                shortest |= dict.fromkeys(parted, (*path, action))
                if after.state and (key := lookout.engine.key(after.state)) not in seen:
                    seen.add(key)
                    following.append((after, (*path, action)))
        level, clear = following, clear + 1
    return Sweep(shortest, clear, complete=True)
