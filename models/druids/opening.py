"""Setting up: the row of places, and the starting hands."""

from models.druids.clauses import Rule
from models.druids.components import Gem, Place, Servant
from models.druids.questions import OpeningPlaces, StartingServants
from models.druids.table import Step, Table
from verify import Secret, chance, decision, draw, require


class Opening(Table):
    def set_up(self) -> None:
        self.cite(Rule.PLAYERS, Rule.TRACK, Rule.PLACE_COLOURS)
        # Servants change class when they are laid, so no box could count them.
        for seat in self.seats:
            for servant in Servant:
                if servant.value <= self.servant_values:
                    self.reserves[seat].add(servant)

    @chance(during=Step.LAY_OUT, cites=Rule.ROW)
    def lay_out(self, place: Place) -> None:
        """Place {position} is {place}."""
        require(not (self.is_in_row(place) and self.reads(OpeningPlaces.ONE_OF_EACH_COLOUR)))
        draw(place, self.supply)
        self.row[self.position].card = place
        if self.position < self.row_length - 1:
            self.position += 1
        else:
            self.position = 0
            self.step = Step.DEAL

    @chance(during=Step.DEAL, by="mover", cites=Rule.GEMS)
    def deal_gem(self, gem: Secret[Gem]) -> None:
        """{actor} is dealt {gem}."""
        draw(gem, self.pile, to=self.gems[self.mover])
        if len(self.gems[self.mover]) == self.starting_gems:
            self.go_round(then=Step.PICK_SERVANTS)

    @decision(during=Step.PICK_SERVANTS, by="mover", cites=Rule.SERVANTS)
    def pick_servant(self, servant: Secret[Servant]) -> None:
        """{actor} picks {servant} for the starting hand."""
        require(servant in self.reserves[self.mover], reason="that servant is not in the reserve")
        require(self.reads(StartingServants.CHOSEN), reason="starting servants are drawn blind")
        self.reserves[self.mover].move(servant, self.servants[self.mover])
        self.count_starting_servants()

    @chance(during=Step.PICK_SERVANTS, by="mover", cites=Rule.SERVANTS)
    def deal_servant(self, servant: Secret[Servant]) -> None:
        """{actor} draws {servant} for the starting hand."""
        require(self.reads(StartingServants.DRAWN), reason="starting servants are chosen")
        draw(servant, self.reserves[self.mover], to=self.servants[self.mover])
        self.count_starting_servants()

    def count_starting_servants(self) -> None:
        if len(self.servants[self.mover]) == self.starting_servants:
            self.go_round(then=Step.SCORE)

    def go_round(self, then: Step) -> None:
        self.mover = self.left_of(self.mover)
        if self.mover == 0:
            self.step = then
