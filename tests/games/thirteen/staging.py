"""Arranging a table of Jetzt schlägt's 13, with cards called by their names."""

from models.thirteen.components import Card
from models.thirteen.rules import Thirteen
from models.thirteen.table import Step
from verify import Scenario

CARDS = {str(card): card for card in Card}
FILLER = "plain 1"
TWELVE = ("plain 4", "plain 4", "plain 4")


def names(zone):
    return [str(card) for card in zone]


class Staged(Scenario):
    def __init__(self, *readings, players=2):
        super().__init__(Thirteen, players, readings=readings)

    def with_row(self, seat, *cards):
        for name in cards:
            self.game.pile.remove(CARDS[name])
            self.game.rows[seat].append(CARDS[name])
        return self

    def with_bank(self, seat, *cards):
        for name in cards:
            self.game.pile.remove(CARDS[name])
            self.game.banks[seat].add(CARDS[name])
        return self

    def with_pile(self, *cards):
        """Leave only these in the pile, and discard the others."""
        self.game.pile.move_all(self.game.discards)
        for name in cards:
            self.game.discards.remove(CARDS[name])
            self.game.pile.add(CARDS[name])
        return self

    def on_second_pile(self):
        self.game.reshuffled = True
        return self

    def count_off(self, *cards):
        for name in cards:
            self.play(Thirteen.count_off, CARDS[name])
        return self

    def deal(self, name, to):
        """Give a card. At the start of a pass, count it off first, with fillers for the others."""
        if self.game.step is Step.COUNT_OFF:
            self.count_off(name, *[FILLER] * (self.game.player_count - 1))
        return self.play(Thirteen.turn_up, CARDS[name]).play(Thirteen.give, to)

    def draw(self, name):
        return self.play(Thirteen.draw_extra, CARDS[name])

    def accept(self):
        return self.play(Thirteen.accept)

    def refuse(self):
        return self.play(Thirteen.refuse)

    def bust(self, seat):
        return self.with_row(seat, *TWELVE).deal(FILLER, seat)

    def row(self, seat):
        return names(self.game.rows[seat])

    def bank(self, seat):
        return names(self.game.banks[seat])

    @property
    def discards(self):
        return names(self.game.discards)

    @property
    def step(self):
        return self.game.step

    @property
    def has_busted(self):
        return any("busts" in sentence for sentence in self.story)
