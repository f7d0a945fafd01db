"""The terms that Z3 sees mean what the reference engine does."""

import pytest

from tests.helpers.programs import generated
from tests.helpers.steps import single_steps
from verify.engines.reference.engine import Event
from verify.engines.reference.monitor import triggers
from verify.engines.smt.claims import claim_of
from verify.engines.smt.faults import claim_against
from verify.engines.smt.logic import every, has_value, negate
from verify.engines.smt.smtlib import solve
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.system import system_of
from verify.engines.smt.terms import FALSE, TRUE
from verify.language.faults import Fault, FaultKind
from verify.model.workspace import Workspace


class Point:
    """A state and an action of a real game, put into the terms of its model."""

    def __init__(self, engine, state, action=None, after=None):
        self.system = system = system_of(engine.shape)
        self.values = dict(zip(system.state, system.layout.encode(state), strict=True))
        self.values |= zip(system.config, system.layout.encode_setup(engine.setup), strict=True)
        if action:
            self.values |= zip(system.arguments[action.move], action.codes, strict=True)
        if after:
            self.values |= zip(system.next_state, system.layout.encode(after), strict=True)
        self.value = Substitution.of_values(self.values, self.values.values())

    def fault(self, run):
        met = (hazard.check for hazard in run.hazards if self.value(hazard.avoided) is FALSE)
        return next(((check.kind, check.where) for check in met), None)

    def z3_agrees(self, terms, numbers):
        """The printed terms, not our own evaluation of them, can have no other values."""
        facts = [has_value(variable, value) for variable, value in self.values.items()]
        same = every(map(has_value, terms, numbers))
        return solve([*facts, negate(same)], 10**8).impossible


def assert_same_step(engine, before, action, after, asks_z3):
    point = Point(engine, before, action)
    system, value = point.system, point.value
    run = system.effect(action.move) if action else system.set_up
    assert all(value(fact) is TRUE for fact in (*run.trusted, *system.trusted, *system.allowed))
    if isinstance(after, Fault):
        assert point.fault(run) == (after.kind, after.where)
        assert [kind for kind in FaultKind if value(run.avoids(kind)) is FALSE] == [after.kind]
        return
    assert value(run.safe) is TRUE
    if action:
        (step,) = (
            one
            for one in system.transitions
            if one.move is action.move and value(one.before(system.step)) is value(system.step)
        )
        for term, name in system.outlined(action.move).names.items():
            point.values[name] = value(term).low
            assert name.low <= point.values[name] <= name.high
            value = Substitution.of_values(point.values, point.values.values())
        facts = (*step.begins, *step.completes, *step.definitions)
        assert all(value(fact) is TRUE for fact in facts)
    cells = list(map(step.after if action else system.at_start, system.state))
    expected = system.layout.encode(after)
    assert [value(cell).low for cell in cells] == expected
    assert not asks_z3 or point.z3_agrees(cells, expected)


def assert_same_moves(engine, state):
    point = Point(engine, state)
    system, legal = point.system, {}
    for move in engine.model.moves.values():
        enabled, weight = map(point.value, (system.enabled(move), system.guards[move].results[0]))
        for action in engine.shape.actions_of[move] if enabled is not FALSE else ():
            given = Substitution.of_values(system.arguments[move], action.codes)
            if given(enabled) is TRUE:
                legal[action] = given(weight).low
    try:
        pending = engine.pending(state)
        assert legal == ({pending: 1} if pending else dict(engine.legal(state)))
        assert point.value(system.at_rest).low == (pending is None)
    except Fault as fault:
        claim = point.value(claim_against(system, fault.kind).invariant)
        assert solve([negate(claim)], 10**8).values is not None


def assert_same_claims(engine, before, action, after):
    event = Event(before if action else None, action, after, None, not engine.pending(after))
    later, across = Point(engine, after).value, Point(engine, before, action, after).value
    for one in engine.model.properties.values():
        claim = claim_of(system_of(engine.shape), one)
        step = claim.steps.get(action.move, TRUE) if action else claim.start
        assert (FALSE in (later(claim.invariant), across(step))) == triggers(one, event), one.id


def assert_agrees(model, seed, every_nth=1, z3_every=10**6, **size):
    seen = set()
    for count, (engine, before, action, after) in enumerate(single_steps(model, seed, **size)):
        move = action and action.move
        if count % every_nth and move in seen:
            continue
        seen.add(move)
        assert_same_step(engine, before, action, after, count % z3_every == 1)
        if not isinstance(after, Fault):
            assert_same_moves(engine, after)
            if model.properties:
                assert_same_claims(engine, before, action, after)


@pytest.mark.parametrize("batch", range(4))
def test_generated_programs(batch):
    for number in range(batch * 8, batch * 8 + 8):
        model = generated(number)
        for seed in range(4):
            assert_agrees(model, seed, z3_every=2 if seed == 0 else 10**6)


@pytest.mark.parametrize("game", ["tic-tac-toe", "kuhn-poker"])
def test_examples(examples, game):
    for seed in range(6):
        assert_agrees(examples.load(game), seed, z3_every=4)


@pytest.mark.parametrize("game", Workspace.bundled().games)
def test_bundled_games(bundled, game):
    assert_agrees(bundled.load(game), seed=1, every_nth=40, z3_every=3)
