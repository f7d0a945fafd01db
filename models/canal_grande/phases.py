"""The end of a round, and of a phase."""

from models.canal_grande.board import Board, Drawing, Step
from models.canal_grande.clauses import Rule
from models.canal_grande.components import Card
from models.canal_grande.questions import BonusOnTie, NumberPileEmpty
from verify import Seat, automatic, require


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
            if not self.stop_if_unruled(NumberPileEmpty):
                self.end_phase()

    @automatic(during=Step.DRAW, cites=Rule.BONUS)
    def bonus_is_drawn(self) -> None:
        require(self.draws_left == 0 and self.drawing is Drawing.BONUS)
        if self.sums_are_tied() and self.taker == self.chooser:
            self.grant_bonus(self.divider)
        else:
            self.drawing = None
            self.step = Step.NEW_PHASE

    @automatic(during=Step.NEW_PHASE, cites=(Rule.SHUFFLE, Rule.HANDS_STAY, Rule.TROPHIES_STAY))
    def new_phase(self) -> None:
        """The discards and the number cards are shuffled back into their piles."""
        self.cite(Rule.HIGHER_DIVIDES)
        stays = self.number_sum(self.divider) > self.number_sum(self.chooser)
        self.discards.move_all(self.pile)
        for seat in self.seats:
            self.numbers[seat].move_all(self.number_pile)
        self.begin_round(self.divider if stays else self.chooser)

    def sums_are_tied(self) -> bool:
        return self.number_sum(0) == self.number_sum(1)

    def end_phase(self) -> None:
        self.cite(Rule.PHASE_END)
        self.tell(f"The phase ends, with sums of {self.number_sum(0)} and {self.number_sum(1)}")
        if not self.sums_are_tied():
            self.grant_bonus(0 if self.number_sum(0) < self.number_sum(1) else 1)
            return
        self.cite(Rule.TIE)
        if self.reads(BonusOnTie.BOTH):
            self.grant_bonus(self.chooser)
        else:
            self.step = Step.NEW_PHASE

    def grant_bonus(self, seat: Seat) -> None:
        self.tell(f"Seat {seat} gets the bonus cards")
        self.taker = seat
        self.begin_drawing(Drawing.BONUS)
