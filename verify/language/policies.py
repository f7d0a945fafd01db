"""Declaring how a bot plays."""

from collections.abc import Callable
from typing import Any, TypeVar

from verify.language.declared import declare, is_second
from verify.language.fields import caller
from verify.language.moves import MoveKind

F = TypeVar("F", bound=Callable[..., int])


class Policy:
    """Plays the legal decision with the highest rating, and breaks ties at random.

    A move without a rating counts 0. A rating may read only what the mover can see.
    """

    def __init__(self, name: str, about: str) -> None:
        self.name, self.about = name, about
        self.ratings: dict[str, Callable[..., int]] = {}
        self.where = caller()
        declare(self)

    def rates(self, move: Callable[..., Any]) -> Callable[[F], F]:
        """Declare `f(game, *the move's parameters)` as the rating of a decision."""
        if getattr(getattr(move, "move", None), "kind", None) is not MoveKind.DECISION:
            raise TypeError("a rating names its decision, as in @policy.rates(MyGame.give)")

        def register(rating: F) -> F:
            if move.__name__ in self.ratings and is_second(self.ratings[move.__name__], rating):
                raise TypeError(f"the policy {self.name} rates {move.__name__} twice; keep one")
            self.ratings[move.__name__] = rating
            return rating

        return register
