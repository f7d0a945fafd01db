"""`--from`, on a log and on a trace."""

import json
from pathlib import Path

import pytest

HAND = "game: kuhn-poker\ndeal king\ndeal jack\n0: check\n1: bet\ncall\nscores: 2, -2\n"


@pytest.fixture
def explore(cli, examples):
    def call(text, start, *arguments):
        Path("hand.log").write_text(text)
        return cli("-C", examples.root, "explore", "kuhn-poker", "--from", start, *arguments)

    return call


@pytest.mark.parametrize(("step", "states"), [("", 1), (":4", 3), (":2", 9)])
def test_a_log_starts_where_its_trace_does(cli, examples, explore, step, states):
    from_log = explore(HAND, f"hand.log{step}", "--json").json
    cli("-C", examples.root, "replay", "hand.log", "--out", "hand.json")
    assert (
        from_log["states"] == states == explore(HAND, f"hand.json{step}", "--json").json["states"]
    )


def test_the_log_need_not_name_the_game(explore):
    assert explore("deal king\ndeal jack", "hand.log", "--json").json["states"] == 9


@pytest.mark.parametrize(
    ("old", "new", "sound", "message"),
    [
        ("2, -2", "1, -1", 4, "hand.log:7: step 5: The log gives the scores as 1 and -1"),
        ("1: bet", "0: bet", 3, "hand.log:5: step 4: The log has seat 0 move"),
        ("jack", "king", 1, "hand.log:3: step 2: 'deal king' is illegal"),
    ],
)
def test_moves_and_claims_are_checked_up_to_the_step(explore, old, new, sound, message):
    text = HAND.replace(old, new)
    assert explore(text, f"hand.log:{sound}").status == 0
    done = explore(text, f"hand.log:{sound + 1}")
    assert done.status == 2
    assert message in done.err


def test_another_game_or_a_step_past_the_end_is_refused(explore):
    assert "not of kuhn-poker" in explore("game: tic-tac-toe", "hand.log").err
    assert "only 5 steps" in explore(HAND, "hand.log:6").err


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--reading", "best-crd=lowest", "Did you mean 'best-card'?"),
        ("--reading", "best-card=lowst", "Did you mean 'lowest'?"),
        ("--set", "chips=3", "Unknown setting 'chips'"),
        ("--unknown", "deck=3", "Unknown unknown 'deck'"),
    ],
)
def test_a_stale_trace_sheds_its_own_setup_but_no_option(
    cli, examples, explore, option, value, message
):
    trace = {"format": 1, "game": "kuhn-poker", "model": "old", "players": 2, "moves": []}
    text = json.dumps({**trace, "readings": {"gone": "yes"}})
    assert "gone=yes is left out" in explore(text, "hand.log").err
    assert explore(text, "hand.log", option, value).status == 2
    for files in (["hand.log"], ["hand.log", "hand.log"]):
        done = cli("-C", examples.root, "replay", *files, option, value)
        assert done.status == 2
        assert message in done.err
