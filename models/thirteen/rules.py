"""The play: a pass, the cards' effects, the evaluation and the end."""

from models.thirteen import questions
from models.thirteen.advice import ADVICE
from models.thirteen.clauses import NOTES, SOURCE, End, Rule
from models.thirteen.components import ARROW, HAND, LIMIT, Card, Family
from models.thirteen.questions import (
    ArrowOnEmptyRow,
    BustCheck,
    DealerAfterBust,
    DrawChain,
    FullTie,
    PileOutTwice,
    PileUsedUp,
    PlainExtraCard,
    RefusedCard,
    RefusedExtraCard,
    RowsAfterPass,
    SecondArrow,
    ShortStack,
    TieBreakCards,
    WhichHand,
)
from models.thirteen.rule_text import RULE_TEXT
from models.thirteen.table import Step, Table
from verify import Seat, Secret, automatic, chance, decision, draw, require

NEEDS_A_CARD = (Step.COUNT_OFF, Step.EXTRA_CARD)
HAS_DRAWN = (Step.TURN_UP, Step.OFFER)


class Thirteen(Table):
    title = "Jetzt schlägt's 13"
    source = SOURCE
    players = range(2, 6)
    clauses = Rule
    endings = End
    questions = questions
    notes = NOTES
    advice = ADVICE
    rule_text = RULE_TEXT
    variants = {"mini": {"keep-one-in": 21, "double-gifts": 0, "bust-at": 4, "limit-bonus": 2}}

    def set_up(self) -> None:
        self.cite(Rule.PILE, Rule.FIRST_DEALER)

    # The pile. These steps come first, since they interrupt whatever else is due.

    @automatic(during=NEEDS_A_CARD + HAS_DRAWN, cites=Rule.RESHUFFLE)
    def reshuffle(self) -> None:
        """The pile is used up, and the discards are shuffled into a new one."""
        require(not self.reshuffled and not self.pile)
        require(self.step in NEEDS_A_CARD or self.reads(PileUsedUp.LAST_CARD_LEAVES))
        self.discards.move_all(self.pile)
        self.reshuffled = True
        if self.step is Step.COUNT_OFF and self.stack and self.reads(ShortStack.DEALT_SHORT):
            self.step = Step.TURN_UP

    @automatic(during=NEEDS_A_CARD, cites=Rule.RESHUFFLE)
    def reshuffle_again(self) -> None:
        """The pile is empty again, and the discards are shuffled once more."""
        require(not self.pile and self.discards and self.reads(PileOutTwice.RESHUFFLE_AGAIN))
        self.discards.move_all(self.pile)

    @automatic(during=NEEDS_A_CARD, cites=Rule.RESHUFFLE)
    def lack_a_rule(self) -> None:
        """A card is needed, and the pile is empty again."""
        require(not self.pile and self.reads(PileOutTwice.UNRULED))
        self.stop_if_unruled(PileOutTwice)

    @automatic(during=NEEDS_A_CARD, cites=(Rule.RESHUFFLE, Rule.LAST_EVALUATION))
    def run_out(self) -> None:
        """A card is needed, and the pile is empty again."""
        require(not self.pile)
        self.finish(End.PILE_OUT_TWICE)

    # A pass

    @chance(during=Step.COUNT_OFF, cites=(Rule.COUNT_OFF, Rule.UNSEEN))
    def count_off(self, card: Secret[Card]) -> None:
        """{dealer} counts off {card}."""
        draw(card, self.pile, to=self.stack)
        if len(self.stack) == self.player_count:
            self.step = Step.TURN_UP

    @chance(during=Step.TURN_UP, cites=Rule.GIVE)
    def turn_up(self, card: Card) -> None:
        """{dealer} turns up the {card}."""
        draw(card, self.stack)
        self.in_play = card
        self.step = Step.GIVE

    @decision(during=Step.GIVE, by="dealer", cites=(Rule.GIVE, Rule.DEALER_TOO, Rule.ONE_CARD_EACH))
    def give(self, to: Seat) -> None:
        """{actor} gives the {in_play} to {to}."""
        require(not self.served[to], Rule.ONE_CARD_EACH, "that player has had a card in this pass")
        self.served[to] = True
        self.receiver = to
        self.step = Step.OFFER

    @chance(during=Step.EXTRA_CARD, cites=Rule.DRAW)
    def draw_extra(self, card: Card) -> None:
        """{receiver} draws the {card} as an extra card."""
        draw(card, self.pile)
        self.in_play, self.is_extra = card, True
        self.step = Step.OFFER

    @automatic(during=Step.OFFER, cites=Rule.HAND_EFFECT)
    def must_accept(self) -> None:
        require(not self.may_refuse())
        self.step = Step.PLACE

    @decision(during=Step.OFFER, by="receiver", cites=Rule.HAND_EFFECT)
    def accept(self) -> None:
        """{actor} accepts the {in_play}, and does not use a Hand."""
        self.step = Step.PLACE

    @decision(during=Step.OFFER, by="receiver", cites=Rule.HAND_EFFECT)
    def refuse(self) -> None:
        """{actor} refuses the {in_play}, and discards it with a Hand."""
        row = self.rows[self.receiver]
        if row.count(HAND) > 1 and self.reads(WhichHand.NEWEST):
            row.remove_last(HAND)
        else:
            row.remove(HAND)
        self.discards.add(HAND)
        self.discards.add(self.card)
        if self.is_extra:
            self.extra_due = self.reads(RefusedExtraCard.DRAW_AGAIN)
        else:
            self.extra_due = self.reads(RefusedCard.REPLACED)
        self.card_is_handled()

    # What a card does

    @automatic(during=Step.PLACE, cites=(Rule.GIFT, Rule.DOUBLE_GIFT))
    def bank_gift(self) -> None:
        """{receiver} banks the {in_play}."""
        require(self.card.is_gift)
        self.banks[self.receiver].add(self.card)
        self.card_is_handled()

    @automatic(during=Step.PLACE, cites=Rule.ARROW)
    def play_arrow(self) -> None:
        require(self.card is ARROW)
        seat, row = self.receiver, self.rows[self.receiver]
        is_alone = not row and self.goes_by(ArrowOnEmptyRow.DISCARDED_ALONE)
        if is_alone or (self.trimmed[seat] and self.reads(SecondArrow.TAKES_NOTHING)):
            self.tell(f"Seat {seat} discards the arrow alone")
        else:
            last = row.pop()
            self.tell(f"Seat {seat} discards the arrow with the {last} from the end of the row")
            self.discards.add(last)
            self.trimmed[seat] = len(row) > 0
            if last is LIMIT:
                self.lost_limit[seat] = True
        self.discards.add(ARROW)
        self.card_is_handled()

    @automatic(during=Step.PLACE, cites=Rule.DRAW)
    def drop_plain_extra(self) -> None:
        """{receiver} discards the {in_play}, which has no symbol."""
        require(self.is_extra and self.card.family is Family.PLAIN)
        require(self.reads(PlainExtraCard.DISCARDED))
        self.discards.add(self.card)
        self.card_is_handled()

    @automatic(during=Step.PLACE, cites=(Rule.OPEN_ROW, Rule.RIGHT_END))
    def lay_card(self) -> None:
        seat, family = self.receiver, self.card.family
        self.rows[seat].append(self.card)
        self.trimmed[seat] = False
        self.tell(f"The row of seat {seat} now totals {self.total(seat)}")
        if family is Family.PLAIN:
            self.cite(Rule.PLAIN_LAID, Rule.PLAIN_EFFECT)
        elif family is Family.LIMIT:
            self.cite(Rule.LIMIT_LAID, Rule.LIMIT_EFFECT)
        elif family is Family.HAND:
            self.cite(Rule.HAND_LAID)
        elif family is Family.DRAW:
            self.cite(Rule.DRAW)
            self.extra_due = not (self.is_extra and self.reads(DrawChain.ONE_EXTRA_CARD))
        else:
            self.cite(Rule.PLUS_LAID)
        self.card_is_handled()

    def card_is_handled(self) -> None:
        self.in_play, self.is_extra = None, False
        self.step = Step.CHECK

    # The check, and the evaluation

    @automatic(during=Step.CHECK, cites=(Rule.CHECK, Rule.BUST, Rule.LEFTOVERS, Rule.BUSTED_ROW))
    def bust(self) -> None:
        """{receiver} busts, and discards the row."""
        require(self.busts_with(self.receiver, 0))
        require(not self.extra_due or self.reads(BustCheck.EACH_CARD))
        self.stack.move_all(self.pile)  # Unseen cards on top are as good as shuffled in.
        self.rows[self.receiver].move_all(self.discards)
        self.extra_due = False
        self.step = Step.EVALUATE

    @automatic(during=Step.CHECK, cites=(Rule.CHECK, Rule.SAFE))
    def play_on(self) -> None:
        if self.extra_due:
            self.extra_due = False
            self.step = Step.EXTRA_CARD
        elif self.stack:
            self.cite(Rule.NEXT_CARD)
            self.receiver = self.dealer
            self.step = Step.TURN_UP
        else:
            self.cite(Rule.ALL_SERVED)
            if self.reads(RowsAfterPass.STAY):
                self.start_pass(self.left_of(self.dealer))
            else:
                self.step = Step.EVALUATE

    @automatic(during=Step.EVALUATE, cites=Rule.LAST_EVALUATION)
    def evaluate_last(self) -> None:
        require(self.reshuffled)
        self.finish(End.LAST_BUST)

    @automatic(during=Step.EVALUATE, cites=Rule.OTHER_ROWS)
    def evaluate(self) -> None:
        self.bank_rows()
        stays = self.reads(DealerAfterBust.STAYS)
        self.start_pass(self.dealer if stays else self.left_of(self.dealer))

    def bank_rows(self) -> None:
        self.cite(Rule.OTHER_ROWS, Rule.PLUS_POINTS)
        for seat in self.seats:
            row = self.rows[seat]
            if row:
                points = sum(card.points for card in row)
                self.tell(f"Seat {seat} clears the row, and adds {points} to the banked points")
            for card in Card:
                if card.points:
                    self.banks[seat].add(card, row.count(card))
                else:
                    self.discards.add(card, row.count(card))
            row.clear()
            self.trimmed[seat], self.lost_limit[seat] = False, False

    def start_pass(self, dealer: Seat) -> None:
        self.cite(Rule.NEXT_DEALER)
        self.dealer, self.receiver = dealer, dealer
        for seat in self.seats:
            self.served[seat] = False
        self.step = Step.COUNT_OFF

    # The end

    def finish(self, ending: End) -> None:
        last_rows = tuple(self.total(seat) for seat in self.seats)
        self.bank_rows()
        self.cite(Rule.SCORE, Rule.WINNER)
        self.reveal(self.banks, "the banked cards, as they are counted")
        scores = self.scores
        leads = tuple(score == max(scores) for score in scores)
        if sum(leads) > 1:
            self.cite(Rule.TIE_BREAK)
            by_row = self.reads(TieBreakCards.LAST_ROW)
            for seat in self.seats:
                if leads[seat]:
                    self.tie_break[seat] = last_rows[seat] if by_row else self.banked_value(seat)
                    self.tell(f"Seat {seat} ties on points, with values of {self.tie_break[seat]}")
        if sum(self.wins(seat) for seat in self.seats) == 1 or self.goes_by(FullTie.SHARED):
            self.end(ending)
