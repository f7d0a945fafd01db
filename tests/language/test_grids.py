"""The geometry of grids, and how they are drawn."""

import random

import pytest

from tests.helpers.programs import workspace_of
from verify.engines.reference.engine import Engine
from verify.engines.reference.view import view
from verify.engines.smt.spreading import reached_from
from verify.engines.smt.terms import constant
from verify.language.faults import Fault

GAME = """
class Sample(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    turn: Seat
    squares: SquareGrid[bool] = state(length=(3, 4))
    hexes: HexGrid[Seat | None] = state(length=(2, 2))

    def set_up(self):
        self.squares[0, 0] = self.squares[1][1] = self.squares[1, 2] = True
        self.hexes[0, 1] = self.hexes[1, 0] = 1

    @decision(by="turn", cites=Rule.ONLY)
    def wait(self):
        pass
"""


@pytest.fixture
def engine():
    return Engine(workspace_of(GAME).load("sample"))


def test_squares(engine):
    board = engine.start().squares
    assert board.neighbours((0, 0)) == ((0, 1), (1, 0))
    assert len(board.neighbours((1, 1), diagonal=True)) == 8
    assert board.group((1, 2)) == ((1, 1), (1, 2))
    assert board.group((1, 2), diagonal=True) == ((0, 0), (1, 1), (1, 2))
    assert board.ray((2, 0), (-1, 1)) == ((1, 1), (0, 2))
    assert (len(board.lines(3)), board.count(True), len(board.cells())) == (6 + 4 + 2 + 2, 3, 12)
    with pytest.raises(Fault, match="no cell"):
        board[-1, 0]


def test_hexagons(engine):
    board = engine.start().hexes
    assert board.group((0, 1)) == ((0, 1), (1, 0))
    assert board.group((0, 0)) == ((0, 0),)


@pytest.mark.parametrize("of", ["SquareGrid", "HexGrid"])
def test_the_prover_finds_the_groups_that_python_does(of):
    text = GAME.replace("SquareGrid", of).replace("(3, 4)", "(6, 7)")
    board, dice = Engine(workspace_of(text).load("sample")).start().squares, random.Random(1)
    cells = board.cells()
    neighbours = [list(map(cells.index, board.neighbours(cell))) for cell in cells]
    for start in dice.sample(cells, 20):
        for cell in cells:
            board[cell] = dice.random() < 0.55
        passable = [constant(board[cell] == board[start]) for cell in cells]
        reached = reached_from(constant(cells.index(start)), passable, neighbours)
        assert {cells[at] for at, truth in reached.items() if truth.low} == {*board.group(start)}


def test_a_grid_is_drawn_as_one(engine):
    _, squares, hexes = view(engine.shape, engine.start()).areas
    assert squares.drawing.splitlines() == ["  0 1 2 3", "0 # · · ·", "1 · # # ·", "2 · · · ·"]
    assert hexes.drawing.splitlines() == ["  0 1", " 0 · 1", "  1 1 ·"]
