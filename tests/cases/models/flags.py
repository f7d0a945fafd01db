from verify import *


class Rule(Clause):
    R = clause("The rule.", at=("Play", 1))


class End(Ending):
    DONE = "Done."


from enum import Flag


class Power(Flag):
    NONE = 0
    STEAL = 1
    SKIP = 2


class Card(Piece):
    power: Power

    @classmethod
    def kinds(cls):
        return [cls(Power.NONE), cls(Power.STEAL)]


class G(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End

    paid: int = number(0, 9)

    @chance(cites=Rule.R)
    def draw(self, card: Card) -> None:
        """{card} is drawn."""
        self.paid = 1 if card.power else 5
        self.end(End.DONE)
