"""Tic-tac-toe: the smallest complete model, with no chance and nothing hidden."""

from enum import Enum, auto

from verify import Clause, Ending, Game, Policy, Seat, SquareGrid, clause, decision, require, state

SIDE = range(3)


class Rule(Clause):
    GRID = clause("The game is played on an empty grid of three by three.", at=("Set-up", 1))
    TURNS = clause("The players take turns to mark a square, and X starts.", at=("Play", 1))
    EMPTY_SQUARE = clause("Only an empty square may be marked.", at=("Play", 2))
    LINE = clause("Three of a player's marks in a row, column or diagonal win.", at=("End", 1))
    DRAW = clause("A full grid without such a line is a draw.", at=("End", 2))


class End(Ending):
    LINE = "Three marks stand in a line."
    FULL_BOARD = "The grid is full, and nobody has a line."


class Mark(Enum):
    X = auto()
    O = auto()  # noqa: E741

    def __str__(self) -> str:
        return self.name


MARKS = (Mark.X, Mark.O)
"""By seat."""


class TicTacToe(Game):
    title = "Tic-tac-toe"
    players = range(2, 3)
    clauses = Rule
    endings = End
    table = (("grid",),)

    grid: SquareGrid[Mark | None] = state(length=(3, 3))
    turn: Seat

    def set_up(self) -> None:
        self.cite(Rule.GRID)

    def marks(self, mark: Mark | None) -> int:
        """How many squares hold this mark, or none."""
        return self.grid.count(mark)

    def has_line(self, mark: Mark) -> bool:
        return any(all(self.grid[cell] is mark for cell in line) for line in self.grid.lines(3))

    def score(self, seat: Seat) -> int:
        return int(self.has_line(MARKS[seat]))

    @decision(by="turn", among={"row": SIDE, "column": SIDE}, cites=Rule.TURNS)
    def mark(self, row: int, column: int) -> None:
        """{actor} marks row {row}, column {column}."""
        require(self.grid[row, column] is None, Rule.EMPTY_SQUARE, "that square is taken")
        self.grid[row, column] = MARKS[self.turn]
        if self.has_line(MARKS[self.turn]):
            self.cite(Rule.LINE)
            self.end(End.LINE)
        elif self.marks(None) == 0:
            self.cite(Rule.DRAW)
            self.end(End.FULL_BOARD)
        self.turn = self.left_of(self.turn)


sensible = Policy("sensible", "Takes the centre if it can, then a corner, then an edge.")


@sensible.rates(TicTacToe.mark)
def lines_through(game: TicTacToe, row: int, column: int) -> int:
    return 2 + (row == column) + (row + column == 2)
