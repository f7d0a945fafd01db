from models.opening import *
from verify import *


@at_end(cites=Rule.PLAY)
def all_is_played(game: Opening) -> bool:
    """No card stays in a hand."""
    return not any(len(h) > 0 for h in game.hands)
