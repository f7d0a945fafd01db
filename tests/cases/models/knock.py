from enum import Enum, auto

from verify import *


class Rule(Clause):
    DEAL = clause("Each player gets two cards face down.", at=("Set-up", 1))
    KNOCK = clause("The first player knocks and lays the hand open.", at=("Play", 1))
    LAY_OFF = clause(
        "The other may lay off cards that match it. The lower rest wins.", at=("Play", 2)
    )


class End(Ending):
    DONE = "The hands are counted."


class Card(Enum):
    ONE = 1
    TWO = 2
    THREE = 3


class Step(Enum):
    DEAL = auto()
    KNOCK = auto()
    LAY_OFF = auto()


class Knock(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    step: Step
    turn: Seat
    pile: Bag[Card] = zone(copies=3, seen_by=NOBODY)
    hands: BySeat[Bag[Card]] = zone(copies=2, seen_by=OWNER)
    shown: BySeat[Bag[Card]] = zone(copies=2)

    def set_up(self) -> None:
        for card in Card:
            self.pile.add(card, 3)

    def score(self, seat: Seat) -> int:
        return -sum(c.value for c in self.shown[seat])

    @chance(during=Step.DEAL, by="turn", cites=Rule.DEAL)
    def deal(self, card: Secret[Card]) -> None:
        """{actor} gets {card}."""
        weight(self.pile.count(card))
        self.pile.remove(card)
        self.hands[self.turn].add(card)
        self.turn = self.left_of(self.turn)
        if len(self.hands[1]) == 2:
            self.step = Step.KNOCK

    @decision(during=Step.KNOCK, by="turn", cites=Rule.KNOCK)
    def knock(self) -> None:
        """{actor} knocks."""
        self.reveal(self.hands[0], "the knocker's hand")
        self.hands[0].move_all(self.shown[0])
        self.hands[1].move_all(self.shown[1])
        self.turn, self.step = 1, Step.LAY_OFF

    @decision(during=Step.LAY_OFF, by="turn", cites=Rule.LAY_OFF)
    def lay_off(self, card: Card) -> None:
        """{actor} lays off {card}."""
        require(card in self.shown[1] and card in self.shown[0], Rule.LAY_OFF)
        self.shown[1].remove(card)

    @decision(during=Step.LAY_OFF, by="turn", cites=Rule.LAY_OFF)
    def count(self) -> None:
        """{actor} shows the rest."""
        self.reveal(self.hands[1], "the defender's hand")
        self.hands[1].move_all(self.shown[1])
        self.end(End.DONE)
