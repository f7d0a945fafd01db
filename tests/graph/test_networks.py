import functools

import networkx as nx
import pytest

from verify.graph.explore import explore
from verify.graph.writers import to_graphml
from verify.search.goals import Goal
from verify.search.odds import odds


def test_minimax_on_tic_tac_toe_gives_a_draw(examples):
    network = explore(examples.load("tic-tac-toe")).to_networkx()

    @functools.cache
    def value(node):
        data = network.nodes[node]
        if data["ending"]:
            return (0 in data["winners"]) - (1 in data["winners"])
        return (max, min)[data["mover"]](map(value, network.successors(node)))

    assert value(0) == 0
    assert set(map(value, network)) == {-1, 0, 1}


def test_a_walk_on_kuhn_poker_gives_the_odds(examples):
    model = examples.load("kuhn-poker")
    network = explore(model).to_networkx()
    reach = dict.fromkeys(network, 0.0) | {0: 1.0}
    for node in nx.topological_sort(network):
        for _, target, probability in network.out_edges(node, "probability"):
            reach[target] += reach[node] * probability
    folds = sum(reach[node] for node, ending in network.nodes("ending") if ending == "fold")
    fold = Goal.ending(model.shape(model.setup()), "fold")
    assert folds == pytest.approx(odds(model, model.setup(), fold).probability)
    assert network.nodes[0]["mover"] is None
    last = {data["scores"] for _, data in network.nodes(data=True) if data["ending"]}
    assert last == {(1, -1), (-1, 1), (2, -2), (-2, 2)}


def test_graphml_keeps_the_attributes(examples):
    read = nx.parse_graphml(to_graphml(explore(examples.load("kuhn-poker")).to_networkx()))
    assert {mover for _, mover in read.nodes("mover")} == {None, 0, 1}
    assert "2 -2" in {scores for _, scores in read.nodes("scores")}
    assert {chance for *_, chance in read.out_edges("0", "probability")} == {1 / 3}
