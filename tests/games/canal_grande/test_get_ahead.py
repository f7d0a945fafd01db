"""The model's formula for "can still get ahead", against a search of every way to go on."""

import copy
import functools
import random
from typing import NamedTuple

from models.canal_grande import questions as q
from models.canal_grande.components import DISTRICTS
from tests.games.canal_grande.tables import GONDOLA, A, Canal, Table

QUESTIONS = (
    q.GondolaWorth,
    q.GondolaCount,
    q.GondolaInOpening,
    q.CardBeforeGondola,
    q.LatePassengers,
)


class Bidder(NamedTuple):
    hand: tuple[int, ...]
    gondolas: int
    count: int = 0
    gondolas_laid: int = 0
    aboard: int | None = None
    begun: bool = False

    def after(self, district, worth=0, **changes):
        hand = tuple(held - (at == district) for at, held in enumerate(self.hand))
        return self._replace(hand=hand, count=self.count + 1 + worth, begun=True, **changes)


def steps(own, to_beat, options):
    """Every card that could be laid, with no thought of whether the bid can win."""
    if own.hand[0]:
        yield (Canal.lay_card,), own.after(0)
    if not own.count or (q.CardBeforeGondola.EACH_BID in options and not own.begun):
        return
    if own.aboard and own.hand[own.aboard]:
        yield (Canal.add_passenger, DISTRICTS[own.aboard]), own.after(own.aboard)
    if (
        not own.gondolas
        or (q.GondolaCount.ONE in options and own.gondolas_laid)
        or (q.GondolaInOpening.RAISES_ONLY in options and not to_beat)
    ):
        return
    for at in range(1, 6):
        if own.hand[at]:
            used = {"gondolas": own.gondolas - 1, "gondolas_laid": 1, "aboard": at}
            worth = q.GondolaWorth.ONE in options
            yield (Canal.lay_gondola, DISTRICTS[at]), own.after(at, worth, **used)


@functools.cache
def can_lead(own, to_beat, options):
    onward = (can_lead(then, to_beat, options) for _, then in steps(own, to_beat, options))
    return own.count > to_beat or any(onward)


@functools.cache
def fresh_table(options):
    return Table(*options)


def random_hands(dice):
    deck = [card for card in (*DISTRICTS, GONDOLA) for _ in range(5)][2:]
    dice.shuffle(deck)
    # The round's filler cards stay in the pile.
    deck = [card for card in deck if card is not DISTRICTS[-1]]
    size = dice.randint(3, 13)
    return [A, *deck[:size]], [A, *deck[size : 2 * size]]


def test_exactly_the_cards_after_which_the_bid_can_lead_may_be_laid():
    dice, refused, allowed = random.Random(1), 0, 0
    for _ in range(250):
        options = frozenset(dice.choice(list(question)) for question in QUESTIONS)
        hands = random_hands(dice)
        table = copy.copy(fresh_table(options)).vote(*hands)
        own, rival = (Bidder(tuple(map(h.count, DISTRICTS)), h.count(GONDOLA)) for h in hands)
        own = own.after(0)
        while True:
            open_steps = dict(steps(own, rival.count, options))
            good = [s for s, then in open_steps.items() if can_lead(then, rival.count, options)]
            moves = (Canal.lay_card, Canal.add_passenger, Canal.lay_gondola)
            assert [(move, *given) for move in moves for given in table.options(move)] == good
            refused, allowed = refused + len(open_steps) - len(good), allowed + len(good)
            if own.count > rival.count and (not good or dice.random() < 0.6):
                table.play(Canal.stop)
                aboard = own.aboard if q.LatePassengers.LATER_BIDS in options else None
                own, rival = rival, own._replace(begun=False, aboard=aboard)
            elif good:
                table.play(*(step := dice.choice(good)))
                own = open_steps[step]
            else:
                assert not own.begun
                break
    assert min(refused, allowed) > 200
