"""Each kind of watch triggers where the reference monitor says."""

import numpy as np
import pytest

from tests.engines.native.agreement import assert_same_games, reference_game
from tests.engines.native.counter import counter
from verify.compiler.lowering.lower import lower_property
from verify.engines.native.batches import UNDEFINED, evaluate, expand
from verify.engines.native.machine import Machine
from verify.engines.native.playouts import playouts
from verify.engines.native.search import Search
from verify.engines.native.watches import NEVER, Peak, Truth
from verify.engines.reference.engine import Engine

# The decorator, the parameters, the body, and the fewest moves that trigger it.
CLAIMS = {
    "always_sees_automatic_steps": ("always(", "game", "not game.due", 1),
    "always_sees_the_start": ("always(", "game", "game.total > 0", 0),
    "at_rest_does_not": ("at_rest(", "game", "not game.due", None),
    "at_rest_broken": ("at_rest(", "game", "game.total != 7", 3),
    "at_end_broken": ("at_end(", "game", "game.total > 9", 3),
    "fact_holds": ("fact(", "game", "game.total == 0", None),
    "fact_broken": ("fact(", "game", "game.total == 1", 0),
    "across_all": ("across(", "before, after", "after.total > before.total", 1),
    "across_one": ("across(Sample.add, ", "before, after", "after.total > before.total", None),
    "argument": ("across(Sample.add, ", "a, b, amount", "a.total < 4 or amount != 2", 3),
    "measure_falls": ("terminates(", "game", "(12 - game.total, game.due)", None),
    "measure_stalls": ("terminates(", "game", "12 - game.total", 1),
    "measure_negative": ("terminates(", "game", "(6 - game.total, game.due)", 3),
    "measure_faults": (
        "terminates(",
        "game",
        "(12 - game.total, game.due, 0 // (game.total - 5))",
        2,
    ),
    "reachable": ("possible(", "game", "game.total == 11", 4),
    "unreachable": ("possible(", "game", "game.total == 12", None),
    "step": ("possible(Sample.hand_over, ", "before, after", "before.total == 5", 2),
    "loop_candidate": ("can_loop(", "game", "game.total == 4 or game.due", 2),
    "fault_breaks": ("always(", "game", "game.medium[game.total] == 0", 1),
    "fault_shows_nothing": ("possible(", "game", "game.medium[game.total] != 0", None),
    "distance": ("terminates(", "game", "100 // (game.total - 3)", 0),
}


@pytest.fixture(scope="module")
def machine():
    text = "".join(
        f"@{mark}cites=Rule.ONLY)\ndef {name}({parameters}):\n    return {body}\n"
        for name, (mark, parameters, body, _) in CLAIMS.items()
    )
    return Machine(counter(properties=text))


def function(machine, claim):
    return lower_property(machine.program, machine.model.properties[claim])


def test_properties_in_playouts(machine):
    assert_same_games(machine, 0, range(40), list(machine.model.properties.values()))


def test_properties_in_a_search(machine):
    claims = list(machine.model.properties.values())
    search = Search(machine, watch=claims).run()
    lengths = [None if path is None else len(path) for path in map(search.trigger, claims)]
    assert lengths == [fewest for *_, fewest in CLAIMS.values()]


def test_a_given_start_is_watched_but_is_no_set_up(machine):
    engine, claims = Engine(machine.model), machine.model.properties
    start = engine.start()
    start.total = 7
    watch = [claims["at-rest-broken"], claims["fact-holds"]]
    assert playouts(machine, 0, range(1), watch=watch, start=start).triggered.tolist() == [
        [0, NEVER]
    ]
    assert_same_games(machine, 0, range(5), start=start)
    assert Search(machine, start=start).run().states == 7


def test_truths_and_peaks(machine):
    pending, distance = function(machine, "loop-candidate"), function(machine, "distance")
    watch = [Truth(pending), Truth(pending, every_step=True), Peak(distance)]
    results = playouts(machine, 0, range(20), watch=watch)
    for game in range(20):
        totals = [one.total for one in reference_game(Engine(machine.model), 0, game).states]
        values = [UNDEFINED if total == 3 else 100 // (total - 3) for total in totals]
        at_four = totals.index(4) if 4 in totals else NEVER
        assert results.triggered[game].tolist() == [at_four, 1, values.index(max(values))]
        assert results.peaks[game, 2] == max(values)
    search = Search(machine, watch=watch).run()
    assert (search.peak(watch[2]), len(search.trigger(watch[2]))) == (100, 2)


def test_each_move_says_whether_it_triggers(machine):
    watch = [machine.model.properties["step"]]
    search = Search(machine, watch=watch, edges=True).run()
    totals = np.array([search.game(state).total for state in range(search.states)])
    assert (search.edges.triggered == (totals[search.edges.target] == 5)).all()
    distance = function(machine, "distance")
    moves = expand(machine, search.packed, [distance], watch=watch)
    assert (moves.triggered[:, 0] == search.edges.triggered).all()
    assert (moves.values == evaluate(machine, moves.states, [distance])).all()
    assert search.values(distance).tolist() == [
        UNDEFINED if total == 3 else 100 // (total - 3) for total in totals.tolist()
    ]
