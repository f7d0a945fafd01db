from enum import Enum, auto

from verify import *


class Rule(Clause):
    R = clause("The rule.", at=("Play", 1))


class End(Ending):
    DONE = "Done."


class Card(Enum):
    A = auto()
    B = auto()


class G(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End

    turn: Seat
    thrown: bool
    row: Row[Card] = zone(capacity=2)

    @chance(cites=Rule.R, among={"n": range(1, 1001)})
    def throw(self, n: int) -> None:
        """{n} is thrown."""
        require(not self.thrown)
        self.thrown = True
        if n != 777:
            self.row.append(Card.A)

    @decision(by="turn", cites=Rule.R)
    def play(self, card: Card) -> None:
        """{actor} plays {card}."""
        require(self.thrown)
        require(
            not self.row or self.row[-1] is not card, Rule.R, f"it must differ from {self.row[-1]}"
        )
        self.end(End.DONE)
