from verify import *


class Rule(Clause):
    R = clause("The rule.", at=("Play", 1))


class End(Ending):
    DONE = "Done."


from functools import cached_property


class G(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End

    roll: int = number(0, 1000)

    @cached_property
    def is_fair(self) -> bool:
        return self.roll != 777

    @chance(cites=Rule.R, among={"n": range(1, 1001)})
    def throw(self, n: int) -> None:
        """{n} is thrown."""
        self.roll = n
        self.end(End.DONE)
