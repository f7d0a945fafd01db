"""Declaring how a bot plays."""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., int])


class Policy:
    """Plays the legal decision with the highest rating, and breaks ties at random.

    A move without a rating counts 0. A rating may read only what the mover can see.
    """

    def __init__(self, name: str, about: str) -> None:
        self.name, self.about = name, about
        self.ratings: dict[str, Callable[..., int]] = {}

    def rates(self, move: Callable[..., Any]) -> Callable[[F], F]:
        """Declare `f(game, *the move's parameters)` as the rating of a decision."""

        def register(rating: F) -> F:
            self.ratings[move.__name__] = rating
            return rating

        return register
