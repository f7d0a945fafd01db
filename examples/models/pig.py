"""Pig: a race with one die, in which play can go round and round. It is a game for `solve`."""

from enum import Enum, auto

from verify import (
    BySeat,
    Clause,
    Ending,
    Game,
    Seat,
    chance,
    clause,
    decision,
    number,
    require,
    setting,
)


class Rule(Clause):
    ROLL = clause("In your turn, roll the die once or more, and add up the pips.", at=("Turn", 1))
    PIG = clause("A 1 ends your turn, and its pips are lost.", at=("Turn", 2))
    HOLD = clause("If you hold instead, you bank the pips of this turn.", at=("Turn", 3))
    GOAL = clause("You win once your bank and your pips come to 100.", at=("End", 1))


class End(Ending):
    GOAL = "A player has reached the goal."


class Step(Enum):
    CHOOSE = auto()
    THROW = auto()


class Pig(Game):
    players = range(2, 5)
    clauses = Rule
    endings = End
    variants = {"mini": {"goal": 10}}

    goal: int = setting(100, low=2, high=200, about="The points that win.")

    step: Step
    turn: Seat
    banks: BySeat[int] = number(0, lambda game: game.goal)
    pips: int = number(0, lambda game: game.goal)

    def score(self, seat: Seat) -> int:
        return self.banks[seat]

    @decision(during=Step.CHOOSE, by="turn", cites=Rule.ROLL)
    def roll(self) -> None:
        """{actor} rolls."""
        self.step = Step.THROW

    @decision(during=Step.CHOOSE, by="turn", cites=Rule.HOLD)
    def hold(self) -> None:
        """{actor} holds, and banks {pips}."""
        require(self.pips > 0, Rule.ROLL, "a turn begins with a roll")
        self.end_turn(self.pips)

    @chance(during=Step.THROW, among={"face": range(1, 7)}, cites=(Rule.PIG, Rule.GOAL))
    def throw(self, face: int) -> None:
        """The die shows {face}."""
        self.step = Step.CHOOSE
        if face == 1:
            self.end_turn(0)
        elif self.banks[self.turn] + self.pips + face < self.goal:
            self.pips += face
        else:
            self.end_turn(self.goal - self.banks[self.turn])
            self.end(End.GOAL)

    def end_turn(self, banked: int) -> None:
        self.banks[self.turn] += banked
        self.pips, self.turn = 0, self.left_of(self.turn)
