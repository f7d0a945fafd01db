"""After an edit of the properties, only the verdicts that it can change are found anew."""

import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.helpers.checks import check_game
from tests.helpers.race import FILE, PROPERTIES, race
from verify.checking import check
from verify.checking.plan import Plan
from verify.language.built_in import CLAUSES, ENDING_IN_REACH, FAULTS, NO_LOOP
from verify.language.claims import Evidence
from verify.model.workspace import Workspace
from verify.support import cache

PLAN = Plan(2)
NEW = "\n@always(cites=Rule.ONLY)\ndef runner_is_near(game):\n    return game.runner < 20\n"
FIRST = "@always(cites=Rule.ONLY)\ndef cards_stay"


@pytest.fixture(autouse=True)
def no_results(tmp_path, monkeypatch):
    usual = cache.cache_folder
    monkeypatch.setattr(cache, "cache_folder", lambda it: tmp_path if it == "proofs" else usual(it))


@pytest.fixture
def again(monkeypatch):
    """Checks one workspace and then another. Gives the ids that the second check has judged."""
    judged, weighed = [], check._weighed

    def noting(task, *rest):
        judged[:] = task.subjects
        return weighed(task, *rest)

    monkeypatch.setattr(check, "_weighed", noting)

    def run(before, after, plan=PLAN):
        check_game(before, "sample", plan)
        warm = check_game(after, "sample", plan)
        ids = set(judged)
        cold = check_game(after, "sample", replace(plan, use_cache=False))
        assert summary(warm) == summary(cold)
        return ids

    return run


def summary(checked):
    verdicts = [(it.property, it.verdict, it.where, it.text, it.vacuous) for it in checked.verdicts]
    return verdicts, checked.validation, checked.faults, checked.graph and checked.graph.states


def test_a_new_property_is_checked_alone_and_the_others_get_their_new_lines(again):
    assert again(race(), race().edited(PROPERTIES, FIRST, NEW + FIRST)) == {"runner-is-near"}


def test_a_new_property_that_is_false_is_violated(again):
    broken = race(claims=NEW.replace("20", "3"))
    assert again(race(), broken) == {"runner-is-near"}
    verdicts = check_game(broken, "sample", PLAN).verdicts
    assert [it.property for it in verdicts if it.verdict is Evidence.VIOLATED] == ["runner-is-near"]


def test_a_kept_trace_names_the_model_of_today():
    check_game(race(), "sample", PLAN)
    edited = race(("from enum", "# A race\nfrom enum"), claims=NEW)
    checked, model = check_game(edited, "sample", PLAN), edited.load("sample")
    [kept] = [it.trace for it in checked.verdicts if it.property == "second-seat-wins"]
    assert checked.reused and kept.model == model.fingerprint != race().load("sample").fingerprint


@pytest.mark.parametrize("weaker", ["True", "game.runner < 3"])
def test_what_a_proof_has_assumed_counts(again, weaker):
    edited = race().edited(PROPERTIES, "game.over or game.runner < game.length", weaker)
    judged = again(race(), edited)
    assert {"short-of-the-goal", "runner-is-home", *FAULTS, ENDING_IN_REACH} <= judged
    assert not {"cards-stay", "second-seat-wins"} & judged


def test_so_does_a_property_that_is_gone(again):
    assert set(FAULTS) <= again(race(claims=NEW), race())


def test_and_one_that_a_narrowed_check_has_only_assumed(again):
    plan = Plan(2, properties=tuple(FAULTS), engines=("z3",))
    assert again(race(claims=NEW), race(claims=NEW.replace("20", "21")), plan) == set(FAULTS)


def test_a_measure_bears_on_loops_and_a_fact_on_clauses(again):
    measure = "\n@terminates(cites=Rule.ONLY)\ndef ends(game):\n    return (20 - game.runner,)\n"
    fact = "\n@fact(cites=Rule.ONLY)\ndef is_long(game):\n    return game.length > 1\n"
    assert again(race(), race(claims=measure)) == {"ends", NO_LOOP, ENDING_IN_REACH}
    assert again(race(), race(claims=fact)) >= {"is-long", CLAUSES}


def test_what_is_not_proved_is_tried_again(again):
    hard = NEW.replace("near", "far").replace("< 20", "< 3 or len(game.pile) != 7")
    plan = Plan(2, engines=("playouts",))
    assert "runner-is-far" in again(race(claims=hard), race(claims=hard + NEW), plan)


def test_what_a_violation_has_cut_short_is_made_up_for(again):
    idle = NEW.replace("is_near", "is_idle").replace("< 20", "<= 30 or game.turn == 0")
    mended = race(claims=idle + NEW)
    again(race(claims=idle + NEW.replace("20", "2")), mended)
    assert any(one.vacuous for one in check_game(mended, "sample", PLAN).verdicts)


def test_the_order_of_lemmas_counts_though_only_a_lemma_assumes_them():
    first, second = (
        f"\n@lemma(cites=Rule.ONLY)\ndef below_{n}(game):\n    return game.runner < {n}\n"
        for n in (20, 30)
    )
    last = NEW.replace("Rule.ONLY", "Rule.ONLY, using=[below_30]")
    plan = Plan(2, properties=("runner-is-near",), engines=("z3",))
    before, after = race(claims=first + second + last), race(claims=second + first + last)
    check_game(before, "sample", plan)
    assert not check_game(after, "sample", plan).reused


def test_a_constant_of_one_property_counts(again, monkeypatch, tmp_path):
    files = race(claims="\nfrom house_rules import MOST\n" + NEW.replace("20", "MOST")).files
    workspaces = [Workspace(tmp_path, files, visit=str(most)) for most in (20, 3)]
    for workspace in workspaces:
        monkeypatch.setitem(sys.modules, "house_rules", SimpleNamespace(MOST=int(workspace.visit)))
        workspace.load("sample")
    assert "runner-is-near" in again(*workspaces)


@pytest.mark.parametrize(
    "edit", [("self.runner += spaces", "self.runner += spaces + 2"), ("moves the", "pushes the")]
)
def test_nothing_outlasts_an_edit_of_the_rules(edit):
    check_game(race(), "sample", PLAN)
    assert not check_game(race().edited(FILE, *edit), "sample", PLAN).reused


def test_a_report_takes_no_result_that_was_pieced_together():
    check_game(race(), "sample", PLAN)
    assert check_game(race(claims=NEW), "sample", PLAN).reused
    whole = check_game(race(claims=NEW), "sample", replace(PLAN, reuses_verdicts=False))
    assert not (whole.reused or whole.from_cache)
