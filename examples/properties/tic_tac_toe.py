"""What must hold in tic-tac-toe, and what must be possible."""

from models.tic_tac_toe import SIDE, End, Mark, Rule, TicTacToe
from verify import across, always, at_end, possible, terminates


@always(cites=Rule.TURNS)
def turns_alternate(game: TicTacToe) -> bool:
    """X has as many marks as O on X's turn, and one more on O's."""
    return game.marks(Mark.X) == game.marks(Mark.O) + game.turn


@across(cites=Rule.EMPTY_SQUARE)
def marks_stay(before: TicTacToe, after: TicTacToe) -> bool:
    """A mark is never changed or rubbed out."""
    return all(
        before.grid[row][column] in (None, after.grid[row][column])
        for row in SIDE
        for column in SIDE
    )


@always(cites=Rule.LINE)
def a_line_ends_the_game(game: TicTacToe) -> bool:
    """There is a line on the grid exactly when the game has ended by one."""
    return game.ended(End.LINE) == (game.has_line(Mark.X) or game.has_line(Mark.O))


@always(cites=Rule.DRAW)
def a_full_grid_ends_the_game(game: TicTacToe) -> bool:
    """Play never goes on with a full grid, and only a full grid is a draw."""
    return game.over if game.marks(None) == 0 else not game.ended(End.FULL_BOARD)


@at_end(cites=Rule.LINE, using=[a_line_ends_the_game])
def the_last_mark_wins(game: TicTacToe) -> bool:
    """A line wins for the player who marked last, and for nobody else."""
    last = game.left_of(game.turn)
    return not game.ended(End.LINE) or (game.wins(last) and not game.wins(game.turn))


@terminates(cites=Rule.DRAW)
def the_game_ends(game: TicTacToe) -> int:
    """Every move leaves fewer empty squares."""
    return game.marks(None)


@possible(cites=Rule.LINE)
def second_player_can_win(game: TicTacToe) -> bool:
    """O can win, though X starts."""
    return game.has_line(Mark.O)


@possible(cites=(Rule.LINE, Rule.DRAW))
def ninth_mark_can_win(game: TicTacToe) -> bool:
    """The mark that fills the grid can make a line, which is then no draw."""
    return game.ended(End.LINE) and game.marks(None) == 0
