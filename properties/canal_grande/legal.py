"""Exactly which moves are open, and how likely each card is."""

from models.canal_grande.board import Step, round_size
from models.canal_grande.clauses import Rule
from models.canal_grande.components import Card
from models.canal_grande.rules import CanalGrande
from properties.canal_grande.bids import BIDDING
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


@always(cites=Rule.SPLIT)
def offers_may_have_any_size(game: CanalGrande) -> bool:
    """The divider may put any number of cards into the first offer, but not none or all."""
    cards = round_size(game)
    return (game.over or game.step is not Step.SPLIT) or all(
        game.is_legal(CanalGrande.split, range(1, size + 1)) == (0 < size < cards)
        for size in range(cards + 1)
    )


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
    is_theft = game.step in (Step.STEAL, Step.LATE_THEFT)
    return game.hands[other(game.taker)].count(card) if is_theft else 0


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
