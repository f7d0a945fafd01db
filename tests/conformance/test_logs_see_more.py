"""Offered moves in logs, the test of their chance moves, and unfinished games."""

import math
import random
from pathlib import Path

import pytest

from verify.conformance import fairness
from verify.conformance.fairness import ChanceTally
from verify.conformance.judge import judge
from verify.conformance.log import read_log
from verify.support.errors import VerifyError

CARDS = ["jack", "queen", "king"]
BET = "game: kuhn-poker\ndeal king\ndeal jack\ncheck\nbet\n"


@pytest.mark.parametrize(
    "lines",
    [
        "legal: call; fold",
        "Legal: Fold, Call.",
        "legal: call;\nlegal: fold",
        "legal: " + "call; fold; " * 99,
    ],
    ids=lambda lines: lines[:20],
)
def test_the_legal_moves_may_be_listed(examples, lines):
    log = read_log(f"{BET}{lines}\nfold\nlegal: none", "log", examples)
    assert [len(claim.value) for claim in log.claims] == [2, 0]
    assert judge(log).problem is None


@pytest.mark.parametrize(
    ("lines", "kind", "words"),
    [
        ("legal: fold", "missing-move", "does not offer 'call'"),
        ("legal: call; fold; bet", "illegal-move", "offers 'bet', which is illegal"),
        ("legal: none", "ending", "the game goes on"),
        ("fold\nlegal: call", "ending", "the game is over"),
    ],
)
def test_a_wrong_offer_is_found(examples, lines, kind, words):
    problem = judge(read_log(BET + lines, "log", examples)).problem
    assert (problem.kind, problem.line) == (kind, 6 + lines.count("\n"))
    assert words in problem.text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("legal:", "legal: none"),
        ("legal: cal", "Did you mean"),
        ("offered: call", "after `legal:`"),
    ],
)
def test_a_bad_list_is_refused(examples, line, message):
    with pytest.raises(VerifyError, match=f"log:6: .*{message}"):
        read_log(BET + line, "log", examples)


def test_commas_within_a_move_do_not_part_it(examples):
    squares = ", ".join(f"mark({row}, {column})" for row in range(3) for column in range(3))
    assert judge(read_log(f"game: tic-tac-toe\nlegal: {squares}", "log", examples)).problem is None


def test_an_offer_settles_a_reading_and_unfinished_games_are_counted(cli, examples):
    Path("a.log").write_text(BET + "legal: fold\nfold")
    Path("b.log").write_text(BET)
    done = cli("-C", examples.root, "replay", ".", "--json")
    assert (done.status, done.json["readings"]["bet-after-check"]) == (0, ["must-fold"])
    assert done.json["unfinished"] == ["b.log"]
    assert "Left unfinished: 1 of 2 games (b.log)" in cli("-C", examples.root, "replay", ".").out


def test_no_winners_in_a_draw_gets_its_cause(examples):
    marks = "".join(f"mark {n // 3} {n % 3}\n" for n in (0, 1, 2, 4, 3, 5, 7, 6, 8))
    problem = judge(read_log(f"game: tic-tac-toe\n{marks}winners: none", "log", examples)).problem
    assert "the model has 0 and 1. In a draw the seats that are level share the win" in problem.text


def fair(luck):
    return luck.sample(CARDS, 2)


def king_for_seat_1(luck):
    """Each card is dealt about as often as it should be, but not to each seat."""
    cards = fair(luck)
    return cards[::-1] if cards[0] == "king" and luck.random() < 0.7 else cards


def deals(shuffle, count, seed=0):
    luck = random.Random(seed)
    return ["game: kuhn-poker\ndeal {}\ndeal {}".format(*shuffle(luck)) for _ in range(count)]


def test_a_biased_shuffle_fails_a_folder_unless_it_is_staged(cli, examples):
    for number, text in enumerate(deals(king_for_seat_1, 150)):
        Path(f"{number}.log").write_text(text)
    done = cli("-C", examples.root, "replay", ".")
    assert done.status == 1 and "All 150 logs are legal" in done.out
    assert "'deal king' came" in done.out and "at most 1 of 1,000 folders" in done.out
    assert cli("-C", examples.root, "replay", ".", "--staged").status == 0


def test_the_bets_are_worth_one_on_average_which_bounds_the_false_alarms(examples, monkeypatch):
    """Exactly, over all folders of two deals."""
    worths, worth = [], fairness._worth
    monkeypatch.setattr(fairness, "_worth", lambda *it: worths.append(worth(*it)) or worths[-1])
    runs = [judge(read_log(one, "log", examples)).run for one in set(deals(fair, 100))]
    for first in runs:
        for second in runs:
            tally = ChanceTally(examples.load("kuhn-poker"))
            tally.add(first)
            tally.add(second)
            assert tally.test().fair
    assert len(worths) == 2 * 36 and max(worths) > 0.1
    assert sum(map(math.exp, worths)) / len(worths) == pytest.approx(1)
