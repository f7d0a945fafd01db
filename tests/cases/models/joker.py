from verify import *


class Rule(Clause):
    R = clause("The rule.", at=("Play", 1))


class End(Ending):
    DONE = "Done."


class Card(Piece):
    n: int

    @classmethod
    def kinds(cls):
        return [*Plain, *Joker]

    def points(self) -> int:
        return 1


class Plain(Card):
    @classmethod
    def kinds(cls):
        return [cls(n) for n in range(1, 13)]


class Joker(Card):
    @classmethod
    def kinds(cls):
        return [cls(99)]

    def points(self) -> int:
        return 50


class G(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End

    total: int = number(0, 100)

    @chance(cites=Rule.R, among={"die": range(1, 101)})
    def draw(self, card: Card, die: int) -> None:
        """{card} is drawn, and scores on a {die} of 77."""
        if die == 77:
            self.total += card.points()
        self.end(End.DONE)
