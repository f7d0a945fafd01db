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


VALUES = {
    Family.PLAIN: range(1, 5),
    Family.PLUS: range(5),
    Family.DOUBLE_PLUS: range(1, 6),
    Family.DRAW: range(5),
}
POINTS = {Family.PLUS: 1, Family.DOUBLE_PLUS: 2, Family.GIFT: 1, Family.DOUBLE_GIFT: 2}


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

    def __str__(self) -> str:
        name = self.family.name.lower().replace("_", " ")
        return f"{name} {self.value}" if self.family in VALUES else name


ARROW, LIMIT, HAND = Card(Family.ARROW), Card(Family.LIMIT), Card(Family.HAND)


def spread(cards: int, values: int) -> tuple[int, ...]:
    """An even split, with spare cards going to the lowest values."""
    return tuple(cards // values + (at < cards % values) for at in range(values))
