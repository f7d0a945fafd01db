"""Connect Four: a model whose settings scale it from thousands of states to trillions."""

from enum import Enum, auto

from verify import (
    Array,
    Clause,
    Ending,
    Game,
    Policy,
    Seat,
    clause,
    decision,
    number,
    require,
    setting,
    state,
)

LINE = 4
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
"""Steps in column and row: up, across, and the two diagonals."""


class Rule(Clause):
    BOARD = clause("The board stands upright, and is empty at first.", at=("Set-up", 1))
    TURNS = clause("The players take turns to drop a disc, and red starts.", at=("Play", 1))
    FALL = clause("A disc falls to the lowest free place of its column.", at=("Play", 2))
    FULL_COLUMN = clause("A full column takes no more discs.", at=("Play", 3))
    FOUR = clause("Four of a player's discs in a straight line win.", at=("End", 1))
    DRAW = clause("A full board without such a line is a draw.", at=("End", 2))


class End(Ending):
    LINE = "Four discs stand in a line."
    FULL_BOARD = "The board is full, and nobody has a line."


class Disc(Enum):
    RED = auto()
    YELLOW = auto()


DISCS = (Disc.RED, Disc.YELLOW)
"""By seat."""


class ConnectFour(Game):
    title = "Connect Four"
    players = range(2, 3)
    clauses = Rule
    endings = End
    variants = {"mini": {"width": 4, "height": 4}}
    table = (("board",),)

    width: int = setting(7, low=1, high=12, about="The number of columns.")
    height: int = setting(6, low=1, high=12, about="The number of places in a column.")

    board: Array[Array[Disc | None]] = state(
        length=(lambda game: game.width, lambda game: game.height), label="column"
    )
    filled: Array[int] = number(0, lambda game: game.height, length=lambda game: game.width)
    turn: Seat

    def set_up(self) -> None:
        self.cite(Rule.BOARD)

    def score(self, seat: Seat) -> int:
        return int(self.ended(End.LINE) and seat != self.turn)

    def holds(self, column: int, row: int, disc: Disc) -> bool:
        return (
            0 <= column < self.width and 0 <= row < self.height and self.board[column][row] is disc
        )

    def run(self, column: int, row: int, right: int, up: int, disc: Disc) -> int:
        """How many such discs follow a place in one direction, as far as it matters."""
        for count in range(LINE - 1):
            if not self.holds(column + (count + 1) * right, row + (count + 1) * up, disc):
                return count
        return LINE - 1

    def makes_line(self, column: int, row: int, disc: Disc) -> bool:
        """Whether a disc in this place is, or would be, part of a line."""
        return any(
            self.run(column, row, right, up, disc) + 1 + self.run(column, row, -right, -up, disc)
            >= LINE
            for right, up in DIRECTIONS
        )

    @decision(
        by="turn", among={"column": lambda game: range(game.width)}, cites=(Rule.TURNS, Rule.FALL)
    )
    def drop(self, column: int) -> None:
        """{actor} drops a disc into column {column}."""
        row = self.filled[column]
        require(row < self.height, Rule.FULL_COLUMN, "that column is full")
        self.board[column][row] = DISCS[self.turn]
        self.filled[column] += 1
        if self.makes_line(column, row, DISCS[self.turn]):
            self.cite(Rule.FOUR)
            self.end(End.LINE)
        elif sum(self.filled) == self.width * self.height:
            self.cite(Rule.DRAW)
            self.end(End.FULL_BOARD)
        self.turn = self.left_of(self.turn)


sensible = Policy(
    "sensible", "Makes a line if it can, else blocks one, else plays near the middle."
)


@sensible.rates(ConnectFour.drop)
def urgency(game: ConnectFour, column: int) -> int:
    row = game.filled[column]
    if game.makes_line(column, row, DISCS[game.turn]):
        return 2
    if game.makes_line(column, row, DISCS[game.left_of(game.turn)]):
        return 1
    return -(abs(2 * column + 1 - game.width) // 4)
