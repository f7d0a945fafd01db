"""A vote: who challenges in which district, and what winner and loser get."""

from models.canal_grande.bids import Bids
from models.canal_grande.board import Step
from models.canal_grande.clauses import End, Rule
from models.canal_grande.components import DISTRICTS, Card
from models.canal_grande.questions import (
    BanLength,
    DistrictBan,
    HandedOverDistrict,
    LosersOtherCards,
    LosersPassengers,
    LostCards,
    NoChallenger,
    OnlyBannedDistricts,
)
from verify import Seat, automatic, decision, require


class Votes(Bids):
    @automatic(during=Step.CALL_VOTE, cites=(Rule.DOGE, Rule.VOTE))
    def call_vote(self) -> None:
        """{taker} lays out a Doge."""
        owner, opponent = self.taker, self.left_of(self.taker)
        challenges = self.can_challenge(owner)
        self.reveal(challenges, "whether the Doge's owner holds a district that can be voted on")
        if challenges:
            self.bidder = owner
            self.step = Step.CHALLENGE
            return
        self.cite(Rule.HAND_OVER)
        self.tell(f"Seat {owner} holds no district that can be voted on")
        holds_banned = any(card in self.hands[owner] for card in DISTRICTS)
        if holds_banned and not self.reads(OnlyBannedDistricts.HANDS_OVER):
            self.reveal(holds_banned, "that the Doge's owner holds one that was already voted on")
            if self.goes_by(OnlyBannedDistricts.NO_VOTE):
                self.drop_vote()
            return
        takes_over = self.can_challenge(opponent)
        self.reveal(takes_over, "whether the opponent holds a district that can be voted on")
        if takes_over:
            self.tell(f"So seat {opponent} challenges")
            self.bidder = opponent
            owner_picks = self.reads(HandedOverDistrict.OWNER)
            self.step = Step.NAME_DISTRICT if owner_picks else Step.CHALLENGE
        else:
            self.tell(f"Nor does seat {opponent}")
            if self.goes_by(NoChallenger.NO_VOTE):
                self.drop_vote()

    @decision(during=Step.CHALLENGE, by="bidder", cites=(Rule.NAME_DISTRICT, Rule.OPENING_BID))
    def challenge(self, district: Card) -> None:
        """{actor} opens a vote in {district}, and lays a card of it."""
        is_held = district.is_district and district in self.hands[self.bidder]
        require(is_held, Rule.OPENING_BID, "the challenger must lay a card of the district")
        is_open = not self.is_banned(district, self.bidder)
        require(is_open, Rule.OTHER_DISTRICT, "this round has had a vote in that district")
        self.open_vote(district)

    @decision(during=Step.NAME_DISTRICT, by="taker", cites=(Rule.NAME_DISTRICT, Rule.HAND_OVER))
    def name_district(self, district: Card) -> None:
        """{actor} names {district} for the opponent's challenge."""
        require(district.is_district, Rule.NAME_DISTRICT, "a vote is held in a district")
        opens = district in self.hands[self.bidder] and not self.is_banned(district, self.bidder)
        self.reveal(opens, "whether the opponent can open a vote in that district")
        if opens:
            self.tell(f"Seat {self.bidder} lays a card of it")
            self.open_vote(district)
        else:
            self.bidder = 0
            self.drop_vote()

    @automatic(during=Step.CLEAR_LOSER, cites=Rule.VOTE_LOSER)
    def clear_loser(self) -> None:
        """{bidder} wins the vote."""
        bid, hand = self.laid[self.rival], self.hands[self.rival]
        if bid:
            self.lose(self.district, 1)
            self.lose(Card.GONDOLA, bid.count(Card.GONDOLA))
        for card in DISTRICTS:
            if card is not self.district and card in bid and self.reads(LosersPassengers.LOST):
                self.lose(card, bid.count(card))
        if bid and self.reads(LosersOtherCards.DISCARDED):
            self.tell(f"Seat {self.rival} discards {bid}")
            bid.move_all(self.discards)
        elif bid:
            self.tell(f"Seat {self.rival} takes back {bid}")
            bid.move_all(hand)
        self.step = Step.AWARD

    @automatic(during=Step.AWARD, cites=(Rule.VOTE_WINNER, Rule.GAME_END))
    def award(self) -> None:
        """{bidder} keeps a card of {district} as a trophy."""
        winner = self.bidder
        # A player's first card in a vote is always of its district.
        self.laid[winner].move(self.district, self.trophies[winner])
        self.laid[winner].move_all(self.discards)
        self.waiting.move(Card.DOGE, self.discards)
        self.bidder = 0
        for seat in self.seats:
            self.last_gondola[seat] = None
        self.step = Step.RESOLVE
        if self.has_every_district(winner):
            self.end(End.SIX_DISTRICTS)
        elif self.has_full_set(winner):
            self.end(End.FOUR_OF_A_DISTRICT)

    def is_banned(self, district: Card, challenger: Seat) -> bool:
        if district not in self.picked[challenger] and (
            district not in self.picked[self.left_of(challenger)]
            or self.reads(DistrictBan.PER_PLAYER)
        ):
            return False
        return district is self.district or self.reads(BanLength.WHOLE_ROUND)

    def can_challenge(self, seat: Seat) -> bool:
        hand = self.hands[seat]
        return any(card in hand and not self.is_banned(card, seat) for card in DISTRICTS)

    def open_vote(self, district: Card) -> None:
        self.cite(Rule.OTHER_DISTRICT)
        if district not in self.picked[self.bidder]:
            self.picked[self.bidder].add(district)
        self.district = district
        self.lay(district)
        self.step = Step.BID

    def drop_vote(self) -> None:
        self.tell("The Doge is discarded without a vote")
        self.waiting.move(Card.DOGE, self.discards)
        self.step = Step.RESOLVE

    def lose(self, card: Card, copies: int) -> None:
        if copies == 0:
            return
        self.laid[self.rival].remove(card, copies)
        if self.reads(LostCards.TO_WINNER):
            self.tell(f"Seat {self.rival} loses {copies} × {card} to the winner")
            self.hands[self.bidder].add(card, copies)
        else:
            self.tell(f"Seat {self.rival} loses {copies} × {card} to the discards")
            self.discards.add(card, copies)

    def has_every_district(self, seat: Seat) -> bool:
        return sum(card in self.trophies[seat] for card in DISTRICTS) == self.districts

    def has_full_set(self, seat: Seat) -> bool:
        return any(self.trophies[seat].count(card) >= self.full_set for card in DISTRICTS)
