import pickle
import random

import numpy as np
import pytest

from verify import FaceDown, Scenario, VerifyError
from verify.engines.native.machine import Machine
from verify.engines.native.playouts import playouts
from verify.players.bots import playouts_with_bots


@pytest.fixture
def kuhn(examples):
    return examples.load("kuhn-poker")


def sensible(view, legal):
    [card] = view.hands[view.seat]
    if legal[0].id == "check":
        return legal[card.name == "KING"]
    return "fold" if card.name == "JACK" else "call"


def dealt(model, *cards):
    table = Scenario.of(model, model.setup())
    for card in cards:
        table.play(f"deal {card}")
    return table


def test_a_bot_plays_the_games_of_the_policy_that_it_imitates(kuhn):
    machine, policy, watch = Machine(kuhn), kuhn.policies["sensible"], [*kuhn.properties.values()]
    expected = playouts(machine, 7, range(200), policies=[policy] * 2, watch=watch)
    for players in ([sensible, sensible], [policy, sensible]):
        played = playouts_with_bots(machine, 7, range(200), players, watch=watch)
        for name in ("moves", "decisions", "outcomes", "scores", "winners", "triggered"):
            assert np.array_equal(getattr(played, name), getattr(expected, name))


def test_bots_go_on_from_a_position(kuhn):
    start = dealt(kuhn, "king", "queen").game
    played = playouts_with_bots(Machine(kuhn), 0, range(3), [sensible] * 2, start=start)
    assert played.scores.tolist() == [[2, -2]] * 3


def test_a_view_holds_nothing_of_what_is_hidden(kuhn):
    one, other = dealt(kuhn, "king", "jack"), dealt(kuhn, "king", "queen")
    assert one.view(0) == other.view(0) and hash(one.view(0)) == hash(other.view(0))
    assert one.view(1) != other.view(1)
    assert one.view(0).hands[1] == one.view(0)["deck"] == (FaceDown("card"),)
    assert one.view(0).stakes == (1, 1)
    with pytest.raises(VerifyError, match="seats are 0 to 1"):
        one.view(2)


def test_a_bot_sees_what_the_table_shows_its_seat(examples):
    model, seen, choose = examples.load("mau-mau"), [], random.Random(1).choice

    def bot(view, legal):
        seen.append((view, move := choose(legal)))
        return move

    playouts_with_bots(Machine(model), 3, range(1), [bot] * 2)
    table = Scenario.of(model, model.setup(), 3)
    while not table.over:
        move = table.roll()
        if table.mover is not None:
            view, move = seen.pop(0)
            assert view == table.view(table.mover)
        table.play(move)
    assert not seen


def test_a_view_can_be_pickled(examples):
    model = examples.load("tic-tac-toe")
    view = Scenario.of(model, model.setup()).view(1)
    assert pickle.loads(pickle.dumps(view)) == view


def interrupted(view, legal):
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("bot", "error", "message"),
    [
        (lambda view, legal: "fold", VerifyError, "in seat 0 gave 'fold', which is not a legal"),
        (lambda view, legal: None, VerifyError, "gave None"),
        (lambda view, legal: 1 / 0, VerifyError, r"ZeroDivisionError at \S*test_bots.py:\d+"),
        (interrupted, KeyboardInterrupt, None),
    ],
)
def test_a_failing_bot_stops_the_games(kuhn, bot, error, message):
    with pytest.raises(error, match=message):
        playouts_with_bots(Machine(kuhn), 0, range(50), [bot, sensible])
