"""6 nimmt!, by Wolfgang Kramer: lay your cards on four rows, and avoid the bull heads."""

from collections.abc import Iterator
from enum import Enum, auto

from verify import (
    NOBODY,
    OWNER,
    Array,
    Bag,
    BySeat,
    Clause,
    Ending,
    Game,
    Piece,
    Row,
    Seat,
    Secret,
    automatic,
    chance,
    clause,
    decision,
    draw,
    number,
    pick,
    require,
    setting,
    simultaneous,
    state,
    zone,
)


class Rule(Clause):
    DECK = clause("There are 104 cards, numbered from 1.", at=("Set-up", 1))
    HEADS = clause(
        "55 has 7 heads, other doubles 5, tens 3, fives 2, the rest 1.", at=("Set-up", 2)
    )
    DEAL = clause("Shuffle, and deal everyone ten cards.", at=("Set-up", 3))
    ROWS = clause("Four cards are turned up, and each starts a row.", at=("Set-up", 4))
    CHOOSE = clause("All lay a card face down at once, and then turn them up.", at=("Play", 1))
    PLACE = clause("The lowest goes first, to the row that ends nearest below it.", at=("Play", 2))
    FULL = clause("A sixth card takes the five before it, and starts the row.", at=("Play", 3))
    LOW = clause("A card too low for every row takes any one, and starts it.", at=("Play", 4))
    END = clause("Rounds are played until somebody ends one with 66 heads.", at=("End", 1))
    WINNER = clause("The fewest heads win.", at=("End", 2))


class End(Ending):
    LIMIT = "Somebody has reached the limit."


class Card(Piece):
    number: int

    @classmethod
    def kinds(cls) -> Iterator["Card"]:
        return map(cls, range(1, 105))

    @property
    def heads(self) -> int:
        multiples = {55: 7, 11: 5, 10: 3, 5: 2, 1: 1}
        return next(heads for factor, heads in multiples.items() if self.number % factor == 0)


class Step(Enum):
    DEAL = auto()
    START = auto()
    CHOOSE = auto()
    PLACE = auto()
    TAKE = auto()


class Nimmt(Game):
    title = "6 nimmt!"
    players = range(2, 11)
    clauses = Rule
    endings = End
    variants = {"mini": {"spare": 0, "hand_size": 2, "row_count": 2, "row_length": 2, "limit": 2}}

    spare: int = setting(104, low=0, high=104, about="The most cards that stay undealt.")
    hand_size: int = setting(10, low=1, high=10, about="The cards that each player is dealt.")
    row_count: int = setting(4, low=1, high=4, about="The rows.")
    row_length: int = setting(5, low=1, high=5, about="The cards that a row holds.")
    limit: int = setting(66, low=1, high=66, about="The heads that end the game.")

    step: Step
    turn: Seat
    deck: Bag[Card] = zone(box=lambda game, card: card.number <= game.cards, seen_by=NOBODY)
    hands: BySeat[Bag[Card]] = zone(seen_by=OWNER)
    chosen: BySeat[Card | None] = state(seen_by=OWNER)
    shown: BySeat[Card | None]
    rows: Array[Row[Card]] = zone(
        capacity=lambda game: game.row_length, copies=1, length=lambda game: game.row_count
    )
    taken: Bag[Card] = zone()
    heads: BySeat[int] = number(0, 500)

    @property
    def cards(self) -> int:
        return min(104, self.player_count * self.hand_size + self.row_count + self.spare)

    def score(self, seat: Seat) -> int:
        return -self.heads[seat]

    @chance(during=Step.DEAL, by="turn", cites=(Rule.DECK, Rule.DEAL))
    def deal(self, card: Secret[Card]) -> None:
        """{actor} is dealt {card}."""
        draw(card, self.deck, to=self.hands[self.turn])
        self.turn = self.left_of(self.turn)
        if len(self.hands[-1]) == self.hand_size:
            self.step = Step.START

    @chance(during=Step.START, cites=Rule.ROWS)
    def start_row(self, card: Card) -> None:
        """{card} starts a row."""
        draw(card, self.deck, to=self.rows[sum(bool(row) for row in self.rows)])
        if self.rows[-1]:
            self.step = Step.CHOOSE

    def must_choose(self, seat: Seat) -> bool:
        return self.chosen[seat] is None

    @simultaneous(during=Step.CHOOSE, by="must_choose", cites=Rule.CHOOSE)
    def choose(self, seat: Seat, card: Secret[Card]) -> None:
        """{actor} lays {card} face down."""
        pick(card, self.hands[seat])
        self.chosen[seat] = card

    @automatic(during=Step.CHOOSE, cites=Rule.CHOOSE)
    def turn_up(self) -> None:
        require(all(self.chosen))
        self.reveal(self.chosen, "the chosen cards")
        for seat in self.seats:
            self.shown[seat], self.chosen[seat] = self.chosen[seat], None
        self.step = Step.PLACE

    @automatic(during=Step.PLACE, cites=(Rule.PLACE, Rule.FULL))
    def place(self) -> None:
        require(any(self.shown))
        lowest, self.turn = min((card.number, seat) for seat, card in enumerate(self.shown) if card)
        end, row = max(
            (row[-1].number * (row[-1].number < lowest), at) for at, row in enumerate(self.rows)
        )
        if end:
            self.lay(row, takes=len(self.rows[row]) == self.row_length)
        else:
            self.step = Step.TAKE

    @decision(
        during=Step.TAKE,
        by="turn",
        among={"row": lambda game: range(game.row_count)},
        cites=Rule.LOW,
    )
    def take(self, row: int) -> None:
        """{actor} picks row {row}."""
        self.lay(row, takes=True)
        self.step = Step.PLACE

    def lay(self, row: int, takes: bool) -> None:
        if takes:
            self.cite(Rule.HEADS)
            self.tell(f"Seat {self.turn} takes {self.rows[row]}")
            self.heads[self.turn] += sum(card.heads for card in self.rows[row])
            self.rows[row].move_all(self.taken)
        self.rows[row].append(self.shown[self.turn])  # type: ignore[arg-type]
        self.shown[self.turn] = None

    @automatic(during=Step.PLACE, cites=Rule.CHOOSE)
    def go_on(self) -> None:
        require(self.hands[0])
        self.step = Step.CHOOSE

    @automatic(during=Step.PLACE, cites=(Rule.END, Rule.WINNER))
    def end_round(self) -> None:
        if max(self.heads) >= self.limit:
            self.end(End.LIMIT)
        else:
            self.tell("The cards are shuffled for a new round")
            self.taken.move_all(self.deck)
            for row in self.rows:
                row.move_all(self.deck)
            self.turn, self.step = 0, Step.DEAL
