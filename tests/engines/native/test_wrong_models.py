"""A wrong model gives the reference engine's fault, or a clear error, and never a crash."""

import pytest

from tests.engines.native.agreement import assert_same_games, reference_graph
from tests.engines.native.counter import counter
from verify.engines.native.machine import Machine
from verify.engines.native.playouts import playouts
from verify.engines.native.search import Search
from verify.engines.reference.engine import Engine
from verify.language.faults import Fault, FaultKind
from verify.support.errors import ModelError


def extra(body, mark='decision(by="turn", cites=Rule.ONLY)'):
    lines = ["require(self.total == 4)", *body.split("; ")]
    return f"@{mark}\ndef extra(self):\n" + "".join(f"    {line}\n" for line in lines)


CHANCE = "chance(cites=Rule.ONLY)"
PLANTED = {
    "range": (extra("self.total += 9"), FaultKind.RANGE),
    "wide range": (extra("self.wide += 1"), FaultKind.RANGE),
    "index": (extra("self.medium[self.wide] = 1"), FaultKind.RANGE),
    "division": (extra("self.total //= self.medium[0]"), FaultKind.RANGE),
    "guard": (extra("require(self.medium[self.total] == 0)"), FaultKind.RANGE),
    "no actor": (extra("pass", 'decision(by="nobody", cites=Rule.ONLY)'), FaultKind.RANGE),
    "negative weight": (extra("weight(3 - self.total)", CHANCE), FaultKind.RANGE),
    "heavy weights": (extra("weight(self.wide)", CHANCE), FaultKind.RANGE),
    "empty zone": (extra("self.bag.remove(Card(Suit.RED, 1))"), FaultKind.EMPTY_ZONE),
    "stuck": (extra("self.total = 10"), FaultKind.NO_MOVE),
    "two seats": (extra("pass", 'decision(by="other", cites=Rule.ONLY)'), FaultKind.TWO_MOVERS),
    "seat and chance": (extra("pass", CHANCE), FaultKind.TWO_MOVERS),
    "two endings": (extra("self.end(End.DONE); self.end(End.EARLY)"), FaultKind.TWO_ENDINGS),
    "runaway": (extra("pass", "automatic(cites=Rule.ONLY)"), FaultKind.ENDLESS_STEPS),
    "no winner": ("def wins(self, seat):\n    return self.total > 9", FaultKind.NO_WINNER),
    "winner": ("def wins(self, seat):\n    return 5 // (self.total - 9) > 0", FaultKind.RANGE),
}


@pytest.mark.parametrize("name", PLANTED)
def test_planted_faults(name):
    rules, kind = PLANTED[name]
    machine = Machine(counter(rules))
    results = assert_same_games(machine, 1, range(40))
    assert {fault.kind for fault in results.faults.values()} == {kind}
    search, graph = Search(machine).run(), reference_graph(Engine(machine.model))
    assert {kind: len(path) for kind, (_, path) in search.faults.items()} == graph.faults
    assert search.complete and search.states == len(graph.states)


def test_a_fault_in_set_up():
    machine = Machine(counter("def set_up(self):\n    self.total = self.wide"))
    assert len(assert_same_games(machine, 0, range(2)).faults) == 2
    search = Search(machine).run()
    assert (search.states, search.faults[FaultKind.RANGE][1]) == (0, [])
    with pytest.raises(Fault, match=r"models/sample\.py:\d+: total would leave its range"):
        machine.start()


def test_a_fault_in_the_final_scores():
    rules = """
    def wins(self, seat):
        return True
    def score(self, seat):
        return 5 // (self.total - 9)
    """
    machine = Machine(counter(rules))
    assert assert_same_games(machine, 0, range(8)).faults
    assert len(Search(machine).run().faults[FaultKind.RANGE][1]) == 3


def test_an_endless_game_is_cut_off():
    machine = Machine(counter(extra("pass").replace("extra", "add").replace("== 4", "== 0")))
    results = playouts(machine, 0, range(2))
    assert (results.moves.tolist(), results.outcomes.any()) == ([10_000] * 2, False)
    assert_same_games(machine, 0, range(1), most_moves=5)


@pytest.mark.parametrize(
    "number",
    ["self.wide ** 3", "(self.wide + 1) ** 2 * -2 // (self.total - 5)", "self.wide * 2**40"],
)
def test_a_number_past_64_bits_is_refused(number):
    machine = Machine(counter(extra(f"self.total = ({number} + self.total) % 7")))
    for run in (lambda: playouts(machine, 0, range(30)), lambda: Search(machine).run()):
        with pytest.raises(ModelError, match="64 bits"):
            run()


def test_large_numbers_that_fit_are_exact():
    rules = extra("self.wide = -(self.wide ** 2 * (self.total - 2) // -7 % 2**31); self.total = 5")
    results = assert_same_games(Machine(counter(rules)), 0, range(40))
    assert "extra" in results.fired and not results.faults
