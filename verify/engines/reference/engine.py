"""Starting a game, listing its legal moves and making one."""

import copy
import functools
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from verify.language.faults import MODEL_ERRORS, Fault, FaultKind
from verify.language.game import Game, Journal
from verify.language.moves import MoveKind
from verify.language.names import words
from verify.language.sheet import Question
from verify.model.actions import Action
from verify.model.members import Move
from verify.model.model import Model
from verify.model.setup import Setup
from verify.model.structure import snapshot
from verify.support.errors import raised_at

MOST_AUTOMATIC_STEPS = 1000
MOST_WEIGHT = 2**31 - 1


class Choice(NamedTuple):
    action: Action
    weight: int


class Event(NamedTuple):
    """One step, automatic or not. The first, `set_up`, has no state before it and no action."""

    before: Game | None
    action: Action | None
    after: Game
    journal: Journal
    at_rest: bool


Observer = Callable[[Event], None]


class locating_faults:
    """Turn whatever a model's code raises into a fault at the model's line.

    A class, since each step enters several, and `contextmanager` would cost more than most guards.
    """

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is None:
            return
        if isinstance(error, Fault):
            error.where = error.where or raised_at(error)
        elif isinstance(error, MODEL_ERRORS) and (where := raised_at(error)):
            raise Fault(FaultKind.RANGE, f"{type(error).__name__}: {error}", where) from error


class Engine:
    """Plays one model under one setup. States are never changed; each move gives a new one."""

    def __init__(self, model: Model, setup: Setup | None = None) -> None:
        self.model = model
        self.setup = setup or model.setup()
        self.shape = model.shape(self.setup)
        self._moves_by_step: dict[object, tuple[list[Move], list[Move]]] = {}

    @functools.cached_property
    def readings(self) -> Mapping[type[Question], Question]:
        """What `reads` looks up. It may be replaced, to note the questions or to answer late."""
        return self.shape.blank(self.setup)._readings

    def adopt(self, state: Game) -> Game:
        """The same table, to be played on by this engine's readings."""
        twin = copy.copy(state)
        vars(twin)["_readings"] = self.readings
        return twin

    def start(self, observer: Observer | None = None) -> Game:
        state = self.adopt(self.shape.blank(self.setup))
        self._run(None, state, None, observer)
        return state

    def apply(self, state: Game, action: Action, observer: Observer | None = None) -> Game:
        """The next state at rest. The action must be legal."""
        after = copy.copy(state)
        self._run(state, after, action, observer)
        return after

    def legal(self, state: Game) -> list[Choice]:
        """The moves of a state at rest, in the order of their numbers. None once it is over."""
        if state.over:
            return []
        moves = self.moves_during(state)[1]
        choices, new = [], tuple.__new__  # Twice as fast as `Choice(…)`.
        with locating_faults():
            for move in moves:
                guard = move.guard
                for action in self.shape.actions_of[move]:
                    if weight := guard(state, *action.arguments):
                        choices.append(new(Choice, (action, weight)))
        self._check_choices(state, moves, choices)
        return choices

    def actor(self, state: Game, move: Move) -> int | None:
        if move.by is None:
            return None
        with locating_faults():
            seat: Any = getattr(state, move.by)
            if move.is_simultaneous:
                seat = next(filter(seat, state.seats), None)
        if seat is None or not 0 <= seat < self.shape.players:
            raise Fault(FaultKind.RANGE, f"{move.by} is {seat}, which is no seat", move.where)
        return int(seat)

    def mover(self, state: Game, choices: Sequence[Choice]) -> int | None:
        """The seat that decides among these legal moves; None if chance does, or nobody."""
        if choices and choices[0].action.move.kind is MoveKind.DECISION:
            return self.actor(state, choices[0].action.move)
        return None

    def ending(self, state: Game) -> str | None:
        """The id of how the game is over, `unruled:QUESTION` included."""
        return next((id for id, one in self.model.outcomes.items() if one is state._outcome), None)

    def scores(self, state: Game) -> list[int]:
        with locating_faults():
            return [int(score) for score in state.scores]

    def winners(self, state: Game) -> list[int]:
        with locating_faults():
            return [seat for seat in state.seats if state.ended() and state._is_winner(seat)]

    def consulted_at(self, state: Game) -> Journal:
        """What it takes to list a state's moves or, at the end, its scores and winners."""
        state, journal = copy.copy(state), Journal()
        vars(state)["_journal"] = journal
        with suppress(Fault):
            self.legal(state) or (self.scores(state), self.winners(state))
        return journal

    def key(self, state: Game) -> Hashable:
        """Equal for equal states."""
        return snapshot(self.shape.structure, state), state._outcome

    def pending(self, state: Game) -> Action | None:
        """The automatic step that runs next, unless the state is at rest."""
        if not state.over:
            with locating_faults():
                for move in self.moves_during(state)[0]:
                    if move.guard(state):
                        return self.shape.actions_of[move][0]
        return None

    def step(self, state: Game, action: Action | None) -> None:
        """Change a state by one step alone; with no action, by `set_up`."""
        with locating_faults():
            if action is None:
                self.model.set_up.function(state)
            else:
                action.move.make(state, *action.arguments)

    def moves_during(self, state: Any) -> tuple[list[Move], list[Move]]:
        """The automatic steps and the other moves whose `during` fits the state."""
        step = vars(state).get("step")
        if step not in self._moves_by_step:
            moves = [m for m in self.model.moves.values() if m.during is None or step in m.during]
            automatic = [move for move in moves if move.kind is MoveKind.AUTOMATIC]
            self._moves_by_step[step] = automatic, [move for move in moves if move not in automatic]
        return self._moves_by_step[step]

    def _run(
        self, before: Game | None, state: Game, action: Action | None, observer: Observer | None
    ) -> None:
        for _ in range(MOST_AUTOMATIC_STEPS + 1):
            if observer is None:
                self.step(state, action)
                action = self.pending(state)
            else:
                before, action = self._observed_step(before, state, action, observer)
            if action is None:
                break
        else:
            message = f"automatic steps go on past the limit of {MOST_AUTOMATIC_STEPS}"
            raise Fault(FaultKind.ENDLESS_STEPS, message, action.move.where if action else None)
        if state.ended() and not self.winners(state) and not state._all_lose():
            message = f"the ending {self.ending(state)} has no winner"
            raise Fault(FaultKind.NO_WINNER, message, self.model.where)

    def _observed_step(
        self, before: Game | None, state: Game, action: Action | None, see: Observer
    ) -> tuple[Game, Action | None]:
        journal = vars(state)["_journal"] = Journal()
        self.step(state, action)
        told, revealed = len(journal.told), len(journal.revealed)
        following = self.pending(state)
        del (
            journal.told[told:],
            journal.revealed[revealed:],
        )  # A guard that is only asked is silent.
        vars(state)["_journal"] = None
        after = copy.copy(state) if following else state
        see(Event(before, action, after, journal, following is None))
        return after, following

    def _check_choices(self, state: Game, moves: list[Move], choices: list[Choice]) -> None:
        if not choices:
            where = moves[0].where if moves else self.model.where
            if moves and all(move.kind is MoveKind.CHANCE for move in moves):
                raise Fault(FaultKind.EMPTY_ZONE, f"{moves[0].id} has nothing to draw", where)
            step = f" during {words(vars(state)['step'])}" if "step" in vars(state) else ""
            raise Fault(FaultKind.NO_MOVE, f"no move is legal{step}, yet the game goes on", where)
        weights = [choice.weight for choice in choices]
        if min(weights) < 0 or sum(weights) > MOST_WEIGHT:
            message = f"a weight is negative, or they add up to more than {MOST_WEIGHT:,}"
            raise Fault(FaultKind.RANGE, message, choices[0].action.move.where)
        if (first := choices[0].action.move) is choices[-1].action.move:
            if first.kind is not MoveKind.CHANCE:
                self.actor(state, first)  # It faults if that is no seat.
            return
        first, *others = dict.fromkeys([choice.action.move for choice in choices])
        movers = [m.kind is MoveKind.CHANCE or (self.actor(state, m),) for m in (first, *others)]
        for move, mover in zip(others, movers[1:], strict=True):
            if mover != movers[0]:
                message = f"{first.id} and {move.id} are both legal, but not for one mover"
                raise Fault(FaultKind.TWO_MOVERS, message, move.where)
