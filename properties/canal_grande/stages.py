"""What the table looks like at each step. Most other proofs stand on these."""

from models.canal_grande.board import Drawing, Step, round_size
from models.canal_grande.clauses import Rule
from models.canal_grande.components import DISTRICTS, Card
from models.canal_grande.questions import EmptyGondola
from models.canal_grande.rules import CanalGrande
from properties.canal_grande.cards import (
    cards_keep_to_their_places,
    deal_is_under_way,
)
from properties.canal_grande.terms import (
    BIDS_ON_TABLE,
    DIVIDING,
    NO_OFFER_TAKEN,
    VOTING,
    action_cards,
    number_cards,
    other,
    votes,
)
from verify import lemma


@lemma(cites=(Rule.SPY, Rule.BONUS))
def draws_have_a_reason(game: CanalGrande) -> bool:
    """Cards are drawn only for a spy or as a bonus, and no more than either allows."""
    if game.drawing is None:
        return game.draws_left == 0 and game.step not in (Step.DRAW, Step.DRAW_NUMBERS)
    if game.step is Step.DRAW_NUMBERS:
        return game.drawing is Drawing.SPY and game.draws_left > 0 and len(game.number_pile) > 0
    return game.step in (Step.DRAW, Step.STEAL)


@lemma(cites=Rule.TURN_UP, using=[cards_keep_to_their_places])
def turned_up_cards_fit_the_step(game: CanalGrande) -> bool:
    """The action cards are turned up first, then the number cards; all go into the offers."""
    cards, actions = len(game.turned_up), action_cards(game.turned_up)
    if actions + number_cards(game.turned_up) != cards:
        return False
    if game.step is Step.TURN_UP:
        return cards == actions < game.round_actions
    if game.step is Step.TURN_UP_NUMBERS:
        return actions == game.round_actions and cards < round_size(game)
    if game.step is Step.SPLIT:
        return actions == game.round_actions and cards == round_size(game)
    return (cards > 0) == (game.step is Step.LAY_OUT)


@lemma(cites=(Rule.CHOOSE, Rule.OTHER_OFFER_WAITS), using=[draws_have_a_reason])
def offers_fit_the_step(game: CanalGrande) -> bool:
    """Both offers lie out until the choice, and one of them until the chooser has finished."""
    is_taking = game.step not in NO_OFFER_TAKEN and game.drawing is not Drawing.BONUS
    if game.is_last_offer != (is_taking and game.taker == game.divider):
        return False
    if game.step in DIVIDING and game.taker == game.divider:
        return False
    if game.step in (Step.LAY_OUT, Step.CHOOSE):
        return True
    return not game.first_offer and (
        not game.second_offer or (is_taking and not game.is_last_offer)
    )


@lemma(
    cites=(Rule.TRAITOR, Rule.SPY, Rule.DOGE),
    using=[draws_have_a_reason, cards_keep_to_their_places],
)
def acting_cards_are_waiting(game: CanalGrande) -> bool:
    """A traitor, spy or Doge lies out while it acts, and none is left when the round is over."""
    waiting = game.waiting
    if game.step in NO_OFFER_TAKEN:
        return not waiting
    if game.step is Step.STEAL and Card.TRAITOR not in waiting:
        return False
    if game.drawing is Drawing.BONUS:
        return game.over or len(waiting) == (game.step is Step.STEAL)
    if game.drawing is Drawing.SPY:
        return Card.SPY in waiting
    return game.step not in VOTING or Card.DOGE in waiting


@lemma(cites=(Rule.OPENING_BID, Rule.PASS_OR_RAISE), using=[cards_keep_to_their_places])
def bids_fit_the_step(game: CanalGrande) -> bool:
    """Bids lie out only in a vote, and each holds a card of its district. A player who is about
    to answer is behind.
    """
    own, rival = game.laid[game.bidder], game.laid[other(game.bidder)]
    if game.step is not Step.BID and (game.bid_begun or game.gondola_in_bid):
        return False
    if game.step not in BIDS_ON_TABLE:
        return not own and not rival and all(one is None for one in game.last_gondola)
    if game.step is Step.AWARD:
        return game.district in own and not rival
    if (own and game.district not in own) or (rival and game.district not in rival):
        return False
    if game.step is Step.CLEAR_LOSER or game.bid_begun:
        return game.district in own
    return not game.gondola_in_bid and votes(game, game.bidder) < votes(game, other(game.bidder))


@lemma(cites=Rule.REINFORCE, using=[bids_fit_the_step])
def gondolas_carry_other_districts(game: CanalGrande) -> bool:
    """In the bidding, a player's last loaded gondola lies out with a card of another district."""
    return game.step is not Step.BID or all(
        any(
            card is game.last_gondola[seat]
            and card is not game.district
            and card in game.laid[seat]
            for card in DISTRICTS
        )
        or (game.last_gondola[seat] is None and game.reads(EmptyGondola.ALLOWED))
        if Card.GONDOLA in game.laid[seat]
        else game.last_gondola[seat] is None
        for seat in game.seats
    )


STAGES = (
    cards_keep_to_their_places,
    draws_have_a_reason,
    turned_up_cards_fit_the_step,
    offers_fit_the_step,
    acting_cards_are_waiting,
    bids_fit_the_step,
)


@lemma(cites=Rule.TURN_UP, using=[*STAGES, deal_is_under_way])
def round_has_its_numbers(game: CanalGrande) -> bool:
    """A round begins only if there are number cards enough for it."""
    return (
        game.step not in (Step.TURN_UP, Step.TURN_UP_NUMBERS)
        or len(game.number_pile) + number_cards(game.turned_up) >= game.round_numbers
    )
