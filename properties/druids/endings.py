"""The game ends, at the right moment, and has a winner."""

from models.druids.clauses import End, Rule
from models.druids.questions import NoLegalPair, TiedScore, WhoWins
from models.druids.rules import Druids
from models.druids.table import Step
from properties.druids.components import (
    cards_lie_only_at_places,
    scorings_are_counted,
)
from properties.druids.terms import PAYOUT, REFILLING, gems_left, hand, holds_a_pair, is_tied
from properties.druids.track import pawns_stay_on_the_track
from verify import across, always, at_end, terminates


@across(cites=Rule.LAST_SCORING, using=[scorings_are_counted])
def at_most_eleven_scorings(before: Druids, after: Druids) -> bool:
    """Each payout counts as one scoring, and none starts after the eleventh."""
    starts = before.step not in PAYOUT and after.step in PAYOUT
    return after.scorings == before.scorings + starts and not (
        starts and before.scorings >= before.last_scoring
    )


@across(Druids.clear_place, cites=(Rule.LAST_SCORING, Rule.LAPPED))
def last_scoring_ends_the_game(before: Druids, after: Druids) -> bool:
    """A completed scoring ends the game exactly if it is the eleventh or has lapped somebody."""
    return after.over == (before.lapped or before.scorings == before.last_scoring)


@at_end(cites=(Rule.LAST_SCORING, Rule.LAPPED, Rule.TWO_CARDS))
def each_ending_has_its_cause(game: Druids) -> bool:
    """The ending is `lapped` exactly if somebody was lapped; the other two have their causes."""
    if game.lapped:
        return game.ended(End.LAPPED)
    if game.step is Step.LAY:
        return game.ended(End.NO_LEGAL_PAIR) and not holds_a_pair(game)
    return game.ended(End.ELEVENTH_SCORING) and game.scorings == game.last_scoring


@at_end(cites=Rule.MOST_POINTS)
def most_points_win(game: Druids) -> bool:
    """There is a winner, and the winners are exactly the players with the most points."""
    return any(game.wins(seat) for seat in game.seats) and all(
        game.wins(seat) == all(game.score(seat) >= other for other in game.scores)
        for seat in game.seats
    )


@always(cites=Rule.MOST_POINTS)
def winner_is_named_only_by_a_rule(game: Druids) -> bool:
    """A game has a result unless the reading has no rule for the winner, or none for its tie."""
    if game.stopped(TiedScore):
        return is_tied(game)
    lacks_rule = game.reads(WhoWins.UNRULED) or (is_tied(game) and game.reads(TiedScore.UNRULED))
    return not (game.ended() and lacks_rule)


@terminates(
    cites=(Rule.LAST_SCORING, Rule.TWO_CARDS),
    using=[cards_lie_only_at_places, pawns_stay_on_the_track],
    unless=[NoLegalPair.LAY_WHAT_YOU_CAN],
)
def game_ends(game: Druids) -> tuple[int, ...]:
    """The game ends, even if nobody scores: between scorings, each turn uses up two cards.

    That rests on the ending for a hand without a legal pair, which is not on the sheet.
    """
    unpaid, card_moves, is_walking = _left_of_the_payout(game)
    stage, cards, part, draws = _left_of_the_stage(game)
    to_score = game.last_scoring - game.scorings
    return to_score, stage, unpaid, card_moves, is_walking, cards, part, draws


def _left_of_the_payout(game: Druids) -> tuple[int, int, int]:
    if game.step not in PAYOUT:
        return 0, 0, 0
    unpaid = len(game.row[game.position].servants)
    if game.step is Step.PAY:
        return unpaid, 0, 0
    # Each card that moves brings the rear closer to every other pawn.
    behind = min(game.pawns[game.left_of(game.payee)] // game.card_spaces, game.track_cards)
    return unpaid, 1 + behind, int(game.step is Step.WALK)


def _left_of_the_stage(game: Druids) -> tuple[int, int, int, int]:
    in_reserve = sum(len(reserve) for reserve in game.reserves)
    if game.step is Step.LAY_OUT:
        return 5, game.row_length - game.position, 0, 0
    if game.step is Step.DEAL:
        return 4, len(game.pile), 0, 0
    if game.step is Step.PICK_SERVANTS:
        return 3, in_reserve, 0, 0
    if game.step in PAYOUT:
        return 2, 0, 0, 0
    if game.step is Step.NEW_PLACE:
        return 1, int(not game.supply), 0, 0
    to_take = gems_left(game) + in_reserve
    not_laid = to_take + sum(hand(game, seat) for seat in game.seats)
    if game.step in REFILLING:
        return 0, not_laid, 2, 2 * to_take + (game.step is Step.REFILL)
    return 0, not_laid, 3 if game.laid else int(game.step is Step.SCORE), 0
