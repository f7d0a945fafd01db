"""What must hold in Connect Four, and what must be possible."""

from models.connect_four import DISCS, ConnectFour, Disc, End, Rule
from verify import EXHAUSTED, across, always, at_end, possible, terminates


def discs(game: ConnectFour, disc: Disc) -> int:
    return sum(place is disc for column in game.board for place in column)


def has_line(game: ConnectFour, disc: Disc) -> bool:
    """Looks at the whole board, where the rules look only around the last disc."""
    return any(
        all(game.holds(column + step * right, row + step * up, disc) for step in range(4))
        for column in range(game.width)
        for row in range(game.height)
        for right, up in ((0, 1), (1, 0), (1, 1), (1, -1))
    )


@always(cites=Rule.FALL)
def no_disc_floats(game: ConnectFour) -> bool:
    """Each column is filled from the bottom, without a gap."""
    return all(
        (game.board[column][row] is not None) == (row < game.filled[column])
        for column in range(game.width)
        for row in range(game.height)
    )


@always(cites=Rule.TURNS, using=[no_disc_floats])
def turns_alternate(game: ConnectFour) -> bool:
    """Red has as many discs as yellow on red's turn, and one more on yellow's."""
    return discs(game, Disc.RED) == discs(game, Disc.YELLOW) + game.turn


@across(cites=Rule.FALL, using=[no_disc_floats])
def discs_stay(before: ConnectFour, after: ConnectFour) -> bool:
    """A disc never moves or changes its colour."""
    return all(
        before.board[column][row] in (None, after.board[column][row])
        for column in range(after.width)
        for row in range(after.height)
    )


@always(cites=Rule.FOUR, needs=EXHAUSTED, using=[no_disc_floats])
def a_line_ends_the_game(game: ConnectFour) -> bool:
    """There is a line on the board exactly when the game has ended by one."""
    return game.ended(End.LINE) == (has_line(game, Disc.RED) or has_line(game, Disc.YELLOW))


@always(cites=Rule.DRAW)
def a_full_board_ends_the_game(game: ConnectFour) -> bool:
    """Play never goes on with a full board, and only a full board is a draw."""
    is_full = sum(game.filled) == game.width * game.height
    return game.over if is_full else not game.ended(End.FULL_BOARD)


@at_end(cites=Rule.FOUR, needs=EXHAUSTED)
def the_line_wins(game: ConnectFour) -> bool:
    """A line wins for its owner alone, and a draw is shared."""
    is_draw = game.ended(End.FULL_BOARD)
    return all(game.wins(seat) == (is_draw or has_line(game, DISCS[seat])) for seat in game.seats)


@terminates(cites=Rule.DRAW)
def the_game_ends(game: ConnectFour) -> int:
    """Every move leaves fewer free places."""
    return game.width * game.height - sum(game.filled)


@possible(cites=Rule.FOUR)
def second_player_can_win(game: ConnectFour) -> bool:
    """Yellow can win, though red starts."""
    return has_line(game, Disc.YELLOW)


@possible(cites=(Rule.FOUR, Rule.DRAW))
def last_disc_can_win(game: ConnectFour) -> bool:
    """The disc that fills the board can make a line, which is then no draw."""
    return game.ended(End.LINE) and sum(game.filled) == game.width * game.height
