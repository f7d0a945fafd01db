import networkx as nx
import numpy as np
import pytest

from tests.graph.toys import TOYS
from verify.engines.reference.replay import replay
from verify.graph.analysis import analyse, longest_game, loop_through
from verify.graph.connections import NetworkXGraph, SparseGraph
from verify.graph.explore import explore
from verify.language.faults import FaultKind

engines = pytest.mark.parametrize("engine", ["native", "reference"])


def words(trace):
    return [str(step) for step in trace.steps]


@engines
def test_tic_tac_toe_has_its_published_counts(examples, engine):
    graph = explore(examples.load("tic-tac-toe"), engine=engine)
    found = analyse(graph)
    assert (graph.states, graph.terminal, graph.complete) == (5478, 958, True)
    shortest = {id: (states, len(trace.steps)) for id, (states, trace) in found.endings.items()}
    assert shortest == {"line": (942, 5), "full-board": (16, 9)}
    assert (found.loop, found.trapped, found.idle_moves, graph.faults) == (None, 0, [], {})


@pytest.mark.parametrize("game", ["kuhn-poker", "maze", "ruin"])
def test_both_engines_give_the_same_graph(examples, game):
    model = (TOYS if game in TOYS.games else examples).load(game)
    native, reference = (
        explore(model, watch=list(model.properties.values()), engine=engine, edges=True)
        for engine in ("native", "reference")
    )
    assert all(map(np.array_equal, native.edges, reference.edges))
    assert nx.utils.graphs_equal(native.to_networkx(), reference.to_networkx())
    assert (native.triggered, native.faults) == (reference.triggered, reference.faults)
    assert analyse(native) == analyse(reference)


@engines
def test_the_maze_shows_each_kind_of_flaw(engine):
    model = TOYS.load("maze")
    graph = explore(model, engine=engine)
    found = analyse(graph)
    assert {kind: words(trace) for kind, trace in graph.faults.items()} == {
        FaultKind.NO_MOVE: ["go 0", "go 1"],
        FaultKind.RANGE: ["go 1", "go 1", "go 1"],
    }
    assert (found.trapped, words(found.trap)) == (3, ["go 0", "go 1"])
    assert (words(found.loop), found.loop.loop_start) == (["go 1", "go 0", "go 0", "go 0"], 2)
    assert replay(model, found.loop).legal
    assert (list(found.endings), found.idle_moves) == (["won"], ["give-up"])


@engines
def test_watched_properties_get_shortest_traces_and_loops(engine):
    model = TOYS.load("ruin")
    claims = model.properties
    graph = explore(model, watch=list(claims.values()), engine=engine)
    assert {claim.id: words(trace) for claim, trace in graph.triggered.items()} == {
        "stays-poor": ["gain", "gain"],
        "the-rich-never-lose": ["gain", "gain", "lose"],
    }
    loop = loop_through(graph, claims["hovers-at-four"])
    assert replay(model, loop).shows(claims["hovers-at-four"]) == 4
    assert loop_through(graph, claims["hovers-at-five"]) is None
    assert analyse(graph).trapped == 0


@engines
def test_a_search_that_is_cut_short_calls_no_state_trapped(engine):
    graph = explore(TOYS.load("ruin"), engine=engine, edges=True, most_states=3)
    found = analyse(graph)
    assert (graph.states, graph.complete, graph.limit) == (3, False, "states")
    assert (found.complete, found.trapped) == (False, 0)


def test_the_longest_game_is_a_loop_where_there_is_one(examples):
    assert len(longest_game(explore(examples.load("kuhn-poker"))).steps) == 5
    assert longest_game(explore(TOYS.load("ruin"))).loop_start is not None


def test_an_interrupt_keeps_what_is_known(examples):
    def interrupt(label, done, total):
        if done:
            raise KeyboardInterrupt

    model = examples.load("tic-tac-toe")
    graph = explore(model, progress=interrupt, catch_interrupt=True)
    assert (graph.complete, graph.limit) == (False, "interrupt")
    assert 0 < graph.states < 5478
    with pytest.raises(KeyboardInterrupt):
        explore(model, progress=interrupt)


@pytest.mark.parametrize("seed", range(20))
def test_networkx_and_scipy_agree(seed):
    dice = np.random.default_rng(seed)
    sources, targets = dice.integers(0, 30, (2, 40), np.int32)
    small, large = NetworkXGraph(30, sources, targets), SparseGraph(30, sources, targets)
    goals = dice.random(30) < seed / 100
    assert np.array_equal(small.leading_to(goals), large.leading_to(goals))
    assert np.array_equal(small.on_cycles(), large.on_cycles())
    for state in np.flatnonzero(small.on_cycles()).tolist():
        cycle = large.cycle(state)
        assert cycle[0] == cycle[-1] == state
        assert nx.is_path(small.graph, cycle)
        assert len(cycle) == len(small.cycle(state)) > 1
