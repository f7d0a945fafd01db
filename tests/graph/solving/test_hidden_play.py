"""Games in which a seat must choose without knowing the state."""

import functools
import itertools
import random

import numpy as np
import pytest
from scipy.optimize import linprog

import verify
from benchmarks.leduc_poker import LeducPoker
from tests.graph.solving.games import GAMES
from verify.graph.solving.regrets import Regrets

near = functools.partial(pytest.approx, abs=1e-9)


def load(name, **unknowns):
    return verify.load(name, workspace=GAMES, unknowns={k: [v] for k, v in unknowns.items()})


def after(game, *moves):
    table = game.start()
    for move in moves:
        table.play(move)
    return table.trace


@pytest.fixture(scope="module")
def kuhn(examples):
    return verify.load("kuhn-poker", workspace=examples)


def test_kuhn_poker_costs_the_first_seat_an_eighteenth(kuhn):
    result = kuhn.solve(for_="score")
    assert (result.value, result.exact, result.information_sets) == ([-1 / 18, 1 / 18], True, 12)
    bets = {one.after.split()[4]: one.play.get("bet", 0) for one in result.openings}
    # Kuhn's equilibria: bluff with the jack a third as often as you bet with the king.
    assert bets["queen."] == 0 and 3 * bets["jack."] == near(bets["king."])
    assert "-1/18" in str(result) and "face-down" in result.openings[0].after


def test_leduc_poker_has_the_size_and_the_value_that_openspiel_gives():
    result = verify.load(LeducPoker).solve(for_="score", gap=0.002)
    assert (result.positions, result.information_sets, result.exact) == (9457, 936, False)
    assert abs(result.value[0] + 0.085606) < result.gap <= 0.002 and result.ok


def test_the_gap_of_random_play_in_leduc_poker_is_the_one_that_openspiel_gives(monkeypatch):
    monkeypatch.setattr(Regrets, "play_round", lambda regrets: None)
    assert verify.load(LeducPoker).solve(for_="score", timeout=1e-9).gap == near(4.747222222222)


@pytest.mark.parametrize(
    ("hint", "chance"),
    [
        (0, 1 / 3),  # Nothing. Whether the empty tray could be seen does not show.
        (1, 2 / 3),  # A reveal.
        (2, 1 / 3),  # A reveal to the other seat.
        (3, 2 / 3),  # A sentence.
        (4, 2 / 3),  # A public field.
        (5, 1),  # The card is turned up.
        (6, 2 / 3),  # The legal moves.
        (7, 2 / 3),  # The docstring of an automatic step.
        (8, 1 / 3),  # One sentence, from two lines.
    ],
)
def test_a_guess_uses_all_that_the_seat_observes_and_no_more(hint, chance):
    result = load("guess", hint=hint).solve()
    assert result.exact and result.value == near([chance, 1 - chance])
    assert (result.information_sets is None) == (chance == 1)


def test_the_back_of_a_card_is_seen():
    assert load("guess", cards=4).solve().value == [0.5, 0.5]


def test_a_given_game_does_not_give_its_cards_away(kuhn):
    guess = load("guess")
    result = guess.solve(start=after(guess, "lay 1"))
    assert result.value == near([1 / 3, 2 / 3]) and result.moves == ["name 0", "name 1", "name 2"]
    told = load("guess", hint=1)
    # Seat 1 has not heard the hint, but seat 0 acts on it.
    assert guess.solve(start=after(told, "lay 0")).moves == ["name 0"]
    answers = [
        kuhn.solve(for_="score", start=after(kuhn, f"deal {card}", "deal queen", "bet"))
        for card in ("jack", "king")
    ]
    assert answers[0].to_json() == answers[1].to_json()
    # Against a bet made at random, the queen calls for 0 where it would fold for -1.
    assert answers[0].moves == ["call"] and answers[0].openings[0].value == near(0)


def parlour_table(game, seat):
    """A seat's mean score for each pair of pure strategies, by what the rules say each sees."""
    shows, pay = game["shows"], np.reshape(game["pay"], (2,) * 6)[seat] - 4
    odds = np.reshape(game["odds"], (2, 2))
    odds = odds / odds.sum(axis=1, keepdims=True) / 2
    # Seat 0 has a first bit, and a last for each answer and what that may show; for each card.
    ours = np.array(list(itertools.product(range(2), repeat=4)))
    theirs = np.array(list(itertools.product(range(2), repeat=8)))
    tables = np.zeros((2, len(ours), len(theirs)))
    for a, b in itertools.product(range(2), repeat=2):
        first = ours[:, :1]
        answer = theirs.T[4 * b + 2 * a * shows[1] + first[:, 0] * shows[0]]
        last = np.take_along_axis(ours, 1 + answer * (1 + b * shows[2]), axis=1)
        tables[a] += odds[a, b] * pay[a, b, first, answer, last]
    return (tables[0][:, None] + tables[1][None]).reshape(-1, len(theirs))


def drawn_parlour(seed, sign):
    dice = random.Random(seed)
    pay = [dice.randint(-4, 4) for _ in range(32)]
    return {
        "shows": [seed & 1, seed >> 1 & 1, seed >> 2 & 1],
        "odds": [dice.randint(1, 5) for _ in range(4)],
        "pay": [4 + one for one in pay] + [4 + sign * one for one in pay],
    }


@pytest.mark.parametrize("seed", range(16))
def test_rivals_get_the_value_of_the_matrix_of_all_their_strategies(seed):
    game = drawn_parlour(seed, -1)
    table = np.unique(np.unique(parlour_table(game, 0), axis=0), axis=1)
    # With all payoffs positive, the least total weight that earns 1 is the value's inverse.
    least = linprog(np.ones(len(table)), -(table.T + 5), -np.ones(table.shape[1])).fun
    result = verify.load("parlour", workspace=GAMES, unknowns=game).solve(for_="score")
    assert result.ok and abs(result.value[0] - (1 / least - 5)) <= result.gap + 1e-7


@pytest.mark.parametrize("seed", range(6))
def test_the_best_that_partners_can_do_lies_within_the_gap(seed, monkeypatch):
    monkeypatch.setattr("verify.graph.solving.hidden_play.FRESH_STARTS", 3)
    game = drawn_parlour(seed, 1)
    result = verify.load("parlour", workspace=GAMES, unknowns=game).solve(for_="score")
    assert -1e-9 <= parlour_table(game, 0).max() - result.value[0] <= result.gap + 1e-9


def test_seats_that_are_neither_rivals_nor_partners_each_get_what_they_can_make_sure_of():
    game = drawn_parlour(0, 1) | {"pay": random.Random(1).choices(range(9), k=64)}
    result = verify.load("parlour", workspace=GAMES, unknowns=game).solve(for_="score")
    assert result.ok and result.rule == "each-for-itself" and "one equilibrium" in str(result)
    for seat, value in enumerate(result.value):
        assert value >= parlour_table(game, seat).min(axis=1 - seat).max() - result.gap - 1e-9


def test_partners_agree_on_signals():
    result = load("signal").solve()
    assert (result.value, result.exact) == ([0.5, 0.5], True)
    few = load("signal", words=2).solve()
    assert few.value == near([1 / 3, 1 / 3]) and few.gap == near(1 / 6)
    assert few.exit_status == 3 and "No seat can do better alone" in str(few)


def test_a_loop_with_a_card_hidden_is_cut_off_where_it_no_longer_matters():
    result = load("signal", stalls=1).solve()
    assert result.value == near([0.5, 0.5]) and result.ok


def test_what_is_cut_off_counts_into_the_gap(monkeypatch):
    monkeypatch.setattr("verify.graph.solving.forest.NEGLIGIBLE", 0.05)
    monkeypatch.setattr("verify.graph.solving.hidden_play.FRESH_STARTS", 1)
    monkeypatch.setattr("verify.graph.solving.hidden_play.ROUNDS_A_START", 50)
    result = load("signal", stalls=1).solve()
    assert result.value[0] < 0.499 and result.value[0] + result.gap >= 0.5
    assert result.exit_status == 3 and "Long games count into the gap" in str(result)


def test_what_is_cut_off_counts_for_a_seat_without_a_choice_too():
    result = load("vigil").solve()
    assert not result.exact and result.exit_status == 3
    assert result.value[0] < 0.99 and result.value[0] + result.gap >= 1


def test_choices_made_at_once_are_mixed():
    game = load("hands", rock=2)
    for start in (after(game), after(game, "show 0 rock")):
        result = load("hands").solve(for_="score", start=start)
        assert result.value == pytest.approx([0, 0], abs=1e-4) and result.solved_from == 0
        shares = {"show 1 rock": 0.25, "show 1 paper": 0.5, "show 1 scissors": 0.25}
        assert result.openings[-1].play == pytest.approx(shares, abs=0.001)


def test_rounds_are_solved_once_however_often_they_are_played():
    game = load("hands", goal=2)
    result = load("hands").solve(start=after(game, "show 0 paper", "show 1 rock"))
    assert result.exact and result.value == near([0.75, 0.25]) and result.information_sets == 4


def test_waiting_for_ever_in_secret_is_a_draw():
    result = load("standoff").solve(timeout=5)
    assert (result.value, result.exact, result.moves) == ([0.5, 0.5], True, ["act 0 no"])


def test_moves_that_go_unnoticed_are_not_counted():
    game = load("creep")
    assert game.solve().value == pytest.approx([2 / 3, 1 / 3], abs=1e-4)
    result = game.solve(start=after(game, "step", "stay"))
    assert result.solved_from == 0 and result.openings[-1].value == pytest.approx(1 / 3, abs=1e-3)


def test_a_stop_for_want_of_a_rule_is_a_draw_and_is_named(examples):
    game = verify.load("kuhn-poker", workspace=examples, readings={"bet-after-check": "unruled"})
    result = game.solve(start=after(game, "deal king", "deal jack", "check"))
    # Seat 1 stops the game with the jack, and shows the king. With the queen it is all the same.
    assert result.value == near([1 / 3, 2 / 3]) and result.moves == ["bet"]
    assert 1 / 3 - 1e-6 <= result.stops["unruled:bet-after-check"] <= 2 / 3 + 1e-6
    assert "counts as a draw" in str(result)


def test_a_solution_that_is_cut_short_says_how_far_off_it_is(kuhn, monkeypatch):
    hasty, play_round = kuhn.solve(for_="score", timeout=1e-9), Regrets.play_round

    def interrupted(regrets):
        if regrets.rounds == 10:
            raise KeyboardInterrupt
        play_round(regrets)

    monkeypatch.setattr(Regrets, "play_round", interrupted)
    for result in (hasty, kuhn.solve(for_="score")):
        assert (result.exact, result.exit_status) == (False, 3)
        assert abs(result.value[0] + 1 / 18) <= result.gap
