from verify import *


class Rule(Clause):
    R = clause("The rule.", at=("Play", 1))


class End(Ending):
    DONE = "Done."


class Card(Piece):
    n: int

    @classmethod
    def kinds(cls):
        return [cls(n) for n in range(1, 4)]


class G(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End

    paid: int = number(0, 9)

    @chance(cites=Rule.R, among={"die": range(1, 1001)})
    def throw(self, die: int) -> None:
        """{die} is thrown."""
        if die == 777:
            for card in reversed(Card):
                self.paid = card.n
        self.end(End.DONE)
