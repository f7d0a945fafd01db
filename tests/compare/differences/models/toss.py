"""A coin toss and one choice, with a question for each way in which two readings can differ."""

from enum import Enum, auto

from verify import (
    AMBIGUOUS,
    Clause,
    Ending,
    Game,
    Question,
    Seat,
    chance,
    clause,
    decision,
    number,
    option,
    require,
    weight,
)


class Rule(Clause):
    PLAY = clause("Toss a coin, then choose.", at=("Play", 1))


class End(Ending):
    DONE = "The game is over."
    AGAIN = "The game is over again."


class Step(Enum):
    TOSS = auto()
    CHOOSE = auto()
    PASSED = auto()
    STUCK = auto()


class Side(Enum):
    HEADS = auto()
    TAILS = auto()


class Stop(Question, kind=AMBIGUOUS, cites=Rule.PLAY):
    """What follows a stop?"""

    NO = option("Nothing.")
    UNRULED = option("The sheet does not say.")


class Start(Question, kind=AMBIGUOUS, cites=Rule.PLAY):
    """Does the count start at one?"""

    NO, YES = option("No."), option("Yes.")


class Field(Question, kind=AMBIGUOUS, cites=Rule.PLAY):
    """Does passing add to the count?"""

    NO, YES = option("No."), option("Yes.")


class Moves(Question, kind=AMBIGUOUS, cites=Rule.PLAY):
    """Is passing forbidden?"""

    NO, YES = option("No."), option("Yes.")


class Mover(Question, kind=AMBIGUOUS, cites=Rule.PLAY):
    """Does seat 1 choose?"""

    NO, YES = option("No."), option("Yes.")


class Odds(Question, kind=AMBIGUOUS, cites=Rule.PLAY):
    """Are heads twice as likely?"""

    NO, YES = option("No."), option("Yes.")


class Scale(Question, kind=AMBIGUOUS, cites=Rule.PLAY):
    """Are both sides of the coin counted twice?"""

    NO, YES = option("No."), option("Yes.")


class Tosser(Question, kind=AMBIGUOUS, cites=Rule.PLAY):
    """Does seat 1 toss the coin?"""

    NO, YES = option("No."), option("Yes.")


class Scores(Question, kind=AMBIGUOUS, cites=Rule.PLAY):
    """Does the end earn a point?"""

    NO, YES = option("No."), option("Yes.")


class Winners(Question, kind=AMBIGUOUS, cites=Rule.PLAY):
    """Does seat 0 win alone?"""

    NO, YES = option("No."), option("Yes.")


class RunningScores(Question, kind=AMBIGUOUS, cites=Rule.PLAY):
    """Is there a point until the end?"""

    NO, YES = option("No."), option("Yes.")


class StopScores(Question, kind=AMBIGUOUS, cites=Rule.PLAY):
    """Does a stop earn a point?"""

    NO, YES = option("No."), option("Yes.")


class Breakdown(Question, kind=AMBIGUOUS, cites=Rule.PLAY):
    """Does finishing overflow the count?"""

    NO, YES = option("No."), option("Yes.")


class KindOfFault(Question, kind=AMBIGUOUS, cites=Rule.PLAY):
    """Does a crash end the game twice?"""

    NO, YES = option("No."), option("Yes.")


class PlaceOfFault(Question, kind=AMBIGUOUS, cites=Rule.PLAY):
    """Does a crash come a line earlier?"""

    NO, YES = option("No."), option("Yes.")


class DeadEnd(Question, kind=AMBIGUOUS, cites=Rule.PLAY):
    """Is no move left after a pass?"""

    NO, YES = option("No."), option("Yes.")


class BeforeDeadEnd(Question, kind=AMBIGUOUS, cites=Rule.PLAY):
    """Does getting stuck add to the count?"""

    NO, YES = option("No."), option("Yes.")


class Toss(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    questions = (
        *(Stop, Start, Field, Moves, Mover, Odds, Scale, Tosser, Scores, Winners, RunningScores),
        *(StopScores, Breakdown, KindOfFault, PlaceOfFault, DeadEnd, BeforeDeadEnd),
    )

    step: Step
    count: int = number(0, 3)

    @property
    def tosser(self) -> Seat:
        return 1 if self.reads(Tosser.YES) else 0

    @property
    def chooser(self) -> Seat:
        return 1 if self.reads(Mover.YES) else 0

    def set_up(self) -> None:
        self.count = int(self.reads(Start.YES))

    def score(self, seat: Seat) -> int:
        if self.ended():
            return int(self.reads(Scores.YES))
        return int(self.reads(StopScores.YES) if self.over else self.reads(RunningScores.YES))

    def wins(self, seat: Seat) -> bool:
        return seat == 0 or self.reads(Winners.NO)

    @chance(during=Step.TOSS, by="tosser", cites=Rule.PLAY)
    def toss(self, side: Side) -> None:
        """The coin shows {side}."""
        weight(2 if self.reads(Scale.YES) or (side is Side.HEADS and self.reads(Odds.YES)) else 1)
        self.step = Step.CHOOSE

    @decision(during=Step.CHOOSE, by="chooser", cites=Rule.PLAY)
    def skip(self) -> None:
        """The turn is passed."""
        require(self.reads(Moves.NO))
        self.count += self.reads(Field.YES)
        self.step = Step.PASSED

    @decision(during=(Step.CHOOSE, Step.PASSED), by="chooser", cites=Rule.PLAY)
    def finish(self) -> None:
        """The game is finished."""
        require(self.step is Step.CHOOSE or self.reads(DeadEnd.NO))
        self.count += 9 * self.reads(Breakdown.YES)
        self.end(End.DONE)

    @decision(during=Step.CHOOSE, by="chooser", cites=Rule.PLAY)
    def stop(self) -> None:
        """The game is stopped."""
        if not self.stop_if_unruled(Stop):
            self.end(End.DONE)

    @decision(during=Step.CHOOSE, by="chooser", cites=Rule.PLAY)
    def stick(self) -> None:
        """The game gets stuck."""
        self.count += self.reads(BeforeDeadEnd.YES)
        self.step = Step.STUCK

    @decision(during=Step.CHOOSE, by="chooser", cites=Rule.PLAY)
    def crash(self) -> None:
        """The game crashes."""
        if self.reads(KindOfFault.YES):
            self.end(End.DONE)
            self.end(End.AGAIN)
        self.count += 9 * self.reads(PlaceOfFault.YES)
        self.count += 8
