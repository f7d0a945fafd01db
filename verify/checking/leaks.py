"""Hidden information: a game beside twins that differ from it only in what one seat cannot see.

A twin is a real game, in which a secret argument was replaced. It follows the first game for as
long as it has a move that looks the same to the seat.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from verify.engines.reference.engine import Choice, Engine, Event
from verify.engines.reference.narration import narrate
from verify.engines.reference.playout import MOST_MOVES, Dice, pick, preferred
from verify.engines.reference.view import view
from verify.language.built_in import FAIR_POLICIES, HIDDEN
from verify.language.faults import Fault
from verify.language.game import Game
from verify.language.pieces import back_of
from verify.model.actions import Action
from verify.model.annotations import is_kind_class
from verify.results.trace import Step, Trace

MOST_TWINS = 3


@dataclass(frozen=True)
class Leak:
    reason: str
    trace: Trace
    twin: Trace


@dataclass
class Secrecy:
    pairs: int = 0
    steps: int = 0
    leaks: dict[str, Leak] = field(default_factory=dict)


@dataclass(frozen=True)
class _Line:
    state: Game
    actions: tuple[Action, ...]
    events: Sequence[Event]
    choices: Sequence[Choice]


@dataclass
class _Twin:
    seat: int
    line: _Line
    strays: bool
    """Whether it replaces later secrets too. It then differs more, and is lost sooner."""


class Twins:
    """One game and its twins."""

    def __init__(self, engine: Engine, dice: Dice, found: Secrecy) -> None:
        self.engine, self.dice, self.found = engine, dice, found

    def follow(self, script: Iterable[Action] = (), most_steps: int = MOST_MOVES) -> None:
        """Play the script, and then on at random. A fault is for other checks to report."""
        scripted = iter(script)
        twins: list[_Twin] = []
        try:
            state = self.engine.start()
            line = _Line(state, (), (), self.engine.legal(state))
            while line.choices and len(line.actions) < most_steps:
                self.found.steps += 1
                action = next(scripted, None) or pick(line.choices, self.dice)
                if len(twins) < MOST_TWINS and (twin := self._spawn(line, action)):
                    twins.append(twin)
                before, line = line, self._made(line, action)
                twins = [twin for twin in twins if self._keeps_up(twin, before, line)]
        except Fault:
            return

    def _spawn(self, line: _Line, action: Action) -> _Twin | None:
        seat = self.dice.below(self.engine.shape.players)
        look = self._look(line, action, seat)
        others = (choice.action for choice in line.choices if choice.action is not action)
        if not any(self._look(line, other, seat) == look for other in others):
            return None
        self.found.pairs += 1
        return _Twin(seat, line, strays=self.dice.below(2) == 0)

    def _keeps_up(self, twin: _Twin, before: _Line, after: _Line) -> bool:
        action = after.actions[-1]
        look = self._look(before, action, twin.seat)
        alike = [
            one
            for one in twin.line.choices
            if one.action.move is action.move
            and self._look(twin.line, one.action, twin.seat) == look
        ]
        same = [choice for choice in alike if choice.action is action]
        if twin.line is before:
            alike = [choice for choice in alike if choice.action is not action]
        elif same and not twin.strays:
            alike = same
        if not alike:
            return False
        self.found.steps += 1
        twin.line = self._made(twin.line, pick(alike, self.dice))
        if difference := self._difference(after, twin.line, twin.seat):
            if not any(event.journal.revealed for event in (*after.events, *twin.line.events)):
                self._note(HIDDEN, difference, after, twin)
            return False
        if self.engine.mover(after.state, after.choices) == twin.seat:
            for policy in self.engine.model.policies.values():
                picks = (preferred(policy, one.state, one.choices) for one in (after, twin.line))
                if next(picks) != next(picks):
                    difference = f"the policy {policy.name} prefers other moves"
                    self._note(FAIR_POLICIES, difference, after, twin)
        return True

    def _made(self, line: _Line, action: Action) -> _Line:
        events: list[Event] = []
        state = self.engine.apply(line.state, action, events.append)
        return _Line(state, (*line.actions, action), events, self.engine.legal(state))

    def _look(self, line: _Line, action: Action, seat: int) -> object:
        """What a seat sees of a move."""
        parameters = self.engine.shape.parameters[action.move]
        if not any(one.secret for one in parameters):
            return action
        if self.engine.actor(line.state, action.move) == seat:
            return action
        return action.move, [
            value if not one.secret else back_of(value) if is_kind_class(one.sort.of) else None
            for one, value in zip(parameters, action.arguments, strict=True)
        ]

    def _difference(self, first: _Line, second: _Line, seat: int) -> str:
        engine, lines = self.engine, (first, second)
        for one, other in zip_longest(*(narrate(engine, line.events, seat) for line in lines)):
            if one != other:
                return f"it hears '{one or ''}' in one and '{other or ''}' in the other"
        views = (view(engine.shape, line.state, seat).areas for line in lines)
        for area, twin in zip(*views, strict=True):
            if area != twin:
                return f"it sees '{area.label}' as {area} in one and as {twin} in the other"
        movers = [engine.mover(line.state, line.choices) for line in lines]
        if movers[0] != movers[1]:
            return "the next move is not for the same player"
        legal = [{choice.action for choice in line.choices} for line in lines]
        if movers[0] == seat and (odd := legal[0] ^ legal[1]):
            return f"'{Step.of(min(odd, key=lambda one: one.number))}' is legal in only one"
        return ""

    def _note(self, id: str, difference: str, line: _Line, twin: _Twin) -> None:
        known = self.found.leaks.get(id)
        if known is None or len(line.actions) < len(known.trace.steps):
            model, setup = self.engine.model, self.engine.setup
            reason = (
                f"Two games look the same to seat {twin.seat}, yet after step {len(line.actions)} "
                f"('{line.actions[-1].move.id}') {difference}."
            )
            if id == HIDDEN:
                reason += " If the rules give this away, say so there with self.reveal(…)."
            traces = (Trace.of(model, setup, one.actions) for one in (line, twin.line))
            self.found.leaks[id] = Leak(reason, *traces)
