"""Whole games: the figures of random play, the policy, and how soon the gem pile runs out."""

import math

import pytest

from tests.games.druids.tables import Table


def simulate(cli, games, *options):
    call = cli("simulate", "druids", "--games", games, "--jobs", 1, "--json", *options)
    assert call.status == 0
    return call.json


def test_random_play_agrees_with_two_other_implementations(cli):
    """Their figures come from 100,000 games. The tolerance is four standard errors."""
    games = 20_000
    result = simulate(cli, games)

    def near(expected, deviation):
        return pytest.approx(expected, abs=4 * deviation * math.sqrt(1 / games + 1 / 100_000))

    assert result["mean_score"] == near([11.50, 11.22], 8.1)
    assert result["win_share"] == near([0.510, 0.490], 0.5)
    assert result["endings"]["lapped"] == near(0.026, math.sqrt(0.026 * 0.974))
    assert result["endings"]["eleventh-scoring"] == near(0.974, math.sqrt(0.026 * 0.974))


@pytest.mark.parametrize(("policies", "seat"), [("sensible,random", 0), ("random,sensible", 1)])
def test_the_policy_beats_random_play_from_either_seat(cli, policies, seat):
    assert simulate(cli, 500, "--policy", policies)["win_share"][seat] > 0.95


@pytest.mark.parametrize("reading", ["no-legal-pair=lay-what-you-can", "refill-duty=may-stop"])
def test_the_policy_ends_its_games_by_scoring(cli, reading):
    result = simulate(cli, 500, "--policy", "sensible", "--reading", reading)
    assert result["unfinished"] == 0
    assert result["endings"]["no-legal-pair"] == 0


@pytest.mark.parametrize(("players", "turn"), [(4, 19), (3, 21), (2, 23)])
def test_two_gems_a_turn_empty_the_pile_on_this_turn(players, turn):
    """No game does it sooner: that is the property `two-gems-a-turn-at-most`."""
    table = Table(players=players)
    for _ in range(turn - 1):
        table.turn()
    assert table.game.pile
    assert not table.turn().game.pile
