"""Bounded model checking finds the games that breadth-first search finds, and none shorter."""

import pytest

from tests.helpers.programs import generated
from verify.engines.reference.engine import Engine
from verify.engines.reference.monitor import Monitor
from verify.engines.smt.bounded import bounded
from verify.language.faults import Fault, FaultKind

PROPERTIES = """
@always(cites=Rule.ONLY)
def rich(game): return game.bank > 13

@always(cites=Rule.ONLY)
def in_passing(game): return game.owed != 2

@at_rest(cites=Rule.ONLY)
def only_in_passing(game): return game.owed != 2

@across(Sample.play, cites=Rule.ONLY)
def short_rows(before, after, to): return len(after.rows[to]) < 2 or to == 0

@terminates(cites=Rule.ONLY)
def too_simple(game): return len(game.pile)

@fact(cites=Rule.ONLY)
def few_cards(game): return len(game.pile) < 6

@possible(cites=Rule.ONLY)
def pair(game): return len(game.rows[1]) == 2 and game.rows[1][0] is game.rows[1][1]

@possible(Sample.play, cites=Rule.ONLY)
def unpaid(before, after): return after.owed == 0
"""


def events(engine, claims, actions):
    """The properties and the fault that a game triggers."""
    monitor = Monitor(claims)
    try:
        state = engine.start(monitor)
        for action in actions:
            assert action in dict(engine.legal(state))
            state = engine.apply(state, action, monitor)
        engine.scores(state)
        return set(monitor.triggered), state, engine.legal(state)
    except Fault as fault:
        return {*monitor.triggered, fault.kind}, None, []


def fewest_moves(engine, claims, most):
    fewest, games = {}, [()]
    for moves in range(most + 1):
        longer = {}
        for game in games:
            met, state, choices = events(engine, claims, game)
            fewest = dict.fromkeys(met, moves) | fewest
            longer |= {(engine.key(state), one.action): (*game, one.action) for one in choices}
        games = longer.values()
    return fewest


def assert_as_search(model, targets, most):
    engine, claims = Engine(model), list(model.properties.values())
    fewest = fewest_moves(engine, claims, most)
    pins = {"readings": engine.setup.readings, "unknowns": engine.setup.unknowns}
    for target in targets:
        found = bounded(engine.shape, target, most, **pins)
        if target in fewest:
            assert (len(found.actions), found.clear) == (fewest[target], fewest[target] - 1)
            assert target in events(engine, claims, found.actions)[0]
        else:
            assert (found.actions, found.clear) == (None, most)
    return fewest


def test_each_kind_of_property(sample):
    model = sample(PROPERTIES).model
    fewest = assert_as_search(model, [*model.properties.values(), *list(FaultKind)[:-1]], 6)
    assert sorted(fewest.values()) == [0, 2, 2, 4, 4, 6]


@pytest.mark.parametrize("number", range(6))
def test_faults_of_generated_programs(number):
    assert_as_search(generated(number), [FaultKind.RANGE, FaultKind.EMPTY_ZONE], 2)


def test_it_picks_the_readings(sample):
    shape = sample(PROPERTIES)
    goal = shape.model.properties["unpaid"]
    found = bounded(shape, goal, 4)
    assert found.setup.readings == {"doubt": "right"}
    assert events(Engine(shape.model, found.setup), [goal], found.actions)[0] == {goal}


def test_it_can_start_in_the_middle(sample):
    shape = sample(PROPERTIES)
    engine, target = Engine(shape.model), shape.model.properties["rich"]
    pins = {"readings": engine.setup.readings, "unknowns": engine.setup.unknowns}
    actions = bounded(shape, target, 6, **pins).actions
    start = events(engine, [], actions[:4])[1]
    assert len(bounded(shape, target, 6, start=start, **pins).actions) == 2


def test_a_search_that_is_cut_short_claims_less(sample):
    shape = sample(PROPERTIES)
    target = shape.model.properties["rich"]
    for found in (
        bounded(shape, target, 6, budget=50_000),
        bounded(shape, target, 6, stop=lambda: True),
    ):
        assert found.actions is None and found.clear < 5
