from enum import Enum, auto

from verify import *


class Rule(Clause):
    DEAL = clause("Each player gets two cards face down.", at=("Set-up", 1))
    PLAY = clause(
        "In turn, lay a card and score its value, until the hands are empty.", at=("Play", 1)
    )


class End(Ending):
    DONE = "The hands are empty."


class Card(Enum):
    ONE = 1
    TWO = 2
    THREE = 3


class Step(Enum):
    DEAL = auto()
    PLAY = auto()


class Opening(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    step: Step
    turn: Seat
    pile: Bag[Card] = zone(copies=2, seen_by=NOBODY)
    hands: BySeat[Bag[Card]] = zone(copies=2, seen_by=OWNER)
    first_hands: BySeat[Bag[Card]] = zone(copies=2, seen_by=OWNER)
    points: BySeat[int] = number(0, 6)

    def set_up(self) -> None:
        for card in Card:
            self.pile.add(card, 2)

    def score(self, seat: Seat) -> int:
        return self.points[seat]

    @chance(during=Step.DEAL, by="turn", cites=Rule.DEAL)
    def deal(self, card: Secret[Card]) -> None:
        """{actor} gets {card}."""
        weight(self.pile.count(card))
        self.pile.remove(card)
        self.hands[self.turn].add(card)
        self.first_hands[self.turn].add(card)
        self.turn = self.left_of(self.turn)
        if len(self.hands[1]) == 2:
            self.step = Step.PLAY

    @decision(during=Step.PLAY, by="turn", cites=Rule.PLAY)
    def lay(self, card: Card) -> None:
        """{actor} lays {card}."""
        require(card in self.hands[self.turn], Rule.PLAY)
        self.hands[self.turn].remove(card)
        self.points[self.turn] += card.value
        self.turn = self.left_of(self.turn)
        if not self.hands[self.turn]:
            self.end(End.DONE)
