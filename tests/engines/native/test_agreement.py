"""The native engine plays the games that the reference engine plays, move by move."""

import pytest

from tests.engines.native.agreement import assert_same_games, reference_partings
from tests.helpers.programs import generated
from verify.engines.native.divergence import partings
from verify.engines.native.machine import Machine
from verify.engines.native.playouts import playouts
from verify.engines.native.watches import NEVER
from verify.engines.reference.engine import Engine
from verify.engines.reference.playout import Dice
from verify.players.policies import RANDOM


def drawn(model, seed, players=None, variant=None):
    shape = model.shape(model.setup(players, variant=variant))
    return shape.draw_setup(Dice(seed).between)


def mixed_policies(model, players):
    return [model.policies["sensible"]] * (players - 1) + [RANDOM]


def other_readings(model, setup):
    options = ((name, option) for name in model.questions for option in model.options(name))
    return [setup.reading(*one) for one in options]


@pytest.mark.parametrize("game", ["tic-tac-toe", "connect-four", "kuhn-poker"])
def test_example_games(examples, game):
    model = examples.load(game)
    claims = list(model.properties.values())
    for seed in range(3):
        machine = Machine(model, drawn(model, seed))
        assert_same_games(machine, seed, range(3), claims)
        assert_same_games(machine, -seed, [2**40, 7], policies=mixed_policies(model, 2))


@pytest.mark.parametrize("game", ["thirteen", "druids", "canal-grande"])
def test_bundled_games(bundled, game):
    model = bundled.load(game)
    fewest, most = model.game.players[0], model.game.players[-1]
    claims = list(model.properties.values())
    assert_same_games(Machine(model), 0, range(1), claims)
    assert_same_games(Machine(model, drawn(model, 1, fewest)), 1, range(1))
    machine = Machine(model, drawn(model, 2, most))
    assert_same_games(machine, 2, range(1), policies=mixed_policies(model, most))


@pytest.mark.parametrize("game", ["thirteen", "druids", "canal-grande"])
def test_partings_of_bundled_games(bundled, game):
    model = bundled.load(game)
    machine, others = Machine(model), other_readings(model, model.setup())
    parted, baseline = partings(machine, others, 3, range(200)), playouts(machine, 3, range(200))
    for other, stays in zip(others, parted.T == NEVER, strict=True):
        games = playouts(Machine(model, other), 3, stays.nonzero()[0])
        for column in ("moves", "outcomes", "scores", "winners"):
            assert (getattr(games, column) == getattr(baseline, column)[stays]).all()
    # Whole games are slow on the reference engine, so it gets the options that part soonest.
    soonest = sorted((moves, at) for at, moves in enumerate(parted[0]) if moves != NEVER)[:4]
    expected = reference_partings(Engine(model), [others[at] for _, at in soonest], 3, 0)
    assert soonest and list(expected) == [moves for moves, _ in soonest]


@pytest.mark.parametrize("batch", range(8))
def test_generated_programs(batch):
    faults = finished = 0
    for number in range(batch * 10, batch * 10 + 10):
        model = generated(number)
        machine = Machine(model, drawn(model, number), quick=number % 2 == 0)
        results = assert_same_games(machine, number, range(8))
        faults, finished = faults + len(results.faults), finished + results.outcomes.any()
        others = [*other_readings(model, machine.setup), drawn(model, number + 1)]
        engine = Engine(model, machine.setup)
        assert partings(machine, others, number, range(3)).tolist() == [
            list(reference_partings(engine, others, number, game)) for game in range(3)
        ]
    assert faults and finished
