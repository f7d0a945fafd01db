"""`--from` with typed moves, and with a typed position."""

import re
from pathlib import Path

import pytest

import verify
from verify.engines.reference.replay import replay
from verify.results import trace_file
from verify.search import reaching, typed_position
from verify.search.effort import Budget
from verify.support.errors import VerifyError


@pytest.fixture
def load(examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda name, **setup: verify.load(name, workspace=examples, **setup)


@pytest.fixture
def kuhn(load):
    return load("kuhn-poker")


@pytest.fixture
def ask(cli, examples):
    return lambda *words: cli("-C", examples.root, *words)


def moves_of(run):
    return "; ".join(map(str, run.trace.steps))


@pytest.mark.parametrize(
    "start",
    [
        "deal king; deal jack; check",
        "Deal King, deal(jack), seat 0: check;",
        "game: kuhn-poker\n1. deal king\n2. deal jack  # low\n3. check",
        "hands[0] = king; hands[1] = jack; mover = 1; step = open",
        "Hands = [King] / [Card.JACK], checked = yes no",
        "hands[seat 0]: king; deck = queen; checked[0]",
        "deal king; rank(1) = 1; check",
        "deck = queen, ...; hands[0] = king; len(hands[1]) > 0; 0: check",
        "first.log:1; hands[1] = jack; check",
        "typed.txt",
    ],
)
def test_each_way_to_say_it_gives_the_same_game(kuhn, start):
    Path("first.log").write_text("deal king\ndeal queen\n")
    saved = "\ufeff# My hand\r\nhands[0] = king  # mine\r\nhands[1] = jack\r\ncheck\r\n"
    Path("typed.txt").write_bytes(saved.encode())
    assert moves_of(kuhn.position(start)) == "deal king; deal jack; check"


def test_what_is_left_out_stays_undealt_if_it_can(ask):
    call = ask("odds", "kuhn-poker", "ended() and wins(0)", "--from", "hands[0] = queen")
    assert call.out.startswith("56.25%")
    assert "in 1 move" in call.err and "turn = 1; deck = jack, king" in call.err


def test_a_trace_that_is_found_from_a_position_replays_from_the_set_up(ask, examples):
    start = "grid = xx. / oo. / ...; mover = 0"
    found = ask("find", "tic-tac-toe", "score(0) == 1", "--from", start, "--json").json
    run = replay(examples.load("tic-tac-toe"), trace_file.read(Path(found["trace"])))
    assert run.legal and moves_of(run).endswith("mark 0 2") and len(run.actions) == 5
    assert repr(run.states[4].grid[2]) == "[None, None, None]"


def test_a_seat_at_the_prompt_is_not_told_the_cards_that_were_filled_in(kuhn, capsys):
    dealt = set()
    for seed in range(6):
        table = kuhn.play(seat=0, seed=seed, start="hands[0] = queen; mover = 0", lines=[])
        dealt.add(str(table.trace.steps[1]))
    said = "".join(capsys.readouterr())
    assert dealt == {"deal jack", "deal king"}
    assert not {"jack", "king"} & set(re.findall(r"\w+", said)) and "hands[1]" not in said


def test_a_state_between_automatic_steps_is_no_position(kuhn):
    assert kuhn.find("step is Step.SHOWDOWN and not over").status == "found"
    with pytest.raises(VerifyError, match="No game reaches this position: all 58"):
        kuhn.position("step = showdown; not over")


@pytest.mark.usefixtures("load")
def test_rows_keep_their_order_and_may_be_open_at_one_end():
    game = verify.load("thirteen", variant="mini", settings={"bust-at": 13})
    cards = [str(card) for card in game.position(None).states[0].pile if card.value][:2]
    state = game.position(f"rows[0] = {cards[1]}, {cards[0]}").states[-1]
    assert [str(card) for card in state.rows[0]] == cards[::-1]
    state = game.position(f"rows[1] = ..., ?, {cards[0]}").states[-1]
    assert len(state.rows[1]) >= 2 and str(state.rows[1][-1]) == cards[0]


@pytest.mark.parametrize(
    ("start", "message"),
    [
        (" ; ", "--from is empty"),
        ("hand.log", "Cannot read hand.log"),
        ("check.json:3; bet", "Cannot read check.json"),
        ("dael king", "Did you mean 'deal'? Nor is there such a file."),
        ("hands[0] = king; deal king", "part 2: step 2: 'deal king' is illegal"),
        ("hands[0] = king; players: 2", "belongs at the very start"),
        ("game: tic-tac-toe; mark 0 0", "not of kuhn-poker"),
        ("hand[0] = king", "Did you mean 'hands'?"),
        ("hands[0] = kign", "'kign' is no Card. Did you mean 'king'?"),
        ("hands[0] =", "The value is missing"),
        ("hands[2] = king", "hands has the positions 0 to 1, not '2'"),
        ("stakes = 1, 5", "stakes[1] would be 5, but must be 0 to 2"),
        ("stakes = 1, 1, 1", "must be 2 values of stakes"),
        ("checked[0] = maybe", "Unknown truth 'maybe'"),
        ("mover = 2", "The seats are 0 to 1, not 2"),
        ("turn = 0; turn = 1", "turn is given two values"),
        ("hands[0] = 2 x king", "holds at most 1 × king"),
        ("hands = king / king", "2 × king (hands[0] and hands[1]), but the game is played with 1"),
        ("turn = 0;" * 501, "at most 500 parts"),
        ("deal king; hands[0] = jack", "No game reaches this position after these moves"),
    ],
)
def test_a_bad_start_says_what_is_wrong(kuhn, start, message):
    with pytest.raises(VerifyError) as refusal:
        kuhn.position(start)
    assert message in str(refusal.value)


def test_a_log_with_a_slip_keeps_the_error_of_a_log(kuhn):
    Path("hand.log").write_text("reading: best-card=lowest\ndael(king)\n")
    with pytest.raises(VerifyError, match=r"hand\.log:2: Unknown move"):
        kuhn.position("hand.log")


def test_a_broken_invariant_is_named(kuhn, monkeypatch):
    monkeypatch.setattr(reaching, "PROOF", Budget(1, None, ("z3",)))
    with pytest.raises(VerifyError, match=r"Z3 proves it from .*\n.*No component of the box"):
        kuhn.position("deck = none; hands = none / none; shown = none / none")


def test_a_position_that_is_not_found_is_not_called_impossible(kuhn, monkeypatch):
    monkeypatch.setattr(reaching, "PATIENCE", 10)
    monkeypatch.setattr(typed_position, "SECONDS", 0)
    with pytest.raises(VerifyError, match="though there may be one") as refusal:
        kuhn.position("stakes[0] = 1; hands[0] = king, jack")
    assert "misses: hands[0] = king, jack\n" in str(refusal.value)
    assert kuhn.position(str(refusal.value).rpartition(" ")[2]).legal
