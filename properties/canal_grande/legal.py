"""Exactly which moves are open, and how likely each card is."""

from models.canal_grande.board import Step
from models.canal_grande.clauses import Rule
from models.canal_grande.components import DISTRICTS, Card
from models.canal_grande.questions import (
    GondolaCount,
    GondolaInOpening,
    GondolaWorth,
    LatePassengers,
)
from models.canal_grande.rules import CanalGrande
from properties.canal_grande.bids import BIDDING, district_card_came_first
from properties.canal_grande.cards import cards_keep_to_their_places, deal_is_under_way
from properties.canal_grande.terms import copies, may_pick, other, votes
from verify import always


@always(
    cites=(Rule.STARTING_HANDS, Rule.SHUFFLE_NUMBERS, Rule.FACE_DOWN, Rule.TRAITOR),
    using=[cards_keep_to_their_places, deal_is_under_way],
)
def every_card_is_as_likely(game: CanalGrande) -> bool:
    """Every card of a pile, or of the hand that a traitor draws from, is as likely as any other."""
    return game.over or all(chances(game, card) == in_source(game, card) for card in Card)


def chances(game: CanalGrande, card: Card) -> int:
    return (
        game.weight_of(CanalGrande.deal, card)
        + game.weight_of(CanalGrande.turn_up, card)
        + game.weight_of(CanalGrande.turn_up_number, card)
        + game.weight_of(CanalGrande.steal, card)
        + game.weight_of(CanalGrande.draw, card)
        + game.weight_of(CanalGrande.draw_and_show, card)
        + game.weight_of(CanalGrande.draw_number, card)
    )


def in_source(game: CanalGrande, card: Card) -> int:
    if game.step is Step.DEAL and card.is_district and copies(game, card):
        return game.starters - game.hands[0].count(card) - game.hands[1].count(card)
    if game.step in (Step.TURN_UP, Step.DRAW):
        return game.pile.count(card)
    if game.step in (Step.TURN_UP_NUMBERS, Step.DRAW_NUMBERS):
        return game.number_pile.count(card)
    return game.hands[other(game.taker)].count(card) if game.step is Step.STEAL else 0


@always(cites=(Rule.NAME_DISTRICT, Rule.OTHER_DISTRICT))
def any_open_district_may_be_picked(game: CanalGrande) -> bool:
    """A challenger may pick exactly the districts that are in the hand and still open."""
    return (
        game.over
        or game.step is not Step.CHALLENGE
        or all(
            game.is_legal(CanalGrande.challenge, card) == may_pick(game, game.bidder, card)
            for card in Card
        )
    )


@always(cites=Rule.PASS_OR_RAISE, using=BIDDING)
def leader_may_stop_and_the_other_may_pass(game: CanalGrande) -> bool:
    """A bidder may stop whenever the bid leads, and may pass whenever no bid is begun."""
    if game.over or game.step is not Step.BID:
        return True
    leads = votes(game, game.bidder) > votes(game, other(game.bidder))
    may_stop, may_pass = game.is_legal(CanalGrande.stop), game.is_legal(CanalGrande.pass_vote)
    return may_stop == leads and may_pass != game.bid_begun


def gondolas_left(game: CanalGrande) -> int:
    held = game.hands[game.bidder].count(Card.GONDOLA)
    if game.reads(GondolaInOpening.RAISES_ONLY) and not game.laid[other(game.bidder)]:
        return 0
    if game.reads(GondolaCount.ONE):
        return int(held > 0 and Card.GONDOLA not in game.laid[game.bidder])
    return held


def gondola_with_room(game: CanalGrande) -> Card | None:
    has_room = game.gondola_in_bid or game.reads(LatePassengers.LATER_BIDS)
    return game.last_gondola[game.bidder] if has_room else None


def beyond(game: CanalGrande, card: Card, cut: int) -> int:
    return 0 if card is game.district else max(game.hands[game.bidder].count(card) - cut, 0)


def best_bid_leads(game: CanalGrande, aboard: Card | None, rides: bool, is_new: bool) -> bool:
    """After a step in which a card `rides` on the gondola for `aboard`, which `is_new` or not."""
    hand, spare = game.hands[game.bidder], gondolas_left(game) - is_new
    passengers = sum(hand.count(card) for card in DISTRICTS if card is aboard) + min(
        spare * cut + sum(beyond(game, card, cut) for card in DISTRICTS if card is not aboard)
        for cut in range(game.district_cards + 1)
    )
    gondolas = is_new + min(spare, passengers - rides) if game.reads(GondolaWorth.ONE) else 0
    best = votes(game, game.bidder) + hand.count(game.district) + passengers + gondolas
    return best > votes(game, other(game.bidder))


@always(cites=(Rule.PASS_OR_RAISE, Rule.REINFORCE), using=BIDDING)
def card_may_be_laid_if_it_can_get_ahead(game: CanalGrande) -> bool:
    """A district card, a passenger or a gondola may be laid exactly if the rules allow it and
    the best bid that the hand can make after it takes the lead.
    """
    if game.over or game.step is not Step.BID:
        return True
    hand, aboard = game.hands[game.bidder], gondola_with_room(game)
    may_ride = district_card_came_first(game)
    return game.is_legal(CanalGrande.lay_card) == (
        game.district in hand and best_bid_leads(game, aboard, False, False)
    ) and all(
        game.is_legal(CanalGrande.add_passenger, card)
        == (
            may_ride and card is aboard and card in hand and best_bid_leads(game, card, True, False)
        )
        and game.is_legal(CanalGrande.lay_gondola, card)
        == (
            may_ride
            and card is not game.district
            and card in hand
            and gondolas_left(game) > 0
            and best_bid_leads(game, card, True, True)
        )
        for card in DISTRICTS
    )
