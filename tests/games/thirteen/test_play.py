"""Whole games: the known figures of random play, the policy, and what can and cannot happen."""

import math

import pytest

from verify.engines.native.machine import Machine
from verify.engines.native.playouts import playouts
from verify.engines.reference.replay import replay
from verify.model.workspace import Workspace
from verify.results import trace_file

GAMES = 40_000
REFERENCE_GAMES = 100_000
"""Behind each figure from two separate implementations of the baseline."""
WITNESSES = Workspace.bundled().witnesses("thirteen")


@pytest.fixture(scope="module")
def model(bundled):
    return bundled.load("thirteen")


@pytest.fixture(scope="module")
def random_games(model):
    return playouts(Machine(model, model.setup(2)), 0, range(GAMES))


def about(figure, deviation, rounding):
    """Within three standard errors of the difference between the two samples."""
    error = deviation * math.sqrt(1 / GAMES + 1 / REFERENCE_GAMES)
    return pytest.approx(figure, abs=3 * error + rounding / 2)


def about_share(share):
    return about(share, math.sqrt(share * (1 - share)), 0.001)


def win_shares(games):
    return (games.winners / games.winners.sum(axis=1, keepdims=True)).mean(axis=0).tolist()


def test_random_play_agrees_with_the_known_figures(model, random_games):
    assert random_games.scores.mean(axis=0).tolist() == about([16.55, 16.54], 5.6, 0.01)
    assert win_shares(random_games) == about([0.501, 0.499], 0.5, 0.001)
    assert set(random_games.outcomes) == {1 + list(model.outcomes).index("last-bust")}


def test_two_players_tie_as_often_as_known(random_games):
    assert (random_games.scores[:, 0] == random_games.scores[:, 1]).mean() == about_share(0.038)
    assert random_games.winners.all(axis=1).mean() == about_share(0.002)


@pytest.mark.parametrize("seat", [0, 1])
def test_the_sensible_policy_beats_random_play(cli, seat):
    policies = ",".join("sensible" if one == seat else "random" for one in range(2))
    played = cli("simulate", "thirteen", "--policy", policies, "--games", 1000, "--json").json
    assert played["win_share"][seat] > 0.9


def test_sensible_players_finish_their_games(cli):
    played = cli("simulate", "thirteen", "--policy", "sensible", "--games", 1000, "--json").json
    assert played["endings"]["last-bust"] == 1


def stored(model, name):
    run = replay(model, trace_file.loads(WITNESSES[f"properties/witnesses/thirteen/{name}.json"]))
    assert run.legal
    assert model.variant_of(run.engine.setup) is None
    return run


@pytest.mark.parametrize("players", [3, 4, 5])
def test_the_pile_can_run_out_twice_in_the_default_game(model, players):
    run = stored(model, f"pile-out-twice-{players}-players")
    assert run.engine.setup == model.setup(players)
    assert run.engine.ending(run.states[-1]) == "pile-out-twice"


def test_reshuffling_every_time_allows_an_endless_game(model):
    run = stored(model, "endless-reshuffling")
    assert run.shows(model.properties["endless-reshuffling"]) is not None


def test_more_than_69_points_is_proved_impossible(cli):
    found = cli("find", "thirteen", "max(scores) > 69", "--jobs", 1, "--json")
    assert (found.status, found.json["status"]) == (1, "impossible")
