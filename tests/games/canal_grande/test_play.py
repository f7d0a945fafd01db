"""Whole games: random play, the policy, the endless play, and whether an ending stays in reach."""

import math

import pytest

from verify.engines.reference.replay import replay
from verify.results import trace_file

GAME = "canal-grande"
TINY = ["spies=0", "gondolas=0", "traitors=1", "round-actions=1", "phase-limit=1"]


def test_random_play_matches_the_figures_of_two_other_implementations(cli):
    played = cli("simulate", GAME, "--games=20000", "--jobs=1", "--json").json
    # Four standard errors of the difference to a run of 100,000 games, for each unit of deviation.
    error = 4 * math.hypot(20_000**-0.5, 100_000**-0.5)
    assert played["mean_score"] == pytest.approx([7.96, 7.98], abs=2.5 * error)
    assert played["win_share"] == pytest.approx([0.498, 0.502], abs=0.5 * error)
    endings = {"six-districts": 0.699, "four-of-a-district": 0.301, "stalemate": 0}
    assert played["endings"] == pytest.approx(endings, abs=0.46 * error)


def test_the_sensible_policy_beats_random_play_and_ends_its_games(cli):
    def shares(policies):
        played = cli("simulate", GAME, "--games=400", f"--policy={policies}", "--jobs=1", "--json")
        assert played.json["unfinished"] == 0
        return played.json["win_share"]

    assert shares("sensible,random")[0] > 0.9
    assert shares("random,sensible")[1] > 0.9
    assert min(shares("sensible")) > 0.35


def test_the_endless_play_is_a_whole_phase_of_traitors_and_doges(bundled):
    trace = trace_file.loads(bundled.files[f"properties/witnesses/{GAME}/endless-play.json"])
    run = replay(bundled.load(GAME), trace)
    assert run.legal
    loop = trace.steps[trace.loop_start :]
    shown = {step.arguments["card"] for step in loop if step.move in ("turn-up", "draw-and-show")}
    assert shown == {"traitor", "doge"}
    assert len(run.states[trace.loop_start].number_pile) == 14


@pytest.mark.parametrize(("full_set", "can_get_stuck"), [(2, False), (3, True)])
def test_an_ending_stays_in_reach_only_with_district_cards_to_spare(cli, full_set, can_get_stuck):
    """With 2 cards of each district and sets of 3, each player can take one district for good."""
    settings = [f"--set={one}" for one in (*TINY, f"full-set={full_set}")]
    graph = cli("explore", GAME, "--variant=mini", *settings, "--json").json
    assert graph["complete"]
    assert graph["loop"]
    assert (graph["trapped"] > 0) == can_get_stuck
