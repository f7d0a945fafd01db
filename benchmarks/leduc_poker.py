"""Leduc poker (Southey and others, 2005), by the rules of OpenSpiel's `leduc_poker`."""

from collections.abc import Iterator
from enum import Enum, auto

from verify import (
    NOBODY,
    OWNER,
    Bag,
    BySeat,
    Clause,
    Ending,
    Game,
    Piece,
    Seat,
    Secret,
    chance,
    clause,
    decision,
    draw,
    number,
    require,
    zone,
)


class Rule(Clause):
    DEAL = clause("Each pays a chip, and gets one of six cards.", at=("Deal", 1))
    BET = clause("A round has at most two raises: of 2 chips, and later of 4.", at=("Betting", 1))
    FOLD = clause("Whoever faces a raise may fold, and leaves the pot.", at=("Betting", 2))
    BOARD = clause("One card is turned up between the two rounds.", at=("Betting", 3))
    SHOWDOWN = clause("A pair with that card wins, or else the higher rank.", at=("Showdown", 1))


class End(Ending):
    FOLD = "A player has folded."
    SHOWDOWN = "The cards are shown."


class Suit(Enum):
    SPADES = auto()
    HEARTS = auto()


class Card(Piece):
    suit: Suit
    rank: int

    @classmethod
    def kinds(cls) -> Iterator["Card"]:
        return (cls(suit, rank) for rank in (1, 2, 3) for suit in Suit)


class Step(Enum):
    DEAL = auto()
    BET = auto()
    TURN_UP = auto()


class LeducPoker(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End

    step: Step
    turn: Seat
    deck: Bag[Card] = zone(box=1, seen_by=NOBODY)
    hands: BySeat[Bag[Card]] = zone(seen_by=OWNER)
    board: Bag[Card] = zone()
    raises: int = number(0, 2)
    stakes: BySeat[int] = number(1, 13)
    winnings: BySeat[int] = number(-13, 13)

    def score(self, seat: Seat) -> int:
        return self.winnings[seat]

    def strength(self, seat: Seat) -> int:
        rank = sum(card.rank for card in self.hands[seat])
        return rank + 3 * any(card.rank == rank for card in self.board)

    @chance(during=Step.DEAL, by="turn", cites=Rule.DEAL)
    def deal(self, card: Secret[Card]) -> None:
        """{actor} is dealt {card}."""
        draw(card, self.deck, to=self.hands[self.turn])
        self.turn = self.left_of(self.turn)
        if self.turn == 0:
            self.step = Step.BET

    @chance(during=Step.TURN_UP, cites=Rule.BOARD)
    def turn_up(self, card: Card) -> None:
        """{card} is turned up."""
        draw(card, self.deck, to=self.board)
        self.step = Step.BET

    @decision(during=Step.BET, by="turn", cites=Rule.FOLD)
    def fold(self) -> None:
        """{actor} folds."""
        require(self.raises > 0)
        self.pay(self.turn)
        self.end(End.FOLD)

    @decision(during=Step.BET, by="turn", cites=(Rule.BET, Rule.SHOWDOWN))
    def call(self) -> None:
        """{actor} calls."""
        self.stakes[self.turn] = max(self.stakes)
        if self.turn == 0 and self.raises == 0:
            self.turn = 1
        elif not self.board:
            self.step, self.turn, self.raises = Step.TURN_UP, 0, 0
        else:
            self.reveal(self.hands, "both cards")
            if self.strength(0) != self.strength(1):
                self.pay(min(self.seats, key=self.strength))
            self.end(End.SHOWDOWN)

    @decision(during=Step.BET, by="turn", cites=Rule.BET)
    def bet(self) -> None:
        """{actor} raises."""
        require(self.raises < 2)
        self.stakes[self.turn] = max(self.stakes) + (4 if self.board else 2)
        self.raises, self.turn = self.raises + 1, self.left_of(self.turn)

    def pay(self, loser: Seat) -> None:
        self.winnings[loser] = -self.stakes[loser]
        self.winnings[self.left_of(loser)] = self.stakes[loser]
