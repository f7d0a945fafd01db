"""The bidding in a vote. A bid is laid card by card, and must be able to take the lead."""

from models.canal_grande.board import Board, Step
from models.canal_grande.clauses import Rule
from models.canal_grande.components import DISTRICTS, Card
from models.canal_grande.questions import (
    CardBeforeGondola,
    EmptyGondola,
    GondolaCount,
    GondolaInOpening,
    GondolaWorth,
    LatePassengers,
    Raising,
)
from verify import Seat, decision, require

HOPELESS = "after this card the hand could no longer get ahead"
NOT_HELD = "the player holds no such card"


class Bids(Board):
    @decision(during=Step.BID, by="bidder", cites=(Rule.OPENING_BID, Rule.PASS_OR_RAISE))
    def lay_card(self) -> None:
        """{actor} lays a card of {district}."""
        require(self.district in self.hands[self.bidder], Rule.PASS_OR_RAISE, NOT_HELD)
        require(self.can_get_ahead(self.open_gondola(), None, 0), Rule.PASS_OR_RAISE, HOPELESS)
        self.lay(self.district)

    @decision(during=Step.BID, by="bidder", cites=Rule.REINFORCE)
    def lay_gondola(self, passenger: Card) -> None:
        """{actor} lays a gondola, with a card of {passenger} on it."""
        hand = self.hands[self.bidder]
        is_other = passenger.is_district and passenger is not self.district
        require(is_other, Rule.REINFORCE, "a gondola carries cards of another district")
        require(Card.GONDOLA in hand and passenger in hand, Rule.REINFORCE, NOT_HELD)
        require(self.may_reinforce(), Rule.REINFORCE, "a card of the district must come first")
        require(self.usable_gondolas() > 0, Rule.REINFORCE, "this bid may hold no further gondola")
        require(self.can_get_ahead(passenger, passenger, 1), Rule.PASS_OR_RAISE, HOPELESS)
        self.lay(Card.GONDOLA)
        self.embark(passenger)

    @decision(during=Step.BID, by="bidder", cites=Rule.REINFORCE)
    def add_passenger(self, passenger: Card) -> None:
        """{actor} adds a card of {passenger} to the gondola."""
        require(passenger in self.hands[self.bidder], Rule.REINFORCE, NOT_HELD)
        require(passenger is self.open_gondola(), Rule.REINFORCE, "no gondola takes this district")
        require(self.may_reinforce(), Rule.REINFORCE, "a card of the district must come first")
        require(self.can_get_ahead(passenger, passenger, 0), Rule.PASS_OR_RAISE, HOPELESS)
        self.embark(passenger)

    @decision(during=Step.BID, by="bidder", cites=Rule.REINFORCE)
    def lay_empty_gondola(self) -> None:
        """{actor} lays a gondola, with no card on it."""
        require(Card.GONDOLA in self.hands[self.bidder], Rule.REINFORCE, NOT_HELD)
        require(self.reads(EmptyGondola.ALLOWED), Rule.REINFORCE, "a gondola needs a card")
        require(self.may_reinforce(), Rule.REINFORCE, "a card of the district must come first")
        require(self.usable_gondolas() > 0, Rule.REINFORCE, "this bid may hold no further gondola")
        own = self.strength(self.bidder) + self.reads(GondolaWorth.ONE)
        require(own > self.strength(self.rival), Rule.PASS_OR_RAISE, "the bid would not lead")
        self.lay(Card.GONDOLA)

    @decision(during=Step.BID, by="bidder", cites=Rule.PASS_OR_RAISE)
    def stop(self) -> None:
        """{actor} ends the bid."""
        own, other = self.strength(self.bidder), self.strength(self.rival)
        require(own > other, Rule.PASS_OR_RAISE, "a bid must count more than the opponent's")
        self.tell(f"It counts {own} against {other}")
        self.bid_begun = False
        self.gondola_in_bid = False
        if self.laid[self.rival] and self.reads(Raising.ONE_REPLY):
            self.step = Step.CLEAR_LOSER
        else:
            self.bidder = self.rival

    @decision(during=Step.BID, by="bidder", cites=Rule.PASS_OR_RAISE)
    def pass_vote(self) -> None:
        """{actor} passes."""
        require(not self.bid_begun, Rule.PASS_OR_RAISE, "a bid that is begun must be finished")
        self.bidder = self.rival
        self.step = Step.CLEAR_LOSER

    def lay(self, card: Card) -> None:
        self.hands[self.bidder].move(card, self.laid[self.bidder])
        self.bid_begun = True

    def embark(self, passenger: Card) -> None:
        self.lay(passenger)
        self.last_gondola[self.bidder] = passenger
        self.gondola_in_bid = True

    def strength(self, seat: Seat) -> int:
        """What a player's cards in this vote count."""
        cards = sum(self.laid[seat].count(card) for card in DISTRICTS)
        if Card.GONDOLA in self.laid[seat] and self.reads(GondolaWorth.ONE):
            return cards + self.laid[seat].count(Card.GONDOLA)
        return cards

    def may_reinforce(self) -> bool:
        if self.bid_begun:
            return True
        return len(self.laid[self.bidder]) > 0 and self.reads(CardBeforeGondola.ONCE_A_VOTE)

    def open_gondola(self) -> Card | None:
        """The district of which the bidder may add passengers without a new gondola."""
        carried = self.last_gondola[self.bidder]
        if carried is None or self.gondola_in_bid or self.reads(LatePassengers.LATER_BIDS):
            return carried
        return None

    def usable_gondolas(self) -> int:
        """How many gondolas the bidder can still lay in this bid."""
        held = self.hands[self.bidder].count(Card.GONDOLA)
        if held == 0 or (not self.laid[self.rival] and self.reads(GondolaInOpening.RAISES_ONLY)):
            return 0
        used = self.laid[self.bidder].count(Card.GONDOLA)
        if held + used > 1 and self.reads(GondolaCount.ONE):
            return 0 if used else 1
        return held

    def can_get_ahead(self, aboard: Card | None, passenger: Card | None, gondolas: int) -> bool:
        """Whether the bid can lead after a step that lays `gondolas` and perhaps a `passenger`.

        At best the bidder lays all cards of the vote's district and of the one `aboard` the open
        gondola, and gives each spare gondola to one of the longest other districts. That strands
        the shortest. To count them without sorting, cut those districts off at some length, and
        take that length away once for each gondola. No cut leaves more than is stranded, and a
        cut between the shortest district that rides and the longest that stays leaves just that.
        """
        spare = self.usable_gondolas() - gondolas
        lead = self.all_in(passenger, gondolas) - self.strength(self.rival)
        cuts = range(self.district_cards + 1)
        return all(self.on_shore(aboard, cut) - spare * cut < lead for cut in cuts)

    def all_in(self, passenger: Card | None, gondolas: int) -> int:
        """What the bid would count with no card stranded."""
        spare = self.usable_gondolas() - gondolas
        best = self.strength(self.bidder) + self.districts_held()
        if gondolas + spare > 0 and self.reads(GondolaWorth.ONE):
            # Every further gondola needs a first passenger of its own.
            others = self.districts_held() - self.hands[self.bidder].count(self.district)
            return best + gondolas + min(spare, others - (passenger is not None))
        return best

    def districts_held(self) -> int:
        return sum(self.hands[self.bidder].count(card) for card in DISTRICTS)

    def on_shore(self, aboard: Card | None, cut: int) -> int:
        """The bidder's cards that need a new gondola, but no more than `cut` of a district."""
        hand = self.hands[self.bidder]
        riding = 0 if aboard is None else hand.count(aboard)
        cards = sum(min(hand.count(card), cut) for card in DISTRICTS)
        return cards - min(hand.count(self.district), cut) - min(riding, cut)
