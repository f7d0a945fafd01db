"""Small games whose graphs and odds can be worked out by hand."""

from pathlib import Path

from verify.model.workspace import Workspace

HEAD = """
from verify import *

class Rule(Clause):
    ONLY = clause("The only rule.", at=("Rules", 1))

class End(Ending):
    WON = "It is won."
    LOST = "It is lost."
"""

RUIN = '''
class Ruin(Game):
    """From 2 chips, win one with chance 1/3 or lose one, until there are 0 or 5."""

    players, clauses, endings = range(1, 2), Rule, End
    chips: int = number(0, 5, start=2)

    @chance(cites=Rule.ONLY)
    def gain(self) -> None:
        weight(1)
        self.chips += 1
        if self.chips == 5:
            self.end(End.WON)

    @chance(cites=Rule.ONLY)
    def lose(self) -> None:
        weight(2)
        self.chips -= 1
        if self.chips == 0:
            self.end(End.LOST)
'''

RUIN_PROPERTIES = """
from verify import *
from models.ruin import *

@can_loop(cites=Rule.ONLY)
def hovers_at_four(game: Ruin) -> bool:
    return game.chips == 4

@can_loop(cites=Rule.ONLY)
def hovers_at_five(game: Ruin) -> bool:
    return game.chips == 5

@always(cites=Rule.ONLY)
def stays_poor(game: Ruin) -> bool:
    return game.chips < 4

@across(Ruin.lose, cites=Rule.ONLY)
def the_rich_never_lose(before: Ruin, after: Ruin) -> bool:
    return before.chips < 4
"""

MAZE = '''
DOORS = {0: (1, 2), 1: (7, 3), 2: (4, 6), 4: (5, 5), 5: (4, 4), 6: (7, 9)}

class Maze(Game):
    """Room 7 wins, 3 is a dead end, 4 and 5 lead only to each other, and there is no room 9."""

    players, clauses, endings = range(1, 2), Rule, End
    seat: Seat
    room: int = number(0, 7)

    @decision(by="seat", among={"door": range(2)}, cites=Rule.ONLY)
    def go(self, door: int) -> None:
        require(self.room != 3)
        self.room = DOORS[self.room][door]
        if self.room == 7:
            self.end(End.WON)

    @decision(by="seat", cites=Rule.ONLY)
    def give_up(self) -> None:
        require(self.room > 7)
        self.end(End.LOST)
'''

LOCK = '''
class LastDigit(Question, kind=SILENT, cites=Rule.ONLY):
    """Does an open lock pay?"""

    PAYS = option("It does.")
    FREE = option("It does not.")

class Lock(Game):
    """Dial digits until the turns run out. One way in 10**24 opens the lock at once."""

    players, clauses, endings, questions = range(1, 2), Rule, End, (LastDigit,)
    seat: Seat
    dials: Array[int] = number(0, 9, length=24)
    turns: int = number(0, 48)
    prize: int = number(0, 1)
    is_open: bool

    def right(self) -> int:
        return sum(self.dials[at] == 1 + at * at % 7 for at in range(24))

    @decision(by="seat", among={"digit": range(10)}, cites=Rule.ONLY)
    def dial(self, digit: int) -> None:
        self.dials[self.turns % 24] = digit
        self.turns += 1
        self.is_open = self.right() >= 24

    @automatic(cites=Rule.ONLY)
    def spring(self) -> None:
        require(self.is_open)
        self.prize = self.reads(LastDigit.PAYS)
        self.end(End.WON)

    @automatic(cites=Rule.ONLY)
    def jam(self) -> None:
        require(self.turns == 48)
        self.end(End.LOST)
'''

TOYS = Workspace(
    Path("/workspace"),
    {
        "models/ruin.py": HEAD + RUIN,
        "properties/ruin.py": RUIN_PROPERTIES,
        "models/maze.py": HEAD + MAZE,
        "models/lock.py": HEAD + LOCK,
    },
)
