from enum import Enum, auto

from verify import *


class Rule(Clause):
    R = clause("The rule.", at=("Play", 1))


class End(Ending):
    DONE = "Done."


class Colour(Enum):
    RED = auto()
    BLUE = auto()
    WILD = auto()

    def __eq__(self, other):
        return self is other or self is Colour.WILD or other is Colour.WILD

    __hash__ = Enum.__hash__


class Card(Piece):
    colour: Colour

    @classmethod
    def kinds(cls):
        return [cls(c) for c in Colour]


class G(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End

    hit: bool

    @chance(cites=Rule.R)
    def draw(self, a: Card, b: Card) -> None:
        """{a} and {b} are drawn."""
        self.hit = a.colour == b.colour
        self.end(End.DONE)
