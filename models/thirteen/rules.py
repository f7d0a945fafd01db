"""The play."""

from enum import Enum, auto

from models.thirteen import questions
from models.thirteen.clauses import End, Rule
from models.thirteen.components import ARROW, HAND, LIMIT, Card, Family, spread
from models.thirteen.questions import (
    ArrowOnEmptyRow,
    BustCheck,
    DealerAfterBust,
    FullTie,
    HandOnExtraCard,
    PileOutTwice,
)
from verify import (
    NOBODY,
    OWNER,
    Bag,
    BySeat,
    Game,
    Row,
    Seat,
    Secret,
    automatic,
    chance,
    decision,
    require,
    unknown,
    weight,
    zone,
)


class Step(Enum):
    COUNT_OFF = auto()
    TURN_UP = auto()
    GIVE = auto()
    OFFER = auto()
    CHECK = auto()
    EXTRA_CARD = auto()
    EVALUATE = auto()


class Thirteen(Game):
    title = "Jetzt schlägt's 13"
    players = range(2, 6)
    clauses = Rule
    endings = End
    questions = questions
    table = (("pile", "discards", "counted", "in_play"), ("rows",), ("banks",))

    plain: tuple[int, ...] = unknown(spread(21, 4), low=1, total=21, about="Plain cards, 1–4.")
    plus: tuple[int, ...] = unknown(spread(21, 5), low=1, total=21, about="Plus cards, 0–4.")
    double_plus: tuple[int, ...] = unknown(spread(18, 5), low=1, total=18, about="++ cards, 1–5.")
    draw: tuple[int, ...] = unknown(spread(21, 5), low=1, total=21, about="Draw cards, 0–4.")

    step: Step
    pile: Bag[Card] = zone(copies=18, seen_by=NOBODY)
    discards: Bag[Card] = zone(copies=18)
    counted: Bag[Card] = zone(copies=5, seen_by=NOBODY)
    in_play: Bag[Card] = zone(copies=1)
    rows: BySeat[Row[Card]] = zone(capacity=109, copies=18)
    banks: BySeat[Bag[Card]] = zone(copies=18, seen_by=OWNER)
    card: Card
    dealer: Seat
    receiver: Seat
    served: BySeat[bool]
    is_extra: bool
    extra_due: bool
    reshuffled: bool

    def copies(self, card: Card) -> int:
        if card.family is Family.PLAIN:
            return self.plain[card.value - 1]
        if card.family is Family.PLUS:
            return self.plus[card.value]
        if card.family is Family.DOUBLE_PLUS:
            return self.double_plus[card.value - 1]
        if card.family is Family.DRAW:
            return self.draw[card.value]
        return FIXED[card.family]

    def set_up(self) -> None:
        self.cite(Rule.PILE)
        for card in Card:
            self.pile.add(card, self.copies(card))

    def score(self, seat: Seat) -> int:
        return sum(card.points for card in self.banks[seat])

    def standing(self, seat: Seat) -> tuple[int, int]:
        return self.score(seat), sum(card.value for card in self.banks[seat])

    def wins(self, seat: Seat) -> bool:
        return all(self.standing(seat) >= self.standing(other) for other in self.seats)

    def is_bust(self, seat: Seat) -> bool:
        row = self.rows[seat]
        return sum(card.value for card in row) >= (18 if LIMIT in row else 13)

    @automatic(during=(Step.COUNT_OFF, Step.EXTRA_CARD), cites=Rule.RESHUFFLE)
    def pile_is_out(self) -> None:
        require(not self.pile)
        if self.stop_if_unruled(PileOutTwice):
            return
        if self.reads(PileOutTwice.RESHUFFLE_AGAIN) and self.discards:
            self.discards.move_all(self.pile)
        else:
            for seat in self.seats:
                self.bank(seat)
            self.finish(End.PILE_OUT_TWICE)

    @chance(during=Step.COUNT_OFF, cites=Rule.COUNT_OFF)
    def count_off(self, card: Secret[Card]) -> None:
        """{dealer} counts off {card}."""
        weight(self.pile.count(card))
        self.take_from_pile(card)
        self.counted.add(card)
        if len(self.counted) == self.player_count:
            self.step = Step.TURN_UP

    @chance(during=Step.TURN_UP, cites=Rule.GIVE)
    def turn_up(self, card: Card) -> None:
        """{dealer} turns up {card}."""
        weight(self.counted.count(card))
        self.counted.remove(card)
        self.in_play.add(card)
        self.card, self.is_extra = card, False
        self.step = Step.GIVE

    @decision(during=Step.GIVE, by="dealer", cites=Rule.GIVE)
    def give(self, to: Seat) -> None:
        """{actor} gives the card to {to}."""
        require(not self.served[to], Rule.ONE_CARD_EACH, "that player has had a card in this pass")
        self.served[to] = True
        self.receiver = to
        self.step = Step.OFFER

    @automatic(during=Step.OFFER, cites=Rule.HAND)
    def must_take(self) -> None:
        must = self.is_extra and self.reads(HandOnExtraCard.MUST_TAKE)
        require(must or HAND not in self.rows[self.receiver])
        self.take()

    @decision(during=Step.OFFER, by="receiver", cites=Rule.HAND)
    def accept(self) -> None:
        """{actor} accepts the card."""
        self.take()

    @decision(during=Step.OFFER, by="receiver", cites=Rule.HAND)
    def refuse(self) -> None:
        """{actor} refuses the card, and discards it with a Hand."""
        self.rows[self.receiver].remove(HAND)
        self.discards.add(HAND)
        self.in_play.move_all(self.discards)
        self.step = Step.CHECK

    @automatic(during=Step.CHECK, cites=Rule.BUST)
    def check_row(self) -> None:
        waits = self.extra_due and self.reads(BustCheck.AFTER_EXTRA_CARDS)
        if not waits and self.is_bust(self.receiver):
            self.tell(f"Seat {self.receiver} busts")
            self.step = Step.EVALUATE
        elif self.extra_due:
            self.step = Step.EXTRA_CARD
        elif all(self.served):
            self.next_pass(self.left_of(self.dealer))
        else:
            self.step = Step.TURN_UP
        self.extra_due = False

    @chance(during=Step.EXTRA_CARD, cites=Rule.DRAW)
    def draw_extra(self, card: Card) -> None:
        """{receiver} draws {card} as an extra card."""
        weight(self.pile.count(card))
        self.take_from_pile(card)
        self.in_play.add(card)
        self.card, self.is_extra = card, True
        self.step = Step.OFFER

    @automatic(during=Step.EVALUATE, cites=(Rule.EVALUATION, Rule.LAST_EVALUATION))
    def evaluate(self) -> None:
        self.counted.move_all(self.pile)
        self.rows[self.receiver].move_all(self.discards)
        for seat in self.seats:
            self.bank(seat)
        if self.reshuffled:
            self.finish(End.LAST_BUST)
        else:
            stays = self.reads(DealerAfterBust.STAYS)
            self.next_pass(self.dealer if stays else self.left_of(self.dealer))

    def take_from_pile(self, card: Card) -> None:
        self.pile.remove(card)
        if not self.pile and not self.reshuffled:
            self.discards.move_all(self.pile)
            self.reshuffled = True

    def take(self) -> None:
        card, row = self.card, self.rows[self.receiver]
        self.step = Step.CHECK
        if card is ARROW and not row and self.stop_if_unruled(ArrowOnEmptyRow):
            return
        self.in_play.remove(card)
        if card.is_gift:
            self.banks[self.receiver].add(card)
        elif card is ARROW:
            self.cite(Rule.ARROW)
            self.discards.add(card)
            if row:
                self.discards.add(row.pop())
        else:
            row.append(card)
            self.extra_due = card.family is Family.DRAW

    def bank(self, seat: Seat) -> None:
        for card in Card:
            if card.points:
                self.banks[seat].add(card, self.rows[seat].count(card))
            else:
                self.discards.add(card, self.rows[seat].count(card))
        self.rows[seat].clear()

    def next_pass(self, dealer: Seat) -> None:
        self.cite(Rule.NEXT_DEALER)
        self.dealer = dealer
        for seat in self.seats:
            self.served[seat] = False
        self.step = Step.COUNT_OFF

    def finish(self, ending: End) -> None:
        self.cite(Rule.WINNER)
        if sum(self.wins(seat) for seat in self.seats) > 1 and self.stop_if_unruled(FullTie):
            return
        self.end(ending)


FIXED = {Family.ARROW: 6, Family.LIMIT: 5, Family.HAND: 8, Family.GIFT: 6, Family.DOUBLE_GIFT: 3}
