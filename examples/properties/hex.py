"""What must hold in Hex, and what must be possible."""

from models.hex import Hex, Rule
from verify import EXHAUSTED, across, always, possible


@across(cites=Rule.EMPTY_CELL)
def stones_stay(before: Hex, after: Hex) -> bool:
    """A stone is never moved or taken."""
    return all(before.board[cell] in (None, after.board[cell]) for cell in before.board.cells())


@always(cites=Rule.CHAIN, needs=EXHAUSTED)
def there_is_no_draw(game: Hex) -> bool:
    """Somebody has won by the time the board is full."""
    return game.over or game.board.count(None) > 0


@possible(cites=Rule.CHAIN)
def second_player_can_win(game: Hex) -> bool:
    """The second player can win."""
    return game.ended() and game.wins(1)
