"""The score track: pawns walk along the point cards, and the rearmost card moves to the front."""

from models.druids.clauses import End, Rule
from models.druids.questions import LappedMidPayout, LastPointCard, TrackCardMoves, TrackStart
from models.druids.table import Step, Table
from verify import Seat, automatic, require


class Track(Table):
    @automatic(during=Step.WALK, cites=(Rule.MOVE_AT_ONCE, Rule.FIVE_SPACES))
    def move_pawn(self) -> None:
        goal = self.pawns[self.payee] + self.owed
        nears_front = goal >= self.track_spaces - self.card_spaces
        if nears_front and not self.lapped and goal > self.furthest_space:
            self.walk(self.furthest_space - self.pawns[self.payee])
            self.step = Step.EXTEND_TRACK
        else:
            self.walk(self.owed)
            self.pay_on()

    @automatic(during=Step.EXTEND_TRACK, cites=Rule.TRACK)
    def move_rear_card(self) -> None:
        """The rearmost point card moves to the front."""
        require(not any(self.is_on_rear_card(seat) for seat in self.seats))
        require(self.reads(LastPointCard.REARMOST))
        self.cards_moved += 1
        for seat in self.seats:
            self.pawns[seat] -= self.card_spaces
        self.step = Step.WALK

    @automatic(during=Step.EXTEND_TRACK, cites=Rule.LAPPED)
    def lap(self) -> None:
        """{payee} runs out of track."""
        self.lapped = True
        if not self.reads(LappedMidPayout.PAWN_STOPS):
            self.walk(self.owed)
        if self.pool and self.reads(LappedMidPayout.PAYOUT_COMPLETED):
            self.pay_on()
        else:
            self.finish(End.LAPPED)

    @property
    def furthest_space(self) -> int:
        """How far a pawn can go before a card has to move."""
        space = self.track_spaces - 1
        if self.reads(TrackStart.BEFORE_THE_TRACK):
            space += 1
        if self.reads(TrackCardMoves.ONE_CARD_AHEAD):
            space -= self.card_spaces
        return space

    def is_on_rear_card(self, seat: Seat) -> bool:
        return self.pawns[seat] < self.card_spaces or (
            self.pawns[seat] == self.card_spaces and self.reads(TrackStart.BEFORE_THE_TRACK)
        )

    def walk(self, spaces: int) -> None:
        self.pawns[self.payee] += spaces
        self.owed -= spaces

    def pay_on(self) -> None:
        self.payee = 0
        self.step = Step.PAY
