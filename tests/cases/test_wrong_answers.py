"""Models that once got a false proof or a wrong answer. Each now gets the right one."""

import shutil
from pathlib import Path

import pytest

CASES = Path(__file__).parent


@pytest.fixture
def case(cli):
    return lambda *words: cli("-C", CASES, *words, "--jobs", 1, "--json")


def verdicts(done):
    return {one["property"]: one for one in done.json["results"]}


@pytest.mark.parametrize("engines", [(), ("--engine", "z3")])
@pytest.mark.parametrize(
    ("game", "id", "last_step"),
    [
        ("joker", "at-most-one-point", "99 is drawn, and scores on a 77"),
        ("reason", "no-empty-draw", "row has no card at position -1"),
        ("counter", "never-five", "3 is thrown"),
        ("huge", "big", "777 is thrown"),
    ],
)
def test_it_is_violated(cli, case, game, id, last_step, engines):
    done = case("check", game, "--property", id, *engines)
    assert (done.status, verdicts(done)[id]["verdict"]) == (1, "violated")
    assert last_step in cli("-C", CASES, "replay", verdicts(done)[id]["trace"]).out


def test_the_joker_is_found(case):
    assert case("find", "joker", "total == 50").json["status"] == "found"


@pytest.mark.parametrize(
    ("command", "file", "line", "reason"),
    [
        (("check", "cached"), "properties/cached.py", "game.is_fair", "a cached_property"),
        (("odds", "wild", "hit"), "models/wild.py", "a.colour == b.colour", "own idea of =="),
        (("check", "flags"), "models/flags.py", "if card.power", "cannot be this Power"),
        (("check", "backwards"), "models/backwards.py", "reversed(Card)", "cannot reverse"),
        (("check", "vacuous"), "properties/vacuous.py", "def forgot_decorator", "not marked"),
    ],
)
def test_it_is_refused_at_its_line(case, command, file, line, reason):
    done = case(*command)
    lines = (CASES / file).read_text().splitlines()
    [number] = [n for n, text in enumerate(lines, 1) if line in text]
    assert done.status == 2
    assert f"{file}:{number}: " in done.json["error"]
    assert reason in done.json["error"]
    assert "Fix: " in done.json["error"]


@pytest.mark.parametrize(
    ("kept", "status", "said"),
    [
        ("uncalled_helper", 2, "is_small is always true, since it is not called"),
        ("returns_number", 2, "gives a number, and not a truth"),
        ("never_reached", 0, "never-reached holds, but it is vacuous"),
    ],
)
def test_no_empty_claim_passes_in_silence(cli, kept, status, said):
    head, *claims = (CASES / "properties/vacuous.py").read_text().split("\n\n\n")
    for folder in ("models", "properties"):
        Path(folder).mkdir()
    shutil.copy(CASES / "models/vacuous.py", "models")
    [claim] = [one for one in claims if kept in one]
    Path("properties/vacuous.py").write_text(f"{head}\n{claim}\n")
    done = cli("check", "--jobs", 1)
    assert done.status == status
    assert said in done.out + done.err


def test_every_state_at_full_size_is_as_good_as_a_proof(case):
    done = case("check", "opening")
    played = verdicts(done)["all-is-played"]
    assert (done.status, played["verdict"], played["needs"]) == (0, "exhausted", "proved")


def test_a_move_that_can_never_be_made_is_named(case):
    done = case("check", "wide", "--property", "every-move-is-played")
    assert done.status == 1
    assert "can never be made" in verdicts(done)["every-move-is-played"]["reason"]
