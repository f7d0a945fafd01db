"""What lies on the table, and what can be read off it."""

from enum import Enum, auto

from models.thirteen.components import HAND, LIMIT, Card
from models.thirteen.deck import Deck, most_copies, most_value, row_cards
from models.thirteen.questions import HandOnBustCard, HandOnExtraCard, LimitDuration
from verify import NOBODY, OWNER, Bag, BySeat, Row, Seat, number, setting, state, zone


class Step(Enum):
    COUNT_OFF = auto()
    TURN_UP = auto()
    GIVE = auto()
    OFFER = auto()
    PLACE = auto()
    CHECK = auto()
    EXTRA_CARD = auto()
    EVALUATE = auto()


class Table(Deck):
    bust_at: int = setting(13, low=1, high=40, about="The total at which a row busts.")
    limit_bonus: int = setting(5, low=1, high=20, about="What a limit card adds to that.")

    table = (("pile", "discards", "stack", "in_play"), ("rows",), ("banks",))

    step: Step
    pile: Bag[Card] = zone(box=Deck.copies, copies=most_copies, seen_by=NOBODY)
    discards: Bag[Card] = zone(copies=most_copies)
    stack: Bag[Card] = zone(copies=most_copies, seen_by=NOBODY, label="dealer's stack")
    in_play: Card | None = state(label="card turned up")
    rows: BySeat[Row[Card]] = zone(capacity=row_cards, copies=most_copies, label="row")
    banks: BySeat[Bag[Card]] = zone(copies=most_copies, seen_by=OWNER, label="bank")
    reshuffled: bool
    dealer: Seat
    receiver: Seat = state(label="in turn")
    """Who is handling a card; between cards, the dealer."""
    served: BySeat[bool]
    is_extra: bool = state(label="card is an extra card")
    extra_due: bool = state(label="extra card due")
    trimmed: BySeat[bool] = state(label="an arrow took the card laid last")
    lost_limit: BySeat[bool] = state(label="an arrow took a limit card")
    tie_break: BySeat[int] = number(0, most_value, label="tie-break sum")
    """Filled in at the end, for those who tie for the most points."""

    @property
    def card(self) -> Card:
        """The card turned up, in the steps that have one."""
        return self.in_play  # type: ignore[return-value]

    def total(self, seat: Seat) -> int:
        return sum(card.value for card in self.rows[seat])

    def limit(self, seat: Seat) -> int:
        is_raised = LIMIT in self.rows[seat]
        if is_raised or (self.lost_limit[seat] and self.reads(LimitDuration.UNTIL_EVALUATION)):
            return self.bust_at + self.limit_bonus
        return self.bust_at

    def busts_with(self, seat: Seat, value: int) -> bool:
        """Whether the row is at or over its limit, with this much more in it."""
        total = self.total(seat) + value
        return total >= self.bust_at and total >= self.limit(seat)

    def may_refuse(self) -> bool:
        if HAND not in self.rows[self.receiver]:
            return False
        if self.is_extra and self.reads(HandOnExtraCard.MUST_TAKE):
            return False
        is_fatal = self.card.value > 0 and self.busts_with(self.receiver, self.card.value)
        return not (is_fatal and self.reads(HandOnBustCard.CHECK_FIRST))

    def score(self, seat: Seat) -> int:
        return sum(card.points for card in self.banks[seat])

    def banked_value(self, seat: Seat) -> int:
        return sum(card.value for card in self.banks[seat])

    def wins(self, seat: Seat) -> bool:
        standing = self.score(seat), self.tie_break[seat]
        return all(standing >= (self.score(other), self.tie_break[other]) for other in self.seats)
