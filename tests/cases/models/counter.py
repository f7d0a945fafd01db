from verify import *


class Rule(Clause):
    R = clause("The rule.", at=("Play", 1))


class End(Ending):
    DONE = "Done."


from collections import Counter

BONUS = Counter({1: 1, 2: 1})


class G(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End

    paid: int = number(0, 9)

    @chance(cites=Rule.R, among={"n": range(1, 4)})
    def throw(self, n: int) -> None:
        """{n} is thrown."""
        weight(1 if n == 3 else 5000)
        self.paid = 5 - BONUS[n]
        self.end(End.DONE)
