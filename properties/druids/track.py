"""The score track, and the formula for being lapped that follows from it."""

from models.druids.clauses import Rule
from models.druids.questions import LappedMidPayout, LastPointCard, TrackCardMoves, TrackStart
from models.druids.rules import Druids
from models.druids.table import Step
from properties.druids.terms import last_space, rear_card_is_occupied
from verify import across, always, lemma


@always(cites=(Rule.TRACK, Rule.FIVE_SPACES))
def pawns_stay_on_the_track(game: Druids) -> bool:
    """Until somebody is lapped every pawn is on the track, and a card moves only when needed."""
    if game.lapped:
        return game.over or game.step is not Step.EXTEND_TRACK
    is_held_up = game.owed > 0 and game.pawns[game.payee] == last_space(game)
    return max(game.pawns) <= last_space(game) and (
        game.step is not Step.EXTEND_TRACK or is_held_up
    )


@lemma(cites=Rule.POOL, using=[pawns_stay_on_the_track])
def points_are_bounded(game: Druids) -> bool:
    """No scoring pays more than all the gems together are worth."""
    unpaid = game.owed + game.pool
    return all(
        game.score(seat) + unpaid <= game.scorings * game.all_gem_points
        and game.pawns[seat] + unpaid <= game.track_spaces + game.all_gem_points
        and unpaid <= game.all_gem_points
        for seat in game.seats
    )


@across(cites=Rule.MOVE_AT_ONCE, using=[pawns_stay_on_the_track])
def scores_never_fall(before: Druids, after: Druids) -> bool:
    """No score ever falls, and only that of the player being paid rises."""
    return all(
        after.score(seat) == before.score(seat)
        or (after.score(seat) > before.score(seat) and seat == before.payee)
        for seat in after.seats
    )


@across(Druids.move_pawn, cites=(Rule.MOVE_AT_ONCE, Rule.FIVE_SPACES))
def pawn_walks_as_far_as_it_can(before: Druids, after: Druids) -> bool:
    """A pawn moves one space for each point, and waits where the track runs out."""
    goal = before.pawns[before.payee] + before.owed
    reached = goal if before.lapped else min(goal, last_space(before))
    return after.pawns[before.payee] == reached and after.step is (
        Step.PAY if reached == goal else Step.EXTEND_TRACK
    )


@across(Druids.move_rear_card, Druids.lap, cites=Rule.LAPPED, using=[pawns_stay_on_the_track])
def lapped_when_the_rear_card_is_occupied(before: Druids, after: Druids) -> bool:
    """When a card has to move, a player is lapped exactly if a pawn is on it. Else it moves.

    If the last card is read as the foremost, none ever moves.
    """
    if rear_card_is_occupied(before) or before.reads(LastPointCard.FOREMOST):
        return after.lapped and after.cards_moved == before.cards_moved
    return (
        not after.lapped and after.cards_moved == before.cards_moved + 1 and after.step is Step.WALK
    )


@across(Druids.lap, cites=(Rule.LAPPED, Rule.MOVE_AT_ONCE))
def lapping_cuts_the_payout_short(before: Druids, after: Druids) -> bool:
    """The lapping payment is made in full and ends the game, unless the reading says otherwise."""
    goes_on = before.pool > 0 and before.reads(LappedMidPayout.PAYOUT_COMPLETED)
    return (
        after.owed == (before.owed if before.reads(LappedMidPayout.PAWN_STOPS) else 0)
        and after.over != goes_on
        and (after.over or after.step is Step.PAY)
    )


@always(
    cites=(Rule.LAPPED, Rule.FIVE_SPACES),
    using=[pawns_stay_on_the_track],
    unless=[
        TrackStart.BEFORE_THE_TRACK,
        LastPointCard.FOREMOST,
        TrackCardMoves.ONE_CARD_AHEAD,
        LappedMidPayout.PAWN_STOPS,
        LappedMidPayout.PAYOUT_COMPLETED,
    ],
)
def lapped_follows_the_formula(game: Druids) -> bool:
    """A player is lapped, and the game over, exactly when highest // 5 - lowest // 5 >= 6."""
    cards_apart = max(game.scores) // game.card_spaces - min(game.scores) // game.card_spaces
    return game.lapped == (cards_apart >= game.track_cards) and (game.over or not game.lapped)
