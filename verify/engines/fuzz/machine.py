"""A Hypothesis test that plays a model on the reference engine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from hypothesis import given, strategies

from verify.engines.reference.engine import Choice, Engine
from verify.engines.reference.monitor import Monitor
from verify.language.faults import Fault
from verify.language.game import Game
from verify.model.actions import Action
from verify.model.members import Property
from verify.model.model import Model
from verify.model.setup import Setup
from verify.results.trace import Trace

Between: TypeAlias = Callable[[int, int], int]
_BASE = 100


@dataclass
class FuzzRun:
    """What the examples of one run share. `broken` has the shortest trace for each id."""

    model: Model
    draw_setup: Callable[[Between], Setup]
    claims: Sequence[Property]
    covers: Callable[[Property, Setup], bool] = lambda claim, setup: claim.covers(setup.readings)
    fail_on: str | None = None
    """The id whose violation raises, so that Hypothesis shrinks it. The others are only noted."""
    on_move: Callable[[], None] = lambda: None
    broken: dict[str, Trace] = field(default_factory=dict)
    finished: list[Setup] = field(default_factory=list)


def games_of(session: FuzzRun, steps: int) -> Callable[[], None]:
    """A test that makes so many moves. A game that is over is followed by another.

    It is no `RuleBasedStateMachine`, whose own draws depend on the modules that are loaded.
    """

    @given(strategies.data())
    def play(data: strategies.DataObject) -> None:
        def between(low: int, high: int) -> int:
            return low + _below(data, high - low + 1)

        table = None
        for _ in range(steps):
            if table and table.choices:
                table.make(table.choices[between(0, len(table.choices) - 1)].action)
            else:
                table = _FuzzedGame(session, session.draw_setup(between))
                table.make(None)

    return play


def _below(data: strategies.DataObject, limit: int) -> int:
    # Hypothesis favours numbers from 100 up that it sees in loaded modules. Smaller draws keep a
    # seed's games the same in every process.
    if limit <= _BASE:
        return data.draw(strategies.integers(0, limit - 1)) if limit > 1 else 0
    return (_below(data, -(-limit // _BASE)) * _BASE + _below(data, _BASE)) % limit


class _FuzzedGame:
    state: Game

    def __init__(self, session: FuzzRun, setup: Setup) -> None:
        self.session = session
        self.engine = Engine(session.model, setup)
        self.monitor = Monitor(claim for claim in session.claims if session.covers(claim, setup))
        self.actions: list[Action] = []
        self.choices: list[Choice] = []

    def make(self, action: Action | None) -> None:
        self.session.on_move()
        self.choices, broken = [], []
        try:
            if action:
                self.actions.append(action)
                self.state = self.engine.apply(self.state, action, self.monitor)
            else:
                self.state = self.engine.start(self.monitor)
            self.choices = self.engine.legal(self.state)
            self.engine.scores(self.state)
            if self.state.over:
                self.session.finished.append(self.engine.setup)
        except Fault as fault:
            broken.append(fault.kind.value)
        broken += [claim.id for claim in self.monitor.triggered]
        self.monitor.triggered.clear()
        for id in broken:
            known = self.session.broken.get(id)
            if known is None or len(self.actions) < len(known.steps):
                trace = Trace.of(self.session.model, self.engine.setup, self.actions)
                self.session.broken[id] = trace
        if self.session.fail_on in broken:
            raise AssertionError(f"{self.session.fail_on} is violated")
