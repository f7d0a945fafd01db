"""What `verify.load` and the methods take, and what they say to the rest."""

from pathlib import Path

import numpy as np
import pytest

import verify
from tests.conftest import ROOT
from tests.helpers.planted import write_out
from tests.helpers.race import race
from verify import VerifyError
from verify.api.engines import engines_for

EXAMPLES = ROOT / "examples"


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return verify.load(race())


def test_a_workspace_of_one_game_stands_for_it(tmp_path):
    folder = write_out(race(), tmp_path)
    for given in (race(), folder, str(folder)):
        assert verify.load(given, players=3).setup().players == 3


def test_readings_are_ids_or_options(game):
    right = game.model.options("doubt")["right"]
    for readings in ({"doubt": "right"}, {"doubt": right}, right, [right], "doubt=right"):
        assert verify.load(race(), readings=readings).setup().readings == {"doubt": "right"}


def test_numpy_numbers_and_iterators_will_do():
    game = verify.load(race(), players=np.int64(3), unknowns={"mix": iter(np.array([2, 1]))})
    assert game.setup().unknowns == {"mix": (2, 1)}
    assert game.simulate(games=np.int32(5), engine="reference").to_json()["games"] == 5


def test_without_an_option_compare_takes_the_loaded_one(game):
    compared = verify.load(race(), readings={"doubt": "right"}).compare(games=10, jobs=1)
    assert (compared.reading, compared.baseline) == (("doubt", "right"), "left")
    assert game.compare(compared.reading, games=10, jobs=1).trace == compared.trace


def test_a_broken_game_is_noted_among_several_and_raised_alone(tmp_path):
    (write_out(race(), tmp_path) / "models/bad.py").write_text("import verify\n1 / 0")
    listed = verify.load_all(workspace=tmp_path).show()
    assert (listed.games, list(listed.broken), listed.exit_status) == (["sample"], ["bad"], 2)
    assert "bad.py:2" in str(listed)
    with pytest.raises(VerifyError, match=r"bad\.py:2"):
        verify.load("bad", workspace=tmp_path)


WRONG_CALLS = {
    "several games: connect-four": lambda _: verify.load(EXAMPLES),
    "Did you mean 'mau-mau'": lambda _: verify.load("maumau", workspace=EXAMPLES),
    "game takes a string or a path": lambda _: verify.load(7),
    "Derive it from verify.Game": lambda _: verify.load(dict),
    "workspace goes with the name": lambda _: verify.load(race(), workspace=EXAMPLES),
    "go with a Game class": lambda _: verify.load(race(), properties=[print]),
    "for 2 to 3 players": lambda _: verify.load(race(), players=9),
    "players takes a whole number, not '2'": lambda _: verify.load(race(), players="2"),
    "settings takes a dict from": lambda _: verify.load(race(), settings={"length": 3.5}),
    "unknowns takes a dict from": lambda _: verify.load(race(), unknowns={"mix": 1}),
    "readings takes ids such as": lambda _: verify.load(race(), readings=5),
    "two values": lambda _: verify.load(race(), readings=["doubt=left", "doubt=right"]),
    "Did you mean 'games'": lambda game: game.simulate(gmes=5),
    "It takes games=, policy=": lambda game: game.simulate(5),
    "games takes a whole number from 1 to": lambda game: game.simulate(games=0),
    "not True": lambda game: game.simulate(games=True),
    "seed takes a whole number from 0": lambda game: game.simulate(seed=-1),
    "one for each seat": lambda game: game.simulate(policy=["random"] * 3),
    "jobs takes": lambda game: game.check(jobs=0),
    "Unknown property of sample 'nope'": lambda game: game.check(property="nope", jobs=1),
    "precision takes a number from": lambda game: game.odds("over", precision=float("nan")),
    "sample takes True or False": lambda game: game.odds("over", sample=1000),
    "timeout takes a number above 0": lambda game: game.find("over", timeout=0),
    "expression takes a string": lambda game: game.find(lambda table: table.over),
    "Name a trace": lambda game: game.replay(),
    "Cannot read": lambda game: game.replay("missing.log"),
    "not of sample": lambda game: game.replay(ROOT / "tests/released/mau-mau/baseline.json"),
    "Did you mean 'guided'": lambda game: game.find("over", engine="guide"),
    "For explore, choose from: native, reference": lambda game: game.explore(engine="z3"),
    "no ordinary file": lambda game: game.check(junit=Path()),
}


@pytest.mark.parametrize("message", WRONG_CALLS)
def test_a_wrong_call_says_how_to_mend_it(game, message):
    with pytest.raises(VerifyError, match=message):
        WRONG_CALLS[message](game)


def test_a_game_that_breaks_down_raises_our_error():
    with pytest.raises(VerifyError, match="breaks down"):
        verify.load(race(("game.length + 1", "game.length"))).odds(ending="early")


def test_one_seats_replay_does_not_give_the_whole_game(game):
    with pytest.raises(VerifyError, match="the whole game"):
        game.replay(game.find("over").trace, seat=0).to_json()


@pytest.mark.parametrize("command", ["check", "find"])
def test_the_released_words_for_engines_still_count(command):
    assert engines_for(command, ["graph", "playouts"]) == {"exhaustive", "random", "guided"}


@pytest.mark.parametrize(("given", "named"), [("exhaustive", "graph"), ("guided", "playouts")])
def test_a_verdict_names_its_engine_as_released(game, given, named):
    [verdict] = game.check(property="cards-stay", engine=given, jobs=1).results
    assert verdict.engine == named


def test_a_table_starts_with_the_setup_and_rolls_by_its_seed():
    def played(seed):
        table = game.start(seed=seed)
        while not table.over:
            table.play(table.roll())
        return table.trace

    game = verify.load(race(), players=3, variant="mini")
    assert played(1).setup == game.setup()
    assert played(1) == played(1) and any(played(1) != played(seed) for seed in range(5))
