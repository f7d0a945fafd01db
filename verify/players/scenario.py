"""A table to step: by hand in a test, from a program, or at the prompt."""

import copy
import functools
import html
from bisect import bisect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, Self, TypeVar, cast

from verify.engines.reference.engine import Engine
from verify.engines.reference.narration import citation, narrate, outcome
from verify.engines.reference.playout import Dice
from verify.engines.reference.replay import action_of, replay, why_not
from verify.engines.reference.view import view
from verify.engines.reference.visibility import SeatView
from verify.language.faults import Fault
from verify.language.game import Game
from verify.language.names import kebab, printable
from verify.language.sheet import Question
from verify.model.actions import Action
from verify.model.model import Model
from verify.model.setup import Setup
from verify.players.moves import LegalMove, Turn
from verify.players.referee import Position, Referee
from verify.players.spelling import read_move
from verify.results.trace import Step, Trace, written
from verify.support.errors import VerifyError, look_up

G = TypeVar("G", bound=Game)
PYTHON_MOVES = 2000
"""A table that is made from a class plays this many, its copies included, before it compiles."""


class Scenario(Generic[G]):
    """A game in progress. A test may arrange `game` as it likes, and then play moves on it."""

    _position: Position
    _turn: Turn | None
    """Of the position, if that is known and cannot change."""
    _lent: Game | None
    """What `game` has given out since the last move."""
    _is_touched: bool

    def __init__(
        self,
        game: type[G],
        players: int | None = None,
        *,
        readings: Iterable[Question] = (),
        variant: str | None = None,
        settings: Mapping[str, int] | None = None,
        unknowns: Mapping[str, Sequence[int]] | None = None,
        seed: int = 0,
    ) -> None:
        model = Model(game)
        setup = model.setup(
            players, variant=variant, settings=settings, unknowns=unknowns, readings=readings
        )
        self._begin(Referee(Engine(model, setup), PYTHON_MOVES), Dice(seed))

    @classmethod
    def of(cls, model: Model, setup: Setup, seed: int = 0) -> Self:
        """The first move compiles the rules, once for all such tables."""
        table = cls.__new__(cls)
        table._begin(_shared_referee(model, setup), Dice(seed))
        return table

    @property
    def over(self) -> bool:
        return not self._turn.moves if self._turn else self._referee.game(self._now()).over

    @property
    def mover(self) -> int | None:
        """The seat that decides. None if chance moves, or the game is over."""
        return (self._turn or self._list()).mover

    def legal(self) -> list[LegalMove]:
        return (self._turn or self._list()).moves[:]

    def options(self, move: Callable[..., None]) -> list[tuple[Any, ...]]:
        """The arguments with which a move is legal now."""
        return [one.arguments for one in self._list().moves if one.id == kebab(move.__name__)]

    def play(self, move: LegalMove | str | Callable[..., None], *arguments: Any) -> Self:
        """Make a move, and the automatic steps that follow.

        It is one of `legal()`, or is given as `play("give 1")` or as `play(MyGame.give, 1)`.
        """
        turn = self._turn
        if turn and type(move) is LegalMove and move._action in turn.actions and not arguments:
            action = move._action
        else:
            action = self._legal_action(move, arguments)
        self._position = position = self._referee.after(self._position, action, self._is_touched)
        self._turn, self._lent = position.turn, None
        return self

    def roll(self) -> LegalMove:
        """A legal move by the table's dice and the moves' weights. It is not played."""
        turn = self._turn or self._list()
        if not turn.moves:
            raise VerifyError("There is nothing to roll for: the game is over.")
        return turn.moves[bisect(turn.bounds, self._dice.below(turn.bounds[-1]))]

    def undo(self) -> Self:
        """Take back the last move, of a seat or of chance. The dice do not go back."""
        if self._position.before is None:
            raise VerifyError("There is no move to take back.")
        self._go_to(self._position.before)
        return self

    def copy(self, seed: int | None = None) -> Self:
        """A table that goes its own way from here. It rolls as this one would, or by `seed`."""
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__.copy()
        twin._go_to(self._now())
        twin._dice = copy.copy(self._dice) if seed is None else Dice(seed)
        return twin

    def view(self, seat: int | None) -> SeatView:
        """The fields as a seat sees them. With None, every card is face up."""
        return self._referee.view(self._now(), seat)

    @property
    def game(self) -> G:
        """The state, to read or to arrange. From then on the model's own Python makes the moves."""
        if self._lent is None:
            self.game = cast(G, copy.copy(self._referee.game(self._position)))
        return cast(G, self._lent)

    @game.setter
    def game(self, game: G) -> None:
        self._lent, self._turn, self._is_touched = game, None, True

    @property
    def scores(self) -> list[int]:
        return self._referee.scores(self._now())

    @property
    def ending(self) -> str | None:
        return self._referee.ending(self._now())

    @property
    def winners(self) -> list[int]:
        return self._referee.winners(self._now())

    @property
    def story(self) -> list[str]:
        steps = map(self._referee.events, self._position.history())
        return narrate(self._engine, (event for events in steps for event in events))

    @property
    def trace(self) -> Trace:
        engine, history = self._engine, self._now().history()
        trace = Trace.of(engine.model, engine.setup, (one.action for one in history if one.action))
        if self._is_touched:
            played = [engine.key(self._referee.game(one)) for one in history]
            if played != list(map(engine.key, replay(engine.model, trace).states)):
                raise VerifyError("This table was arranged by hand, so no trace leads to it.")
        return trace

    def __copy__(self) -> Self:
        return Scenario.copy(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = Scenario.copy(self)
        shared = (self._referee, self._engine, twin._position, twin._turn)
        vars(twin).update(copy.deepcopy(vars(twin), memo | {id(one): one for one in shared}))
        return twin

    def __repr__(self) -> str:
        heading, rows = self._described()
        return printable("\n".join([heading, *(f"  {label}: {text}" for label, text in rows)]))

    def _repr_html_(self) -> str:
        heading, rows = self._described()
        cells = (f"<tr><th>{html.escape(a)}</th><td>{html.escape(b)}</td></tr>" for a, b in rows)
        return f"<table><caption>{html.escape(heading)}</caption>{''.join(cells)}</table>"

    def _described(self) -> tuple[str, list[tuple[str, str]]]:
        engine, game = self._engine, self._referee.game(self._now())
        try:
            mover = "Chance" if (seat := self._list().mover) is None else f"Seat {seat}"
            status = outcome(engine, game) if game.over else f"{mover} moves."
        except Fault as fault:
            status = f"The game breaks down: {fault}."
        rows = [(area.label, str(area)) for area in view(engine.shape, game).areas]
        return f"{engine.model.title}, face up. {status}", rows

    def _begin(self, referee: Referee, dice: Dice) -> None:
        self._referee, self._engine, self._dice = referee, referee.engine, dice
        self._is_touched = False
        self._go_to(referee.start)

    def _go_to(self, position: Position) -> None:
        self._position, self._turn, self._lent = position, position.turn, None

    def _now(self) -> Position:
        """The state that `game` gave out may have been changed at any time since."""
        if self._lent is not None:
            old, state = self._position, copy.copy(self._lent)
            self._position = Position(old.before, old.action, state, None, old.events)
        return self._position

    def _list(self) -> Turn:
        return self._referee.turn(self._now())

    def _legal_action(self, move: object, arguments: tuple[Any, ...]) -> Action:
        if callable(move) and hasattr(move, "__name__"):
            known = look_up("move", kebab(move.__name__), self._engine.model.moves)
            if len(arguments) != len(known.parameters):
                raise VerifyError(f"{known.id} takes {', '.join(known.parameters) or 'nothing'}.")
            values = dict(zip(known.parameters, map(written, arguments), strict=True))
            action = action_of(self._engine.shape, Step(known.id, values))
        elif isinstance(move, LegalMove | Step | str) and not arguments:
            action = read_move(self._engine.shape, str(move))
        else:
            forms = "one of legal(), a line such as 'give 1', or a method and its arguments"
            raise VerifyError(f"play takes {forms}; not {(move, *arguments)!r:.100}.")
        if action not in self._list().actions:
            refusal = why_not(self._engine, self._referee.game(self._position), action)
            assert refusal, "both engines list the same moves"
            where = f" ({refusal.where})" if refusal.where else ""
            first = f"'{Step.of(action)}' is illegal: {refusal.reason}{where}."
            raise VerifyError("\n  ".join([first, *map(citation, refusal.clauses)]))
        return action


@functools.lru_cache(maxsize=64)
def _shared_referee(model: Model, setup: Setup) -> Referee:
    return Referee(Engine(model, setup), 0)
