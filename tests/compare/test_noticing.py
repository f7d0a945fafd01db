"""Which differences between two readings the players would notice."""

import pytest

from tests.compare.test_differences import TOSS
from verify.compare.sampling import Trial, play
from verify.compare.shifts import measured
from verify.language.sheet import Reading
from verify.model.workspace import Workspace

GAMES = 1200
DUEL = """
from enum import Enum, auto
from verify import *

class Rule(Clause):
    PLAY = clause("Roll, take two coins, and stay or go.", at=("Play", 1))

class End(Ending):
    DONE = "It is over."

class Coins(Question, kind=AMBIGUOUS, cites=Rule.PLAY):
    "Must each coin be taken?"
    MUST = option("Yes.")
    MAY = option("No.")

class Going(Question, kind=AMBIGUOUS, cites=Rule.PLAY):
    "When may a player go?"
    ON_A_SIX = option("On a six.")
    NEVER = option("Never.")
    ALWAYS = option("Always.")

class Step(Enum):
    ROLL = auto()
    TAKE = auto()
    CHOOSE = auto()

class Duel(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    questions = (Coins, Going)
    step: Step
    turn: Seat
    die: int = number(0, 6)
    coins: int = number(0, 2)

    @chance(during=Step.ROLL, among={"face": range(1, 7)}, cites=Rule.PLAY)
    def roll(self, face: int) -> None:
        self.die, self.step = face, Step.TAKE

    @automatic(during=Step.TAKE, cites=Rule.PLAY)
    def get(self) -> None:
        require(self.reads(Coins.MUST))
        self.coins, self.step = 2, Step.CHOOSE

    @decision(during=Step.TAKE, by="turn", cites=Rule.PLAY)
    def take(self) -> None:
        self.coins += 1
        if self.coins == 2:
            self.step = Step.CHOOSE

    @decision(during=Step.TAKE, by="turn", cites=Rule.PLAY)
    def decline(self) -> None:
        self.step = Step.CHOOSE

    @decision(during=Step.CHOOSE, by="turn", cites=Rule.PLAY)
    def stay(self) -> None:
        self.end(End.DONE)

    @decision(during=Step.CHOOSE, by="turn", cites=Rule.PLAY)
    def go(self) -> None:
        require(self.reads(Going.ALWAYS) or (self.die == 6 and self.reads(Going.ON_A_SIX)))
        self.end(End.DONE)

calm = Policy("calm", "Takes all, and stays.")

@calm.rates(Duel.take)
def takes(game: Duel) -> int:
    return 1

@calm.rates(Duel.stay)
def stays(game: Duel) -> int:
    return 1
"""


def figures(workspace, game, policy, options, **readings):
    model = workspace.load(game)
    trial = Trial(model.setup(readings=readings), policy, GAMES, 0, options, options, True)
    sample = play(workspace, game, trial, range(GAMES))
    return [measured(model, sample, option, 1) for option in options]


@pytest.mark.parametrize(
    ("policy", "shares"), [("random", [3 / 4, 1 / 12, 5 / 12]), ("calm", [0, 0, 0])]
)
def test_a_choice_is_noticed_only_when_somebody_uses_it(tmp_path, policy, shares):
    options = Reading("coins", "may"), Reading("going", "never"), Reading("going", "always")
    found = figures(Workspace(tmp_path, {"models/duel.py": DUEL}), "duel", policy, options)
    assert [one.arises.value for one in found] == pytest.approx([1, 1 / 6, 5 / 6], abs=0.04)
    assert all(
        it.noticed.low <= share <= it.noticed.high for it, share in zip(found, shares, strict=True)
    )
    assert [one.allows_more for one in found] == [policy == "random", False, policy == "random"]


def test_another_table_mover_or_result_is_noticed_and_other_odds_are_not():
    noticed = "start", "field", "mover", "scores", "winners", "breakdown", "dead-end"
    options = tuple(Reading(question, "yes") for question in (*noticed, "odds"))
    *seen, odds = figures(TOSS, "toss", "random", options)
    assert all(one.noticed.high >= one.arises.value > 0 for one in seen)
    assert (odds.arises.value, odds.noticed.count) == (1, 0)
