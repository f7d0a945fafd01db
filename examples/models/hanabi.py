"""Hanabi: a cooperative game in which you see every hand but your own."""

from collections.abc import Iterator
from enum import Enum, auto

from verify import (
    NOBODY,
    OTHERS,
    Bag,
    BySeat,
    Clause,
    Ending,
    Game,
    Piece,
    Row,
    Seat,
    Secret,
    all_draw,
    all_lose,
    all_win,
    automatic,
    chance,
    clause,
    decision,
    draw,
    number,
    require,
    setting,
    zone,
)


class Rule(Clause):
    DECK = clause("Each of five colours has the cards 1 1 1 2 2 3 3 4 4 5.", at=("Set-up", 1))
    DEAL = clause("Deal five cards each, or four to four or five players.", at=("Set-up", 2))
    HOLD = clause("Hold your cards so that only the others see them.", at=("Set-up", 3))
    TURN = clause("In turn, give a hint, discard a card or play one.", at=("Turn", 1))
    HINT = clause("A hint costs one of the eight tokens.", at=("Turn", 2))
    POINT = clause("Point out all of a colour or number that another holds.", at=("Turn", 3))
    DISCARD = clause("A discard wins back a token, so one must be spent.", at=("Turn", 4))
    PLAY = clause("A played card extends its colour's firework, from 1 up.", at=("Turn", 5))
    BONUS = clause("Finishing a firework wins back a spent token.", at=("Turn", 6))
    MISFIRE = clause("A card that does not fit is discarded and burns a fuse.", at=("Turn", 7))
    DRAW = clause("Replace a card that left your hand from the deck.", at=("Turn", 8))
    BOOM = clause("When the third fuse burns, all lose.", at=("End", 1))
    PERFECT = clause("When every firework is finished, all win.", at=("End", 2))
    LAST_ROUND = clause("After the last card is drawn, each has one more turn.", at=("End", 3))
    SCORE = clause("The team scores a point for each card in the fireworks.", at=("End", 4))


class End(Ending):
    BOOM = all_lose("The third fuse has burnt.")
    PERFECT = all_win("Every firework is finished.")
    LAST_ROUND = all_draw("The last round is over, and the score rates the show.")


class Colour(Enum):
    RED = auto()
    YELLOW = auto()
    GREEN = auto()
    BLUE = auto()
    WHITE = auto()


NUMBERS = (1, 1, 1, 2, 2, 3, 3, 4, 4, 5)
TOKENS, FUSES = 8, 3


class Card(Piece):
    colour: Colour
    value: int

    @classmethod
    def kinds(cls) -> Iterator["Card"]:
        return (cls(colour, value) for colour in Colour for value in range(1, 6))


class Step(Enum):
    DEAL = auto()
    ACT = auto()
    DRAW = auto()
    NEXT = auto()


def places(game: "Hanabi") -> range:
    return range(game.hand_size)


class Hanabi(Game):
    title = "Hanabi"
    source = "The game is Antoine Bauza's. The rule text is this project's own retelling."
    players = range(2, 6)
    clauses = Rule
    endings = End
    variants = {"mini": {"colours": 1, "top": 3, "most_held": {2: 2, 3: 2, 4: 1, 5: 1}}}
    table = (("deck", "discards"), ("fireworks", "tokens", "fuses"), ("hands",))

    colours: int = setting(5, low=1, high=5, about="The colours in the deck.")
    top: int = setting(5, low=1, high=5, about="The number that finishes a firework.")
    most_held: int = setting(5, low=1, high=5, about="No hand is larger than this.")

    step: Step
    turn: Seat
    deck: Bag[Card] = zone(box=lambda game, card: game.copies(card), seen_by=NOBODY)
    hands: BySeat[Row[Card]] = zone(capacity=lambda game: game.hand_size, seen_by=OTHERS)
    fireworks: Bag[Card] = zone()
    discards: Bag[Card] = zone()
    tokens: int = number(0, TOKENS, start=TOKENS)
    fuses: int = number(0, FUSES, start=FUSES)
    last_turns: int = number(0, 5)  # Those begun with an empty deck.

    def copies(self, card: Card) -> int:
        is_used = card.colour.value <= self.colours and card.value <= self.top
        return sum(value == card.value for value in NUMBERS) if is_used else 0

    @property
    def hand_size(self) -> int:
        return min(5 if self.player_count < 4 else 4, self.most_held)

    def score(self, seat: Seat) -> int:
        return len(self.fireworks)

    def height(self, colour: Colour) -> int:
        return sum(card.colour is colour for card in self.fireworks)

    @chance(during=Step.DEAL, by="turn", seen_by=OTHERS, cites=(Rule.DECK, Rule.DEAL, Rule.HOLD))
    def deal(self, card: Secret[Card]) -> None:
        """{actor} is dealt {card}."""
        draw(card, self.deck, to=self.hands[self.turn])
        self.turn = self.left_of(self.turn)
        if len(self.hands[self.turn]) == self.hand_size:
            self.step = Step.ACT

    @decision(during=Step.ACT, by="turn", cites=(Rule.HINT, Rule.POINT))
    def hint_colour(self, to: Seat, colour: Colour) -> None:
        """{actor} points out the {colour} cards of {to}."""
        require(self.tokens > 0, Rule.HINT, "no token is left")
        require(to != self.turn and any(card.colour is colour for card in self.hands[to]))
        self.point_out(to, colour=colour)

    @decision(during=Step.ACT, by="turn", among={"value": range(1, 6)}, cites=Rule.POINT)
    def hint_number(self, to: Seat, value: int) -> None:
        """{actor} points out the {value}s of {to}."""
        require(self.tokens > 0, Rule.HINT, "no token is left")
        require(to != self.turn and any(card.value == value for card in self.hands[to]))
        self.point_out(to, value=value)

    def point_out(self, to: Seat, colour: Colour | None = None, value: int | None = None) -> None:
        for at, card in enumerate(self.hands[to]):
            is_meant = card.colour is colour or card.value == value
            self.reveal(is_meant, "which cards a hint means")
            if is_meant:
                self.tell(f"Card {at} is one.")
        self.tokens -= 1
        self.end_action()

    @decision(during=Step.ACT, by="turn", among={"at": places}, cites=Rule.DISCARD)
    def discard(self, at: int) -> None:
        """{actor} discards card {at}."""
        require(self.tokens < TOKENS, Rule.DISCARD, "no token is spent")
        self.discards.add(self.turn_over(at))
        self.tokens += 1
        self.end_action()

    @decision(during=Step.ACT, by="turn", among={"at": places}, cites=(Rule.PLAY, Rule.SCORE))
    def play(self, at: int) -> None:
        """{actor} plays card {at}."""
        card = self.turn_over(at)
        if card.value == self.height(card.colour) + 1:
            self.fireworks.add(card)
            if card.value == self.top and self.tokens < TOKENS:
                self.cite(Rule.BONUS)
                self.tokens += 1
        else:
            self.cite(Rule.MISFIRE)
            self.discards.add(card)
            self.fuses -= 1
        self.end_action()

    def turn_over(self, at: int) -> Card:
        card = self.hands[self.turn].pop(at)
        self.reveal(card, "the card that leaves a hand")
        self.tell(f"It is {card}.")
        return card

    def end_action(self) -> None:
        if not self.deck:
            self.last_turns += 1
        self.cite(Rule.BOOM, Rule.PERFECT, Rule.LAST_ROUND)
        if self.fuses == 0:
            self.end(End.BOOM)
        elif len(self.fireworks) == self.colours * self.top:
            self.end(End.PERFECT)
        elif self.last_turns == self.player_count:
            self.end(End.LAST_ROUND)
        is_short = len(self.hands[self.turn]) < self.hand_size
        self.step = Step.DRAW if is_short and self.deck else Step.NEXT

    @chance(during=Step.DRAW, by="turn", seen_by=OTHERS, cites=(Rule.DRAW, Rule.HOLD))
    def draw(self, card: Secret[Card]) -> None:
        """{actor} draws {card}."""
        draw(card, self.deck, to=self.hands[self.turn])
        self.step = Step.NEXT

    @automatic(during=Step.NEXT, cites=Rule.TURN)
    def next_turn(self) -> None:
        self.turn, self.step = self.left_of(self.turn), Step.ACT
