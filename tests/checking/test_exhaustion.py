"""How far the exhaustive search goes, and that its scope says no more."""

import pytest

import verify
from tests.helpers.programs import workspace_of
from tests.helpers.race import verdict
from verify.checking import exhaustion
from verify.conformance.log import read_log
from verify.language.claims import Evidence
from verify.support.errors import ModelError

QUESTION = """
class Point{}(Question, kind=AMBIGUOUS, cites=Rule.ONLY, quote=""):
    "Does it?"
    NO = option("No.", wording="No.")
    YES = option("Yes.", wording="Yes.")
"""
# Eight questions have too many combinations to search them all.
RULES = (
    "".join(map(QUESTION.format, "ABCDEFGH"))
    + """
class Sample(Game):
    players = range(2, 4)
    clauses = Rule
    endings = End
    questions = (PointA, PointB, PointC, PointD, PointE, PointF, PointG, PointH)
    variants = {"mini": {"length": {2: 3, 3: 9}}}

    length: int = setting(20, low=1, high=20, about="The steps to take.")
    turn: Seat
    steps: int = number(0, 20)

    @decision(by="turn", cites=Rule.ONLY)
    def walk(self):
        self.steps += 1
        self.turn = self.left_of(self.turn)
        if self.steps == self.length:
            self.end(End.DONE)
"""
)
CLAIMS = """
@always(cites=Rule.ONLY)
def in_turn(game):
    return game.turn == game.steps % game.player_count

@always(cites=Rule.ONLY, unless=[PointB.YES])
def mostly(game):
    return not game.reads(PointB.YES)

@always(cites=Rule.ONLY, unless=[PointA.NO, PointB.NO])
def far_off(game):
    return game.steps < 0
"""
SOUND = workspace_of(RULES, CLAIMS)


def edited(old, new):
    return SOUND.edited("models/sample.py", old, new)


def searched(workspace=SOUND, id="in-turn", **plan):
    return verdict(workspace, id, engines=("graph",), **plan)


@pytest.mark.parametrize("variant", [None, "mini"])
def test_a_bug_at_three_players_is_caught(variant):
    found = searched(edited("self.left_of(self.turn)", "(self.turn + 1) % 2"), variant=variant)
    assert (found.verdict, found.engine) == (Evidence.VIOLATED, "graph")
    assert str(found.scope) == "3 players; variant mini; baseline"
    assert found.trace.setup.settings == {"length": 9}


def test_random_play_counts_a_variant_at_each_player_count():
    workspace = edited("self.left_of(self.turn)", "(self.turn + 1) % 2")
    found = verdict(workspace, "in-turn", variant="mini", engines=("playouts",))
    assert (found.verdict, found.scope.players) == (Evidence.VIOLATED, (3,))


def test_a_bug_under_one_option_is_caught():
    found = searched(edited("self.steps += 1", "self.steps += 1 + self.reads(PointH.YES)"))
    assert (found.verdict, found.engine) == (Evidence.VIOLATED, "graph")
    assert str(found.scope) == "2 players; variant mini; point-h=yes"


@pytest.mark.parametrize(
    ("limit", "states", "scope"),
    [
        ("MOST_STATES", 3, "2 players; variant mini; baseline; 4 states"),
        ("MOST_STATES", 6, "2 players; variant mini; baseline and each single reading; 36 states"),
        ("MOST_STATES_IN_ALL", 13, "2–3 players; variant mini; baseline; 14 states"),
        (
            "MOST_STATES_IN_ALL",
            60,
            "2–3 players; variant mini; baseline and each single reading for 2 players"
            " and the first 2 of 8 single readings for 3 players; 66 states",
        ),
        (
            "MOST_STATES",
            99,
            "2–3 players; variant mini; baseline and each single reading; 126 states",
        ),
    ],
)
def test_the_scope_ends_where_the_budget_does(monkeypatch, limit, states, scope):
    monkeypatch.setattr(exhaustion, limit, states)
    found = searched()
    assert (found.verdict, str(found.scope), found.is_whole) == (Evidence.EXHAUSTED, scope, False)


def test_the_scope_names_what_is_fixed_and_what_is_left_out():
    found = searched(id="mostly", players=2, readings={"point-a": "no"})
    assert "all readings with point-a=no but point-b=yes" in str(found.scope)
    assert "each single reading but point-b=yes" in str(searched(id="mostly", players=2).scope)


def test_a_claim_that_no_single_reading_meets_is_not_exhausted():
    assert searched(id="far-off", players=2).verdict is Evidence.UNKNOWN


def test_a_variant_that_is_whole_at_one_count_is_not_called_full_size():
    found = verdict(edited("2: 3,", "2: 20,"), "in-turn", variant="mini", engines=("z3",))
    assert str(found.scope) == "2–3 players; variant mini; all readings"


def test_logs_and_show_take_the_values_of_their_player_count():
    log = read_log("game: sample\nvariant: mini\nplayers: 3\nwalk", "log", SOUND)
    assert log.trace.setup.settings == {"length": 9}
    shown = verify.load("sample", workspace=SOUND, players=3).show()
    assert shown.variants == {"mini": {"length": 9}}
    assert "mini (length=3/9 for 2–3 players)" in str(shown)


@pytest.mark.parametrize(
    ("values", "message"), [("{2: 3}", "lacks a value for 3 players"), ("{2: 3, 3: 21}", "not 21")]
)
def test_a_wrong_value_at_any_count_is_refused(values, message):
    with pytest.raises(ModelError, match=message):
        edited("{2: 3, 3: 9}", values).load("sample")
