"""Turning up, dividing, choosing, and taking an offer."""

from models.canal_grande.board import Drawing, Step, round_size
from models.canal_grande.clauses import Rule
from models.canal_grande.components import PERSONS, Card, Offer
from models.canal_grande.questions import OfferOrder
from models.canal_grande.rules import CanalGrande
from properties.canal_grande.stages import (
    STAGES,
    offers_fit_the_step,
    turned_up_cards_fit_the_step,
)
from properties.canal_grande.terms import action_cards, gains, number_cards, other, same
from verify import Subset, across, always, lemma


@across(CanalGrande.turn_up, CanalGrande.turn_up_number, cites=Rule.TURN_UP, using=STAGES)
def five_and_three_are_turned_up(before: CanalGrande, after: CanalGrande, card: Card) -> bool:
    """The divider turns up 5 cards from the action pile, then 3 from the number pile."""
    cards = len(after.turned_up)
    if cards != len(before.turned_up) + 1 or after.turned_up[-1] is not card:
        return False
    if cards <= after.round_actions:
        following = Step.TURN_UP if cards < after.round_actions else Step.TURN_UP_NUMBERS
        return gains(before.pile, after.pile, card, -1) and after.step is following
    following = Step.TURN_UP_NUMBERS if cards < round_size(after) else Step.SPLIT
    return gains(before.number_pile, after.number_pile, card, -1) and after.step is following


@across(CanalGrande.split, cites=Rule.SPLIT)
def split_is_noted(before: CanalGrande, after: CanalGrande, first: Subset) -> bool:
    """Exactly the positions that the divider names are meant for the first offer."""
    return after.step is Step.LAY_OUT and all(
        after.in_first[at] == (at + 1 in first) for at in range(round_size(after))
    )


@across(CanalGrande.lay_out, cites=Rule.SPLIT, using=[turned_up_cards_fit_the_step])
def cards_go_where_they_are_meant(before: CanalGrande, after: CanalGrande) -> bool:
    """Each card that was turned up goes into the offer for which it is meant."""
    at = len(before.turned_up) - 1
    card, is_first = before.turned_up[at], before.in_first[at]
    return (
        gains(before.first_offer, after.first_offer, card, int(is_first))
        and gains(before.second_offer, after.second_offer, card, int(not is_first))
        and all(
            after.in_first[earlier] == before.in_first[earlier]
            for earlier in range(round_size(after))
            if earlier < at
        )
        and after.step is (Step.LAY_OUT if at else Step.CHOOSE)
    )


@lemma(cites=Rule.SPLIT, using=[turned_up_cards_fit_the_step, offers_fit_the_step])
def no_card_misses_the_offers(game: CanalGrande) -> bool:
    """While the offers are laid out, each has a card or is about to get one, and none is lost."""
    if game.step not in (Step.LAY_OUT, Step.CHOOSE):
        return True
    first, second, left = game.first_offer, game.second_offer, game.turned_up
    positions = range(round_size(game))
    return (
        action_cards(first) + action_cards(second) + action_cards(left) == game.round_actions
        and number_cards(first) + number_cards(second) + number_cards(left) == game.round_numbers
        and (len(first) > 0 or any(at < len(left) and game.in_first[at] for at in positions))
        and (len(second) > 0 or any(at < len(left) and not game.in_first[at] for at in positions))
    )


@always(cites=Rule.SPLIT, using=[no_card_misses_the_offers, turned_up_cards_fit_the_step])
def offers_are_whole(game: CanalGrande) -> bool:
    """Both offers hold a card, and together they hold all eight."""
    first, second = len(game.first_offer), len(game.second_offer)
    return game.step is not Step.CHOOSE or (
        first > 0 and second > 0 and first + second == round_size(game)
    )


@across(CanalGrande.choose, cites=(Rule.CHOOSE, Rule.OTHER_OFFER_WAITS), using=STAGES)
def chooser_gets_the_chosen_offer(before: CanalGrande, after: CanalGrande, offer: Offer) -> bool:
    """The chooser goes first, with the chosen offer. The other one stays on the table."""
    if after.taker != other(after.divider) or after.step is not Step.TAKE:
        return False
    if offer is Offer.FIRST:
        return same(before.first_offer, after.waiting) and same(
            before.second_offer, after.second_offer
        )
    return same(before.second_offer, after.waiting) and same(before.first_offer, after.second_offer)


@across(CanalGrande.take, cites=(Rule.NUMBERS, Rule.DISTRICTS, Rule.GONDOLAS))
def offer_is_sorted(before: CanalGrande, after: CanalGrande) -> bool:
    """The taker lays out the offer's numbers and picks up its districts and gondolas."""
    seat = before.taker
    return after.step is (Step.LATE_THEFT if before.kept_theft[seat] else Step.RESOLVE) and all(
        after.numbers[seat].count(card) - before.numbers[seat].count(card)
        == (before.waiting.count(card) if card.number else 0)
        and after.hands[seat].count(card) - before.hands[seat].count(card)
        == (0 if card.number or card in PERSONS else before.waiting.count(card))
        and after.waiting.count(card) == (before.waiting.count(card) if card in PERSONS else 0)
        for card in Card
    )


def acts(game: CanalGrande, card: Card) -> bool:
    if card is Card.SPY:
        is_due = game.drawing is Drawing.SPY and game.draws_left == game.spy_cards
        return game.step is Step.DRAW and is_due
    return game.step is (Step.STEAL if card is Card.TRAITOR else Step.CALL_VOTE)


@across(CanalGrande.act_in_order, cites=(Rule.TRAITOR, Rule.SPY, Rule.DOGE), using=STAGES)
def traitors_then_spies_then_doges(before: CanalGrande, after: CanalGrande) -> bool:
    """Unless the player has a free choice, traitors act first, then spies, then Doges."""
    traitor, spy = Card.TRAITOR in before.waiting, Card.SPY in before.waiting
    kinds = traitor + spy + (Card.DOGE in before.waiting)
    due = Card.TRAITOR if traitor else Card.SPY if spy else Card.DOGE
    return kinds > 0 and (kinds == 1 or before.reads(OfferOrder.FIXED)) and acts(after, due)


@across(CanalGrande.act_next, cites=Rule.CHOOSE, using=STAGES)
def free_order_is_a_real_choice(before: CanalGrande, after: CanalGrande, card: Card) -> bool:
    """A player picks the next card only under the free order, and among two kinds or more."""
    return (
        before.reads(OfferOrder.FREE)
        and card in before.waiting
        and len(before.waiting) > before.waiting.count(card)
        and acts(after, card)
    )


@across(CanalGrande.finish_offer, cites=Rule.DIVIDER_FOLLOWS, using=STAGES)
def divider_takes_the_other_offer(before: CanalGrande, after: CanalGrande) -> bool:
    """When every card of the chooser has acted, the divider takes the other offer. After that
    one the round is over.
    """
    if before.waiting:
        return False
    if before.taker == before.divider:
        return after.step is Step.END_ROUND
    is_taken = same(before.second_offer, after.waiting)
    return is_taken and after.step is Step.TAKE and after.taker == before.divider
