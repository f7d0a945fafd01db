"""A round: one player divides, the other chooses, and each takes an offer."""

from models.canal_grande.board import Board, Drawing, Step, round_size
from models.canal_grande.clauses import Rule
from models.canal_grande.components import PERSONS, Card, Offer
from models.canal_grande.questions import OfferOrder
from verify import Subset, automatic, chance, decision, draw, require


class Offers(Board):
    @chance(during=Step.TURN_UP, cites=Rule.TURN_UP)
    def turn_up(self, card: Card) -> None:
        """{divider} turns up: {card}."""
        draw(card, self.pile, to=self.turned_up)
        if len(self.turned_up) == self.round_actions:
            self.step = Step.TURN_UP_NUMBERS

    @chance(during=Step.TURN_UP_NUMBERS, cites=Rule.TURN_UP)
    def turn_up_number(self, card: Card) -> None:
        """{divider} turns up: {card}."""
        draw(card, self.number_pile, to=self.turned_up)
        if len(self.turned_up) == round_size(self):
            self.step = Step.SPLIT

    @decision(
        during=Step.SPLIT,
        by="divider",
        among={"first": lambda game: range(1, round_size(game) + 1)},
        cites=Rule.SPLIT,
    )
    def split(self, first: Subset) -> None:
        """{actor} divides the cards, with those in position {first} as the first offer."""
        require(0 < len(first) < round_size(self), Rule.SPLIT, "each offer needs a card")
        for at in range(round_size(self)):
            self.in_first[at] = at + 1 in first
        self.step = Step.LAY_OUT

    @automatic(during=Step.LAY_OUT, cites=Rule.SPLIT)
    def lay_out(self) -> None:
        card = self.turned_up.pop()
        at = len(self.turned_up)
        if self.in_first[at]:
            self.first_offer.add(card)
        else:
            self.second_offer.add(card)
        self.in_first[at] = False
        if not self.turned_up:
            self.tell(f"First offer: {self.first_offer}. Second offer: {self.second_offer}")
            self.step = Step.CHOOSE

    @decision(during=Step.CHOOSE, by="chooser", cites=(Rule.CHOOSE, Rule.OTHER_OFFER_WAITS))
    def choose(self, offer: Offer) -> None:
        """{actor} chooses the {offer} offer."""
        if offer is Offer.FIRST:
            self.first_offer.move_all(self.waiting)
        else:
            self.second_offer.move_all(self.waiting)
            # The offer that is left always lies in the second place.
            self.first_offer.move_all(self.second_offer)
        self.step = Step.TAKE

    @automatic(during=Step.TAKE, cites=(Rule.NUMBERS, Rule.DISTRICTS, Rule.GONDOLAS))
    def take(self) -> None:
        self.tell(f"Seat {self.taker} takes {self.waiting}")
        for card in Card:
            copies = self.waiting.count(card)
            if card.number:
                self.waiting.remove(card, copies)
                self.numbers[self.taker].add(card, copies)
            elif card.is_held:
                self.waiting.remove(card, copies)
                self.hands[self.taker].add(card, copies)
        self.step = Step.LATE_THEFT if self.kept_theft[self.taker] else Step.RESOLVE

    @automatic(during=Step.RESOLVE, cites=Rule.DIVIDER_FOLLOWS)
    def finish_offer(self) -> None:
        require(not self.waiting)
        if self.is_last_offer:
            self.is_last_offer = False
            self.step = Step.END_ROUND
        else:
            self.is_last_offer = True
            self.taker = self.divider
            self.second_offer.move_all(self.waiting)
            self.step = Step.TAKE

    @automatic(during=Step.RESOLVE, cites=Rule.CHOOSE)
    def act_in_order(self) -> None:
        kinds = sum(person in self.waiting for person in PERSONS)
        require(kinds == 1 or self.reads(OfferOrder.FIXED))
        if Card.TRAITOR in self.waiting:
            self.let_act(Card.TRAITOR)
        else:
            self.let_act(Card.SPY if Card.SPY in self.waiting else Card.DOGE)

    @decision(during=Step.RESOLVE, by="taker", cites=Rule.CHOOSE)
    def act_next(self, card: Card) -> None:
        """{actor} lets a {card} act next."""
        require(card in self.waiting, Rule.CHOOSE, "no such card is waiting to act")
        self.let_act(card)

    def let_act(self, person: Card) -> None:
        """The card stays among the waiting ones until it has done its work."""
        if person is Card.TRAITOR:
            self.step = Step.STEAL
        elif person is Card.SPY:
            self.tell(f"Seat {self.taker} sends out a spy")
            self.begin_drawing(Drawing.SPY)
        else:
            self.step = Step.CALL_VOTE
