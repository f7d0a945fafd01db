from enum import Enum, auto

from verify import *


class Rule(Clause):
    DEAL = clause("The bank takes one card face down.", at=("Set-up", 1))
    PLAY = clause("The player hits or stands, and loses above 7.", at=("Play", 1))
    SHOW = clause("The bank then shows its card and adds 3; the higher total wins.", at=("End", 1))


class End(Ending):
    BUST = "The player is over 7."
    SHOWN = "The totals are compared."


class Card(Enum):
    ONE = 1
    TWO = 2
    THREE = 3
    FOUR = 4


class Step(Enum):
    HOLE = auto()
    CHOOSE = auto()
    HIT = auto()


class Blackjack(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    step: Step
    player: Seat
    shoe: Bag[Card] = zone(copies=4, seen_by=NOBODY)
    hole: Bag[Card] = zone(copies=1, seen_by=NOBODY)
    totals: BySeat[int] = number(0, 11)

    def set_up(self) -> None:
        for card in Card:
            self.shoe.add(card, 4)

    def score(self, seat: Seat) -> int:
        return self.totals[seat] if self.totals[seat] <= 7 else -1

    @chance(during=Step.HOLE, cites=Rule.DEAL)
    def deal_hole(self, card: Card) -> None:
        """The bank takes {card}."""
        weight(self.shoe.count(card))
        self.shoe.remove(card)
        self.hole.add(card)
        self.step = Step.CHOOSE

    @decision(during=Step.CHOOSE, by="player", cites=Rule.PLAY)
    def hit(self) -> None:
        """{actor} asks for a card."""
        self.step = Step.HIT

    @chance(during=Step.HIT, cites=Rule.PLAY)
    def deal(self, card: Card) -> None:
        """The player gets {card}."""
        weight(self.shoe.count(card))
        self.shoe.remove(card)
        self.totals[0] += card.value
        self.step = Step.CHOOSE
        if self.totals[0] > 7:
            self.end(End.BUST)

    @decision(during=Step.CHOOSE, by="player", cites=(Rule.PLAY, Rule.SHOW))
    def stand(self) -> None:
        """{actor} stands."""
        self.reveal(self.hole, "the hole card")
        self.totals[1] = 3 + sum(c.value for c in self.hole)
        self.end(End.SHOWN)
