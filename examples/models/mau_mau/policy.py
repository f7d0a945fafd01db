"""A bot that plays as a careful beginner would."""

from verify import Policy

from .cards import Card, Rank, Suit
from .game import MauMau

sensible = Policy(
    "sensible", "Lays a card whenever it can, saves its jacks, and plays to its longest suit."
)


def length(game: MauMau, suit: Suit) -> int:
    return sum(card.suit is suit and card.rank is not Rank.JACK for card in game.hands[game.turn])


@sensible.rates(MauMau.lay)
def jacks_last(game: MauMau, card: Card) -> int:
    return 1 if card.rank is Rank.JACK else 1 + length(game, card.suit)


@sensible.rates(MauMau.pass_on)
def pass_sevens_on(game: MauMau, card: Card) -> int:
    return 1


@sensible.rates(MauMau.name_suit)
def longest_suit(game: MauMau, suit: Suit) -> int:
    return length(game, suit)
