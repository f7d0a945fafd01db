"""Games in which nothing is hidden."""

import functools
import itertools
from fractions import Fraction

import numpy as np
import pytest

import verify
from tests.graph.solving.brute_force import (
    drawn_web,
    expected,
    moves_of,
    reached,
    scores,
    strategies,
)
from tests.graph.solving.games import GAMES
from tests.graph.toys import TOYS
from verify.engines.native.kernels.values import LOWERS, LUCK, ONE, RAISES
from verify.engines.native.machine import Machine
from verify.graph.solving.arena import CHANCE, Arena
from verify.graph.solving.bounds import bracket
from verify.graph.solving.open_play import OpenGame
from verify.graph.solving.patience import Patience
from verify.graph.solving.position import position
from verify.graph.solving.rational import Loop
from verify.graph.solving.stakes import for_each_seat, stakes_of
from verify.support.jobs import no_progress

near = functools.partial(pytest.approx, abs=1e-11)


def web_of(unknowns, players=2):
    return verify.load("web", workspace=GAMES, players=players, unknowns=unknowns)


def test_tic_tac_toe_is_a_draw_whatever_the_first_mark(cli, examples):
    called = cli("-C", examples.root, "solve", "tic-tac-toe", "--json")
    assert [called.json[key] for key in ("value", "exact", "gap")] == [[0.5, 0.5], True, 0]
    assert (called.status, len(called.json["moves"])) == (0, 9)
    result = verify.load("tic-tac-toe", workspace=examples).solve()
    assert result.to_json() == called.json and all(hasattr(result, key) for key in called.json)
    assert str(result).startswith("With best play it is a draw.")


@pytest.mark.parametrize(
    ("marks", "value", "moves"),
    [
        ("0 0", [0.5, 0.5], ["mark 1 1"]),
        ("0 0,0 1", [1, 0], ["mark 1 0", "mark 1 1", "mark 2 0"]),
        ("0 0,1 0,0 1,1 1,0 2", [1, 0], []),
    ],
)
def test_from_the_middle_of_a_game(examples, marks, value, moves):
    game = verify.load("tic-tac-toe", workspace=examples)
    table = game.start()
    for mark in marks.split(","):
        table.play(f"mark {mark}")
    result = game.solve(start=table.trace)
    assert (result.value, result.moves) == (value, moves)


def pig_value(goal):
    """Neller and Presser's equations, one pair of banks at a time."""
    first = {}

    def turn(mine, theirs):
        wins = [1.0] * (goal + 6)
        for pips in reversed(range(goal - mine)):
            roll = (1 - first.get((theirs, mine), 0) + sum(wins[pips + 2 : pips + 7])) / 6
            wins[pips] = max(roll, 1 - first[theirs, mine + pips]) if pips else roll
        return wins[0]

    for mine, theirs in sorted(itertools.product(range(goal), repeat=2), key=sum, reverse=True):
        for _ in range(50 * ((mine, theirs) not in first)):
            first[mine, theirs] = turn(mine, theirs)
            first[theirs, mine] = turn(theirs, mine)
    return first[0, 0]


def test_pig_has_the_value_of_its_equations(examples):
    result = verify.load("pig", workspace=examples, variant="mini").solve()
    assert result.exact and result.value[0] == near(pig_value(10))
    assert result.moves == ["roll"]


@pytest.mark.parametrize("seed", range(60))
def test_two_sides_get_what_the_best_of_all_strategies_get(seed):
    web = drawn_web(seed, 2)
    ours, theirs, paid = strategies(web, 0), strategies(web, 1), scores(web, 0)
    result = web_of(web).solve(for_="score")
    table = [[expected(moves_of(web, a | b), paid, 0) for b in theirs] for a in ours]
    value = max(map(min, table))
    assert result.exact and result.value == near([value, -value])
    if web["owners"][0] == 0 and seed % 3:
        best = {f"go {one[0]}" for one, row in zip(ours, table, strict=True) if min(row) == value}
        assert set(result.moves) == best


@pytest.mark.parametrize("seed", range(100))
def test_improving_strategies_finds_the_value_from_any_guess(seed):
    web = drawn_web(seed, 2)
    paid, ours, theirs = scores(web, 0), strategies(web, 0), strategies(web, 1)
    edges = list(zip(web["doors"], web["odds"], strict=True))
    moves = {room: edges[2 * room : 2 * room + 2] for room in range(6)}
    aims = {room: {0: RAISES, 1: LOWERS}.get(web["owners"][room], LUCK) for room in moves}
    guess = {room: (seed + 5 * room) % 19 - 9 for room in moves} | paid
    value = max(min(expected(moves_of(web, a | b), paid, 0) for b in theirs) for a in ours)
    assert Loop(moves, aims, guess, 0, spend=int).solve()[0] == value


@pytest.mark.parametrize("seed", range(20))
def test_alone_a_game_that_never_ends_is_as_bad_as_the_worst_ending(seed):
    web = drawn_web(seed, 1)
    places = reached(moves_of(web, {}), 0)
    paid = {end: score for end, score in scores(web, 0).items() if end in places}
    worst = min(paid.values(), default=0)
    best = max(expected(moves_of(web, one), paid, worst) for one in strategies(web, 0))
    result = web_of(web, 1).solve(for_="score")
    assert result.exact and result.value == near([best])


@pytest.mark.parametrize("seed", range(40))
def test_among_three_seats_the_gap_is_what_they_could_gain(seed):
    web = drawn_web(seed, 3, is_zero_sum=False)
    game = web_of(web, 3)
    machine = Machine(game.model, game.setup())
    at = position(machine, game.position(None), 2**20, no_progress)
    functions = for_each_seat(machine, machine.program.score)
    stakes = stakes_of(machine, at.ends, functions, True, True, False)
    play = OpenGame(at.arena, stakes, Patience()).solve()
    rooms, doors = {0: 0}, {}
    for edge, (source, target) in enumerate(zip(at.arena.source, at.arena.target, strict=True)):
        rooms[target] = web["doors"][2 * rooms[source] + edge % 2]
        if web["owners"][rooms[source]] < 3:
            doors[rooms[source]] = play.shares[edge]
    gains = 0
    for seat in range(3):
        paid, endless = scores(web, seat), Fraction(stakes.endless[seat])
        value = expected(moves_of(web, doors), paid, endless)
        assert play.value[seat] == near(value)
        replies = (moves_of(web, doors | one) for one in strategies(web, seat))
        gains += max(expected(one, paid, endless) for one in replies) - value
    assert play.gap == near(gains)


def test_a_seat_with_nothing_to_gain_picks_at_random():
    pay = [0, 8, 4, 0, 0, 8] + [0] * 6
    result = web_of({"doors": [6, 7] * 6, "pay": pay}, 3).solve()
    assert (result.value, result.moves) == ([0, 0.5, 0.5], ["go 0", "go 1"])


def test_waiting_for_ever_is_no_way_to_win():
    """Seat 0 wins by door 1. Door 0 leads to a room from which it can only come back."""
    web = {"doors": [1, 6, 0, 7] + [6] * 8, "pay": [8, 0, 0, 0, 8, 0] + [0] * 6}
    result = web_of(web).solve()
    assert (result.value, result.moves, result.endless) == ([1, 0], ["go 1"], [0.5, 0.5])
    assert result.openings[0].values == {"go 0": 1, "go 1": 1}


def test_partners_play_for_their_team():
    game = verify.load("partners", workspace=GAMES)
    assert game.solve().value == [0.5, 0, 0.5, 0]
    result = game.solve(for_="score")
    assert (result.value, result.moves) == ([4, 3, 4, 3], ["act yes"])
    assert "Seats 0 and 2 play together." in str(result)


def walk(length):
    """A fair walk on a line, from next to the end that loses. Nodes 1 and 2 are the ends."""
    line = np.array([1, 0, *range(3, length + 1), 2], np.int32)
    source, target = np.tile(line[1:-1], 2), np.append(line[:-2], line[2:])
    order, ones = np.argsort(source, kind="stable"), np.ones(len(source), np.int32)
    arena = Arena(source[order], target[order], ones, ones, np.full(length + 1, CHANCE, np.int32))
    return arena, ones, LUCK, np.where(np.arange(length + 1) == 2, ONE, 0), 0


def test_bounds_that_creep_are_not_taken_for_the_value():
    hasty = bracket(*walk(400), Patience(visits=1))
    assert hasty.low[0] < ONE // 400 < hasty.high[0] and hasty.width[0] > 0.01
    assert not hasty.is_finished
    patient = bracket(*walk(400), Patience())
    assert patient.width[0] < 1e-15 and patient.middle[0] == near(1 / 400)


def test_a_game_that_breaks_down_has_no_value():
    with pytest.raises(verify.VerifyError, match="breaks down"):
        verify.load("maze", workspace=TOYS).solve()


def test_a_game_that_is_too_large_is_told_where_to_go(examples):
    at_a_glance = verify.load("lock", workspace=TOYS).solve()
    by_search = verify.load("connect-four", workspace=examples, variant="mini").solve(max_memory=4)
    for result in (at_a_glance, by_search):
        assert (result.value, result.exact, result.exit_status) == (None, False, 3)
        assert all(word in result.why_unsolved for word in ("too large", "mini", "learned"))


def test_a_wrong_aim_is_named(cli, examples):
    called = cli("-C", examples.root, "solve", "tic-tac-toe", "--for", "scores")
    assert called.status == 2 and "Did you mean 'score'?" in called.err
