"""A dice race whose questions have answers that can be worked out by hand."""

from enum import Enum, auto

from verify import (
    AMBIGUOUS,
    SILENT,
    BySeat,
    Clause,
    Ending,
    Game,
    Note,
    Policy,
    Question,
    Row,
    Seat,
    chance,
    clause,
    decision,
    number,
    option,
    setting,
    unknown,
    weight,
    zone,
)


class Rule(Clause):
    ROLL = clause("In turn, each player rolls the die.", at=("Play", 1))
    KEEP = clause("The player scores the roll, or declines it.", at=("Play", 2))
    WINNER = clause("After the last round the most points win.", outside="The box")


class End(Ending):
    LAST_ROUND = "The last round is over."


class OpeningSix(Question, kind=AMBIGUOUS, cites=Rule.ROLL, quote="a lucky start"):
    """Does a six on the very first roll earn a bonus?"""

    NOTHING = option("No.", wording="There is no bonus.")
    BONUS = option("Yes, the bonus.", wording="An opening six earns the bonus.")


class BonusSize(Question, kind=SILENT, cites=Rule.ROLL):
    """How large is the bonus?"""

    THREE = option("Three points.", wording="The bonus is 3.")
    NINE = option("Nine points.", wording="The bonus is 9.")


class Counting(Question, kind=AMBIGUOUS, cites=Rule.KEEP):
    """Is the roll added to the score, or the score to the roll?"""

    ROLL_TO_SCORE = option("The roll to the score.", wording="Add the roll.")
    SCORE_TO_ROLL = option("The score to the roll.", wording="Add the score.")


class Tie(Question, kind=SILENT, cites=Rule.WINNER, final_scoring=True):
    """Who wins a tie?"""

    SHARED = option("All who tie.", wording="A tie is shared.")
    LATEST = option("The latest seat.", wording="The latest seat wins a tie.")
    UNRULED = option("The sheet does not say.")


class Blank(Question, kind=SILENT, cites=Rule.ROLL):
    """What does a blank face count?"""

    NOTHING = option("Nothing.", wording="A blank counts 0.")
    UNRULED = option("The sheet does not say.")


class Streak(Question, kind=SILENT, cites=Rule.ROLL):
    """What if every roll of a game is a one?"""

    NOTHING = option("Nothing.", wording="Bad luck earns nothing.")
    UNRULED = option("The sheet does not say.")


class Face(Enum):
    BLANK = 0
    ONE = 1
    TWO = 2
    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6

    @property
    def tint(self) -> str:
        return "gold"


class Step(Enum):
    ROLL = auto()
    KEEP = auto()


class Race(Game):
    title = "Race"
    source = "Made up for these tests."
    players = range(2, 4)
    clauses = Rule
    endings = End
    questions = (OpeningSix, BonusSize, Counting, Tie, Blank, Streak)
    notes = (Note(Rule.KEEP, "Declining is pointless.", "Drop it."),)
    variants = {"mini": {"rounds": 1}}
    table = (("rolled",), ("points",))

    rounds: int = setting(5, low=1, high=5, about="Rolls for each player.")
    blanks: tuple[int, ...] = unknown((0,), high=3, about="Blank faces on the die.")

    step: Step
    turn: Seat
    face: Face
    played: int = number(0, 15)
    ones: int = number(0, 15)
    rolled: Row[Face] = zone(capacity=1)
    points: BySeat[int] = number(0, 120)

    def score(self, seat: Seat) -> int:
        return self.points[seat]

    def leads(self, seat: Seat) -> bool:
        return self.points[seat] == max(self.scores)

    def wins(self, seat: Seat) -> bool:
        is_caught = any(self.leads(other) for other in self.seats if other > seat)
        return self.leads(seat) and not (is_caught and self.reads(Tie.LATEST))

    @chance(during=Step.ROLL, by="turn", cites=Rule.ROLL)
    def roll(self, face: Face) -> None:
        """{actor} rolls {face}."""
        weight(self.blanks[0] if face is Face.BLANK else 1)
        self.face, self.step = face, Step.KEEP
        self.rolled.append(face)
        self.ones += face is Face.ONE
        if face is Face.SIX and self.played == 0 and self.reads(OpeningSix.BONUS):
            self.points[0] += 9 if self.reads(BonusSize.NINE) else 3
            self.tell("Seat 0 earns the bonus")
        if face is Face.BLANK:
            self.stop_if_unruled(Blank)
        if self.ones == self.rounds * self.player_count:
            self.stop_if_unruled(Streak)

    @decision(during=Step.KEEP, by="turn", cites=Rule.KEEP)
    def keep(self) -> None:
        """{actor} scores it."""
        if self.reads(Counting.ROLL_TO_SCORE):
            self.points[self.turn] = self.points[self.turn] + self.face.value
        else:
            self.points[self.turn] = self.face.value + self.points[self.turn]
        self.pass_on()

    @decision(during=Step.KEEP, by="turn", cites=Rule.KEEP)
    def decline(self) -> None:
        """{actor} declines it."""
        self.pass_on()

    def pass_on(self) -> None:
        self.rolled.clear()
        self.played += 1
        self.turn, self.step, self.face = self.left_of(self.turn), Step.ROLL, Face.BLANK
        if self.played == self.rounds * self.player_count:
            self.cite(Rule.WINNER)
            is_tie = sum(self.leads(seat) for seat in self.seats) > 1
            if not (is_tie and self.stop_if_unruled(Tie)):
                self.end(End.LAST_ROUND)


sensible = Policy("sensible", "Scores every roll.")


@sensible.rates(Race.keep)
def always_keep(game: Race) -> int:
    return 1
