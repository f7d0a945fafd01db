"""Driving `verify play`, through a pipe and through the terminal library."""

import io
import sys
from pathlib import Path

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from verify.api import page
from verify.api.prompt.lines import completions, typed_lines
from verify.api.prompt.prompt import Prompt
from verify.api.prompt.screen import Screen
from verify.api.prompt.session import Session
from verify.logs import replay_log
from verify.players.policies import RANDOM
from verify.results import trace_file

DEAL = "deal king", "deal jack"


@pytest.fixture
def play(cli, examples, monkeypatch):
    def call(*lines, game="kuhn-poker", options=()):
        stdin = io.TextIOWrapper(io.BytesIO("\n".join(lines).encode()))
        monkeypatch.setattr(sys, "stdin", stdin)
        workspace = ("-C", examples.root) if game in examples.games else ()
        done = cli(*workspace, "play", game, "--seed", 1, *options)
        assert done.status == 0, done.err
        return " ".join(done.out.split())

    return call


def saved_moves(name="game.json"):
    return [str(step) for step in trace_file.read(Path(name)).steps]


def prompt_after(log, workspace, seat=None):
    session = Session(replay_log(log, workspace.root).run, 1, RANDOM, None, seat=seat)
    return Prompt(Screen(session, page.console()), workspace, None, None)


def test_moves_by_name_and_number_with_undo_save_and_load(play):
    shown = play("Deal King", "1", "bet", "undo", "check", "save game.json", "save game.json")
    assert "Taken back: 3 Seat 0 bets one chip." in shown
    assert "game.json exists and is left as it is" in shown
    assert saved_moves() == [*DEAL, "check"]
    assert "Seat 0 wins" in play("load game.json", "check")
    assert "Seat 0 bets" in play("bet", options=("--from", "game.json:2"))


def test_chance_is_listed_with_its_odds_and_can_be_left_to_luck(play):
    assert "deal king Seat 0 is dealt king. 1/3" in play("roll", "save game.json")
    assert len(saved_moves()) == 2


def test_why_gives_the_guard_and_the_clause(play):
    options = ("--reading", "bet-after-check=must-fold")
    shown = play(*DEAL, "check", "bet", "why call", "why fold", options=options)
    assert "'call' is illegal: a player who has checked has already acted." in shown
    assert "answer (Betting, sentence 2)" in shown
    assert "require(not is_barred" in shown
    assert "'fold' is legal." in shown


def test_a_question_is_announced_only_where_the_options_part(play):
    shown = play(*DEAL, "check", "bet", "call")
    assert "bet-after-check arises in step 4" in shown
    assert "Under must-fold: The player has to fold. 'call' would be illegal." in shown
    assert "Seat 1 wins; the scores are -2 and 2" in shown
    assert "arises" not in play(*DEAL, "bet", "fold")


def test_a_bot_moves_by_its_policy_and_undo_goes_back_past_it(play):
    play(*DEAL, "bet", "save game.json", "undo", "save back.json", options=("--bot", 1))
    assert saved_moves() == [*DEAL, "bet", "fold"]
    assert saved_moves("back.json") == list(DEAL)


def test_find_and_odds_start_from_the_position(play):
    shown = play(*DEAL, "bet", "odds --ending fold", "find scores[1] > 0", "find stakez[0] > 0")
    assert "50" in shown.partition("odds --ending fold")[2]
    assert "impossible" in shown.lower()
    assert "Did you mean 'stakes'" in shown


@pytest.mark.parametrize(
    "line",
    ["[red]x", "0", "9" * 5000, "²", "deal", "why", "auto x", "view 7", "save", "load .", "/"],
    ids=lambda line: line[:10],
)
def test_a_bad_line_changes_nothing(play, line):
    play(DEAL[0], line, DEAL[1], "save game.json")
    assert saved_moves() == list(DEAL)


PROBES = (
    *("table", "moves", "hint", "story", "questions", "undo", "roll", "why deal queen"),
    *("why deal jack", "deal queen", "why call", "find scores[0] > 0", "odds --ending fold"),
)


@pytest.mark.parametrize(
    ("game", "log", "secrets"),
    [
        ("kuhn-poker", "deal king\ndeal {}\ncheck\nbet", ("jack", "queen")),
        ("thirteen", "players: 2\ncount-off gift\ncount-off {}\nturn-up gift", ("hand", "plus-1")),
    ],
)
def test_a_seat_cannot_tell_games_apart_that_differ_in_a_hidden_card(
    play, examples, bundled, game, log, secrets
):
    def seen(secret, seat):
        text = f"game: {game}\n{log.format(secret)}"
        workspace = examples if game in examples.games else bundled
        trace = replay_log(text, workspace.root).run.trace
        Path("start.json").write_text(trace_file.dumps(trace))
        prompt = prompt_after(text, workspace, 0)
        offers = [list(completions(prompt, start)) for start in ("", "deal ", "why ", "turn-up ")]
        probes = (*PROBES, "undo anyway") if seat else ("table",)
        return play(*probes, game=game, options=("--from", "start.json", *seat)), offers

    first, second = secrets
    assert seen(first, ("--seat", 0)) == seen(second, ("--seat", 0))
    assert seen(first, ()) != seen(second, ())


def test_a_seat_hears_of_questions_once_the_game_is_over(play):
    shown = play(*DEAL, "check", "view 1", "bet", "questions", options=("--policy", "sensible"))
    during, _, after = shown.partition("of the questions arose")
    assert "arises" not in during
    assert "bet-after-check arises in step 4" in after


def test_a_seat_cannot_undo_unawares_what_showed_it_a_card(play):
    shown = play("auto all", "undo", "undo anyway", options=("--seat", 0))
    assert "may have told you about hidden cards" in shown
    assert shown.count("Taken back") == 1
    assert "Taken back" in play("1", "undo", game="tic-tac-toe", options=("--seat", 0))


@pytest.mark.parametrize("game", ["thirteen", "druids", "canal-grande"])
def test_each_bundled_game_plays_to_its_end(play, cli, game):
    assert "The game is over" in play(
        "auto all", "save game.json", game=game, options=("--seat", 1)
    )
    assert cli("replay", "game.json", "--json").json["ending"]


def test_at_a_terminal_enter_rolls_and_ctrl_c_drops_the_line(examples):
    prompt = prompt_after("game: kuhn-poker", examples)
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        keys.send_text("\rcheck\rbet\x03check\r\x04")
        prompt.run(typed_lines(prompt))
    assert [step.move for step in prompt.session.trace.steps] == ["deal"] * 2 + ["check"] * 2


def test_completion_goes_a_word_at_a_time(examples):
    prompt = prompt_after("game: kuhn-poker\ndeal king", examples)
    assert list(completions(prompt, "de")) == ["deal "]
    assert list(completions(prompt, "deal ")) == ["jack", "queen"]
    assert list(completions(prompt, "why c")) == ["check", "call"]


def test_a_part_of_a_move_is_taken_if_it_fits_just_one_legal_move(play):
    shown = play("roll", "lay", "lay queen", "lay jack", "save game.json", game="mau-mau")
    assert "'lay' fits 2 legal moves" in shown
    assert "'queen' is no card of the move lay" in shown
    assert saved_moves()[11:] == ["lay jack-of-hearts"]


def test_no_mark_in_a_typed_move_is_dropped(play):
    shown = play(
        "mark 1 −1", "mark ±1 1", "mark ~1", "mark 0 ２", "save game.json", game="tic-tac-toe"
    )
    assert "PLUS-MINUS SIGN" in shown
    assert saved_moves() == ["mark 0 2"]


def test_a_log_that_does_not_load_gets_a_command_with_the_workspace(play, examples):
    Path("my game.log").write_text("deal king\ndeal king")
    assert f"verify -C {examples.root} replay 'my game.log'" in play("load my game.log")
