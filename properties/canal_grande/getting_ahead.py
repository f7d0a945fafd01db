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
from properties.canal_grande.stages import gondolas_carry_other_districts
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
    """The bids, the gondolas that may be laid and the gondola that has room are counted as the
    readings say.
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
    )


@lemma(cites=RAISING, using=[gondolas_carry_other_districts])
def other_districts_need_a_gondola(game: CanalGrande) -> bool:
    """The cards that need a new gondola are those of neither the vote nor the open gondola."""
    hand, aboard = game.hands[game.bidder], game.open_gondola()
    return game.step is not Step.BID or all(
        game.on_shore(aboard, cut)
        == sum(
            min(hand.count(card), cut) for card in DISTRICTS if card not in (game.district, aboard)
        )
        for cut in cuts(game)
    )


def best_bid_leads(game: CanalGrande, aboard: Card | None, rides: bool, is_new: bool) -> bool:
    """After a step in which a card `rides` on the gondola for `aboard`, which `is_new` or not."""
    held, spare = game.districts_held(), game.usable_gondolas() - is_new
    lead = game.strength(game.bidder) + held - game.strength(game.rival)
    if game.reads(GondolaWorth.ONE):
        lead += is_new + min(spare, held - game.hands[game.bidder].count(game.district) - rides)
    return all(game.on_shore(aboard, cut) - spare * cut < lead for cut in cuts(game))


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
            and card.is_district
            and card is not game.district
            and card in hand
            and best_bid_leads(game, card, True, True)
        )
        for card in Card
    )


def is_in_reach(game: CanalGrande) -> bool:
    return game.can_get_ahead(game.open_gondola(), None, 0)


@across(CanalGrande.lay_card, cites=RAISING, using=[gondolas_carry_other_districts])
def district_card_keeps_the_lead_in_reach(before: CanalGrande, after: CanalGrande) -> bool:
    """After a card of the district, the bid can still get ahead."""
    return is_in_reach(after)


@across(CanalGrande.add_passenger, cites=RAISING, using=[gondolas_carry_other_districts])
def passenger_keeps_the_lead_in_reach(before: CanalGrande, after: CanalGrande) -> bool:
    """After a further passenger, the bid can still get ahead."""
    return is_in_reach(after)


@across(CanalGrande.lay_gondola, cites=RAISING, using=[gondolas_carry_other_districts])
def gondola_keeps_the_lead_in_reach(before: CanalGrande, after: CanalGrande) -> bool:
    """After a new gondola, which closes the one before it, the bid can still get ahead."""
    return is_in_reach(after)


@across(CanalGrande.lay_empty_gondola, cites=RAISING, using=[gondolas_carry_other_districts])
def empty_gondola_keeps_the_lead_in_reach(before: CanalGrande, after: CanalGrande) -> bool:
    """After an empty gondola, the bid can still get ahead."""
    return is_in_reach(after)


@across(CanalGrande.name_district, cites=RAISING, using=[gondolas_carry_other_districts])
def named_opening_has_the_lead_in_reach(before: CanalGrande, after: CanalGrande) -> bool:
    """After the first card in a district that the Doge's owner named, the bid can get ahead."""
    return not after.bid_begun or is_in_reach(after)


@always(
    cites=RAISING,
    using=[
        district_card_keeps_the_lead_in_reach,
        passenger_keeps_the_lead_in_reach,
        gondola_keeps_the_lead_in_reach,
        empty_gondola_keeps_the_lead_in_reach,
        named_opening_has_the_lead_in_reach,
    ],
)
def begun_bid_can_get_ahead(game: CanalGrande) -> bool:
    """A player who has begun a bid holds the cards to take the lead with it."""
    return not game.bid_begun or is_in_reach(game)


def is_next_to_ride(game: CanalGrande, card: Card) -> bool:
    """All cards that need no new gondola are laid, and no district in the hand is longer."""
    hand, aboard = game.hands[game.bidder], game.open_gondola()
    return (
        game.bid_begun
        and game.district not in hand
        and (aboard is None or aboard not in hand)
        and card in hand
        and all(hand.count(card) >= hand.count(one) for one in DISTRICTS)
    )


@lemma(cites=RAISING)
def gondola_counts_early_or_late(game: CanalGrande) -> bool:
    """With no card stranded, a bid counts the same whether or not a gondola is laid first."""
    return game.usable_gondolas() == 0 or all(
        game.all_in(card, 1) == game.all_in(None, 0) for card in DISTRICTS
    )


@lemma(cites=RAISING, using=[begun_bid_can_get_ahead, gondola_counts_early_or_late])
def longest_district_can_ride(game: CanalGrande) -> bool:
    """A begun bid that needs another gondola can go on with the longest district in the hand."""
    return all(
        not is_next_to_ride(game, card)
        or game.usable_gondolas() == 0
        or game.over
        or game.is_legal(CanalGrande.lay_gondola, card)
        for card in DISTRICTS
    )


@lemma(cites=RAISING, using=[begun_bid_can_get_ahead])
def open_district_can_ride(game: CanalGrande) -> bool:
    """A begun bid can go on with a card of the open gondola's district, on it or on a new one."""
    return all(
        game.over
        or not game.bid_begun
        or card is not game.open_gondola()
        or card not in game.hands[game.bidder]
        or (
            game.is_legal(CanalGrande.add_passenger, card)
            or game.is_legal(CanalGrande.lay_gondola, card)
        )
        for card in DISTRICTS
    )


@always(cites=RAISING, using=[longest_district_can_ride, open_district_can_ride])
def begun_bid_is_never_stuck(game: CanalGrande) -> bool:
    """A player who has begun a bid, and so may not pass, can always stop or lay a card."""
    return (
        game.over
        or not game.bid_begun
        or game.is_legal(CanalGrande.stop)
        or game.is_legal(CanalGrande.lay_card)
        or any(
            game.is_legal(CanalGrande.add_passenger, card)
            or game.is_legal(CanalGrande.lay_gondola, card)
            for card in DISTRICTS
        )
    )
