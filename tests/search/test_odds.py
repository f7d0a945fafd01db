from unittest.mock import Mock

import pytest

from tests.graph.toys import HEAD, TOYS
from verify.api.odds import OddsResult
from verify.language.faults import Fault
from verify.results.scope import Scope
from verify.search.goals import Goal
from verify.search.odds import odds


@pytest.fixture
def ask(cli, examples):
    return lambda *words: cli("-C", examples.root, "odds", *words, "--jobs", 1, "--json")


@pytest.mark.parametrize(
    ("words", "chance"),
    [
        # Bet and fold, or check, bet and fold.
        (("kuhn-poker", "--ending", "fold"), 1 / 4 + 1 / 8),
        (("kuhn-poker", "--ending", "fold", "--reading", "bet-after-check=must-fold"), 1 / 2),
        (("kuhn-poker", "--ending", "unruled:bet-after-check"), 1 / 4),
        # The other folds, or there is a showdown and the first has the higher card.
        (("kuhn-poker", "ended() and wins(0)"), 1 / 4 + 5 / 8 / 2),
        # Someone holds the king and bets, and the other has the jack: 2 deals of 6.
        (("kuhn-poker", "--ending", "fold", "--policy", "sensible"), 1 / 3),
        # True only between a move and the automatic step that follows it.
        (("kuhn-poker", "step is Step.SHOWDOWN and not over"), 5 / 8),
        # True in several states of one game, which counts once.
        (("kuhn-poker", "Card.KING in hands[0]"), 1 / 3),
        (("kuhn-poker", "not over"), 1),
        (("kuhn-poker", "max(scores) > 2"), 0),
        # X's first three marks are one of 8 lines among the 84 sets of three squares.
        (("tic-tac-toe", "over and marks(None) == 4"), 8 / 84),
        # Of the 126 ways to fill the grid with five X, 16 have no line.
        (("tic-tac-toe", "--ending", "full-board"), 16 / 126),
    ],
)
def test_exact_odds_are_those_worked_out_by_hand(ask, words, chance):
    called = ask(*words)
    assert (called.status, called.json["exact"], called.json["interval"]) == (0, True, None)
    assert called.json["probability"] == pytest.approx(chance, abs=1e-12)


def asked(model, text, **terms):
    return odds(model, None, Goal.expression(model.shape(model.setup()), text), **terms)


def test_exact_odds_with_cycles_follow_the_formula_of_the_gamblers_ruin():
    assert asked(TOYS.load("ruin"), "chips == 5").probability == pytest.approx(3 / 31)
    assert asked(TOYS.load("ruin"), "chips == 4").probability == pytest.approx(3 / 15)


STREAKS = """
class Streaks(Game):
    players, clauses, endings = range(1, 2), Rule, End
    to_win: int = setting(22, low=1, high=600, about="Sixes in a row that win.")
    to_lose: int = setting(0, low=0, high=600, about="Ones in a row that lose, if any do.")
    sixes: int = number(0, 600)
    ones: int = number(0, 600)

    @chance(cites=Rule.ONLY, among={"n": range(1, 7)})
    def throw(self, n: int) -> None:
        self.sixes = self.sixes + 1 if n == 6 else 0
        self.ones = self.ones + 1 if n == 1 and self.to_lose > 0 else 0
        if self.sixes == self.to_win:
            self.end(End.WON)
        elif self.ones == self.to_lose > 0:
            self.end(End.LOST)
"""


@pytest.mark.parametrize(
    ("to_win", "to_lose", "shown"),
    [
        (22, 0, "100%"),
        (500, 0, "100%"),
        (30, 30, "50%"),
        (31, 30, "14.2857% (1 in 7.0)"),
        (22, 60, "More than 99.9999%, but not certain"),
        (60, 22, "2.6931e-28% (1 in 3.71319e+29)"),
        (500, 2, "Less than 1e-298%, but possible"),
    ],
)
def test_games_that_go_round_for_ages(cli, tmp_path, to_win, to_lose, shown):
    (tmp_path / "models").mkdir()
    (tmp_path / "properties").mkdir()
    (tmp_path / "models/streaks.py").write_text(HEAD + STREAKS)
    settings = "--set", f"to_win={to_win}", "--set", f"to_lose={to_lose}"
    lines = cli("-C", tmp_path, "odds", "streaks", "--ending", "won", *settings).out.splitlines()
    assert lines[0] == shown
    assert lines[1].startswith("Exact")


def test_a_sample_is_not_rounded_to_certainty():
    def told(*figures):
        return str(OddsResult("random", *figures, None, False, Scope(), False)).splitlines()

    lines = told(0.9999, (0.99944, 0.999997), 0, 10_000, 9999, 0)
    assert (lines[0], told(0, (0, 1), 0, 10_000, 0, 10_000)[0]) == ("99.99%", "0% or more")
    assert lines[1].endswith("99.9% to 99.9997%.")


@pytest.mark.parametrize(("answer", "why"), [(None, "too hard"), (MemoryError, "enough memory")])
def test_what_cannot_be_solved_is_sampled(monkeypatch, answer, why):
    monkeypatch.setattr("verify.graph.conditions.chance_of", Mock(side_effect=[answer]))
    found = asked(TOYS.load("ruin"), "chips == 4")
    assert not found.exact and why in found.why_sampled
    assert found.interval[0] < 1 / 5 < found.interval[1]


def test_a_search_that_is_cut_short_is_not_exact(examples):
    found = asked(examples.load("tic-tac-toe"), "over", most_bytes=30_000)
    assert not found.exact and "do not fit" in found.why_sampled


def test_games_that_never_end_have_exact_odds_and_widen_an_interval():
    mended = TOYS.edited("models/maze.py", "1: (7, 3)", "1: (7, 7)")
    model = mended.edited("models/maze.py", "(7, 9)", "(7, 0)").load("maze")
    # x = 1/2 + 1/4 * (1/2 + x/2)
    assert asked(model, "over").probability == pytest.approx(5 / 7)
    sampled = asked(model, "over", most_bytes=0, precision=0.1)
    assert sampled.hits + sampled.unfinished == sampled.games > sampled.hits
    assert sampled.interval[1] == 1


@pytest.mark.parametrize("most_bytes", [0, 2**20])
def test_a_game_that_breaks_down_has_no_odds(most_bytes):
    with pytest.raises(Fault):
        asked(TOYS.load("maze"), "over", most_bytes=most_bytes)


def test_intervals_cover_at_their_rate_and_keep_their_width():
    model = TOYS.load("ruin")
    goal = Goal.expression(model.shape(model.setup()), "chips == 4")
    intervals = [
        odds(model, None, goal, most_bytes=0, precision=0.03, seed=seed).interval
        for seed in range(400)
    ]
    # At a true rate of 95%, 400 intervals miss from 8 to 34 times with a chance of 99.8%.
    assert 8 <= sum(not low <= 1 / 5 <= high for low, high in intervals) <= 34
    assert max(high - low for low, high in intervals) <= 2 * 0.03


def test_a_sample_does_not_depend_on_the_cores():
    one, three = (asked(TOYS.load("ruin"), "chips == 4", most_bytes=0, jobs=n) for n in (1, 3))
    assert one == three
    assert one.interval[1] - one.interval[0] <= 2 * 0.005


def test_odds_from_the_middle_of_a_game(ask, cli, examples):
    cli("-C", examples.root, "find", "kuhn-poker", "stakes[0] == 2", "--out", "bet.json")
    assert ask("kuhn-poker", "--ending", "fold", "--from", "bet.json").json["probability"] == 0.5
    sampled = ask("kuhn-poker", "--ending", "fold", "--from", "bet.json", "--sample").json
    assert not sampled["exact"]
    assert sampled["probability"] == pytest.approx(0.5, abs=0.02)
