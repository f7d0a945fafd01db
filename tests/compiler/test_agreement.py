"""The IR means what the Python means."""

import functools
import operator

import pytest

from tests.helpers.programs import generated
from tests.helpers.steps import single_steps
from verify.compiler.ir.interpret import interpret
from verify.compiler.lowering.lower import lower, lower_property
from verify.engines.reference.engine import locating_faults
from verify.language.faults import Fault
from verify.model.workspace import Workspace


def outcome(run):
    try:
        with locating_faults():
            return run()
    except Fault as fault:
        return fault.kind, fault.where


def assert_agrees(model, seed, players=None, guards_every=1):
    for count, (engine, before, action, after) in enumerate(single_steps(model, seed, players)):
        program = lower(engine.shape)
        layout = program.layout
        cells, config = layout.encode(before), layout.encode_setup(engine.setup)
        function = program.moves[action.move].effect if action else program.set_up
        result = outcome(lambda: interpret(function, cells, config, action.codes if action else ()))
        if isinstance(after, Fault):
            assert result == (after.kind, after.where)
            continue
        assert (result, cells) == ((), layout.encode(after))
        if count % guards_every:
            continue
        assert engine.key(layout.decode(cells, engine.setup)) == engine.key(after)
        for move in functools.reduce(operator.iadd, engine.moves_during(after), []):
            for one in engine.shape.actions_of[move]:
                lowered = outcome(
                    lambda: interpret(program.moves[move].guard, cells, config, one.codes)
                )
                assert lowered == outcome(lambda: (move.guard(after, *one.arguments),))
        for claim in model.properties.values():
            if not claim.moves:
                lowered = outcome(lambda: interpret(lower_property(program, claim), cells, config))
                plain = outcome(lambda: claim.function(after))
                assert lowered == (plain if isinstance(plain, tuple) else (plain,))


@pytest.mark.parametrize("batch", range(10))
def test_generated_programs(batch):
    for number in range(batch * 15, batch * 15 + 15):
        model = generated(number)
        for seed in range(8):
            assert_agrees(model, seed)


@pytest.mark.parametrize("game", Workspace.bundled().games)
def test_bundled_games(game):
    model = Workspace.bundled().load(game)
    for players in (model.game.players[0], model.game.players[-1]):
        assert_agrees(model, seed=players, players=players, guards_every=25)
