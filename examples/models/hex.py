"""Hex: a game on a grid, which is won by a connected group."""

from verify import Clause, Ending, Game, HexGrid, Seat, clause, decision, require, setting, state


class Rule(Clause):
    TURNS = clause("The players take turns to put a stone on the board.", at=("Play", 1))
    EMPTY_CELL = clause("Only an empty cell takes a stone.", at=("Play", 2))
    CHAIN = clause(
        "The first player wins by a chain from top to bottom, the second from left to right.",
        at=("End", 1),
    )


class End(Ending):
    CHAIN = "A chain joins a player's two sides."


def side(game: "Hex") -> range:
    return range(game.size)


class Hex(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    variants = {"mini": {"size": 3}}

    size: int = setting(11, low=2, high=11, about="The cells along a side.")

    board: HexGrid[Seat | None] = state(length=(lambda game: game.size, lambda game: game.size))
    turn: Seat

    def score(self, seat: Seat) -> int:
        return int(self.over and seat != self.turn)

    @decision(by="turn", among={"row": side, "column": side}, cites=Rule.TURNS)
    def put(self, row: int, column: int) -> None:
        """{actor} puts a stone on row {row}, column {column}."""
        require(self.board[row, column] is None, Rule.EMPTY_CELL, "that cell is taken")
        self.board[row, column] = self.turn
        chain = self.board.group((row, column))
        if all(any(cell[self.turn] == edge for cell in chain) for edge in (0, self.size - 1)):
            self.cite(Rule.CHAIN)
            self.end(End.CHAIN)
        self.turn = self.left_of(self.turn)
