"""What must hold in Pig, and what must be possible."""

from models.pig import Pig, Rule
from verify import always, can_loop


@always(cites=Rule.GOAL)
def the_goal_ends_the_game(game: Pig) -> bool:
    """While the game goes on, everybody is short of the goal."""
    return game.over or (max(game.banks) < game.goal > game.banks[game.turn] + game.pips)


@can_loop(cites=Rule.PIG, variant="mini")
def everybody_can_roll_ones(game: Pig) -> bool:
    """If all roll a 1, the game is back where it was."""
    return game.pips == 0
