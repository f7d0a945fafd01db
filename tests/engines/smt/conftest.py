"""A small game with something of everything, into which tests plant bugs and properties."""

import textwrap

import pytest

from tests.helpers.programs import workspace_of

GAME = """
class Step(Enum):
    DRAW = auto()
    PLAY = auto()
    PAY = auto()

class Sample(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    questions = (Doubt,)

    mix: tuple[int, ...] = unknown((2, 1), low=1, total=3, about="Ones and threes of each suit.")
    step: Step
    turn: Seat
    pile: Bag[Card] = zone(copies=2)
    held: Card | None
    rows: BySeat[Row[Card]] = zone(capacity=6, copies=2)
    bank: int = number(0, 20, start=20)
    coins: BySeat[int] = number(0, 20)
    owed: int = number(0, 3)

    def copies(self, card):
        return self.mix[card.value // 2]

    def set_up(self):
        for card in Card:
            self.pile.add(card, self.copies(card))

    def score(self, seat):
        return self.coins[seat]

    @chance(during=Step.DRAW, cites=Rule.ONLY)
    def draw(self, card: Card):
        weight(self.pile.count(card))
        self.pile.remove(card)
        self.held = card
        self.step = Step.PLAY

    @decision(during=Step.PLAY, by="turn", cites=Rule.ONLY)
    def play(self, to: Seat):
        self.rows[to].append(self.held)
        self.owed = 0 if to != self.turn and self.reads(Doubt.RIGHT) else self.held.value
        self.held = None
        self.step = Step.PAY

    @automatic(during=Step.PAY, cites=Rule.ONLY)
    def pay(self):
        require(self.owed > 0 and self.bank > 0)
        self.owed -= 1
        self.bank -= 1
        self.coins[self.turn] += 1

    @automatic(during=Step.PAY, cites=Rule.ONLY)
    def pass_on(self):
        self.turn = self.left_of(self.turn)
        self.step = Step.DRAW
        if not self.pile:
            self.end(End.DONE)
"""


@pytest.fixture
def sample():
    """`sample(properties, (old, new), …)` gives the shape of the game, edited."""

    def shape(properties="", *edits):
        text = GAME
        for old, new in edits:
            assert text.count(old) == 1, old
            text = text.replace(old, new)
        model = workspace_of(text, textwrap.dedent(properties)).load("sample")
        return model.shape(model.setup())

    return shape
