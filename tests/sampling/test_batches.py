"""However games are split, the result is the same; and a bot can take a seat."""

import itertools
import threading

import pytest

from tests.search.test_odds import TOYS
from verify import VerifyError
from verify.engines.reference.replay import replay
from verify.players.policies import RANDOM
from verify.sampling.batches import in_batches
from verify.sampling.simulation import simulate
from verify.search.goals import Goal
from verify.search.odds import odds
from verify.support.jobs import no_progress


@pytest.fixture
def kuhn(examples):
    return examples.load("kuhn-poker")


def figures(tally):
    return tally.games, tally.moves, tally.win_share, tally.endings, tally.fault, tally.broken


@pytest.mark.parametrize("threads", [0, 1, 3])
def test_each_game_is_played_once_and_in_order(threads):
    batches, _ = in_batches(list, range(7, 5000), threads, no_progress)
    assert [*itertools.chain(*batches)] == [*range(7, 5000)]


def test_ctrl_c_keeps_the_games_so_far(kuhn):
    def interrupt(label, done, total):
        if done > 100:
            raise KeyboardInterrupt

    tally = simulate(kuhn, kuhn.setup(), [RANDOM] * 2, 0, 10**9, threads=2, progress=interrupt)
    assert figures(tally) == figures(simulate(kuhn, kuhn.setup(), [RANDOM] * 2, 0, tally.games))
    fold = Goal.ending(kuhn.shape(kuhn.setup()), "fold")
    found = odds(kuhn, None, fold, most_bytes=0, precision=0.01, progress=interrupt)
    assert found.is_interrupted and 100 < found.games < 9000


def test_both_engines_give_the_same_first_fault():
    maze = TOYS.load("maze")
    seats = [RANDOM] * maze.setup().players
    native, plain = (simulate(maze, maze.setup(), seats, 3, 5, it, 2) for it in (True, False))
    assert native.fault and figures(native) == figures(plain)


def test_bots_play_on_the_callers_thread_and_their_odds_are_sampled(kuhn):
    threads = set()

    def bold(view, legal):
        threads.add(threading.current_thread())
        return "bet" if legal[0].id == "check" else "call"

    tally = simulate(kuhn, kuhn.setup(), [bold, bold], 0, 50, threads=4)
    assert tally.endings == {"fold": 0, "showdown": 1}
    fold = Goal.ending(kuhn.shape(kuhn.setup()), "fold")
    found = odds(kuhn, None, fold, policies=[bold, RANDOM], precision=0.05, jobs=4)
    assert "bot" in found.why_sampled and found.interval[0] < 0.5 < found.interval[1]
    assert threads == {threading.current_thread()}
    with pytest.raises(VerifyError, match="reference engine"):
        simulate(kuhn, kuhn.setup(), [bold, bold], 0, 50, native=False)


def test_the_trace_of_a_fault_holds_what_a_bot_chose_at_the_time():
    maze, turns = TOYS.load("maze"), itertools.count()

    def restless(view, legal):
        return legal[next(turns) // 3 % len(legal)]

    tally = simulate(maze, maze.setup(), [restless] * maze.setup().players, 0, 40)
    assert next(turns) and str(replay(maze, tally.broken).fault) == tally.fault
