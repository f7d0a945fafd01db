"""Who sees a field, a secret or a move."""

from collections.abc import Callable
from enum import Enum
from typing import Any, TypeAlias


class Visibility(Enum):
    EVERYONE = "everyone"
    OWNER = "its owner"
    OTHERS = "all but its owner"
    TEAM = "its owner's team"
    NOBODY = "nobody"


EVERYONE, OWNER, OTHERS, TEAM, NOBODY = Visibility
SeenBy: TypeAlias = Visibility | Callable[..., object]
"""A function takes the game and a seat, and says whether that seat sees it."""


def sees(game: Any, seat: int, field: str, *indexes: object) -> bool:
    """For properties: `sees(game, 0, "hands", 1)` is whether seat 0 sees `game.hands[1]`."""
    return bool(game._audiences[field].includes(game, seat, indexes))
