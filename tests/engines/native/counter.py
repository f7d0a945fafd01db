"""A small game into which tests plant their own rules."""

import textwrap

from tests.helpers.programs import workspace_of

GAME = """
class Counting(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    questions = (Doubt,)

    turn: Seat
    other: Seat = state(1)
    nobody: Seat | None
    total: int = number(0, 12)
    wide: int = number(-2**31, 2**31 - 1, start=2**31 - 1)
    medium: Array[int] = number(-300, 300, length=3)
    due: bool
    bag: Bag[Card] = zone(copies=2)

    @decision(by="turn", cites=Rule.ONLY, among={"amount": range(1, 4)})
    def add(self, amount: int):
        require(self.total < 9)
        self.total += amount
        self.due = True

    @automatic(cites=Rule.ONLY)
    def hand_over(self):
        require(self.due)
        self.due = False
        self.turn = self.left_of(self.turn)
        if self.total >= 9:
            self.end(End.DONE)
"""


def counter(rules="", properties=""):
    """Seats add 1 to 3 until the total is 9. `rules` adds or replaces members of the class."""
    members = textwrap.indent(textwrap.dedent(rules), "    ")
    return workspace_of(f"{GAME}\nclass Sample(Counting):\n    pass\n{members}", properties).load(
        "sample"
    )
