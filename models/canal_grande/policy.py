"""A player who divides evenly, takes the better offer, and wins votes as cheaply as possible."""

from models.canal_grande.board import round_size
from models.canal_grande.components import Card, Offer
from models.canal_grande.rules import CanalGrande
from verify import Policy, Seat, Subset

SENSIBLE = Policy(
    "sensible",
    "Divides evenly, takes the better offer, challenges where it is strong or lacks a trophy,"
    " and raises whenever it can, by as little as it can.",
)
WORTH = {Card.DOGE: 7, Card.TRAITOR: 6, Card.SPY: 6, Card.GONDOLA: 3}


def worth(game: CanalGrande, seat: Seat, card: Card) -> int:
    if card.number:
        return -card.number
    if card.is_district:
        return 3 if card in game.trophies[seat] else 5
    return WORTH[card]


@SENSIBLE.rates(CanalGrande.split)
def even_split(game: CanalGrande, first: Subset) -> int:
    lead = 0
    for at in range(round_size(game)):
        value = worth(game, game.chooser, game.turned_up[at])
        lead += value if at + 1 in first else -value
    return -abs(lead)


@SENSIBLE.rates(CanalGrande.choose)
def better_offer(game: CanalGrande, offer: Offer) -> int:
    if offer is Offer.FIRST:
        return sum(worth(game, game.chooser, card) for card in game.first_offer)
    return sum(worth(game, game.chooser, card) for card in game.second_offer)


@SENSIBLE.rates(CanalGrande.act_next)
def cards_before_votes(game: CanalGrande, card: Card) -> int:
    return int(card is not Card.DOGE)


@SENSIBLE.rates(CanalGrande.challenge)
def promising_district(game: CanalGrande, district: Card) -> int:
    won = game.trophies[game.bidder].count(district)
    need = 3 if won in (0, game.full_set - 1) else 0
    return 2 * game.hands[game.bidder].count(district) + need


@SENSIBLE.rates(CanalGrande.stop)
def stop_once_ahead(game: CanalGrande) -> int:
    return 30


@SENSIBLE.rates(CanalGrande.lay_card)
def district_cards_first(game: CanalGrande) -> int:
    return 20


@SENSIBLE.rates(CanalGrande.add_passenger)
def fill_the_gondola(game: CanalGrande, passenger: Card) -> int:
    return 10


@SENSIBLE.rates(CanalGrande.lay_gondola)
def longest_district_rides(game: CanalGrande, passenger: Card) -> int:
    return game.hands[game.bidder].count(passenger)


@SENSIBLE.rates(CanalGrande.take_bonus)
def more_cards_never_hurt(game: CanalGrande) -> int:
    return 1
