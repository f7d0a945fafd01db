"""An auction with as many possible moves as there are lots times prices: 10,000 by default."""

from enum import Enum, auto

from verify import (
    Array,
    BySeat,
    Clause,
    Ending,
    Game,
    Seat,
    chance,
    clause,
    decision,
    number,
    require,
    setting,
    state,
)

LOTS, ROUNDS = 100, 20


class Rule(Clause):
    BID = clause("In turn, name an unsold lot and a price.", at=("Play", 1))
    SALE = clause("If the die beats the price, the lot is sold for that price.", at=("Play", 2))


class End(Ending):
    CLOSED = "The last bid is settled."


class Step(Enum):
    BID = auto()
    ROLL = auto()


def amounts(game: "Auction") -> range:
    return range(game.prices)


class Auction(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End

    prices: int = setting(100, low=2, high=100, about="The prices that can be named.")

    step: Step
    turn: Seat
    sold: Array[bool] = state(length=LOTS)
    lot: int = number(0, LOTS - 1)
    price: int = number(0, lambda game: game.prices - 1)
    bids: int = number(0, ROUNDS)
    money: BySeat[int] = number(0, 2_000)

    def score(self, seat: Seat) -> int:
        return self.money[seat]

    @decision(
        during=Step.BID, by="turn", among={"lot": range(LOTS), "price": amounts}, cites=Rule.BID
    )
    def bid(self, lot: int, price: int) -> None:
        """{actor} asks {price} for lot {lot}."""
        require(not self.sold[lot], Rule.BID, "that lot is sold")
        self.lot, self.price, self.step = lot, price, Step.ROLL

    @chance(during=Step.ROLL, among={"face": amounts}, cites=Rule.SALE)
    def roll(self, face: int) -> None:
        """The die shows {face}."""
        if face > self.price:
            self.sold[self.lot] = True
            self.money[self.turn] += self.price
        self.lot, self.price, self.step = 0, 0, Step.BID
        self.bids += 1
        self.turn = self.left_of(self.turn)
        if self.bids == ROUNDS:
            self.end(End.CLOSED)
