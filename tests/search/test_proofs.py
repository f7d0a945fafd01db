import time

import pytest

from tests.graph.toys import TOYS
from verify.search.expression import Expression
from verify.search.find import Budget, find
from verify.search.goals import Goal
from verify.search.maximize import maximize
from verify.search.proofs import Proofs

Z3 = Budget(engines=("z3",))


def proved(model, text, **setup):
    chosen = model.setup(**setup)
    return find(model, chosen, Goal.expression(model.shape(chosen), text), Z3)


def test_a_proof_names_only_the_properties_that_it_needs(examples):
    found = proved(examples.load("tic-tac-toe"), "marks(Mark.O) > marks(Mark.X)")
    assert (found.status, found.engine) == ("impossible", "z3")
    assert found.reason == "Z3 proves it from turns-alternate, proved first"


def test_induction_alone_can_prove_it():
    assert proved(TOYS.load("ruin"), "ended(End.WON) and chips < 5").reason == "Z3 proves it"


def test_a_false_property_is_never_assumed():
    """`stays-poor` would rule this out."""
    assert proved(TOYS.load("ruin"), "chips == 5").status == "found"


def test_a_property_is_assumed_only_under_readings_that_it_covers(examples):
    model, upset = (
        examples.load("kuhn-poker"),
        "ended(End.SHOWDOWN) and wins(0) and rank(0) < rank(1)",
    )
    assert proved(model, upset).status == "impossible"
    assert proved(model, upset, readings={"best-card": "lowest"}).status == "found"


@pytest.mark.parametrize(("claim", "is_true"), [("marks-stay", True), ("stays-poor", False)])
def test_only_a_true_property_has_no_violation(examples, claim, is_true):
    model = examples.load("tic-tac-toe") if is_true else TOYS.load("ruin")
    goal = Goal.of(model.shape(model.setup()), model.properties[claim])
    assert (find(model, None, goal, Z3).status == "impossible") == is_true


@pytest.mark.parametrize("moves", [1, 100_000])
def test_the_bound_is_tight_however_poor_the_record(moves):
    model = TOYS.load("lock")
    number = Expression(model.shape(model.setup()), "dials[0] * 2 - dials[0] + dials[1]")
    record = maximize(model, None, number, Budget(moves, engines=("guided", "z3")))
    assert record.bound == 18
    assert record.is_optimal == (record.value == 18) == (moves > 1)


def test_a_bound_from_a_property_lies_below_the_declared_ranges(examples):
    model = examples.load("tic-tac-toe")
    number = Expression(model.shape(model.setup()), "marks(Mark.O)")
    record = maximize(model, None, number, Budget(1, engines=("guided", "z3")), seed=1)
    assert (record.bound, "turns-alternate" in record.reason) == (4, True)


def test_what_is_always_true_is_found_at_once():
    found = proved(TOYS.load("ruin"), "chips >= 0")
    assert (found.status, found.shortest, found.traces[0].steps) == ("found", True, ())


@pytest.mark.parametrize("engines", [("z3",), ("random", "z3")])
def test_z3_finds_or_confirms_a_shortest_game(examples, engines):
    model = examples.load("tic-tac-toe")
    found = find(
        model, None, Goal.ending(model.shape(model.setup()), "line"), Budget(engines=engines)
    )
    assert (found.engine, found.shortest, len(found.traces[0].steps)) == (engines[0], True, 5)


def test_z3_calls_nothing_shortest_outside_the_scope_of_a_property(examples):
    model = examples.load("kuhn-poker")
    setup = model.setup(readings={"best-card": "lowest"})
    goal = Goal.of(model.shape(setup), model.properties["higher-card-wins-a-showdown"])
    found = find(model, setup, goal, Budget(engines=("random", "z3")))
    assert (found.status, found.shortest) == ("found", False)


def test_a_proof_that_never_returns_is_broken_off(monkeypatch):
    def for_ever(*_):
        while True:
            time.sleep(0.01)

    monkeypatch.setattr(Proofs, "never", for_ever)
    model = TOYS.load("ruin")
    goal = Goal.expression(model.shape(model.setup()), "chips > 5 - over")
    found = find(model, None, goal, Budget(None, 0.2, ("z3",)))
    assert (found.status, found.is_interrupted) == ("unknown", False)
