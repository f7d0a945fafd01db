"""The cards. The sheet does not name the six colours, so these names are the model's own."""

from collections.abc import Iterator
from enum import Enum, auto

from verify import Piece

GEM_VALUES = range(1, 10)
SERVANT_VALUES = range(1, 7)
MOST_PLAYERS = 4
PLACES_PER_COLOUR = 2
SEAT_TINTS = ("saddlebrown", "teal", "slategray", "deeppink")


class Colour(Enum):
    RED = auto()
    BLUE = auto()
    GREEN = auto()
    GOLD = auto()
    PURPLE = auto()
    ORANGE = auto()


class Coloured(Piece):
    colour: Colour

    @property
    def tint(self) -> str:
        return self.colour.name.lower()

    @property
    def series(self) -> int:
        """The number of its colour, from 1. A smaller game leaves out the highest."""
        return self.colour.value


class Place(Coloured):
    back = "place"

    @classmethod
    def kinds(cls) -> Iterator["Place"]:
        return (cls(colour) for colour in Colour)


class Gem(Coloured):
    value: int

    back = "gem"

    @classmethod
    def kinds(cls) -> Iterator["Gem"]:
        return (cls(colour, value) for colour in Colour for value in GEM_VALUES)

    @property
    def face(self) -> str:
        return str(self.value)


class Servant(Piece):
    """A servant in its owner's hand or reserve."""

    value: int

    back = "servant"

    @classmethod
    def kinds(cls) -> Iterator["Servant"]:
        return (cls(value) for value in SERVANT_VALUES)

    @property
    def face(self) -> str:
        return f"S{self.value}"

    def __str__(self) -> str:
        return f"servant {self.value}"


class LaidServant(Piece):
    """A servant at a place, where its back tells whose it is."""

    owner: int
    value: int

    @classmethod
    def kinds(cls) -> Iterator["LaidServant"]:
        return (cls(owner, value) for owner in range(MOST_PLAYERS) for value in SERVANT_VALUES)

    @property
    def back(self) -> str:
        return f"servant of seat {self.owner}"

    @property
    def face(self) -> str:
        return f"S{self.value}"

    @property
    def tint(self) -> str:
        return SEAT_TINTS[self.owner]

    def __str__(self) -> str:
        return f"servant {self.value} of seat {self.owner}"
