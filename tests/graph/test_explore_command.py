from pathlib import Path

import networkx as nx
import pygraphviz
import pytest

from tests.graph.toys import TOYS
from tests.helpers.planted import write_out


@pytest.fixture
def explore(cli, examples):
    return lambda *words: cli("-C", examples.root, "explore", *words)


def test_a_complete_search_passes_and_a_limited_one_is_undecided(explore):
    whole = explore("tic-tac-toe", "--json")
    assert whole.status == 0
    assert [whole.json[key] for key in ("states", "terminal", "complete")] == [5478, 958, True]
    part = explore("tic-tac-toe", "--max-states", 100, "--json")
    assert (part.status, part.json["states"], part.json["complete"]) == (3, 100, False)
    told = explore("connect-four", "--max-memory", 1)
    assert told.status == 3
    assert "--max-memory" in told.out
    assert "No game can loop" not in told.out


def test_the_number_of_jobs_changes_only_the_time(explore):
    words = ("connect-four", "--variant", "mini", "--max-states", 150_000, "--json")
    one, two = (explore(*words, "--jobs", jobs).json | {"seconds": 0} for jobs in (1, 2))
    assert one == two
    assert one["states"] == 150_000
    assert explore(*words, "--jobs", 0).status == 2


def test_a_dead_end_fails(cli, tmp_path):
    called = cli("-C", write_out(TOYS, tmp_path / "toys"), "explore", "maze")
    assert called.status == 1
    assert "no move is legal" in called.out
    assert "From 3 of the states no ending can be reached" in called.out
    assert "Moves never made: give-up." in called.out


def test_an_endgame_is_exhausted_from_a_trace(explore):
    draw = explore("tic-tac-toe", "--json").json["endings"]["full-board"]["trace"]
    last = explore("tic-tac-toe", "--from", f"{draw}:8", "--json").json
    assert (last["states"], last["terminal"], last["endings"]["full-board"]["moves"]) == (2, 1, 9)


def test_each_format_is_written(explore):
    for suffix in ("svg", "dot", "graphml", "mmd"):
        assert explore("kuhn-poker", "--graph", f"kuhn.{suffix}").status == 0
    network = nx.read_graphml("kuhn.graphml")
    assert (len(network), network.number_of_edges()) == (58, 57)
    assert len(pygraphviz.AGraph("kuhn.dot")) == 58
    assert Path("kuhn.svg").read_text().count('class="node"') == 58
    assert Path("kuhn.mmd").read_text().count("-->") == 3 + 6


def test_groups_count_their_states(explore):
    explore("tic-tac-toe", "--graph", "marks.graphml", "--group-by", "9 - marks(None)")
    nodes = nx.read_graphml("marks.graphml").nodes.values()
    by_marks = [
        sum(node["states"] for node in nodes if node["label"].startswith(f"{marks}\n"))
        for marks in range(10)
    ]
    assert by_marks == [1, 9, 72, 252, 756, 1260, 1520, 1140, 390, 78]


def test_groups_are_named_in_words(explore):
    explore("kuhn-poker", "--graph", "steps.mmd", "--group-by", "step, checked[0], 1 // turn")
    text = Path("steps.mmd").read_text()
    assert "open, yes, 1<br>6 states" in text
    assert "undefined" in text


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--graph", "all.svg"), "--group-by"),
        (("--graph", "all.svgg"), "Use one of the suffixes .svg"),
        (("--graph", "mine.dot"), "exists"),
        (("--group-by", "turn"), "--graph"),
        (("--graph", "all.svg", "--group-by", "grid"), "cannot be grouped"),
    ],
)
def test_a_wrong_call_writes_nothing(explore, words, message):
    Path("mine.dot").write_text("mine")
    called = explore("tic-tac-toe", *words)
    assert (called.status, message in called.err) == (2, True)
    assert [path.name for path in Path().iterdir()] == ["mine.dot"]
    assert Path("mine.dot").read_text() == "mine"
