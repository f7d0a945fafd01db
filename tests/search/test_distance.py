import contextlib

import pytest

from tests.graph.toys import TOYS
from tests.helpers.programs import generated
from tests.helpers.steps import single_steps
from verify.compiler.ir.interpret import interpret
from verify.compiler.ir.nodes import Const
from verify.compiler.lowering.lower import lower
from verify.engines.reference.engine import Engine
from verify.language.faults import Fault
from verify.search.distance import Distances
from verify.search.goals import Goal


def run(function, engine, state, arguments=()):
    layout = lower(engine.shape).layout
    config = layout.encode_setup(engine.setup)
    return interpret(function, layout.encode(state), config, arguments)[0]


@pytest.mark.parametrize(
    ("text", "distance"),
    [
        ("turns >= 7", 7),
        ("turns == 7 and dials[0] > 2", 7 + 3),
        ("turns == 7 or dials[0] > 2", 3),
        ("not turns < 5", 5),
        ("turns > 1 and right() >= 10", 2 + 10),
        ("all(dial > 1 for dial in dials)", 48),
        ("any(dial == 4 for dial in dials)", 4),
        ("is_open", 1 + 24),
        ("ended(End.WON)", 1 + 1 + 24),
        ("ended(End.LOST)", 1 + 48),
        ("turns == 0", 0),
    ],
)
def test_distances_at_the_start(text, distance):
    engine = Engine(TOYS.load("lock"))
    assert run(Goal.expression(engine.shape, text).distance, engine, engine.start()) == distance


@pytest.mark.parametrize("seed", range(25))
def test_a_guard_is_at_distance_zero_exactly_where_it_holds(seed):
    """The interpreter also asserts that arms which the game skips stay within all bounds."""
    model = generated(seed)
    samples = list(single_steps(model, seed, most=8))
    engine = samples[0].engine
    program = lower(engine.shape)
    ending = Goal.ending(engine.shape, "early").distance
    for _, state, action, _ in samples[1:]:
        assert run(ending, engine, state) > 0
        for other in engine.shape.actions_of[action.move][:6]:
            guard, code = program.moves[other.move].guard, Distances(program)
            to_legal = code.function(code.result(guard, list(map(Const, other.codes)), True))
            distance = run(to_legal, engine, state)
            with contextlib.suppress(Fault):
                assert (distance == 0) == (run(guard, engine, state, other.codes) > 0)
