"""The legal moves of a position, as a program or a bot is given them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from verify.engines.reference.engine import Choice
from verify.model.actions import Action
from verify.results.trace import Step


@dataclass(frozen=True, slots=True)
class LegalMove:
    """Its `str` is its spelling in a log. Moves with equal ids and arguments are equal."""

    id: str
    arguments: tuple[Any, ...]
    weight: int = field(compare=False)
    """A chance move happens in proportion to it. For a decision it is 1."""
    _action: Action = field(compare=False)

    @classmethod
    def of(cls, choice: Choice) -> "LegalMove":
        action, weight = choice
        return cls(action.move.id, action.arguments, int(weight), action)

    def __str__(self) -> str:
        return str(Step.of(self._action))

    def __repr__(self) -> str:
        return f"<{self}>"


class Turn:
    """Who moves, and how they may. Once the game is over there are no moves."""

    __slots__ = ("actions", "bounds", "mover", "moves")

    def __init__(self, mover: int | None, moves: Iterable[LegalMove]) -> None:
        self.mover, self.moves = mover, list(moves)
        self.actions = {move._action for move in self.moves}
        self.bounds = list(accumulate([move.weight for move in self.moves]))
