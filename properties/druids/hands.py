"""Laying two cards, refilling the hand, and whose turn is next."""

from models.druids.clauses import Rule
from models.druids.components import Gem, LaidServant, Servant
from models.druids.questions import (
    GemPileEmpty,
    NoLegalPair,
    NothingToTake,
    RefillDuty,
    ServantsReturn,
    StartPlayer,
)
from models.druids.rules import Druids
from models.druids.table import Step
from properties.druids.opening import hands_are_dealt_in_turn
from properties.druids.terms import OPENING, REFILLING, gems_left, hand, holds_a_pair
from verify import across, always, lemma


@lemma(cites=Rule.REFILL)
def a_wanted_card_is_there(game: Druids) -> bool:
    """A card is drawn only into a short hand, and from a pile or reserve that holds one."""
    if game.step is Step.DRAW_GEM:
        return len(game.pile) > 0 and hand(game, game.mover) < game.hand_size
    if game.step is Step.DRAW_SERVANT:
        return len(game.reserves[game.mover]) > 0 and hand(game, game.mover) < game.hand_size
    return True


@always(
    cites=Rule.REFILL,
    using=[hands_are_dealt_in_turn, a_wanted_card_is_there],
    unless=[ServantsReturn.HAND],
)
def hands_stay_within_the_limit(game: Druids) -> bool:
    """No hand ever holds more than seven cards."""
    return all(hand(game, seat) <= game.hand_size for seat in game.seats)


@lemma(
    cites=Rule.TWO_CARDS,
    unless=[NoLegalPair.LAY_WHAT_YOU_CAN],
)
def a_first_card_has_a_second(game: Druids) -> bool:
    """After a first card, the hand holds a second that may go with it."""
    if game.laid != 1:
        return True
    return len(game.gems[game.mover]) > 0 or (hand(game, game.mover) > 0 and not game.laid_servant)


@across(
    Druids.finish_laying,
    cites=Rule.TWO_CARDS,
    using=[a_first_card_has_a_second],
    unless=[NoLegalPair.LAY_WHAT_YOU_CAN],
)
def a_turn_lays_exactly_two_cards(before: Druids, after: Druids) -> bool:
    """A completed turn has laid exactly two cards."""
    return before.laid == 2


@across(Druids.lay_gem, cites=(Rule.TWO_CARDS, Rule.FACE_DOWN))
def gem_goes_to_the_chosen_place(before: Druids, after: Druids, gem: Gem, at: int) -> bool:
    """A laid gem goes from the hand to the chosen place, and counts as one of the two cards."""
    return (
        gem in before.gems[before.mover]
        and gem in after.row[at].gems
        and after.row[at].card is not None
        and after.laid == before.laid + 1
        and after.laid_servant == before.laid_servant
    )


@across(Druids.lay_servant, cites=(Rule.TWO_CARDS, Rule.FACE_DOWN, Rule.COLUMN))
def servant_goes_to_the_end_of_the_column(
    before: Druids, after: Druids, servant: Servant, at: int
) -> bool:
    """A laid servant goes from the hand to the end of the chosen column, and counts as one card."""
    return (
        servant in before.servants[before.mover]
        and after.row[at].servants[-1] is LaidServant(before.mover, servant.value)
        and after.row[at].card is not None
        and after.laid == before.laid + 1
    )


@across(Druids.lay_servant, cites=Rule.NOT_TWO_SERVANTS)
def never_two_servants(before: Druids, after: Druids) -> bool:
    """A servant is laid only if none has been laid in this turn."""
    return not before.laid_servant and after.laid_servant


@across(Druids.finish_laying, cites=(Rule.TWO_CARDS, Rule.TURN))
def laying_ends_only_when_it_must(before: Druids, after: Druids) -> bool:
    """The refill starts after two cards, or when no card in the hand may be laid."""
    seat = before.mover
    is_stuck = not before.gems[seat] and (before.laid_servant or not before.servants[seat])
    return (before.laid == 2 or is_stuck) and after.step is Step.REFILL and after.mover == seat


@across(Druids.lack_a_pair, cites=(Rule.TWO_CARDS, Rule.NOT_TWO_SERVANTS))
def only_a_hand_without_a_pair_halts_play(before: Druids, after: Druids) -> bool:
    """Play halts for want of a pair only before the first card, and never if a pair is held."""
    return (
        before.laid == 0
        and not holds_a_pair(before)
        and not before.reads(NoLegalPair.LAY_WHAT_YOU_CAN)
        and after.over
        and after.stopped(NoLegalPair) == before.reads(NoLegalPair.UNRULED)
    )


@across(Druids.take_gem, cites=(Rule.REFILL, Rule.GEMS_DISCARDED))
def only_an_empty_pile_is_remade(before: Druids, after: Druids) -> bool:
    """The discards become the pile when a gem is wanted and the pile is empty, and only then."""
    if not before.pile and before.reads(GemPileEmpty.UNRULED):
        return after.stopped(GemPileEmpty) and not after.pile and len(before.discards) > 0
    return (
        after.step is Step.DRAW_GEM
        and not after.over
        and len(after.pile) == (len(before.pile) or len(before.discards))
    )


@across(Druids.draw_gem, cites=Rule.REFILL)
def refill_goes_on_after_a_gem(before: Druids, after: Druids) -> bool:
    """After drawing a gem the same player goes on refilling."""
    return after.step is Step.REFILL and after.drew_gem and after.mover == before.mover


@across(Druids.take_servant, Druids.draw_servant, cites=Rule.REFILL)
def refill_goes_on_after_a_servant(before: Druids, after: Druids) -> bool:
    """After taking a servant the same player goes on refilling."""
    return after.step is Step.REFILL and after.mover == before.mover


@across(Druids.take_any_servant, cites=Rule.REFILL)
def unnamed_servant_is_drawn(before: Druids, after: Druids) -> bool:
    """A servant that the player does not name is drawn by chance."""
    return after.step is Step.DRAW_SERVANT


@across(Druids.finish_refilling, cites=Rule.REFILL)
def refill_ends_with_a_full_hand(before: Druids, after: Druids) -> bool:
    """A refill ends by itself when the hand is full, or when nothing is left to take."""
    if hand(before, before.mover) >= before.hand_size:
        return not after.over
    is_dry = gems_left(before) == 0 and not before.reserves[before.mover]
    return is_dry and after.over == before.reads(NothingToTake.UNRULED)


@across(cites=(Rule.NEXT_PLAYER, Rule.TURN))
def turn_passes_left_after_the_refill(before: Druids, after: Druids) -> bool:
    """The turn passes only after a refill: to the left, or to a new start player if so read."""
    if before.step in OPENING:
        return after.start_player == before.start_player
    if before.step is not Step.REFILL or after.step in REFILLING:
        return after.mover == before.mover and after.start_player == before.start_player
    left = (before.mover + 1) % before.player_count
    if left == before.start_player and before.reads(StartPlayer.NEW_EACH_ROUND):
        starter = (left + 1) % before.player_count
        return after.step is Step.SCORE and after.mover == after.start_player == starter
    return after.step is Step.SCORE and (after.mover, after.start_player) == (
        left,
        before.start_player,
    )


@across(Druids.finish_refilling, Druids.stop_refilling, cites=Rule.NEXT_PLAYER)
def a_finished_refill_ends_the_turn(before: Druids, after: Druids) -> bool:
    """After a refill a new turn starts, unless the game has stopped."""
    return after.step is (Step.REFILL if after.over else Step.SCORE)


@across(
    cites=Rule.REFILL,
    using=[hands_are_dealt_in_turn],
    unless=[RefillDuty.MAY_STOP],
)
def two_gems_a_turn_at_most(before: Druids, after: Druids) -> bool:
    """While the pile lasts, every turn starts with a full hand and draws two gems at most.

    So the pile cannot be empty before turn 19, 21 or 23, with four, three or two players.
    """
    if not before.pile or not (before.step in OPENING or _lacks_two_at_most(before)):
        return True
    return after.step in OPENING or _lacks_two_at_most(after)


def _lacks_two_at_most(game: Druids) -> bool:
    gap = 2 if game.step in REFILLING else game.laid
    return all(
        hand(game, seat) + (gap if seat == game.mover else 0) >= game.hand_size
        for seat in game.seats
    )
