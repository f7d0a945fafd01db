from models.wide import *
from verify import *


@can_loop(cites=Rule.A)
def loops(game: G) -> bool:
    """Loops."""
    return True
