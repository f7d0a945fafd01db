"""Each verdict is given when it is earned, and never a stronger one."""

from unittest import mock

import pytest

from tests.helpers.checks import check_game
from tests.helpers.race import PROPERTIES, race, verdict
from verify.checking.plan import Plan
from verify.engines.reference.replay import replay
from verify.language.claims import Evidence
from verify.model.workspace import Workspace
from verify.results import trace_file
from verify.results.trace import Step, Trace

LOST_CARD = ("self.hands[self.turn].add(card)", "pass")


@pytest.fixture(scope="module")
def checked():
    return check_game(race(), "sample", Plan(use_cache=False))


def test_a_sound_game_passes_with_each_kind_of_evidence(checked):
    verdicts = {one.property: one for one in checked.verdicts}
    assert [id for id, one in verdicts.items() if not one.is_ok()] == []
    assert verdicts["cards-stay"].verdict is Evidence.PROVED
    assert str(verdicts["cards-stay"].scope) == "2–3 players; full size; all readings; all unknowns"
    assert "exhausted (2–3 players; variant mini" in verdicts["cards-stay"].also_in_words()
    assert verdicts["second-seat-wins"].verdict is Evidence.WITNESSED
    assert verdicts["no-endless-play"].verdict is Evidence.PROVED
    assert verdicts["hidden-stays-hidden"].verdict is Evidence.PROVED


def test_an_option_outside_a_scope_is_named_and_has_a_counter_witness(checked):
    [home] = [one for one in checked.verdicts if one.property == "runner-is-home"]
    [left_out] = home.exclusions
    assert "all readings but doubt=right" in str(home.scope)
    assert left_out.trace.setup.readings == {"doubt": "right"}
    assert replay(race().load("sample"), left_out.trace).states[-1].runner == 9


def test_fixing_the_excluded_option_makes_it_a_violation():
    found = verdict(race(), "runner-is-home", readings={"doubt": "right"})
    assert found.verdict is Evidence.VIOLATED


def test_an_exclusion_that_is_not_needed_is_undecided():
    claims = (
        "@always(cites=Rule.ONLY, unless=[Doubt.RIGHT])\ndef fine(g):\n    return g.runner >= 0"
    )
    [left_out] = verdict(race(claims=claims), "fine", players=2).exclusions
    assert left_out.trace is None


@pytest.mark.parametrize("engine", ["z3", "playouts", "graph", "hypothesis"])
def test_each_engine_finds_a_bug_alone(engine):
    workspace = race(LOST_CARD)
    found = verdict(workspace, "cards-stay", engines=(engine,), players=2)
    model = workspace.load("sample")
    assert (found.verdict, found.engine) == (Evidence.VIOLATED, engine)
    assert replay(model, found.trace).shows(model.properties["cards-stay"]) == 1


def test_a_bug_under_one_value_of_an_unknown_is_found():
    claims = "@fact(cites=Rule.ONLY)\ndef small_deck(g):\n    return len(g.pile) < 8"
    found = verdict(race(claims=claims), "small-deck", engines=("z3",))
    assert (found.verdict, found.trace.setup.unknowns) == (Evidence.VIOLATED, {"mix": (2, 2)})


def test_play_alone_is_too_little_for_a_property_that_needs_a_proof():
    found = verdict(race(), "cards-stay", engines=("playouts",))
    assert (found.verdict, found.is_ok()) == (Evidence.TESTED, False)
    assert "sampled readings" in str(found.scope)


def test_a_failed_induction_is_no_violation():
    # It holds because the runner stands only on even spaces, which no lemma says.
    claims = "@always(cites=Rule.ONLY)\ndef square(g):\n    return g.runner * g.runner != 49"
    evens = ("self.runner += spaces", "self.runner += 2")
    found = verdict(race(evens, claims=claims), "square", players=2, engines=("z3", "playouts"))
    assert found.verdict in (Evidence.BOUNDED, Evidence.TESTED)
    assert not found.is_ok()
    assert "induction fails at `run" in found.reason


def test_a_failed_built_in_proof_says_where_the_fault_lies(monkeypatch):
    crowded = race(("range(2, 4)", "range(2, 6)"))
    found = verdict(crowded, "no-empty-draw", players=4, engines=("z3",))
    assert found.verdict is Evidence.PROVED
    unaided = crowded.edited(PROPERTIES, "@lemma(cites=Rule.ONLY)\ndef one_card", "def _one_card")
    monkeypatch.setattr("verify.engines.smt.prover.strengthen", lambda *_: None)
    found = verdict(unaided, "no-empty-draw", players=4, engines=("z3",))
    assert "the step itself works" in found.reason


def test_a_property_may_ask_for_a_bounded_search():
    claims = "@always(cites=Rule.ONLY, needs=BOUNDED)\ndef low(g):\n    return g.runner < 39"
    found = verdict(race(claims=claims), "low", settings={"length": 40}, engines=("z3",))
    assert (found.verdict, str(found.scope.effort)) == (Evidence.BOUNDED, "12 moves")


def test_a_deep_violation_is_sought_on_purpose():
    slow = (
        "        self.runner += spaces",
        "        self.runner = self.runner + 1 if spaces == 2 else 0",
    )
    claims = "@always(cites=Rule.ONLY)\ndef near(g):\n    return g.runner < 35"
    plan = {"settings": {"length": 40}, "players": 2, "engines": ("playouts",)}
    found = verdict(race(slow, claims=claims), "near", **plan)
    assert (found.verdict, found.engine) == (Evidence.VIOLATED, "guided")


def test_a_goal_that_no_game_reaches_is_refuted():
    claims = "@possible(cites=Rule.ONLY)\ndef two_cards(g):\n    return len(g.hands[0]) == 2"
    found = verdict(race(claims=claims), "two-cards")
    assert (found.verdict, found.trace) == (Evidence.VIOLATED, None)
    assert "No game gets there" in found.reason


def test_a_goal_is_not_refuted_while_other_unknowns_may_reach_it():
    claims = "@possible(cites=Rule.ONLY)\ndef big(g):\n    return len(g.pile) == 8"
    assert verdict(race(claims=claims), "big").verdict is not Evidence.VIOLATED


def test_a_goal_is_not_refuted_by_a_narrower_plan():
    claims = "@possible(cites=Rule.ONLY)\ndef third(g):\n    return g.turn == 2"
    found = verdict(race(claims=claims), "third", players=2)
    assert (found.verdict, found.scope.players) == (Evidence.WITNESSED, (3,))


def test_a_search_outside_a_claims_scope_does_not_count_for_it():
    claims = "@always(cites=Rule.ONLY, unless=[Doubt.LEFT])\ndef idle(g):\n    return g.runner < 0"
    plan = {"engines": ("graph",), "settings": {"length": 40}}
    with mock.patch("verify.checking.exhaustion.MOST_SETUPS", 1):
        assert verdict(race(claims=claims), "idle", **plan).verdict is Evidence.UNKNOWN
    fixed = verdict(race(claims=claims), "idle", engines=("z3",), readings={"doubt": "left"})
    assert fixed.verdict is Evidence.UNKNOWN


def stored(workspace, *steps):
    model = workspace.load("sample")
    trace = Trace("sample", model.setup(), steps)
    files = {**workspace.files, "properties/witnesses/sample/a.json": trace_file.dumps(trace)}
    return Workspace(workspace.root, files)


@pytest.mark.parametrize(("spaces", "expected"), [(2, Evidence.WITNESSED), (7, Evidence.UNKNOWN)])
def test_a_stored_witness_counts_only_if_it_replays(spaces, expected):
    claims = "@possible(cites=Rule.ONLY)\ndef moved(g):\n    return g.runner > 0"
    draws = [Step("draw", {"card": card}) for card in ("red-1", "blue-1")]
    workspace = stored(race(claims=claims), *draws, Step("run", {"spaces": spaces}))
    found = verdict(workspace, "moved", engines=("reference",))
    assert found.verdict is expected
    assert ("no longer replay" in found.reason) == (expected is Evidence.UNKNOWN)


def test_a_stored_game_breaks_nothing_outside_the_plan():
    draws = [Step("draw", {"card": card}) for card in ("red-1", "blue-1")]
    runs = [Step("run", {"spaces": spaces}) for spaces in (1, 2, 2, 2, 2)]
    workspace = stored(race(), *draws, *runs)
    assert verdict(workspace, "runner-is-home", engines=("reference",)).exclusions[0].trace
    assert verdict(workspace, "runner-is-home", readings={"doubt": "left"}, players=2).is_ok()


def test_what_no_game_uses_is_listed():
    unused = (
        "    ONLY = clause",
        '    IDLE = clause("Unused.", at=("Rules", 2))\n    ONLY = clause',
    )
    found = verdict(race(unused), "every-clause-is-used", players=2, engines=("reference",))
    assert (found.verdict, found.is_ok()) == (Evidence.UNKNOWN, False)
    assert "No game has idle" in found.reason
