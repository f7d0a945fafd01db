"""The end of a round, and of a phase."""

from models.canal_grande.board import Board, Drawing, Step
from models.canal_grande.clauses import End, Rule
from models.canal_grande.components import DISTRICTS, Card
from models.canal_grande.questions import (
    BonusDuty,
    BonusOnTie,
    BonusTiming,
    NumberPileEmpty,
    Stalemate,
)
from verify import automatic, decision, require


class Phases(Board):
    @automatic(during=Step.END_ROUND, cites=Rule.PHASES)
    def end_round(self) -> None:
        for seat in self.seats:
            self.picked[seat].clear()
        self.district = Card.SAN_MARCO
        if max(self.number_sum(seat) for seat in self.seats) >= self.phase_limit:
            self.end_phase()
        elif len(self.number_pile) >= self.round_numbers:
            self.cite(Rule.NEXT_ROUND, Rule.ROLES)
            self.begin_round(self.chooser)
        else:
            self.tell("Too few number cards are left for another round")
            if self.goes_by(NumberPileEmpty.PHASE_ENDS):
                self.end_phase()

    @decision(during=Step.OFFER_BONUS, by="taker", cites=Rule.BONUS)
    def take_bonus(self) -> None:
        """{actor} wants the bonus cards."""
        self.begin_drawing(Drawing.BONUS)

    @decision(during=Step.OFFER_BONUS, by="taker", cites=Rule.BONUS)
    def decline_bonus(self) -> None:
        """{actor} does without the bonus cards."""
        self.finish_bonus()

    @automatic(during=Step.DRAW, cites=Rule.BONUS)
    def bonus_is_drawn(self) -> None:
        require(self.draws_left == 0 and self.drawing is Drawing.BONUS)
        self.drawing = None
        self.finish_bonus()

    @automatic(during=Step.NEW_PHASE, cites=(Rule.SHUFFLE, Rule.HANDS_STAY, Rule.TROPHIES_STAY))
    def new_phase(self) -> None:
        """The discards and the number cards are shuffled back into their piles."""
        self.cite(Rule.HIGHER_DIVIDES)
        stays = self.number_sum(self.divider) > self.number_sum(self.chooser)
        self.discards.move_all(self.pile)
        for seat in self.seats:
            self.numbers[seat].move_all(self.number_pile)
        self.begin_round(self.divider if stays else self.chooser)
        if self.reads(Stalemate.DRAW):
            goes_on = any(card in hand for hand in self.hands for card in DISTRICTS)
            self.reveal(goes_on, "whether either player holds a district card")
            if not goes_on:
                self.end(End.STALEMATE)

    def end_phase(self) -> None:
        self.cite(Rule.PHASE_END)
        first, second = self.number_sum(0), self.number_sum(1)
        self.tell(f"The phase ends, with sums of {first} for seat 0 and {second} for seat 1")
        if first == second:
            self.cite(Rule.TIE)
            if self.reads(BonusOnTie.NOBODY):
                self.step = Step.NEW_PHASE
                return
        if self.discards and self.reads(BonusTiming.AFTER_SHUFFLE):
            self.tell("First the discards are shuffled into the pile")
            self.discards.move_all(self.pile)
        self.taker = 0 if first <= second else 1
        if first != second:
            self.tell(f"Seat {self.taker} has the lower sum, which earns the bonus cards")
        self.offer_bonus()

    def offer_bonus(self) -> None:
        if self.reads(BonusDuty.MAY_DECLINE):
            self.step = Step.OFFER_BONUS
        else:
            self.begin_drawing(Drawing.BONUS)

    def finish_bonus(self) -> None:
        """With equal sums, the other player has a bonus to come as well."""
        if self.taker == 0 and self.number_sum(0) == self.number_sum(1):
            self.taker = 1
            self.offer_bonus()
        else:
            self.step = Step.NEW_PHASE
