import io
import sys

import pytest

import verify


@pytest.fixture
def kuhn(examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return verify.load("kuhn-poker", workspace=examples)


def test_a_callable_takes_a_seat_and_sees_only_its_view(kuhn):
    seen = []

    def folder(view, legal):
        seen.append(view)
        return "fold"

    table = kuhn.play(players={1: folder}, lines=["deal jack", "deal king", "bet"])
    assert (table.ending, table.scores) == ("fold", [1, -1])
    assert seen == [table.undo().view(1)]
    assert table.play("call").scores == [-2, 2]


def test_a_bot_that_errs_is_named_and_the_prompt_goes_on(kuhn, capsys):
    table = kuhn.play(seat=0, policy=lambda view, legal: "check", seed=1, lines=["bet", "story"])
    assert "in seat 1 gave 'check', which is not a legal move" in capsys.readouterr().out
    assert table.mover == 1


def test_without_a_terminal_it_asks_for_input_and_can_search(kuhn, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("odds --ending fold\nodds --nope\ndeal king\n"))
    assert len(kuhn.play().trace.steps) == 1
    shown = capsys.readouterr().out
    assert "37.5%" in shown and "takes EXPR or --ending ID" in shown


def test_a_callable_takes_a_seat_in_simulate_and_odds(kuhn):
    def last(view, legal):
        return legal[-1]

    assert kuhn.simulate(games=20, policy=last).mean_score == [1, -1]
    folds = kuhn.odds(ending="fold", policy=["random", last], precision=0.1)
    assert 0.6 < folds.probability < 0.9 and "random,last" in folds.to_json()["scope"]


def test_each_start_is_a_new_table_with_its_own_dice(kuhn):
    deals = [str(kuhn.start(seed).play("deal king").roll()) for seed in (*range(8), 0)]
    assert set(deals) == {"deal jack", "deal queen"} and deals[0] == deals[-1]
    with pytest.raises(verify.VerifyError, match="seed takes a whole number"):
        kuhn.start("1")
