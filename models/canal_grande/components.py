"""The cards."""

from enum import Enum, auto


class Card(Enum):
    """The sheet names no district, so the six districts of Venice serve as labels."""

    SAN_MARCO = auto()
    CASTELLO = auto()
    CANNAREGIO = auto()
    DORSODURO = auto()
    SAN_POLO = auto()
    SANTA_CROCE = auto()
    GONDOLA = auto()
    TRAITOR = auto()
    SPY = auto()
    DOGE = auto()
    ONE = auto()
    TWO = auto()
    THREE = auto()

    @property
    def is_district(self) -> bool:
        return self in DISTRICTS

    @property
    def is_held(self) -> bool:
        """Whether it goes to a player's hand."""
        return self.is_district or self is Card.GONDOLA

    @property
    def is_person(self) -> bool:
        return self in PERSONS

    @property
    def number(self) -> int:
        """The value of a number card, and 0 for an action card."""
        return NUMBERS.index(self) + 1 if self in NUMBERS else 0

    @property
    def back(self) -> str:
        return "number card" if self.number else "action card"

    @property
    def face(self) -> str:
        return str(self.number or self.name.replace("_", " ").title())

    @property
    def tint(self) -> str:
        return TINTS.get(self, "white")

    def __str__(self) -> str:
        if self.number:
            return f"number {self.number}"
        return self.face if self.is_district or self is Card.DOGE else self.face.lower()


DISTRICTS = (
    Card.SAN_MARCO,
    Card.CASTELLO,
    Card.CANNAREGIO,
    Card.DORSODURO,
    Card.SAN_POLO,
    Card.SANTA_CROCE,
)
PERSONS = (Card.TRAITOR, Card.SPY, Card.DOGE)
NUMBERS = (Card.ONE, Card.TWO, Card.THREE)
TINTS = {
    Card.SAN_MARCO: "crimson",
    Card.CASTELLO: "forestgreen",
    Card.CANNAREGIO: "royalblue",
    Card.DORSODURO: "darkorange",
    Card.SAN_POLO: "orchid",
    Card.SANTA_CROCE: "sienna",
    Card.GONDOLA: "teal",
    Card.TRAITOR: "dimgray",
    Card.SPY: "slateblue",
    Card.DOGE: "gold",
}


class Offer(Enum):
    FIRST = auto()
    SECOND = auto()
