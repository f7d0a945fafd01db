from enum import Enum, auto

from verify import *


class Rule(Clause):
    DEAL = clause("The first player gets a card face down.", at=("Set-up", 1))
    ROLL = clause("A ten-sided die is rolled a few times; all tens is a jackpot.", at=("Play", 1))
    GUESS = clause("The other player guesses the card.", at=("Play", 2))


class End(Ending):
    DONE = "The guess is made."


class Card(Enum):
    RED = auto()
    BLACK = auto()


class Step(Enum):
    DEAL = auto()
    ROLL = auto()
    GUESS = auto()


class Rare(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    rolls: int = setting(6, low=1, high=10, about="A jackpot comes once in 10 ** rolls games.")
    step: Step
    turn: Seat
    hands: BySeat[Bag[Card]] = zone(copies=1, seen_by=OWNER)
    rolled: int = number(0, 10)
    tens: int = number(0, 10)
    right: bool

    def score(self, seat: Seat) -> int:
        return int(self.right == (seat == 1))

    @chance(during=Step.DEAL, by="turn", cites=Rule.DEAL)
    def deal(self, card: Secret[Card]) -> None:
        """{actor} gets {card}."""
        self.hands[0].add(card)
        self.step = Step.ROLL

    @chance(during=Step.ROLL, among={"pips": range(1, 11)}, cites=Rule.ROLL)
    def roll(self, pips: int) -> None:
        """The die shows {pips}."""
        self.rolled += 1
        self.tens += int(pips == 10)
        if self.tens == self.rolls:
            self.tell("Jackpot!")
            self.right = Card.RED in self.hands[0]
        if self.rolled == self.rolls:
            self.turn, self.step = 1, Step.GUESS

    @decision(during=Step.GUESS, by="turn", cites=Rule.GUESS)
    def guess(self, card: Card) -> None:
        """{actor} guesses {card}."""
        self.reveal(self.hands[0], "the card")
        self.right = card in self.hands[0]
        self.end(End.DONE)
