"""The best and the worst case of `odds`, and `--given`."""

import functools
import itertools

import pytest

import verify
from tests.graph.solving.brute_force import drawn_web, expected, moves_of, strategies
from tests.graph.solving.games import GAMES
from tests.graph.toys import TOYS
from verify.engines.native.machine import MindfulPolicy
from verify.players.policies import RANDOM
from verify.search.goals import Goal
from verify.search.odds import odds

near = functools.partial(pytest.approx, abs=1e-11)


def chances(moves_by_marks, event, condition):
    """Of both rooms and of the second, where play may depend on which of them were entered."""

    def marked(room, marks):
        return room, (marks[0] or room == event, marks[1] or room == condition)

    moves = {
        (room, marks): [(marked(to, marks), chance) for to, chance in onward]
        for marks, own in moves_by_marks.items()
        for room, onward in own.items()
    }
    places = list(itertools.product(range(10), itertools.product((False, True), repeat=2)))

    def chance(wanted):
        paid = {place: 1 for place in places if wanted(place[1])}
        rest = {place: onward for place, onward in moves.items() if place not in paid}
        lost = {place: 0 for place in places if place[0] >= 6}
        return expected(rest, lost | paid, 0, marked(0, (False, False)))

    return chance(all), chance(lambda marks: marks[1])


@pytest.mark.parametrize("seed", range(30))
def test_the_best_and_worst_case_are_those_of_all_strategies(seed):
    web = drawn_web(seed, 2)
    goal = web["doors"][2 * web["doors"][0] % 12] or 6
    found = verify.load("web", workspace=GAMES, players=2, unknowns=web).odds(f"room == {goal}")
    each = []
    for strategy in strategies(web, 0, 1):
        moves = {room: it for room, it in moves_of(web, strategy).items() if room != goal}
        each.append(expected(moves, dict.fromkeys(range(6, 10), 0) | {goal: 1}, 0))
    assert (found.worst, found.best) == near((min(each), max(each)))
    for ours, theirs in ((found.worst, min(each)), (found.best, max(each))):
        assert (ours == 0, ours == 1) == (theirs == 0, theirs == 1)
    assert not found.bounds_see_hidden


@pytest.mark.parametrize("seed", range(24))
def test_a_condition_picks_the_games_in_which_it_holds_sooner_or_later(seed):
    web = drawn_web(seed, 1) | {"owners": [3 * (room != seed % 4) for room in range(6)]}
    event, condition = (web["doors"][2 * web["doors"][door] % 12 + door] or 6 for door in range(2))
    game = verify.load("web", workspace=GAMES, players=1, unknowns=web)
    ask = functools.partial(game.odds, f"room == {event}", given=f"room == {condition}")
    marks = [(False, False), (False, True), (True, False)]
    at_random = moves_of(web, {seed % 4: 0.5})
    both, given = chances(dict.fromkeys(marks, at_random), event, condition)
    if not given:
        with pytest.raises(verify.VerifyError, match="never holds"):
            ask()
        return
    found = ask()
    assert (found.probability, found.given_probability) == pytest.approx((both / given, given))
    assert (found.probability == 1) == (both == given)
    plans = itertools.product([moves_of(web, one) for one in strategies(web, 0)], repeat=3)
    each = [chances(dict(zip(marks, plan, strict=True)), event, condition) for plan in plans]
    ratios = [both / given for both, given in each if given]
    assert (found.worst, found.best) == near((min(ratios), max(ratios)))


def test_a_seat_can_keep_a_game_from_the_condition_by_waiting_for_ever():
    web = {"owners": [3, 3, 0, 3, 3, 3], "doors": [1, 2, 6, 6, 2, 6] + [6] * 6}
    game = verify.load("web", workspace=GAMES, players=1, unknowns=web)
    found = game.odds("room == 1", given="over")
    assert (found.worst, found.probability, found.best) == (0.5, 0.5, 1)


def test_a_sample_counts_only_the_games_that_meet_the_condition(cli, examples):
    words = ("-C", examples.root, "odds", "kuhn-poker", "ended() and wins(0)", "--jobs=1")
    words += ("--given", "Card.KING in hands[0]", "--precision=0.02")
    # The king loses only by checking, meeting a bet, and folding.
    exact, sampled = (cli(*words, *more, "--json").json for more in ((), ["--sample"]))
    assert (exact["probability"], exact["given_probability"]) == (7 / 8, 1 / 3)
    low, high = sampled["interval"]
    assert low < 7 / 8 < high < low + 2 * 0.02
    assert sampled["given_probability"] == pytest.approx(1 / 3, abs=0.03)
    assert exact["bounds_see_hidden"] and "only bounds" in cli(*words).out
    assert (sampled["worst"], sampled["best"]) == (None, None)
    never = cli(*words, "--given", "max(scores) > 2", "--sample")
    assert never.status == 2 and "held in none of" in never.err


def test_the_bounds_do_not_depend_on_who_plays(examples):
    kuhn = verify.load("kuhn-poker", workspace=examples)
    for policy in ("random", "sensible", lambda view, legal: legal[0]):
        ask = functools.partial(kuhn.odds, policy=policy, precision=0.2)
        found = ask("ended(End.SHOWDOWN) and wins(0)")
        assert (found.worst, found.best) == (0, 0.5)
        assert (ask("not over").worst, ask("not over", given="over").worst) == (1, 1)


def test_play_that_breaks_down_off_the_policy_costs_only_the_bounds():
    found = verify.load("maze", workspace=TOYS).odds(
        "over", policy=lambda view, legal: legal[0], precision=0.2
    )
    assert (found.probability, found.best) == (1, None)
    assert "breaks down" in found.why_unbounded


class Mindful(MindfulPolicy):
    """It plays at random, but might not."""

    def __init__(self):
        self.name = "learned"

    def preferred_after(self, actions): ...

    def take_seats(self, machine, run, policies): ...


def test_a_policy_with_a_memory_is_sampled_and_says_why(examples):
    kuhn, policy = examples.load("kuhn-poker"), Mindful()
    fold = Goal.ending(kuhn.shape(kuhn.setup()), "fold")
    found = odds(kuhn, None, fold, policies=[policy, RANDOM], precision=0.05)
    assert not found.exact and "learned remembers the game" in found.why_sampled
    assert found.interval[0] < 3 / 8 < found.interval[1] and (found.worst, found.best) == (0, 1)
