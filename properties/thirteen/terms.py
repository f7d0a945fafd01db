"""The sheet's terms, stated apart from the rules' own helpers so that a slip in those shows."""

from models.thirteen.components import HAND, LIMIT, Card, Family
from models.thirteen.questions import (
    BustCheck,
    HandOnBustCard,
    HandOnExtraCard,
    LimitDuration,
    PileUsedUp,
)
from models.thirteen.rules import Thirteen
from models.thirteen.table import Step
from verify import Bag, Row, Seat

Zone = Bag[Card] | Row[Card]


def value_of(zone: Zone) -> int:
    return sum(card.value for card in zone)


def pluses(card: Card) -> int:
    if card.family in (Family.DOUBLE_PLUS, Family.DOUBLE_GIFT):
        return 2
    return 1 if card.family in (Family.PLUS, Family.GIFT) else 0


def points_of(zone: Zone) -> int:
    return sum(pluses(card) for card in zone)


def limit_of(game: Thirteen, seat: Seat) -> int:
    outlasts = game.reads(LimitDuration.UNTIL_EVALUATION) and game.lost_limit[seat]
    return game.bust_at + (game.limit_bonus if outlasts or game.rows[seat].count(LIMIT) else 0)


def room(game: Thirteen, seat: Seat) -> int:
    """The least value that would make the row bust."""
    return limit_of(game, seat) - value_of(game.rows[seat])


def bust_is_due(game: Thirteen) -> bool:
    waits = game.extra_due and game.reads(BustCheck.AFTER_EXTRA_CARDS)
    return room(game, game.receiver) <= 0 and not waits


def hand_can_refuse(game: Thirteen) -> bool:
    is_harmless = game.card.value == 0 or game.card.value < room(game, game.receiver)
    return (
        HAND in game.rows[game.receiver]
        and (not game.is_extra or game.reads(HandOnExtraCard.MAY_REFUSE))
        and (is_harmless or game.reads(HandOnBustCard.REFUSAL_FIRST))
    )


def needs_a_card(game: Thirteen) -> bool:
    return game.step in (Step.COUNT_OFF, Step.EXTRA_CARD)


def reshuffle_is_due(game: Thirteen) -> bool:
    is_noticed = needs_a_card(game) or game.reads(PileUsedUp.LAST_CARD_LEAVES)
    return not game.reshuffled and not game.pile and is_noticed


def changes_by(before: Zone, after: Zone, card: Card, copies: int) -> bool:
    """The zone gains so many copies of the card, and is otherwise the same."""
    return all(
        after.count(kind) == before.count(kind) + (copies if kind is card else 0) for kind in Card
    )


def takes_in(before: Zone, after: Zone, other: Zone) -> bool:
    """The zone gains exactly the cards of another."""
    return all(after.count(kind) == before.count(kind) + other.count(kind) for kind in Card)


def deal_moves_left(before: Thirteen, after: Thirteen) -> bool:
    return after.dealer == (before.dealer + 1) % before.player_count


def leaders(game: Thirteen) -> tuple[bool, ...]:
    """Which seats have banked the most points."""
    points = tuple(points_of(bank) for bank in game.banks)
    return tuple(all(own >= other for other in points) for own in points)
