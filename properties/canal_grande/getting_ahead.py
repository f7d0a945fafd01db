"""A card may be laid only if the bid can still get ahead, and so no bid is ever stuck.

The first claims pin down the parts of the rules' formula. The later ones are stated in those
parts, which spares the solver from taking each apart again.
"""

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
from properties.canal_grande.bids import district_card_came_first
from properties.canal_grande.stages import bids_fit_the_step, gondolas_carry_other_districts
from properties.canal_grande.terms import other, votes
from verify import across, always, lemma

RAISING = (Rule.PASS_OR_RAISE, Rule.REINFORCE)


def cuts(game: CanalGrande) -> range:
    return range(game.district_cards + 1)


def gondolas_left(game: CanalGrande) -> int:
    held = game.hands[game.bidder].count(Card.GONDOLA)
    if game.reads(GondolaInOpening.RAISES_ONLY) and not game.laid[other(game.bidder)]:
        return 0
    if game.reads(GondolaCount.ONE):
        return int(held > 0 and Card.GONDOLA not in game.laid[game.bidder])
    return held


@lemma(cites=RAISING)
def bidders_means_are_counted(game: CanalGrande) -> bool:
    """The bids, the gondolas that may be laid, the gondola that has room, and the cards that
    need a new one are counted as the readings say.
    """
    if game.step is not Step.BID:
        return True
    hand, aboard = game.hands[game.bidder], game.open_gondola()
    has_room = game.gondola_in_bid or game.reads(LatePassengers.LATER_BIDS)
    return (
        all(game.strength(seat) == votes(game, seat) for seat in game.seats)
        and game.districts_held() == sum(hand.count(card) for card in DISTRICTS)
        and game.usable_gondolas() == gondolas_left(game)
        and aboard is (game.last_gondola[game.bidder] if has_room else None)
        and all(
            game.on_shore(card, aboard, cut)
            == (min(hand.count(card), cut) if card not in (game.district, aboard) else 0)
            for card in DISTRICTS
            for cut in cuts(game)
        )
    )


def best_bid_leads(game: CanalGrande, aboard: Card | None, rides: bool, is_new: bool) -> bool:
    """After a step in which a card `rides` on the gondola for `aboard`, which `is_new` or not."""
    held, spare = game.districts_held(), game.usable_gondolas() - is_new
    lead = game.strength(game.bidder) + held - game.strength(game.rival)
    if game.reads(GondolaWorth.ONE):
        lead += is_new + min(spare, held - game.hands[game.bidder].count(game.district) - rides)
    return all(
        sum(game.on_shore(card, aboard, cut) for card in DISTRICTS) - spare * cut < lead
        for cut in cuts(game)
    )


@always(cites=RAISING, using=[gondolas_carry_other_districts, bidders_means_are_counted])
def card_may_be_laid_if_it_can_get_ahead(game: CanalGrande) -> bool:
    """A district card, a passenger or a gondola may be laid exactly if the rules allow it and
    the hand's best bid after it, as the model counts that, takes the lead.
    """
    if game.over or game.step is not Step.BID:
        return True
    hand, aboard = game.hands[game.bidder], game.open_gondola()
    may_ride = district_card_came_first(game)
    has_gondola = may_ride and game.usable_gondolas() > 0
    may_lay = game.district in hand and best_bid_leads(game, aboard, False, False)
    return game.is_legal(CanalGrande.lay_card) == may_lay and all(
        game.is_legal(CanalGrande.add_passenger, card)
        == (
            may_ride and card is aboard and card in hand and best_bid_leads(game, card, True, False)
        )
        and game.is_legal(CanalGrande.lay_gondola, card)
        == (
            has_gondola
            and card is not game.district
            and card in hand
            and best_bid_leads(game, card, True, True)
        )
        for card in DISTRICTS
    )


def is_as_foreseen(
    before: CanalGrande, after: CanalGrande, aboard: Card | None, rides: bool, is_new: bool
) -> bool:
    worth = 1 + (is_new and before.reads(GondolaWorth.ONE))
    return (
        after.strength(after.bidder) == before.strength(before.bidder) + worth
        and after.strength(after.rival) == before.strength(before.rival)
        and after.districts_held() == before.districts_held() - 1
        and after.hands[after.bidder].count(after.district)
        == before.hands[before.bidder].count(before.district) - (not rides)
        and after.usable_gondolas() == before.usable_gondolas() - is_new
        and all(
            after.on_shore(card, after.open_gondola(), cut) == before.on_shore(card, aboard, cut)
            for card in DISTRICTS
            for cut in cuts(after)
        )
    )


@across(CanalGrande.lay_card, cites=RAISING, using=[bids_fit_the_step])
def district_card_costs_no_option(before: CanalGrande, after: CanalGrande) -> bool:
    """A card of the district counts 1, and leaves the gondolas and their passengers as they are."""
    return is_as_foreseen(before, after, before.open_gondola(), False, False)


@across(CanalGrande.add_passenger, cites=RAISING, using=[gondolas_carry_other_districts])
def passenger_costs_no_gondola(before: CanalGrande, after: CanalGrande, passenger: Card) -> bool:
    """A further passenger counts 1, and leaves the gondolas and other districts as they are."""
    return is_as_foreseen(before, after, passenger, True, False)


@across(CanalGrande.lay_gondola, cites=RAISING, using=[bids_fit_the_step])
def gondola_opens_one_district(before: CanalGrande, after: CanalGrande, passenger: Card) -> bool:
    """A new gondola has room for its passenger's district, and the one before it is closed."""
    return is_as_foreseen(before, after, passenger, True, True)


@always(
    cites=RAISING,
    using=[district_card_costs_no_option, passenger_costs_no_gondola, gondola_opens_one_district],
)
def begun_bid_can_get_ahead(game: CanalGrande) -> bool:
    """A player who has begun a bid holds the cards to take the lead with it."""
    return not game.bid_begun or game.can_get_ahead(game.open_gondola(), None, 0)


@lemma(cites=RAISING)
def open_gondola_takes_its_district(game: CanalGrande) -> bool:
    """An open gondola spares only the cards of its own district a new one."""
    aboard, hand = game.open_gondola(), game.hands[game.bidder]
    return game.step is not Step.BID or all(
        game.on_shore(card, aboard, cut)
        == (0 if card is aboard and card in hand else game.on_shore(card, None, cut))
        for card in DISTRICTS
        for cut in cuts(game)
    )


@lemma(cites=RAISING)
def cut_spares_short_districts(game: CanalGrande) -> bool:
    """A cut takes nothing from a shorter district, and leaves a longer one its own length."""
    hand = game.hands[game.bidder]
    return (
        game.step is not Step.BID
        or game.district in hand
        or all(
            game.on_shore(card, None, cut)
            == (cut if hand.count(card) >= cut else game.on_shore(card, None, cut - 1))
            for card in DISTRICTS
            for cut in range(1, game.district_cards + 1)
        )
    )


@lemma(
    cites=RAISING,
    using=[begun_bid_can_get_ahead, open_gondola_takes_its_district, cut_spares_short_districts],
)
def longest_district_can_ride(game: CanalGrande) -> bool:
    """A begun bid that needs another gondola can go on with the longest district in the hand."""
    hand = game.hands[game.bidder]
    if not game.bid_begun or game.district in hand or game.usable_gondolas() == 0:
        return True
    return any(card is game.open_gondola() and card in hand for card in DISTRICTS) or all(
        card not in hand
        or any(hand.count(one) > hand.count(card) for one in DISTRICTS)
        or game.can_get_ahead(card, card, 1)
        for card in DISTRICTS
    )
