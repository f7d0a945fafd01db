"""The base class of every model."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, ClassVar, NamedTuple

from verify.language.containers import Indexed, Record
from verify.language.faults import Fault, FaultKind
from verify.language.sheet import (
    ALL_WIN,
    Advice,
    Clause,
    Ending,
    Note,
    Question,
    RuleText,
    SharedResult,
)
from verify.language.sorts import Seat
from verify.language.zones import Zone


class Unruled(BaseException):
    """Leaves a step at the point for which the sheet has no rule."""


class Revelation(NamedTuple):
    """One call of `reveal`. Zones, arrays and records are tuples, as they were at the call."""

    values: tuple[object, ...]
    seats: tuple[int, ...]
    namespace: dict[str, Any]
    file: str
    line: int


@dataclass
class Journal:
    """What one step said and touched."""

    told: list[str] = field(default_factory=list)
    revealed: list[Revelation] = field(default_factory=list)
    cited: list[Clause] = field(default_factory=list)
    consulted: list[Question] = field(default_factory=list)


class Game(Record):
    """Subclass it with fields and moves. An instance is one state of the game."""

    title: ClassVar[str] = ""
    source: ClassVar[str] = ""
    """Credit for the rule text."""
    players: ClassVar[range]
    clauses: ClassVar[type[Clause]]
    endings: ClassVar[type[Ending]]
    questions: ModuleType | Sequence[type[Question]] = ()
    """The questions, or a module that holds them."""
    notes: ClassVar[Sequence[Note]] = ()
    advice: ClassVar[Sequence[Advice]] = ()
    rule_text: ClassVar[RuleText] = ()
    variants: ClassVar[Mapping[str, Mapping[str, int | Mapping[int, int]]]] = {}
    table: ClassVar[Sequence[Sequence[str]]] = ()
    """The fields that a viewer draws, line by line. By default, each on its own line."""
    settled_holes: ClassVar[Mapping[str, Clause | type[Question]]] = {}
    """By the id that `verify holes` gives it, the clause or the question that answers a hole."""

    player_count: int
    seats: range
    _readings: Mapping[type[Question], Question]
    _guards: Mapping[str, Callable[..., int]]
    _audiences: Mapping[str, Any]
    _outcome: Ending | Question | None
    _journal: Journal | None

    def set_up(self) -> None:
        """Lay out the components. Anything random is a chance move that follows."""

    def score(self, seat: Seat) -> int:
        return 0

    def wins(self, seat: Seat) -> bool:
        """Whether the seat is among the winners, once the game has ended."""
        return self._all_win() or (not self._all_lose() and self.score(seat) == max(self.scores))

    def allows_unknowns(self) -> bool:
        """What the unknowns and settings must satisfy, beyond their ranges and totals."""
        return True

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(self.score(seat) for seat in self.seats)

    def left_of(self, seat: Seat) -> Seat:
        return (seat + 1) % self.player_count

    @property
    def over(self) -> bool:
        """Whether the game has ended, or stopped for want of a rule."""
        return self._outcome is not None

    def ended(self, ending: Ending | None = None) -> bool:
        """Whether the game has reached this ending, or any of its named ones."""
        return isinstance(self._outcome, Ending) and ending in (None, self._outcome)

    def stopped(self, question: type[Question] | None = None) -> bool:
        """Whether the game has stopped because this question, or any, is unruled."""
        return isinstance(self._outcome, question or Question)

    def weight_of(self, move: Callable[..., None], *arguments: object) -> int:
        """What a move's step and guards say of it here: 0 if they forbid it, else its weight.

        It is for properties. Whether an automatic step comes first is not part of it.
        """
        during = vars(move)["move"].during
        if self.over or (during is not None and vars(self)["step"] not in during):
            return 0
        return self._guards[move.__name__](self, *arguments)

    def is_legal(self, move: Callable[..., None], *arguments: object) -> bool:
        """Whether a move's weight is above 0, as in `game.is_legal(MyGame.give, seat)`."""
        return self.weight_of(move, *arguments) > 0

    def end(self, ending: Ending) -> None:
        """End the game. The rest of the move still runs."""
        if ending is None:
            raise Fault(FaultKind.RANGE, "a value that is None is used")
        self._conclude(ending)

    def reads(self, option: Question) -> bool:
        """Whether this game is played by this option of a question."""
        chosen = self._readings[type(option)]
        if self._journal:
            self._journal.consulted.append(chosen)
        return chosen is option

    def goes_by(self, option: Question) -> bool:
        """Like `reads`, but under the question's UNRULED option the game stops right here."""
        if self.stop_if_unruled(type(option)):
            raise Unruled
        return self.reads(option)

    def stop_if_unruled(self, question: type[Question]) -> bool:
        """Stop the game if it is played by the question's UNRULED option, and say whether so."""
        if unruled := self.reads(question["UNRULED"]):
            self._conclude(question["UNRULED"])
        return unruled

    def cite(self, *clauses: Clause) -> None:
        """Mark the code that follows as carrying out these clauses."""
        if self._journal:
            self._journal.cited.extend(clauses)

    def tell(self, sentence: str) -> None:
        """Add a sentence to the narration that everyone hears."""
        if self._journal:
            self._journal.told.append(sentence)

    def reveal(self, *values: object, to: Seat | tuple[Seat, ...] | None = None) -> None:
        """Declare that a seat, or by default everyone, learns these values as they are now.

        A text among them is no value. It says in words what they are.
        """
        if self._journal:
            frame, named = sys._getframe(1), to if isinstance(to, tuple) else (to,)
            shown = tuple(_frozen(one) for one in values if not isinstance(one, str))
            seats = tuple(seat for seat in self.seats if to is None or seat in named)
            source = frame.f_globals, frame.f_code.co_filename, frame.f_lineno
            self._journal.revealed.append(Revelation(shown, seats, *source))

    def _is_winner(self, seat: Seat) -> bool:
        """An ending that names the result overrules the model's own `wins`."""
        return self._all_win() or (not self._all_lose() and bool(self.wins(seat)))

    def _all_win(self) -> bool:
        return isinstance(self._outcome, Ending) and self._outcome.result in ALL_WIN

    def _all_lose(self) -> bool:
        return isinstance(self._outcome, Ending) and self._outcome.result is SharedResult.LOST

    def _conclude(self, outcome: Ending | Question) -> None:
        if self._outcome not in (None, outcome):
            raise Fault(FaultKind.TWO_ENDINGS, "the game reaches two endings at once")
        self.__dict__["_outcome"] = outcome


class TeamGame(Game):
    """A game of teams. The seats of the team with the highest total win together."""

    def team_of(self, seat: Seat) -> int:
        """By default two teams, whose seats alternate."""
        return seat % 2

    def team_score(self, seat: Seat) -> int:
        """Of this seat's team."""
        return sum(self.score(one) for one in self.seats if self.team_of(one) == self.team_of(seat))

    def wins(self, seat: Seat) -> bool:
        is_best = all(self.team_score(seat) >= self.team_score(other) for other in self.seats)
        return self._all_win() or (not self._all_lose() and is_best)


def _frozen(value: object) -> object:
    if isinstance(value, Record):
        return tuple(_frozen(vars(value)[name]) for name in value._fields)
    items = value._items if isinstance(value, Indexed) else value
    return tuple(map(_frozen, items)) if isinstance(items, Zone | list | tuple) else value
