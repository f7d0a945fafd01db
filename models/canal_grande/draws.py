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
from verify import Seat, Secret, automatic, chance, draw, require

STEALING = (Step.STEAL, Step.LATE_THEFT)


class Draws(Board):
    @property
    def victim(self) -> Seat:
        return self.left_of(self.taker)

    @automatic(during=STEALING, cites=Rule.TRAITOR)
    def nothing_to_steal(self) -> None:
        require(not self.hands[self.victim])
        self.tell(f"Seat {self.taker} has a traitor, but the other hand is empty")
        if self.goes_by(TraitorOnEmptyHand.NO_EFFECT):
            self.dismiss_traitor()

    @chance(during=STEALING, cites=Rule.TRAITOR)
    def steal(self, card: Card) -> None:
        """{taker} uses a traitor, and draws from the other hand: {card}.

        The card is no secret: one player sees it come, and the other sees it go.
        """
        draw(card, self.hands[self.victim])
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
        if self.goes_by(ActionPileEmpty.RESHUFFLE):
            self.tell("The discards are shuffled into a new pile")
            self.discards.move_all(self.pile)

    @chance(during=Step.DRAW, by="taker", cites=(Rule.SPY, Rule.BONUS))
    def draw(self, card: Secret[Card]) -> None:
        """{actor} draws into the hand: {card}."""
        require(card.is_held, reason="only districts and gondolas go to the hand")
        draw(card, self.pile, to=self.hands[self.taker])
        self.draws_left -= 1

    @chance(during=Step.DRAW, cites=(Rule.SPY, Rule.BONUS))
    def draw_and_show(self, card: Card) -> None:
        """{taker} draws a {card}, and shows it."""
        require(card.is_person, reason="only traitors, spies and Doges are shown")
        draw(card, self.pile, to=self.waiting)
        if card is Card.TRAITOR:
            self.draw_traitor()
        elif card is Card.SPY or self.drawing is Drawing.BONUS or self.goes_by(DrawnDoge.REPLACED):
            self.cite(Rule.DRAWN_SPY)
            self.tell("It is discarded, and will be replaced")
            self.waiting.move(card, self.discards)
        else:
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
        draw(card, self.number_pile, to=self.numbers[self.taker])
        self.draws_left -= 1
        if self.draws_left == 0 or not self.number_pile:
            self.dismiss_spy()

    def draw_traitor(self) -> None:
        if self.drawing is Drawing.SPY:
            acts, keeps = self.goes_by(DrawnTraitor.ACTS_AT_ONCE), self.reads(DrawnTraitor.KEPT)
        else:
            acts, keeps = self.goes_by(BonusTraitor.ACTS_AT_ONCE), self.reads(BonusTraitor.KEPT)
        self.draws_left -= 1
        if acts or (keeps and self.kept_theft[self.taker]):
            self.step = Step.STEAL
            return
        if keeps:
            self.tell("It is discarded, and its theft is kept for the player's next offer")
            self.kept_theft[self.taker] = True
        else:
            self.tell("It is discarded without effect")
        self.waiting.move(Card.TRAITOR, self.discards)

    def dismiss_traitor(self) -> None:
        if self.step is Step.LATE_THEFT:
            self.kept_theft[self.taker] = False
        else:
            self.waiting.move(Card.TRAITOR, self.discards)
        self.step = Step.RESOLVE if self.drawing is None else Step.DRAW

    def dismiss_spy(self) -> None:
        self.waiting.move(Card.SPY, self.discards)
        self.drawing = None
        self.draws_left = 0
        self.step = Step.RESOLVE
