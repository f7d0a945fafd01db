"""The second and third parts of a turn: laying two cards, and refilling the hand."""

from models.druids.clauses import End, Rule
from models.druids.components import Gem, LaidServant, Servant
from models.druids.questions import (
    GemPileEmpty,
    NoLegalPair,
    NothingToTake,
    RefillDuty,
    RefillOrder,
    RefillServants,
    StartPlayer,
)
from models.druids.table import Step, Table, positions
from verify import Secret, automatic, chance, decision, draw, require

LAYING = (Rule.TWO_CARDS, Rule.FACE_DOWN, Rule.COLUMN)


class Laying(Table):
    @automatic(during=Step.LAY, cites=(Rule.TWO_CARDS, Rule.NOT_TWO_SERVANTS))
    def lack_a_pair(self) -> None:
        """{mover} holds no two cards that may be laid together."""
        require(self.laid == 0)
        require(not self.gems[self.mover] or self.cards_in_hand(self.mover) < 2)
        require(not self.reads(NoLegalPair.LAY_WHAT_YOU_CAN))
        if self.goes_by(NoLegalPair.GAME_ENDS):
            self.finish(End.NO_LEGAL_PAIR)

    @automatic(during=Step.LAY, cites=(Rule.TWO_CARDS, Rule.TURN))
    def finish_laying(self) -> None:
        require(self.laid == 2 or not self.can_lay)
        if self.laid < 2:
            self.tell(f"Seat {self.mover} has no card left that may be laid")
        self.laid, self.laid_servant = 0, False
        self.step = Step.REFILL

    @decision(during=Step.LAY, by="mover", among={"at": positions}, cites=LAYING)
    def lay_gem(self, gem: Secret[Gem], at: int) -> None:
        """{actor} lays {gem} at place {at}."""
        require(gem in self.gems[self.mover], Rule.FACE_DOWN, "that gem is not in the hand")
        require(self.row[at].card is not None, Rule.FACE_DOWN, "no place lies there")
        self.gems[self.mover].move(gem, self.row[at].gems)
        self.laid += 1

    @decision(during=Step.LAY, by="mover", among={"at": positions}, cites=LAYING)
    def lay_servant(self, servant: Secret[Servant], at: int) -> None:
        """{actor} lays {servant} at place {at}."""
        held = self.servants[self.mover]
        require(servant in held, Rule.FACE_DOWN, "that servant is not in the hand")
        require(not self.laid_servant, Rule.NOT_TWO_SERVANTS, "the first card was a servant")
        require(self.row[at].card is not None, Rule.FACE_DOWN, "no place lies there")
        held.remove(servant)
        self.row[at].servants.append(LaidServant(self.mover, servant.value))
        self.laid += 1
        self.laid_servant = True

    @property
    def can_lay(self) -> bool:
        has_servant = bool(self.servants[self.mover])
        return bool(self.gems[self.mover]) or (has_servant and not self.laid_servant)


class Refilling(Table):
    @automatic(during=Step.REFILL, cites=(Rule.REFILL, Rule.NEXT_PLAYER))
    def finish_refilling(self) -> None:
        is_full = self.cards_in_hand(self.mover) >= self.hand_size
        require(is_full or not (self.reserves[self.mover] or self.has_gems_left))
        if not is_full:
            self.tell(f"Nothing is left for seat {self.mover} to take")
        if is_full or self.goes_by(NothingToTake.HAND_STAYS_SHORT):
            self.pass_turn()

    @decision(during=Step.REFILL, by="mover", cites=Rule.REFILL)
    def take_gem(self) -> None:
        """{actor} refills with a gem."""
        require(self.has_gems_left, reason="the pile and the discards are empty")
        if not self.pile:
            self.tell("The gem pile is empty")
            if self.goes_by(GemPileEmpty.RESHUFFLE):
                self.tell("The discards are shuffled into a new pile")
                self.discards.move_all(self.pile)
        self.step = Step.DRAW_GEM

    @chance(during=Step.DRAW_GEM, by="mover", cites=Rule.REFILL)
    def draw_gem(self, gem: Secret[Gem]) -> None:
        """{actor} draws {gem}."""
        draw(gem, self.pile, to=self.gems[self.mover])
        self.drew_gem = True
        self.step = Step.REFILL

    @decision(during=Step.REFILL, by="mover", cites=Rule.REFILL)
    def take_servant(self, servant: Secret[Servant]) -> None:
        """{actor} refills with {servant}."""
        require(servant in self.reserves[self.mover], reason="that servant is not in the reserve")
        require(not self.is_bound_to_gems, reason="servants are taken before gems")
        require(not self.draws_blind, reason="servants are drawn blind")
        self.reserves[self.mover].move(servant, self.servants[self.mover])

    @decision(during=Step.REFILL, by="mover", cites=Rule.REFILL)
    def take_any_servant(self) -> None:
        """{actor} refills with a servant, unseen."""
        require(self.draws_blind, reason="the player names the servant")
        require(not self.is_bound_to_gems, reason="servants are taken before gems")
        self.step = Step.DRAW_SERVANT

    @chance(during=Step.DRAW_SERVANT, by="mover", cites=Rule.REFILL)
    def draw_servant(self, servant: Secret[Servant]) -> None:
        """{actor} draws {servant}."""
        draw(servant, self.reserves[self.mover], to=self.servants[self.mover])
        self.step = Step.REFILL

    @decision(during=Step.REFILL, by="mover", cites=(Rule.REFILL, Rule.NEXT_PLAYER))
    def stop_refilling(self) -> None:
        """{actor} leaves the hand short."""
        require(self.reads(RefillDuty.MAY_STOP), Rule.REFILL, "the hand must be filled")
        self.pass_turn()

    @property
    def has_gems_left(self) -> bool:
        return bool(self.pile or self.discards)

    @property
    def is_bound_to_gems(self) -> bool:
        return self.drew_gem and self.has_gems_left and self.reads(RefillOrder.SERVANTS_FIRST)

    @property
    def draws_blind(self) -> bool:
        return len(self.reserves[self.mover]) > 1 and self.reads(RefillServants.DRAWN)

    def pass_turn(self) -> None:
        self.drew_gem = False
        self.mover = self.left_of(self.mover)
        if self.mover == self.start_player and self.reads(StartPlayer.NEW_EACH_ROUND):
            self.start_player = self.left_of(self.start_player)
            self.mover = self.start_player
        self.step = Step.SCORE
