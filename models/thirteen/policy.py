"""A player who looks one card ahead, at the open rows alone."""

from models.thirteen.components import ARROW, HAND, LIMIT, Card, Family
from models.thirteen.rules import Thirteen
from verify import Policy, Seat

sensible = Policy(
    "sensible",
    "Keeps points and protection, hands high values to rivals, and makes them bust when it can.",
)

POINT = 10
"""What a banked point is worth. One unit of value in a row costs about a third of that."""
RISK = 3
USUAL_VALUE = 2


def gain(game: Thirteen, seat: Seat, card: Card) -> int:
    """What taking a card is worth to a seat."""
    row = game.rows[seat]
    if card.is_gift:
        return POINT * card.points
    if card is ARROW:
        return -worth_in_row(row[-1]) if row else 0
    if card is LIMIT and LIMIT in row:
        return 0
    if game.busts_with(seat, card.value):
        return -POINT * (2 + sum(one.points for one in row))
    return worth_in_row(card) - RISK * USUAL_VALUE * (card.family is Family.DRAW)


def worth_in_row(card: Card) -> int:
    protects = card in (HAND, LIMIT)
    return POINT * protects + POINT * card.points * 2 // 3 - RISK * card.value


@sensible.rates(Thirteen.give)
def rate_give(game: Thirteen, to: Seat) -> int:
    worth = gain(game, to, game.card)
    if HAND in game.rows[to]:
        worth = max(worth, -POINT)
    return worth if to == game.dealer else -worth


@sensible.rates(Thirteen.accept)
def rate_accept(game: Thirteen) -> int:
    return gain(game, game.receiver, game.card)


@sensible.rates(Thirteen.refuse)
def rate_refuse(game: Thirteen) -> int:
    return -POINT
