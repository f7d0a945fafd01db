"""Intervals hold what they promise, and figures read well."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from verify.compare.wording import how_often, number, percent, player_counts
from verify.sampling.statistics import Sums, interval, mean, rate, share_interval


def test_a_share_that_was_never_seen_has_the_exact_upper_bound():
    unseen = rate(0, 1000)
    assert (unseen.value, unseen.low) == (0, 0)
    assert unseen.high == pytest.approx(1 - 0.025 ** (1 / 1000), rel=1e-4)
    assert how_often(unseen) == "never seen (at most 0.4%)"
    assert rate(1000, 1000).high == 1


@pytest.mark.parametrize("share", [0.0005, 0.003, 0.05, 1])
@pytest.mark.parametrize("spread", [0, 1])
def test_the_interval_of_a_mean_covers_it_however_seldom_games_differ(share, spread):
    dice, runs = np.random.default_rng(0), 400
    differences = (dice.random((runs, 1000)) < share) * dice.normal(1, spread, (runs, 1000))
    assert sum(mean(row, span=1 + spread).excludes(share) for row in differences) <= 0.07 * runs


def test_the_correction_keeps_a_family_of_comparisons_from_crying_wolf():
    families = np.random.default_rng(1).normal(size=(100, 40, 200))

    def false_alarms(family):
        return sum(any(mean(row, 0, family).excludes(0) for row in rows) for rows in families)

    assert false_alarms(1) > 70
    assert false_alarms(40) <= 10


@pytest.mark.parametrize(
    ("share", "text"),
    [
        (0, "0%"),
        (1, "100%"),
        (0.456, "46%"),
        (0.0456, "4.6%"),
        (0.00004, "0.004%"),
        (0.9951, "99.5%"),
        (0.9998, "99.98%"),
    ],
)
def test_a_rare_or_nearly_certain_share_is_not_rounded_away(share, text):
    assert percent(share) == text


def test_numbers_and_player_counts_in_words():
    assert [number(one) for one in (-0.001, -1.5, 12.34, 1234.5)] == [
        "0.00",
        "−1.50",
        "12.3",
        "1,234",
    ]
    assert [player_counts(one) for one in ([1], [2, 3], [2, 3, 4], [2, 4, 5])] == [
        "1 player",
        "2 or 3 players",
        "2 to 4 players",
        "2, 4 or 5 players",
    ]


@pytest.mark.parametrize(("count", "games"), [(0, 0), (0, 50), (3, 50), (50, 50), (5123, 10**4)])
def test_wins_that_are_never_shared_get_the_exact_interval(count, games):
    ends = share_interval(Fraction(count), Fraction(count), games)
    assert ends == pytest.approx(interval(count, games))


@pytest.mark.parametrize(
    "chances", [(0.01, 0.99, 0), (0.1, 0.8, 0.1), (0.5, 0.2, 0.3), (0, 0.05, 0.95)]
)
def test_the_interval_of_shared_wins_covers_the_share(chances):
    """Summed over every way in which 40 games are won, shared and lost."""
    games, share = 40, chances[0] + chances[1] / 2
    ways = [(won, tied, games - won - tied) for won in range(41) for tied in range(41 - won)]
    ends = (share_interval(w + Fraction(t, 2), w + Fraction(t, 4), games) for w, t, _ in ways)
    covers = [low <= share <= high for low, high in ends]
    assert stats.multinomial.pmf(ways, games, chances) @ covers >= 0.95


def test_games_that_are_all_drawn_leave_little_doubt():
    low, high = share_interval(Fraction(500), Fraction(250), 1000)
    assert 0.497 < low < 0.4995 and 0.5005 < high < 0.503


def test_sums_are_exact_however_large_and_however_split():
    values = np.array([3, -(2**40), 2**41, 7])
    assert Sums.of(values[:1]) + Sums() + Sums.of(values[1:]) == Sums.of(values)
    assert Sums.of(values).squares == 58 + 2**80 + 2**82
    whole = mean(values.astype(float), 1)
    assert Sums.of(values).interval == pytest.approx((whole.low, whole.high), rel=1e-4)
