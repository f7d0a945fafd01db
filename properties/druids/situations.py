"""What must be possible. Each of these needs a game that gets there."""

from models.druids.clauses import End, Rule
from models.druids.questions import NoLegalPair
from models.druids.rules import Druids
from models.druids.table import Step
from properties.druids.terms import hand, is_tied
from verify import can_loop, possible


@possible(cites=Rule.LAST_SCORING)
def eleventh_scoring_on_a_short_row(game: Druids) -> bool:
    """A game can reach its eleventh scoring, and by then the row has shrunk."""
    gaps = sum(site.card is None for site in game.row)
    return game.ended(End.ELEVENTH_SCORING) and gaps > 1


@possible(cites=(Rule.LAPPED, Rule.LAST_TAKES_REST))
def lapping_leaves_points_unpaid(game: Druids) -> bool:
    """A player can be lapped in the middle of a payout, with points left in the pool."""
    return game.ended(End.LAPPED) and game.pool > 0


@possible(cites=(Rule.MAY_SCORE, Rule.TWO_CARDS))
def stuck_without_a_scoring(game: Druids) -> bool:
    """If nobody scores, a player can be left with no legal pair."""
    return game.ended(End.NO_LEGAL_PAIR) and game.scorings == 0


@can_loop(cites=(Rule.MAY_SCORE, Rule.TWO_CARDS), under=[NoLegalPair.LAY_WHAT_YOU_CAN])
def passing_for_ever(game: Druids) -> bool:
    """If play goes on without a legal pair, all can sit with empty hands and pass for ever."""
    return all(hand(game, seat) == 0 for seat in game.seats)


@possible(cites=Rule.REFILL)
def gem_pile_runs_out(game: Druids) -> bool:
    """The gem pile can be empty when a hand is to be refilled."""
    return game.step is Step.REFILL and not game.pile and hand(game, game.mover) < game.hand_size


@possible(cites=Rule.MOST_POINTS)
def tie_for_the_win(game: Druids) -> bool:
    """Two players can finish with the most points."""
    return game.ended() and is_tied(game) and max(game.scores) > 0


@possible(Druids.pay_servant, cites=Rule.POOL_RUNS_OUT)
def servant_gets_nothing(before: Druids, after: Druids) -> bool:
    """The highest servant can get nothing, because lower ones have drained the pool."""
    site = before.row[before.position]
    had_points = any(before.counts_at(site, gem) for gem in site.gems)
    return had_points and len(site.servants) == 1 and after.owed == 0


@possible(Druids.move_rear_card, cites=Rule.TRACK)
def track_grows(before: Druids, after: Druids) -> bool:
    """The rearmost point card can move to the front without ending the game."""
    return after.cards_moved > before.cards_moved and not after.over
