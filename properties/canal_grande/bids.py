"""The bidding."""

from models.canal_grande.board import Step
from models.canal_grande.clauses import Rule
from models.canal_grande.components import DISTRICTS, Card
from models.canal_grande.questions import (
    CardBeforeGondola,
    EmptyGondola,
    GondolaCount,
    GondolaInOpening,
    LatePassengers,
    Raising,
)
from models.canal_grande.rules import CanalGrande
from properties.canal_grande.cards import cards_keep_to_their_places
from properties.canal_grande.stages import bids_fit_the_step, gondolas_carry_other_districts
from properties.canal_grande.terms import gains, other, votes
from verify import across

BIDDING = (cards_keep_to_their_places, bids_fit_the_step, gondolas_carry_other_districts)


@across(CanalGrande.stop, cites=Rule.PASS_OR_RAISE, using=BIDDING)
def bid_leads_when_it_stops(before: CanalGrande, after: CanalGrande) -> bool:
    """A bid stops only with more than the opponent's. The opponent may then answer, unless the
    reading lets the defender's raise win.
    """
    bidder, rival = before.bidder, other(before.bidder)
    if votes(before, bidder) <= votes(before, rival) or after.bid_begun or after.gondola_in_bid:
        return False
    if before.reads(Raising.ONE_REPLY) and votes(before, rival) > 0:
        return after.step is Step.CLEAR_LOSER and after.bidder == bidder
    return after.step is Step.BID and after.bidder == rival


@across(CanalGrande.pass_vote, cites=Rule.PASS_OR_RAISE, using=BIDDING)
def passing_loses_the_vote(before: CanalGrande, after: CanalGrande) -> bool:
    """Only a player who is behind and has not begun a bid passes, and the other one wins."""
    return (
        not before.bid_begun
        and votes(before, before.bidder) < votes(before, other(before.bidder))
        and after.step is Step.CLEAR_LOSER
        and after.bidder == other(before.bidder)
    )


@across(CanalGrande.lay_card, cites=(Rule.OPENING_BID, Rule.PASS_OR_RAISE))
def card_goes_from_hand_to_bid(before: CanalGrande, after: CanalGrande) -> bool:
    """A card of the vote's district goes from the bidder's hand to the bid."""
    seat = before.bidder
    return (
        gains(before.hands[seat], after.hands[seat], before.district, -1)
        and gains(before.laid[seat], after.laid[seat], before.district)
        and after.bid_begun
    )


def district_card_came_first(game: CanalGrande) -> bool:
    is_due_once = game.reads(CardBeforeGondola.ONCE_A_VOTE)
    return game.district in game.laid[game.bidder] and (game.bid_begun or is_due_once)


@across(CanalGrande.lay_gondola, cites=Rule.REINFORCE, using=BIDDING)
def no_gondola_before_a_district_card(
    before: CanalGrande, after: CanalGrande, passenger: Card
) -> bool:
    """A gondola follows a card of the vote's district, brings a card of another district, and
    keeps to the limits that the readings set.
    """
    seat = before.bidder
    return (
        district_card_came_first(before)
        and passenger in DISTRICTS
        and passenger is not before.district
        and (len(before.laid[other(seat)]) > 0 or before.reads(GondolaInOpening.ALLOWED))
        and (Card.GONDOLA not in before.laid[seat] or before.reads(GondolaCount.ANY))
        and all(
            after.laid[seat].count(card) - before.laid[seat].count(card)
            == (card in (Card.GONDOLA, passenger))
            for card in Card
        )
        and after.last_gondola[seat] is passenger
        and after.gondola_in_bid
        and after.bid_begun
    )


@across(CanalGrande.add_passenger, cites=Rule.REINFORCE, using=BIDDING)
def passengers_share_a_district(before: CanalGrande, after: CanalGrande, passenger: Card) -> bool:
    """A further passenger is of the district on the last gondola. That gondola is of this bid,
    unless the reading allows late passengers.
    """
    seat = before.bidder
    return (
        district_card_came_first(before)
        and passenger is before.last_gondola[seat]
        and (before.gondola_in_bid or before.reads(LatePassengers.LATER_BIDS))
        and gains(before.laid[seat], after.laid[seat], passenger)
        and after.bid_begun
    )


@across(CanalGrande.lay_empty_gondola, cites=Rule.REINFORCE, using=BIDDING)
def empty_gondola_leads(before: CanalGrande, after: CanalGrande) -> bool:
    """A gondola comes empty only if the reading allows it, and in a bid that then leads."""
    seat = before.bidder
    return (
        before.reads(EmptyGondola.ALLOWED)
        and district_card_came_first(before)
        and gains(before.laid[seat], after.laid[seat], Card.GONDOLA)
        and votes(after, seat) > votes(after, other(seat))
    )


def still_to_come(game: CanalGrande) -> tuple[int, int, int]:
    stage = 2 if game.step is Step.BID else 1 if game.step is Step.CLEAR_LOSER else 0
    return stage, len(game.hands[0]) + len(game.hands[1]), int(game.bid_begun)


@across(
    CanalGrande.lay_card,
    CanalGrande.lay_gondola,
    CanalGrande.add_passenger,
    CanalGrande.lay_empty_gondola,
    CanalGrande.stop,
    CanalGrande.pass_vote,
    CanalGrande.clear_loser,
    cites=(Rule.PASS_OR_RAISE, Rule.VOTE_WINNER),
    using=BIDDING,
)
def vote_ends(before: CanalGrande, after: CanalGrande) -> bool:
    """Every vote comes to its award: each step uses up a hand card, closes a bid that has used
    one, or moves on for good.
    """
    is_in_vote = after.step in (Step.BID, Step.CLEAR_LOSER, Step.AWARD)
    return is_in_vote and still_to_come(after) < still_to_come(before)
