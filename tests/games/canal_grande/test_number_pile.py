"""The other half of `only-low-mixes-run-out`: under each low mix, the pile really can."""

import itertools

import pytest

from models.canal_grande.components import DISTRICTS
from models.canal_grande.questions import NumberPileEmpty
from properties.canal_grande.phases import is_low_mix
from tests.games.canal_grande.tables import ONE, THREE, TWO, Table

MIXES = [mix for mix in itertools.product(range(1, 13), repeat=3) if sum(mix) == 14]
FULL_SIZE = Table().game


def play_the_lowest_twelve(table):
    """Four rounds of districts alone. Each number, highest first, goes to the lower sum."""
    numbers, sums = list(table.deal().game.number_pile)[:12], [0, 0]
    districts = [card for card in table.game.pile if card in DISTRICTS]
    for _ in range(4):
        offers = [[districts.pop() for _ in range(size)] for size in (2, 3)]
        for _ in range(3):
            seat, card = sums.index(min(sums)), numbers.pop()
            offers[seat].append(card)
            sums[seat] += card.number
        table.offers(offers[table.game.chooser], offers[table.game.divider])
    return table


@pytest.mark.parametrize("mix", [m for m in MIXES if is_low_mix(FULL_SIZE, *m[:2])], ids=str)
def test_a_legal_game_empties_the_number_pile(mix):
    table = play_the_lowest_twelve(Table(NumberPileEmpty.UNRULED, mix=mix))
    assert table.ending == "unruled:number-pile-empty"


def test_a_mix_is_low_when_its_lowest_twelve_cards_add_up_to_18_at_most():
    for mix in MIXES:
        cards = [c.number for c, n in zip((ONE, TWO, THREE), mix, strict=True) for _ in range(n)]
        assert is_low_mix(FULL_SIZE, *mix[:2]) == (sum(cards[:12]) <= 18)
