from verify import *

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


class Rule(Clause):
    TRY = clause(
        "Name a square in secret. If it is taken, only you learn so, and try again.", at=("Play", 1)
    )
    END = clause("A line wins; a full grid is a draw.", at=("End", 1))


class End(Ending):
    LINE = "Three in a line."
    FULL = "The grid is full."


class Phantom(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    turn: Seat = state(seen_by=NOBODY)
    grid: Array[Seat | None] = state(length=9, seen_by=NOBODY)
    tried: BySeat[Array[bool]] = state(length=9, seen_by=OWNER)
    attempts: int = number(0, 18)

    def has_line(self, seat: Seat) -> bool:
        return any(all(self.grid[at] == seat for at in line) for line in LINES)

    def score(self, seat: Seat) -> int:
        return int(self.over and self.has_line(seat))

    @decision(by="turn", among={"square": range(9)}, cites=(Rule.TRY, Rule.END))
    def attempt(self, square: Secret[int]) -> None:
        """{actor} tries square {square}."""
        require(not self.tried[self.turn][square], Rule.TRY)
        self.tried[self.turn][square] = True
        self.attempts += 1
        if self.grid[square] is not None:
            self.reveal(self.grid[square] is not None, "that the square is taken", to=self.turn)
            return
        self.grid[square] = self.turn
        if self.has_line(self.turn):
            self.reveal(self.grid, "the line")
            self.end(End.LINE)
        elif all(at is not None for at in self.grid):
            self.reveal(self.grid, "the full grid")
            self.end(End.FULL)
        self.turn = self.left_of(self.turn)
