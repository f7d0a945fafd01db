"""What must hold in the dice race, and what must be possible."""

from models.race import OpeningSix, Race, Rule, Step
from verify import across, lemma, possible, terminates


@lemma(cites=Rule.ROLL)
def counts_keep_up(game: Race) -> bool:
    """Points and ones grow with the rolls."""
    rolls = game.played + (game.step is Step.KEEP)
    return (
        len(game.rolled) == (game.step is Step.KEEP)
        and game.ones <= rolls
        and (game.over or game.played < game.rounds * game.player_count)
        and all(points <= 6 * game.played + 9 * (rolls > 0) for points in game.points)
    )


@terminates(cites=Rule.WINNER, using=[counts_keep_up])
def the_race_ends(game: Race) -> int:
    """Each move brings the last round nearer."""
    return 2 * (game.rounds * game.player_count - game.played) - (game.step is Step.KEEP)


@across(Race.roll, cites=Rule.ROLL, unless=[OpeningSix.BONUS])
def rolling_scores_nothing(before: Race, after: Race) -> bool:
    """A roll alone changes no score."""
    return before.scores == after.scores


@possible(cites=Rule.WINNER)
def a_tie_can_happen(game: Race) -> bool:
    """Two players can share the win."""
    return game.ended() and sum(game.wins(seat) for seat in game.seats) > 1
