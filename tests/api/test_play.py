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
