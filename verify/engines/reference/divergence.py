"""When two readings part. Machine code and the proof follow this definition."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from verify.engines.reference.engine import Choice, Engine
from verify.language.faults import Fault
from verify.language.game import Game
from verify.language.moves import Forbidden
from verify.language.sheet import Question, Reading
from verify.model.actions import Action
from verify.model.model import Model
from verify.model.setup import Setup


class StepResult(NamedTuple):
    """A state at rest with what follows from it. There is no state if the move breaks down."""

    state: Game | None
    fault: Fault | None = None
    choices: Sequence[Choice] = ()
    mover: int | None = None
    scores: Sequence[int] = ()
    """Only at an ending, like the winners. A game that stops for want of a rule has neither."""
    winners: Sequence[int] = ()

    @property
    def actions(self) -> list[Action]:
        return [choice.action for choice in self.choices]

    @property
    def chances(self) -> dict[Action, Fraction]:
        total = sum(choice.weight for choice in self.choices)
        return {action: Fraction(weight, total) for action, weight in self.choices}


class Difference(Enum):
    FAULT = auto()
    TABLE = auto()
    MOVES = auto()
    MOVER = auto()
    CHANCES = auto()
    RESULT = auto()


def alternatives(model: Model, setup: Setup) -> tuple[Reading, ...]:
    """Every option that the setup does not play by."""
    every = (one.reading for question in model.questions.values() for one in question)
    return tuple(one for one in every if one.option != setup.readings[one.question])


def take_step(engine: Engine, state: Game | None, action: Action | None) -> StepResult:
    """Make a legal move. With no action, stay at the state or, with none, start the game."""
    after = None
    try:
        after = engine.apply(state, action) if state and action else state or engine.start()
        if after.ended():
            return StepResult(after, scores=engine.scores(after), winners=engine.winners(after))
        choices = engine.legal(after)
        return StepResult(after, None, choices, engine.mover(after, choices))
    except Fault as fault:
        return StepResult(after, fault)


def difference(engine: Engine, one: StepResult, other: StepResult) -> Difference | None:
    """The first way in which they differ. Faults count by their kind, and weights in proportion."""
    if (one.fault and one.fault.kind) != (other.fault and other.fault.kind):
        return Difference.FAULT
    if (one.state and engine.key(one.state)) != (other.state and engine.key(other.state)):
        return Difference.TABLE
    if one.actions != other.actions:
        return Difference.MOVES
    if one.mover != other.mover:
        return Difference.MOVER
    if one.choices != other.choices and one.chances != other.chances:
        return Difference.CHANCES
    return None if (one.scores, one.winners) == (other.scores, other.winners) else Difference.RESULT


class _NotedReadings(dict[type[Question], Question]):
    consulted: set[type[Question]]

    def __getitem__(self, question: type[Question]) -> Question:
        self.consulted.add(question)
        return super().__getitem__(question)


class DivergenceWatch:
    """Watches many options at once. It makes a move again only if it consulted their question."""

    def __init__(self, baseline: Engine, options: Iterable[Reading]) -> None:
        model, setup = baseline.model, baseline.setup
        self.engine = Engine(model, setup)
        self.engine.readings = self._noted = _NotedReadings(baseline.readings)
        self._noted.consulted = set()
        self.waiting = {option: Engine(model, setup.reading(*option)) for option in options}

    def step(
        self, state: Game | None, action: Action | None
    ) -> tuple[StepResult, dict[Reading, StepResult]]:
        """`take_step` from a state of `self.engine`, and under each option that parts there.

        Those are watched no longer.
        """
        self._noted.consulted.clear()
        here, parted = take_step(self.engine, state, action), {}
        for option, engine in list(self.waiting.items()):
            if engine.model.questions[option.question] in self._noted.consulted:
                # If the option forbids the move, it has parted before the watch began.
                with suppress(Forbidden):
                    there = take_step(engine, state and engine.adopt(state), action)
                    if difference(engine, here, there):
                        parted[option] = there
                        del self.waiting[option]
        return here, parted

    def follow(self, actions: Sequence[Action], start: Game | None = None) -> dict[Reading, int]:
        """After how many moves each option parts, in a game played as far as it is legal."""
        found: dict[Reading, int] = {}
        here = StepResult(start and self.engine.adopt(start))
        for made, action in enumerate((None, *actions)):
            if not self.waiting or (action and action not in here.actions):
                break
            here, parted = self.step(here.state, action)
            found |= dict.fromkeys(parted, made)
        return found
