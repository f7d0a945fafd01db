"""The pack of 32 cards."""

from collections.abc import Iterator
from enum import Enum, auto

from verify import Piece


class Suit(Enum):
    CLUBS = auto()
    HEARTS = auto()
    SPADES = auto()
    DIAMONDS = auto()


class Rank(Enum):
    """The special ranks come first, so that a smaller pack keeps them."""

    SEVEN = auto()
    EIGHT = auto()
    JACK = auto()
    NINE = auto()
    TEN = auto()
    QUEEN = auto()
    KING = auto()
    ACE = auto()


class Card(Piece):
    rank: Rank
    suit: Suit

    @classmethod
    def kinds(cls) -> Iterator["Card"]:
        return (cls(rank, suit) for suit in Suit for rank in Rank)

    @property
    def is_special(self) -> bool:
        return self.rank in (Rank.SEVEN, Rank.EIGHT, Rank.JACK)

    @property
    def face(self) -> str:
        rank = ("7", "8", "J", "9", "10", "Q", "K", "A")[self.rank.value - 1]
        return rank + "♣♥♠♦"[self.suit.value - 1]

    @property
    def tint(self) -> str:
        return "firebrick" if self.suit in (Suit.HEARTS, Suit.DIAMONDS) else "black"

    def __str__(self) -> str:
        return f"{self.rank.name} of {self.suit.name}".lower()
