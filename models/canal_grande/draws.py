"""Getting further cards: by a traitor, by a spy, or as the bonus at the end of a phase."""

from models.canal_grande.board import Board, Drawing, Step
from models.canal_grande.clauses import Rule
from models.canal_grande.components import Card
from models.canal_grande.questions import (
    ActionPileEmpty,
    BonusTraitor,
    DrawnDoge,
    DrawnTraitor,
    SpyDraws,
    StolenCard,
    TraitorOnEmptyHand,
)
from verify import Seat, Secret, automatic, chance, require, weight


class Draws(Board):
    @property
    def victim(self) -> Seat:
        return self.left_of(self.taker)

    @automatic(during=Step.STEAL, cites=Rule.TRAITOR)
    def nothing_to_steal(self) -> None:
        require(not self.hands[self.victim])
        self.tell(f"Seat {self.taker} has a traitor, but the other hand is empty")
        if not self.stop_if_unruled(TraitorOnEmptyHand):
            self.dismiss_traitor()

    @chance(during=Step.STEAL, cites=Rule.TRAITOR)
    def steal(self, card: Card) -> None:
        """{taker} uses a traitor, and draws from the other hand: {card}.

        The card is no secret: one player sees it come, and the other sees it go.
        """
        weight(self.hands[self.victim].count(card))
        self.hands[self.victim].remove(card)
        if self.reads(StolenCard.KEPT):
            self.hands[self.taker].add(card)
        else:
            self.tell("That card is discarded")
            self.discards.add(card)
        self.dismiss_traitor()

    @automatic(during=(Step.TURN_UP, Step.DRAW), cites=(Rule.TURN_UP, Rule.SPY, Rule.BONUS))
    def reshuffle(self) -> None:
        require(self.step is Step.TURN_UP or self.draws_left > 0)
        require(not self.pile and len(self.discards) > 0)
        self.tell("An action card is needed, and the pile is empty")
        if not self.stop_if_unruled(ActionPileEmpty):
            self.tell("The discards are shuffled into a new pile")
            self.discards.move_all(self.pile)

    @chance(during=Step.DRAW, by="taker", cites=(Rule.SPY, Rule.BONUS))
    def draw(self, card: Secret[Card]) -> None:
        """{actor} draws into the hand: {card}."""
        require(card.is_held, reason="only districts and gondolas go to the hand")
        weight(self.pile.count(card))
        self.pile.remove(card)
        self.hands[self.taker].add(card)
        self.draws_left -= 1

    @chance(during=Step.DRAW, cites=(Rule.SPY, Rule.BONUS))
    def draw_and_show(self, card: Card) -> None:
        """{taker} draws a {card}, and shows it."""
        require(card.is_person, reason="only traitors, spies and Doges are shown")
        weight(self.pile.count(card))
        self.pile.remove(card)
        self.waiting.add(card)
        if card is Card.TRAITOR:
            self.draw_traitor()
        elif card is Card.SPY or self.drawing is Drawing.BONUS or self.reads(DrawnDoge.REPLACED):
            self.cite(Rule.DRAWN_SPY)
            self.tell("It is discarded, and will be replaced")
            self.discard_waiting(card)
        elif not self.stop_if_unruled(DrawnDoge):
            self.draws_left -= 1

    @automatic(during=Step.DRAW, cites=Rule.SPY)
    def spy_has_drawn(self) -> None:
        require(self.draws_left == 0 and self.drawing is Drawing.SPY)
        if self.number_pile and self.reads(SpyDraws.FROM_EACH_PILE):
            self.draws_left = self.spy_cards
            self.step = Step.DRAW_NUMBERS
        else:
            self.dismiss_spy()

    @chance(during=Step.DRAW_NUMBERS, cites=Rule.SPY)
    def draw_number(self, card: Card) -> None:
        """{taker} draws and lays out: {card}."""
        weight(self.number_pile.count(card))
        self.number_pile.remove(card)
        self.numbers[self.taker].add(card)
        self.draws_left -= 1
        if self.draws_left == 0 or not self.number_pile:
            self.dismiss_spy()

    def draw_traitor(self) -> None:
        if self.drawing is Drawing.SPY:
            if self.stop_if_unruled(DrawnTraitor):
                return
            acts = self.reads(DrawnTraitor.ACTS_AT_ONCE)
        else:
            if self.stop_if_unruled(BonusTraitor):
                return
            acts = self.reads(BonusTraitor.ACTS_AT_ONCE)
        self.draws_left -= 1
        if acts:
            self.step = Step.STEAL
        else:
            self.tell("It is discarded without effect")
            self.discard_waiting(Card.TRAITOR)

    def dismiss_traitor(self) -> None:
        self.discard_waiting(Card.TRAITOR)
        self.step = Step.RESOLVE if self.drawing is None else Step.DRAW

    def dismiss_spy(self) -> None:
        self.discard_waiting(Card.SPY)
        self.drawing = None
        self.draws_left = 0
        self.step = Step.RESOLVE
