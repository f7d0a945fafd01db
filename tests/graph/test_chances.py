"""Chances agree with rational arithmetic, however long a walk goes round."""

import random
from collections import Counter, defaultdict
from fractions import Fraction

import numpy as np
import pytest

from verify.graph import chances, dissection, elimination
from verify.graph.chances import SMALLEST, chance_of

HIT, MISS = "hit", "miss"
HEAVY = 2**31 - 1


def solved(moves):
    """Each move is (source, target, weight), and the first starts from the start."""
    numbers = defaultdict(lambda: len(numbers))
    rows = [(numbers[source], numbers[target], weight) for source, target, weight in moves]
    wanted = np.array([target == HIT for _, target, _ in moves])
    return chance_of(len(numbers), *np.array(rows, np.int32).T, wanted)


def rational(moves):
    rows = defaultdict(Counter)
    for source, target, weight in moves:
        rows[source][target] += Fraction(weight)
    for state in list(rows)[:0:-1]:
        out = rows.pop(state)
        del out[state]
        out = out or Counter({MISS: 1})
        total = out.total()
        for row in rows.values():
            if weight := row.pop(state, 0):
                row.update({target: weight * part / total for target, part in out.items()})
    out = rows[moves[0][0]]
    del out[moves[0][0]]
    return out[HIT] / out.total() if out else 0


def assert_close(found, chance):
    assert (found == 0, found == 1) == (chance == 0, chance == 1)
    assert found == pytest.approx(float(chance), rel=1e-11, abs=SMALLEST)


def ruin(start, top, up, down):
    ends = {0: MISS, top: HIT}
    chips = sorted(range(1, top), key=lambda n: n != start)
    return [(n, ends.get(to, to), w) for n in chips for to, w in ((n + 1, up), (n - 1, down))]


def race(hits, misses, others=4):
    """Which streak comes first: so many sixes, or so many ones."""
    ends, moves = {hits: HIT, -misses: MISS}, []
    for n in sorted(range(1 - misses, hits), key=abs):
        steps = (max(n, 0) + 1, 1), (min(n, 0) - 1, 1), (0, others)
        moves += [(n, ends.get(to, to), weight) for to, weight in steps]
    return moves


def square(side):
    """A walk from the middle, which is to leave by one of the four sides."""
    places = sorted(np.ndindex(side, side), key=lambda at: at != (side // 2, side // 2))
    return [
        ((x, y), HIT if a == side else MISS if min(a, b) < 0 or b == side else (a, b), 1)
        for x, y in places
        for a, b in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1))
    ]


def random_chain(seed):
    dice = random.Random(seed)
    states, moves = dice.randint(1, 22), []
    for state in range(states):
        for _ in range(dice.randint(1, 5)):
            moves.append((state, dice.randrange(states), dice.choice([1, 3, 1000, HEAVY])))
    return moves + [(dice.randrange(states), end, 1) for end in (HIT, MISS) * dice.randint(1, 2)]


@pytest.mark.parametrize(
    ("start", "top", "up", "down"),
    [(3, 7, 1, 2), (1, 5000, 2, 1), (4999, 5000, 1, 2), (10, 300, 1, 5), (1500, 3000, 500, 501)],
)
def test_an_unfair_ruin(start, top, up, down):
    ratio = Fraction(down, up)
    assert_close(solved(ruin(start, top, up, down)), (1 - ratio**start) / (1 - ratio**top))


def test_a_fair_ruin_of_billions_of_moves():
    assert_close(solved(ruin(70_000, 200_000, 1, 1)), Fraction(7, 20))


@pytest.mark.parametrize(("hits", "misses"), [(2, 3), (22, 22), (40, 22), (22, 60), (300, 301)])
def test_a_race_of_two_rare_streaks(hits, misses):
    assert_close(solved(race(hits, misses)), rational(race(hits, misses)))


@pytest.mark.skipif(np.finfo(np.longdouble).minexp > -16000, reason="no wide floats here")
@pytest.mark.parametrize(("hits", "misses"), [(500, 501), (410, 412), (3000, 2990), (900, 400)])
def test_a_race_of_streaks_too_rare_for_a_float(hits, misses):
    assert_close(solved(race(hits, misses)), Fraction(6**misses - 1, 6**hits + 6**misses - 2))


def test_what_underflow_leaves_open_is_not_answered(monkeypatch):
    monkeypatch.setattr(chances, "MOST_STEPS", 1000)
    assert solved(race(600, 601, others=HEAVY)) is None


def test_certain_and_impossible_are_told_from_nearly_so():
    streak = [(n, to, w) for n in range(9000) for to, w in ((0, 5), (n + 1, 1))]
    assert solved([*streak, (9000, HIT, 1)]) == 1
    assert solved([*streak, (9000, MISS, 1), ("elsewhere", HIT, 1)]) == 0
    assert 0 < solved(ruin(1, 9000, 1, 5)) < SMALLEST
    assert 1 - 1e-11 < solved(ruin(8000, 9000, 5, 1)) < 1


def test_a_walk_that_never_ends_is_a_miss():
    assert_close(solved([(0, 0, HEAVY), (0, HIT, 1), (0, 1, 2), (1, 2, 1), (2, 1, 1)]), 1 / 3)


@pytest.mark.parametrize(("cheap", "leaf"), [(64, 128), (0, 128), (0, 1), (6, 2)])
def test_random_chains(monkeypatch, cheap, leaf):
    monkeypatch.setattr(chances, "FIRST_STEPS", 5)
    monkeypatch.setattr(chances, "MOST_STEPS", 0)
    monkeypatch.setattr(elimination, "_CHEAP", cheap)
    monkeypatch.setattr(dissection, "_LEAF", leaf)
    for seed in range(60):
        assert_close(solved(random_chain(seed)), rational(random_chain(seed)))


def test_a_large_board():
    assert_close(solved(square(101)), 1 / 4)


def test_past_the_limits_games_are_followed_and_then_there_is_no_answer(monkeypatch):
    monkeypatch.setattr(elimination, "MOST_DENSE", 10)
    assert_close(solved(square(21)), 1 / 4)
    monkeypatch.setattr(chances, "MOST_VISITS", 10**6)
    assert solved(square(21)) is None
