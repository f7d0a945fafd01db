"""`verify replay` on one file."""

import json
import runpy
import shutil
from pathlib import Path

import pytest

from verify.players.spelling import read_move
from verify.results.trace import Step
from verify.support.errors import VerifyError

HAND = """\
game: kuhn-poker
deal king
deal jack
seat 0: check
seat 1: bet
call
scores: 2, -2
ending: showdown
winners: 0
"""


@pytest.fixture
def replay(cli, examples):
    def call(text, *arguments, name="hand.log", workspace=examples.root):
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return cli("-C", workspace, "replay", name, *arguments)

    return call


def test_a_legal_log_gives_its_result(replay):
    done = replay(HAND, "--json")
    wanted = {"legal": True, "steps": 5, "ending": "showdown", "scores": [2, -2], "winners": [0]}
    assert done.status == 0
    assert wanted.items() <= done.json.items()
    assert "4  Seat 1 bets one chip." in replay(HAND).out


def test_a_log_as_people_save_it_gives_the_same(replay):
    untidy = (
        "\ufeff# Sunday\r\n\r\n GAME :  Kuhn Poker \r\n1. 0: Deal(KING)\r\n2) deal\tJack # hm\r\n"
    )
    untidy += "0 : CHECK\r\nSeat 1:Bet\r\n call \r\nScores: 2 -2\r\nENDING: Showdown"
    assert replay(untidy, "--json", name="Züge vom Sonntag.TXT") == replay(HAND, "--json")


def test_an_illegal_move_comes_with_its_clause_and_the_legal_moves(replay):
    done = replay(HAND, "--reading", "bet-after-check=must-fold")
    assert done.status == 1
    assert "hand.log:6: step 5: 'call' is illegal: a player who has checked" in done.out
    assert "Clause answer (Betting, sentence 2)" in done.out
    assert "Legal here: fold" in done.out


@pytest.mark.parametrize(
    ("old", "new", "kind", "line", "steps"),
    [
        ("deal jack", "deal king", "move", 3, 1),
        ("seat 1: bet", "seat 0: bet", "mover", 5, 3),
        ("deal jack", "0: deal jack", "mover", 3, 1),
        ("2, -2", "1, -1", "scores", 7, 5),
        ("ending: showdown", "ending: fold", "ending", 8, 5),
        ("winners: 0", "winners: 0, 1", "winners", 9, 5),
        ("winners: 0", "seat 1: fold", "move", 9, 5),
    ],
)
def test_the_first_difference_is_found(replay, old, new, kind, line, steps):
    done = replay(HAND.replace(old, new), "--json")
    assert (done.status, done.json["legal"], done.json["steps"]) == (1, False, steps)
    assert (done.json["problem"]["kind"], done.json["problem"]["line"]) == (kind, line)


def test_a_log_that_fails_only_by_the_baseline_gets_its_reading(replay):
    lowest = HAND.replace("2, -2", "-2, 2").replace("winners: 0", "winners: 1")
    assert "fits another reading: --reading best-card=lowest" in replay(lowest).out


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "hand.log is empty"),
        ("deal king", "No game is named"),
        (HAND.replace("jack", "jock"), "hand.log:3: 'jock' is no card of the move deal. Did you"),
        (HAND.replace("call", "cal"), "hand.log:6: Unknown move 'cal'. Did you mean 'call'?"),
        (HAND.replace("call", "call 3"), "Write it as: call"),
        (HAND.replace("scores", "score"), "Did you mean 'scores'?"),
        (HAND.replace("2, -2", "2.0"), "'2.0' is not a whole number"),
        (HAND + HAND, "hand.log:10: `game:` belongs before the moves"),
        ("players: 2\nplayers: 3\n" + HAND, "two values"),
        (HAND + "x" * 501, "at most 500 characters"),
        (HAND + "bet\n" * 20_000, "limit of 20,000 moves"),
        (HAND.encode("utf-16"), "Save it as UTF-8"),
        (HAND + "\x1b[2J[red]", "Unknown move '\ufffd[2j[red]'"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_bad_log_is_refused_with_its_line(replay, text, message):
    done = replay(text)
    assert done.status == 2
    assert message in done.err


def test_the_table_at_a_step_as_one_seat_sees_it(replay):
    assert "[king]" in replay(HAND, "--at", 3).out
    seen = replay(HAND, "--at", 3, "--seat", 1).out
    assert "[jack]" in seen
    assert "king" not in seen.replace("checking", "")
    assert "bets" not in seen
    assert replay(HAND, "--at", 6).status == replay(HAND, "--seat", 2).status == 2


def test_a_log_becomes_a_trace_and_no_file_is_overwritten(replay):
    first = replay(HAND, "--out", "hand.json", "--json")
    assert replay(Path("hand.json").read_text(), "--json", name="copy.json") == first
    for option in ("--out", "--test"):
        assert "left as it is" in replay(HAND, option, "hand.json").err


def run_written_test(path):
    runpy.run_path(path)["test_kuhn_poker_replays"]()


def test_a_regression_test_follows_the_model(replay, examples, tmp_path):
    shutil.copytree(examples.root, own := tmp_path / "mine")
    model = own / "models/kuhn_poker.py"
    sound = model.read_text()
    replay(HAND, "--test", "mine/tests/test_good.py", workspace=own)
    replay(HAND.replace("jack", "king"), "--test", "test_refused.py", workspace=own)
    run_written_test("mine/tests/test_good.py")
    run_written_test("test_refused.py")

    model.write_text(sound.replace("= -self.stakes[loser]", "= -1"))
    assert "breaks chips-are-conserved" in replay(HAND, "--test", "test_bug.py", workspace=own).out
    for path in ("mine/tests/test_good.py", "test_bug.py"):
        with pytest.raises(AssertionError):
            run_written_test(path)
    model.write_text(sound)
    run_written_test("test_bug.py")


@pytest.mark.parametrize("game", ["thirteen", "druids", "canal-grande"])
def test_every_move_reads_back_as_it_is_written(bundled, game):
    model = bundled.load(game)
    shape = model.shape(model.setup())
    for action in shape.actions:
        assert read_move(shape, str(Step.of(action))) is action


def test_a_subset_is_typed_in_any_order_but_without_repeats(bundled):
    model = bundled.load("canal-grande")
    shape = model.shape(model.setup())
    assert read_move(shape, "Split 7, 2 3").arguments == (frozenset({2, 3, 7}),)
    with pytest.raises(VerifyError):
        read_move(shape, "split 2,2")


def test_a_folder_lists_what_each_log_breaks(cli, examples, tmp_path):
    shutil.copytree(examples.root, own := tmp_path / "mine")
    model = own / "models/kuhn_poker.py"
    model.write_text(model.read_text().replace("= -self.stakes[loser]", "= -1"))
    Path("logs").mkdir()
    start = "game: kuhn-poker\ndeal king\ndeal jack\nbet\n"
    Path("logs/called.log").write_text(start + "call")
    Path("logs/folded.log").write_text(start + "fold")
    Path("logs/overrun.log").write_text(start + "call\nfold")
    alone = cli("-C", own, "replay", "logs/called.log", "--json").json["broken"]
    assert alone["chips-are-conserved"] == 4
    broken = cli("-C", own, "replay", "logs", "--json").json["broken"]
    assert broken == {"logs/called.log": alone, "logs/overrun.log": alone}
    done = cli("-C", own, "replay", "logs/called.log", "logs/folded.log")
    assert done.status == 0
    assert "logs/called.log: step 4 breaks chips-are-conserved" in done.out


def stale_trace(move, **others):
    head = {"format": 1, "game": "kuhn-poker", "model": "old", "players": 2}
    return json.dumps({**head, "moves": [{"move": move}], **others})


@pytest.mark.parametrize("code", ["\x1b[2J", "\x9b2J", "\u202e", "\u2066", "\x07", "\n"])
def test_no_control_code_reaches_the_terminal(replay, cli, examples, code):
    odd = f"a{code}b"
    texts = [HAND + "fold", stale_trace(odd, readings={odd: odd}), stale_trace("", **{odd: 1})]
    texts += [HAND + line.format(odd) for line in ("{}", "deal {}", "{}: bet", "scores: {}")]
    for text in ("", b"\xff", *texts):
        for done in (
            replay(text, name=f"{odd}.log"),
            cli("-C", examples.root, "replay", "."),
            cli("-C", examples.root, "play", "kuhn-poker", "--from", f"{odd}.log:99"),
        ):
            shown = done.out + done.err
            assert "a\ufffd" in shown
            assert odd.lower() not in shown.lower()
            assert shown.replace("\n", "").isprintable()


def test_no_text_of_a_trace_gets_into_a_test(replay):
    replay(stale_trace('""" + injected + """'), "--test", "test_stale.py")
    assert "injected" not in Path("test_stale.py").read_text()
    run_written_test("test_stale.py")
