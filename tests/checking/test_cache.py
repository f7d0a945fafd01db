"""An unchanged game comes from the cache, and a changed one never does."""

import sys
from collections import defaultdict
from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.helpers.checks import check_game
from tests.helpers.race import FILE, PROPERTIES, race
from verify.checking import cache as results
from verify.checking.findings import Task
from verify.checking.plan import Plan
from verify.language.claims import Evidence
from verify.model.workspace import Workspace

PLAN = Plan(2, properties=("cards-stay",), engines=("z3",))


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RULES_VERIFY_CACHE", str(tmp_path))
    return tmp_path / "proofs"


def test_the_second_run_gives_the_same_verdicts_from_the_cache():
    first, second = (check_game(race(), "sample", PLAN) for _ in range(2))
    assert (first.from_cache, second.from_cache) == (False, True)
    assert first.verdicts == second.verdicts
    assert not check_game(race(), "sample", replace(PLAN, use_cache=False)).from_cache
    assert not check_game(race(), "sample", replace(PLAN, players=3)).from_cache


@pytest.mark.parametrize(
    "edit",
    [
        (FILE, "self.pile.add(card, self.mix[card.suit is Suit.BLUE])", "self.pile.add(card)"),
        (PROPERTIES, "== game.mix[", "< game.mix["),
    ],
)
def test_an_edit_gets_no_stale_pass(edit):
    assert check_game(race(), "sample", PLAN).verdicts[0].is_ok()
    [verdict] = check_game(race().edited(*edit), "sample", PLAN).verdicts
    assert verdict.verdict is Evidence.VIOLATED


def test_a_constant_from_outside_the_workspace_counts(monkeypatch, tmp_path):
    files = race(
        ("from enum", "from house_rules import MISSING\nfrom enum"),
        ("is Suit.BLUE])", "is Suit.BLUE] - MISSING)"),
    ).files
    verdicts = []
    for missing in (0, 1):
        monkeypatch.setitem(sys.modules, "house_rules", SimpleNamespace(MISSING=missing))
        verdicts += check_game(Workspace(tmp_path / str(missing), files), "sample", PLAN).verdicts
    assert [one.verdict for one in verdicts] == [Evidence.PROVED, Evidence.VIOLATED]


def test_so_does_the_size_of_a_variant(monkeypatch, tmp_path):
    edits = ("from enum", "from house_rules import LENGTH\nfrom enum"), (": 3}}", ": LENGTH}}")
    from_cache = []
    for run, length in enumerate((3, 3, 4)):
        monkeypatch.setitem(sys.modules, "house_rules", SimpleNamespace(LENGTH=length))
        workspace = Workspace(tmp_path / str(run), race(*edits).files)
        from_cache.append(check_game(workspace, "sample", PLAN).from_cache)
    assert from_cache == [False, True, False]


def test_a_damaged_entry_is_proved_again(cache):
    check_game(race(), "sample", PLAN)
    for entry in cache.iterdir():
        entry.write_bytes(entry.read_bytes()[:-9])
    again = check_game(race(), "sample", PLAN)
    assert (again.from_cache, again.verdicts[0].is_ok()) == (False, True)


@pytest.mark.parametrize(("engine", "sizes"), [("z3", 1), ("graph", 2), ("reference", 2)])
def test_the_code_of_a_variant_counts_where_an_engine_may_play_it(monkeypatch, engine, sizes):
    hashed = []
    monkeypatch.setattr(results, "_code_digests", lambda it: hashed.append(it) or defaultdict(str))
    results.key(Task(race(), "sample", Plan(2, properties=("cards-stay",), engines=(engine,))))
    assert len(set(hashed)) == sizes
