"""The state and the moves of Mau-Mau. The last seat deals."""

from enum import Enum, auto

from verify import (
    NOBODY,
    OWNER,
    Bag,
    BySeat,
    Game,
    Seat,
    Secret,
    automatic,
    chance,
    decision,
    draw,
    number,
    require,
    setting,
    state,
    zone,
)

from . import sheet
from .cards import Card, Rank, Suit
from .sheet import (
    AfterPenalty,
    DrawnCard,
    End,
    FirstCard,
    FreeDraw,
    JackOnJack,
    LastSeven,
    NothingToDraw,
    Rule,
    SevenOnSeven,
)


class Step(Enum):
    DEAL = auto()
    TURN_UP = auto()
    PLAY = auto()  # Lay a card, or ask for one.
    DRAW = auto()
    DRAWN = auto()  # Lay the card just drawn, or keep it.
    EFFECT = auto()  # The top card is new, and has yet to act.
    WISH = auto()
    ANSWER = auto()  # Pass a seven on, or give in.
    PENALTY = auto()
    NEXT = auto()


class MauMau(Game):
    title = "Mau-Mau"
    source = "A traditional German game. The rule text is this project's own retelling."
    players = range(2, 5)
    clauses = Rule
    endings = End
    questions = sheet
    variants = {"mini": {"suits": 2, "ranks": 3, "hand_size": 1}}
    table = (("pile", "discards"), ("top", "wish", "owed"), ("hands", "drawn"))

    suits: int = setting(4, low=2, high=4, about="The suits in the pack.")
    ranks: int = setting(8, low=3, high=8, about="The ranks in the pack, special ones first.")
    hand_size: int = setting(5, low=1, high=5, about="The cards that each player is dealt.")

    step: Step
    turn: Seat
    pile: Bag[Card] = zone(box=lambda game, card: game.copies(card), seen_by=NOBODY)
    discards: Bag[Card] = zone()  # Without the top card.
    top: Card | None
    wish: Suit | None  # The suit that was named for the jack on top.
    owed: int = number(0, 8)  # The cards that are still to be drawn for sevens.
    hands: BySeat[Bag[Card]] = zone(seen_by=OWNER)
    drawn: BySeat[Card | None] = state(seen_by=OWNER, marker=True)  # Also in the hand.

    def copies(self, card: Card) -> int:
        return int(card.suit.value <= self.suits and card.rank.value <= self.ranks)

    def score(self, seat: Seat) -> int:
        return -len(self.hands[seat])

    def shows(self, rank: Rank) -> bool:
        return self.top is not None and self.top.rank is rank

    def fits(self, card: Card) -> bool:
        """Whether the card may go on the top card in an ordinary turn."""
        if card.rank is Rank.JACK:
            return not self.shows(Rank.JACK) or self.jack_fits_jack(card)
        if self.wish is not None:
            return card.suit is self.wish
        return self.top is not None and (card.suit is self.top.suit or card.rank is self.top.rank)

    def jack_fits_jack(self, card: Card) -> bool:
        if self.reads(JackOnJack.NAMED_SUIT):
            return self.wish is None or card.suit is self.wish
        return self.reads(JackOnJack.ANY)

    def put_on_top(self, card: Card) -> None:
        if self.top is not None:
            self.discards.add(self.top)
        self.top = card

    def shed(self, card: Card) -> None:
        self.hands[self.turn].remove(card)
        self.put_on_top(card)
        self.wish, self.step = None, Step.EFFECT
        if not self.hands[self.turn]:
            self.cite(Rule.OUT, Rule.SCORE)
            if not (card.rank is Rank.SEVEN and self.reads(LastSeven.STILL_DRAWS)):
                self.end(End.OUT)

    # The deal

    @chance(during=Step.DEAL, by="turn", cites=Rule.DEAL)
    def deal(self, card: Secret[Card]) -> None:
        """{actor} is dealt {card}."""
        draw(card, self.pile, to=self.hands[self.turn])
        if len(self.hands[self.player_count - 1]) == self.hand_size:
            self.step = Step.TURN_UP
        else:
            self.turn = self.left_of(self.turn)

    @chance(during=Step.TURN_UP, cites=Rule.START)
    def turn_up(self, card: Card) -> None:
        """The dealer turns up {card}."""
        draw(card, self.pile)
        self.put_on_top(card)
        self.step = Step.NEXT
        if card.is_special and self.goes_by(FirstCard.AS_IF_LAID):
            self.step = Step.EFFECT

    # A turn

    @decision(during=(Step.PLAY, Step.DRAWN), by="turn", cites=(Rule.MATCH, Rule.JACK))
    def lay(self, card: Card) -> None:
        """{actor} lays {card}."""
        require(card in self.hands[self.turn], Rule.MATCH, "that card is not in the hand")
        if self.wish is None:
            require(self.fits(card), Rule.MATCH, "it does not fit the top card")
        else:
            require(self.fits(card), Rule.WISH, "it does not fit the wish")
        if self.step is Step.DRAWN:
            require(card is self.drawn[self.turn], Rule.DRAW, "only the drawn card may be laid")
            require(self.reads(DrawnCard.MAY_LAY), Rule.DRAW, "drawing has ended the turn")
        self.drawn[self.turn] = None
        self.shed(card)

    @decision(during=Step.PLAY, by="turn", cites=Rule.DRAW)
    def ask(self) -> None:
        """{actor} asks for a card."""
        can_lay = any(self.fits(card) for card in self.hands[self.turn])
        require(not can_lay or self.reads(FreeDraw.MAY_DRAW), Rule.DRAW, "a card in the hand fits")
        self.step = Step.DRAW

    @chance(during=Step.DRAW, by="turn", cites=Rule.DRAW)
    def draw(self, card: Secret[Card]) -> None:
        """{actor} draws {card}."""
        draw(card, self.pile, to=self.hands[self.turn])
        # The player decides even if the card does not fit, so that the others cannot tell.
        self.drawn[self.turn], self.step = card, Step.DRAWN

    @decision(during=Step.DRAWN, by="turn", cites=Rule.DRAW)
    def keep(self) -> None:
        """{actor} keeps the card."""
        self.drawn[self.turn], self.step = None, Step.NEXT

    @automatic(during=Step.NEXT, cites=Rule.ORDER)
    def next_turn(self) -> None:
        self.turn, self.step = self.left_of(self.turn), Step.PLAY

    # Special cards

    @automatic(during=Step.EFFECT, cites=(Rule.SEVEN, Rule.EIGHT, Rule.WISH))
    def take_effect(self) -> None:
        if self.shows(Rank.SEVEN):
            self.step = Step.ANSWER if self.hands[self.turn] else Step.PENALTY
            self.turn = self.left_of(self.turn)
            self.owed += 2
        elif self.shows(Rank.EIGHT):
            self.turn, self.step = self.left_of(self.turn), Step.NEXT
            self.tell(f"Seat {self.turn} misses a turn.")
        else:
            self.step = Step.WISH if self.shows(Rank.JACK) else Step.NEXT

    @decision(during=Step.WISH, by="turn", cites=Rule.WISH)
    def name_suit(self, suit: Suit) -> None:
        """{actor} names {suit}."""
        require(suit.value <= self.suits, Rule.DECK, "that suit is not in the pack")
        self.wish, self.step = suit, Step.NEXT

    @decision(during=Step.ANSWER, by="turn", cites=Rule.SEVEN)
    def pass_on(self, card: Card) -> None:
        """{actor} answers with {card}."""
        require(card.rank is Rank.SEVEN, Rule.SEVEN, "only a seven answers a seven")
        require(card in self.hands[self.turn], Rule.MATCH, "that card is not in the hand")
        require(self.reads(SevenOnSeven.STACKS), Rule.SEVEN, "a seven cannot be passed on")
        self.shed(card)

    @decision(during=Step.ANSWER, by="turn", cites=Rule.SEVEN)
    def give_in(self) -> None:
        """{actor} has to draw {owed} cards."""
        self.step = Step.PENALTY

    @chance(during=Step.PENALTY, by="turn", cites=Rule.SEVEN)
    def draw_penalty(self, card: Secret[Card]) -> None:
        """{actor} draws {card}."""
        draw(card, self.pile, to=self.hands[self.turn])
        self.owed -= 1

    @automatic(during=Step.PENALTY, cites=Rule.SEVEN)
    def penalty_paid(self) -> None:
        require(self.owed == 0)
        if not all(self.hands):
            self.end(End.OUT)
        else:
            self.step = Step.PLAY if self.reads(AfterPenalty.PLAYS_ON) else Step.NEXT

    # An empty pile

    @automatic(during=(Step.DRAW, Step.PENALTY), cites=Rule.RESHUFFLE)
    def reshuffle(self) -> None:
        """The discards are shuffled into a new pile."""
        require(not self.pile and len(self.discards) > 0)
        self.discards.move_all(self.pile)

    @automatic(during=(Step.DRAW, Step.PENALTY), cites=Rule.RESHUFFLE)
    def go_without(self) -> None:
        """There is no card left to draw."""
        require(not self.pile)
        if self.stop_if_unruled(NothingToDraw):
            return
        self.owed = 0
        if self.step is Step.DRAW:
            self.step = Step.NEXT
