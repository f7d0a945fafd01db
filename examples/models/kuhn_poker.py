"""Kuhn poker: one hand with three cards. It shows chance, hidden cards and questions.

The game is Harold W. Kuhn's. The clauses are a deliberately loose retelling, so that there is
something to ask about; the baseline is Kuhn's game.
"""

from enum import Enum, auto

from verify import (
    AMBIGUOUS,
    NOBODY,
    OWNER,
    SILENT,
    Bag,
    BySeat,
    Clause,
    Ending,
    Game,
    Policy,
    Question,
    Seat,
    Secret,
    automatic,
    chance,
    clause,
    decision,
    draw,
    number,
    option,
    require,
    zone,
)


class Rule(Clause):
    DECK = clause("A jack, a queen and a king are shuffled.", at=("Set-up", 1))
    ANTE = clause("Each player puts one chip into the pot.", at=("Set-up", 2))
    DEAL = clause("Each player is dealt one card, face down.", at=("Set-up", 3))
    OPEN = clause("In turn, each player checks or bets one chip.", at=("Betting", 1))
    ANSWER = clause("A player who has yet to act calls a bet or folds.", at=("Betting", 2))
    FOLD = clause("A player who folds leaves the pot to the other.", at=("Betting", 3))
    SHOWDOWN = clause("Otherwise the best card takes the pot.", at=("Showdown", 1))


class End(Ending):
    FOLD = "A player has folded."
    SHOWDOWN = "The cards are shown."


class BetAfterCheck(Question, kind=SILENT, cites=Rule.ANSWER, quote="has yet to act"):
    """What does a player do who has checked and then faces a bet?"""

    CALL_OR_FOLD = option("The player calls or folds.", wording="Any bet is called or folded to.")
    MUST_FOLD = option("The player has to fold.", wording="Whoever has checked folds to a bet.")
    UNRULED = option("The sheet does not say.")


class BestCard(Question, kind=AMBIGUOUS, cites=Rule.SHOWDOWN, quote="the best card"):
    """Is the best card the highest or the lowest?"""

    HIGHEST = option("The king is best.", wording="Otherwise the higher card takes the pot.")
    LOWEST = option("The jack is best.", wording="Otherwise the lower card takes the pot.")


class Card(Enum):
    JACK = 1
    QUEEN = 2
    KING = 3


class Step(Enum):
    DEAL = auto()
    OPEN = auto()
    ANSWER = auto()
    SHOWDOWN = auto()


class KuhnPoker(Game):
    title = "Kuhn poker"
    players = range(2, 3)
    clauses = Rule
    endings = End
    questions = (BetAfterCheck, BestCard)
    table = (("deck",), ("hands",), ("stakes", "winnings"))

    step: Step
    turn: Seat
    deck: Bag[Card] = zone(box=1, seen_by=NOBODY)
    hands: BySeat[Bag[Card]] = zone(seen_by=OWNER)
    shown: BySeat[Bag[Card]] = zone()
    checked: BySeat[bool]
    stakes: BySeat[int] = number(0, 2, start=1)
    winnings: BySeat[int] = number(-2, 2)

    def score(self, seat: Seat) -> int:
        return self.winnings[seat]

    def rank(self, seat: Seat) -> int:
        """The value of the seat's card, shown or not: 1 for the jack, and 0 before the deal."""
        return sum(
            card.value for card in Card if card in self.hands[seat] or card in self.shown[seat]
        )

    @chance(during=Step.DEAL, by="turn", cites=(Rule.DECK, Rule.ANTE, Rule.DEAL))
    def deal(self, card: Secret[Card]) -> None:
        """{actor} is dealt {card}."""
        draw(card, self.deck, to=self.hands[self.turn])
        self.turn = self.left_of(self.turn)
        if self.turn == 0:
            self.step = Step.OPEN

    @decision(during=Step.OPEN, by="turn", cites=Rule.OPEN)
    def check(self) -> None:
        """{actor} checks."""
        self.checked[self.turn] = True
        self.turn = self.left_of(self.turn)
        if all(self.checked):
            self.step = Step.SHOWDOWN

    @decision(during=Step.OPEN, by="turn", cites=Rule.OPEN)
    def bet(self) -> None:
        """{actor} bets one chip."""
        self.stakes[self.turn] += 1
        self.turn = self.left_of(self.turn)
        self.step = Step.ANSWER
        if self.checked[self.turn]:
            self.stop_if_unruled(BetAfterCheck)

    @decision(during=Step.ANSWER, by="turn", cites=Rule.ANSWER)
    def call(self) -> None:
        """{actor} calls."""
        is_barred = self.checked[self.turn] and self.reads(BetAfterCheck.MUST_FOLD)
        require(not is_barred, Rule.ANSWER, "a player who has checked has already acted")
        self.stakes[self.turn] += 1
        self.step = Step.SHOWDOWN

    @decision(during=Step.ANSWER, by="turn", cites=(Rule.ANSWER, Rule.FOLD))
    def fold(self) -> None:
        """{actor} folds."""
        self.pay(self.turn)
        self.end(End.FOLD)

    @automatic(during=Step.SHOWDOWN, cites=Rule.SHOWDOWN)
    def show_cards(self) -> None:
        """Both players show their cards."""
        self.reveal(self.hands, "both cards")
        for seat in self.seats:
            self.hands[seat].move_all(self.shown[seat])
        lower = 0 if self.rank(0) < self.rank(1) else 1
        self.pay(lower if self.reads(BestCard.HIGHEST) else self.left_of(lower))
        self.end(End.SHOWDOWN)

    def pay(self, loser: Seat) -> None:
        self.winnings[loser] = -self.stakes[loser]
        self.winnings[self.left_of(loser)] = self.stakes[loser]


sensible = Policy("sensible", "Bets with the best card alone, and folds only the worst.")


def strength(game: KuhnPoker) -> int:
    """1 if the mover holds the best card, -1 if the worst."""
    above_queen = sum(card.value for card in game.hands[game.turn]) - Card.QUEEN.value
    return above_queen if game.reads(BestCard.HIGHEST) else -above_queen


@sensible.rates(KuhnPoker.bet)
def bet_with_the_best(game: KuhnPoker) -> int:
    return 1 if strength(game) > 0 else -1


@sensible.rates(KuhnPoker.fold)
def fold_the_worst(game: KuhnPoker) -> int:
    return 1 if strength(game) < 0 else -1
