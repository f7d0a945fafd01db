"""Leading from one position to the next, in machine code once that pays, and else in Python."""

import functools
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from verify.engines.reference.engine import Engine, Event
from verify.engines.reference.visibility import SeatView, layout_of, viewer
from verify.language.game import Game
from verify.model.actions import Action
from verify.players.moves import LegalMove, Turn
from verify.support.errors import ModelError

if TYPE_CHECKING:
    from verify.engines.native.stepper import Stepper


@dataclass(slots=True, eq=False, repr=False)
class Position:
    """A state at rest, and the way to it. Tables share it, so its state is never changed."""

    before: "Position | None"
    action: Action | None
    state: Game | bytes
    turn: Turn | None = None
    events: list[Event] | None = None
    """This and `turn` are worked out when they are first needed."""

    def history(self) -> list["Position"]:
        """From the start of the game up to this one."""
        positions = [self]
        while before := positions[-1].before:
            positions.append(before)
        return positions[::-1]


class Referee:
    """Compiles the rules after it has made `python_moves` moves without them."""

    _stepper: "Stepper"

    def __init__(self, engine: Engine, python_moves: int) -> None:
        self.engine, self._python_moves, self.is_native = engine, python_moves, False
        events: list[Event] = []
        self.start = Position(None, None, engine.start(events.append), None, events)
        self._turns = functools.lru_cache(maxsize=4096)(self._listed)
        self._encoded = functools.lru_cache(maxsize=1)(self._encode)

    def after(self, position: Position, action: Action, in_python: bool = False) -> Position:
        """The action must be legal."""
        if not in_python and (self.is_native or self._compiles()):
            state = position.state
            given = state if isinstance(state, bytes) else self._encoded(position)
            if found := self._stepper.step(given, action.number):
                return Position(position, action, found[0], self._turns(found[1]))
        events: list[Event] = []
        game = self.engine.apply(self.game(position), action, events.append)
        return Position(position, action, game, None, events)

    def game(self, position: Position) -> Game:
        if not isinstance(position.state, bytes):
            return position.state
        return layout_of(self.engine.shape).decode(self._cells(position), self.engine.setup)

    def turn(self, position: Position) -> Turn:
        if position.turn is None:
            choices = self.engine.legal(game := self.game(position))
            position.turn = Turn(self.engine.mover(game, choices), map(LegalMove.of, choices))
        return position.turn

    def events(self, position: Position) -> list[Event]:
        """Of the move that led here, and the automatic steps after it."""
        if position.events is None:
            assert position.before and position.action
            position.events = self.after(position.before, position.action, True).events
        return position.events or []

    def view(self, position: Position, seat: int | None) -> SeatView:
        self.engine.shape.require_seat(seat)
        return viewer(self.engine.shape, seat).of_cells(self._cells(position), self.engine.setup)

    def ending(self, position: Position) -> str | None:
        found = isinstance(position.state, bytes) and self._stepper.standing(position.state)
        return found.ending if found else self.engine.ending(self.game(position))

    def scores(self, position: Position) -> list[int]:
        found = isinstance(position.state, bytes) and self._stepper.standing(position.state)
        return found.scores if found else self.engine.scores(self.game(position))

    def winners(self, position: Position) -> list[int]:
        found = isinstance(position.state, bytes) and self._stepper.standing(position.state)
        return found.winners if found else self.engine.winners(self.game(position))

    def _compiles(self) -> bool:
        """Tries once. A model outside the subset stays in Python."""
        self._python_moves -= 1
        if self._python_moves == -1:
            # LLVM and NumPy load slowly, and most tests never need them.
            from verify.engines.native.machine import Machine
            from verify.engines.native.stepper import Stepper, choice_of

            shape = self.engine.shape
            self._move = functools.cache(lambda word: LegalMove.of(choice_of(shape, word)))
            with suppress(ModelError):
                self._stepper = Stepper(Machine(self.engine.model, self.engine.setup))
                self.is_native = True
        return self.is_native

    def _listed(self, listing: bytes) -> Turn:
        mover, *choices = memoryview(listing).cast("q")
        return Turn(None if mover < 0 else mover, map(self._move, choices))

    def _cells(self, position: Position) -> list[int]:
        if isinstance(position.state, bytes):
            return self._stepper.machine.memory.decode(position.state)
        return layout_of(self.engine.shape).encode(position.state)

    def _encode(self, position: Position) -> bytes:
        return self._stepper.machine.memory.encode(self._cells(position)).tobytes()
