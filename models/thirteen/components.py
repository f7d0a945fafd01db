"""The cards."""

from collections.abc import Iterator
from enum import Enum, auto

from verify import Piece


class Family(Enum):
    PLAIN = auto()
    PLUS = auto()
    DOUBLE_PLUS = auto()
    DRAW = auto()
    ARROW = auto()
    LIMIT = auto()
    HAND = auto()
    GIFT = auto()
    DOUBLE_GIFT = auto()


SIZES = {
    Family.PLAIN: 21,
    Family.PLUS: 21,
    Family.DOUBLE_PLUS: 18,
    Family.DRAW: 21,
    Family.ARROW: 6,
    Family.LIMIT: 5,
    Family.HAND: 8,
    Family.GIFT: 6,
    Family.DOUBLE_GIFT: 3,
}
VALUES = {
    Family.PLAIN: range(1, 5),
    Family.PLUS: range(5),
    Family.DOUBLE_PLUS: range(1, 6),
    Family.DRAW: range(5),
}
POINTS = {Family.PLUS: 1, Family.DOUBLE_PLUS: 2, Family.GIFT: 1, Family.DOUBLE_GIFT: 2}
LOOKS = {
    Family.PLAIN: ("{}", "slategray"),
    Family.PLUS: ("{}+", "seagreen"),
    Family.DOUBLE_PLUS: ("{}++", "darkgreen"),
    Family.DRAW: ("{} draw", "chocolate"),
    Family.ARROW: ("←", "crimson"),
    Family.LIMIT: ("13→18", "royalblue"),
    Family.HAND: ("Hand", "purple"),
    Family.GIFT: ("+", "goldenrod"),
    Family.DOUBLE_GIFT: ("++", "darkgoldenrod"),
}


class Card(Piece):
    family: Family
    value: int = 0

    @classmethod
    def kinds(cls) -> Iterator["Card"]:
        for family in Family:
            for value in VALUES.get(family, [0]):
                yield cls(family, value)

    @property
    def points(self) -> int:
        return POINTS.get(self.family, 0)

    @property
    def is_gift(self) -> bool:
        return self.family in (Family.GIFT, Family.DOUBLE_GIFT)

    @property
    def face(self) -> str:
        return LOOKS[self.family][0].format(self.value)

    @property
    def tint(self) -> str:
        return LOOKS[self.family][1]

    def __str__(self) -> str:
        name = self.family.name.lower().replace("_", " ")
        return f"{name} {self.value}" if self.family in VALUES else name


ARROW, LIMIT, HAND = Card(Family.ARROW), Card(Family.LIMIT), Card(Family.HAND)
GIFT, DOUBLE_GIFT = Card(Family.GIFT), Card(Family.DOUBLE_GIFT)
