"""The proof that two options never part is given only where that is so."""

import pytest

from tests.compare.race import RACE, RULES
from verify.compare.proof import never_parts
from verify.engines.reference.divergence import alternatives
from verify.language.sheet import Reading

SWAPPED = "self.reads(Counting.SCORE_TO_ROLL)"
COUNTING = Reading("counting", "score-to-roll")


def proved(workspace, option, lemmas=(), open_unknowns=("blanks",), **readings):
    model = workspace.load("race")
    return never_parts(model, model.setup(readings=readings), option, open_unknowns, lemmas)


def test_only_the_options_that_play_alike_are_proved_to():
    model = RACE.load("race")
    alike = [one for one in alternatives(model, model.setup()) if proved(RACE, one)]
    assert alike == [Reading("bonus-size", "nine"), COUNTING]


def test_the_proof_holds_only_for_the_given_readings_and_unknowns():
    assert not proved(RACE, Reading("bonus-size", "nine"), **{"opening-six": "bonus"})
    assert proved(RACE, Reading("blank", "unruled"), open_unknowns=())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("else 1)", f"else 1 + ({SWAPPED} and self.played == 7))"),
        ("return self.points[seat]\n", f"return self.points[seat] + {SWAPPED}\n"),
        (
            "    def score(",
            f"    def set_up(self) -> None:\n        self.ones += {SWAPPED}\n\n    def score(",
        ),
        ('declines it."""', f'declines it."""\n        self.ones += 99 * {SWAPPED}'),
    ],
    ids=["weight", "score", "set-up", "fault"],
)
def test_a_planted_difference_stops_the_proof(old, new):
    assert not proved(RACE.edited(RULES, old, new), COUNTING)


def test_a_proved_property_rules_out_a_difference_that_no_game_reaches():
    unreachable = f"else 1 + ({SWAPPED} and self.ones > self.played))"
    workspace = RACE.edited(RULES, "else 1)", unreachable)
    assert not proved(workspace, COUNTING)
    assert proved(workspace, COUNTING, lemmas=["counts-keep-up"])
