"""What can go wrong in any game, whatever its properties say."""

from enum import Enum

from verify.support.errors import Location

MODEL_ERRORS = (
    *(ArithmeticError, AssertionError, AttributeError, LookupError, NameError),
    *(RuntimeError, StopIteration, TypeError, ValueError),
)
"""What counts as a fault of the kind RANGE when a model's code raises it in play."""


class FaultKind(Enum):
    """Each kind breaks one of the properties that every game gets. The value is that one's id."""

    RANGE = "numbers-in-range"
    EMPTY_ZONE = "no-empty-draw"
    NO_MOVE = "some-move-is-legal"
    TWO_MOVERS = "one-mover-at-a-time"
    NO_WINNER = "each-ending-has-a-winner"
    TWO_ENDINGS = "one-ending-at-a-time"
    ENDLESS_STEPS = "automatic-steps-stop"


class Fault(Exception):
    """The game cannot go on. The engine fills in the model's line."""

    def __init__(self, kind: FaultKind, message: str, where: Location | None = None) -> None:
        super().__init__(kind, message, where)
        self.kind, self.message, self.where = kind, message, where

    def __str__(self) -> str:
        return f"{self.where}: {self.message}" if self.where else self.message
