import html
import re
from xml.etree import ElementTree

import networkx as nx
import pytest

from verify.graph.flow import flow
from verify.graph.writers import to_graphml, to_mermaid, to_svg

AWKWARD = ["<b>bold</b>", 'say "no" \\N \\', "R&amp;D & co", "a|b]) --> `c` #35; %%", "größer ×"]


def labelled(label):
    network = nx.MultiDiGraph(name=label)
    network.add_node(0, label=label, kind="state")
    network.add_edge(0, 0, label=label, kind="chance")
    return network


def drawn_texts(svg):
    return [one.text.strip() for one in ElementTree.fromstring(svg).iterfind(".//{*}text")]


@pytest.mark.parametrize("label", AWKWARD)
def test_labels_stay_text(label):
    network = labelled(label)
    assert drawn_texts(to_svg(network)) == [label, label]
    assert nx.parse_graphml(to_graphml(network)).nodes["0"]["label"] == label
    [coded] = re.findall(r'n0\["((?:[\w ,-]|#\d+;)*)"\]', to_mermaid(network))
    assert html.unescape(coded.replace("#", "&#")) == label


def test_control_characters_are_replaced():
    network = labelled("a\x00\x1bb")
    assert drawn_texts(to_svg(network))[0] == "a\ufffd\ufffdb"
    assert nx.parse_graphml(to_graphml(network)).nodes["0"]["label"] == "a\ufffd\ufffdb"


def links(network):
    label = nx.get_node_attributes(network, "label")
    return {(label[a], move, label[b]) for a, b, move in network.edges(data="label")}


def test_the_flow_of_kuhn_poker(examples):
    network = flow(examples.load("kuhn-poker"))
    assert links(network) == {
        ("start", "", "deal"),
        ("deal", "deal", "deal"),
        ("deal", "deal", "open"),
        ("open", "check", "open"),
        ("open", "check", "showdown"),
        ("open", "bet", "answer"),
        ("answer", "call", "showdown"),
        ("answer", "fold", "fold"),
        ("showdown", "show-cards", "showdown"),
    }
    assert to_svg(network) == to_svg(flow(examples.load("kuhn-poker")))


def test_a_move_that_no_game_made_is_still_drawn(examples):
    unseen = links(flow(examples.load("kuhn-poker"), games=0))
    assert ("answer", "fold", "not seen in these games") in unseen
