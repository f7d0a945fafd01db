"""How many cards there are of each kind: the settings, and what the sheet leaves unknown."""

from typing import Any

from models.thirteen.components import SIZES, VALUES, Card, Family
from verify import Game, setting, unknown


def split_of(family: Family) -> Any:
    """The unknown that says how many cards of a family have each of its values."""
    values = VALUES[family]
    name = family.name.lower().replace("_", " ")
    return unknown(
        lambda deck: even_split(deck.size(family), len(values)),
        low=lambda deck: min(1, deck.size(family) // len(values)),
        total=lambda deck: deck.size(family),
        about=f"How many {name} cards have each value from {values[0]} to {values[-1]}.",
    )


def even_split(cards: int, values: int) -> tuple[int, ...]:
    """Spare cards go to the lowest values. Too few for all values take the middle ones."""
    first = max(0, values - cards) // 2
    return tuple(cards // values + (first <= at < first + cards % values) for at in range(values))


class Deck(Game):
    keep_one_in: int = setting(
        1, low=1, high=21, about="Thins the deck: each family keeps one card in so many."
    )
    double_gifts: int = setting(1, low=0, high=1, about="1 to play with the ++ gifts, 0 without.")

    plain: tuple[int, ...] = split_of(Family.PLAIN)
    plus: tuple[int, ...] = split_of(Family.PLUS)
    double_plus: tuple[int, ...] = split_of(Family.DOUBLE_PLUS)
    draw: tuple[int, ...] = split_of(Family.DRAW)

    def size(self, family: Family) -> int:
        if family is Family.DOUBLE_GIFT and not self.double_gifts:
            return 0
        return (SIZES[family] + self.keep_one_in - 1) // self.keep_one_in

    def copies(self, card: Card) -> int:
        if card.family is Family.PLAIN:
            return self.plain[card.value - 1]
        if card.family is Family.PLUS:
            return self.plus[card.value]
        if card.family is Family.DOUBLE_PLUS:
            return self.double_plus[card.value - 1]
        if card.family is Family.DRAW:
            return self.draw[card.value]
        return self.size(card.family)


def most_copies(deck: Deck) -> int:
    """No deck that the sheet allows has more cards of one kind."""
    sizes = ((deck.size(family), len(VALUES.get(family, [0]))) for family in Family)
    return max(size if size < values else size - values + 1 for size, values in sizes)


def row_cards(deck: Deck) -> int:
    """How many cards can lie in a row: all but the arrows and gifts."""
    never = (Family.ARROW, Family.GIFT, Family.DOUBLE_GIFT)
    return sum(deck.size(family) for family in Family if family not in never)


def most_value(deck: Deck) -> int:
    """No zone can hold cards of a higher value together."""
    return most_copies(deck) * sum(card.value for card in Card)
