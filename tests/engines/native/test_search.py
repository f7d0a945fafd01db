"""Breadth-first search finds each state once, by a shortest way, and knows when it has not."""

import functools
import subprocess
import sys

import numpy as np
import pytest

from tests.engines.native.agreement import reference_graph
from tests.engines.native.counter import counter
from tests.helpers.programs import generated
from verify.engines.native.batches import expand
from verify.engines.native.codegen.buffers import Halves, Words
from verify.engines.native.kernels.packing import hash_of
from verify.engines.native.kernels.store import (
    BUCKET,
    StateStore,
    first_to_split,
    number_of,
    split_buckets,
)
from verify.engines.native.machine import Machine
from verify.engines.native.search import Search
from verify.engines.reference.engine import Engine


@pytest.fixture(scope="module")
def tic_tac_toe(examples):
    return Machine(examples.load("tic-tac-toe"))


def assert_same_graph(machine):
    engine, search = Engine(machine.model, machine.setup), Search(machine, edges=True).run()
    graph = reference_graph(engine)
    assert search.complete and search.expanded == search.states
    assert (search.packed == np.concatenate(list(map(machine.pack, graph.states)))).all()
    assert list(zip(*(one.tolist() for one in search.edges[:4]), strict=True)) == graph.edges
    assert search.ending_counts == graph.ends
    assert {kind: len(path) for kind, (_, path) in search.faults.items()} == graph.faults
    endings = [[None, *machine.model.outcomes][code] for code in search.outcomes()]
    assert endings == list(map(engine.ending, graph.states))
    assert search.first_of == {ending: endings.index(ending) for ending in graph.ends}
    for number in range(0, search.states, 1 + search.states // 20):
        path = search.path(number)
        reached = functools.reduce(engine.apply, path, engine.start())
        assert engine.key(reached) == engine.key(search.game(number))
        assert len(path) == graph.depths[number]
    return search


def test_tic_tac_toe(tic_tac_toe):
    search = assert_same_graph(tic_tac_toe)
    assert (search.states, search.terminal, search.goes_back) == (5478, 958, False)


def test_kuhn_poker(examples):
    model = examples.load("kuhn-poker")
    assert assert_same_graph(Machine(model)).fired == set(model.moves)


def test_generated_programs():
    machines = (Machine(generated(number)) for number in range(1, 40, 2))
    small = [one for one in machines if 20 < Search(one, most_states=1500).run().states < 1500]
    assert len(small) >= 3
    for machine in small[:6]:
        assert_same_graph(machine)


@pytest.mark.parametrize(("width", "states"), [(4, 161_029), (5, 3_945_711)])
def test_published_counts_of_connect_four(examples, width, states):
    model = examples.load("connect-four")
    search = Search(Machine(model, model.setup(settings={"width": width, "height": 4}))).run()
    assert (search.states, search.complete) == (states, True)
    assert search.bytes <= 32 * states


def test_a_loop_goes_back():
    rules = '@decision(by="turn", cites=Rule.ONLY)\ndef again(self):\n    self.total = 0'
    assert assert_same_graph(Machine(counter(rules))).goes_back


def test_a_policy_narrows_the_decisions(tic_tac_toe):
    policies = [tic_tac_toe.model.policies["sensible"]] * 2
    search = Search(tic_tac_toe, policies=policies).run()
    assert [one.arguments for one in search.path(1)] == [(1, 1)]
    assert len(search.path(2)) == 2


@pytest.mark.parametrize("most", [0, 1, 129, 5477, 5478])
def test_the_limit_of_states_is_exact(tic_tac_toe, most):
    search = Search(tic_tac_toe, most_states=most).run()
    assert search.states == most
    assert (search.complete, search.limit) == ((True, None) if most == 5478 else (False, "states"))


@pytest.mark.parametrize("edges", [False, True])
@pytest.mark.parametrize("most", [2000, 30_000, 100_000])
def test_the_limit_of_memory(tic_tac_toe, most, edges):
    search = Search(tic_tac_toe, most_bytes=most, edges=edges).run()
    assert (search.complete, search.limit) == (False, "memory")
    assert most // 2 < search.bytes <= most
    if edges:
        moves = expand(tic_tac_toe, search.packed[: search.expanded])
        assert (search.packed[search.edges.target] == moves.states).all()


def test_a_limit_of_memory_reserves_none(tic_tac_toe):
    assert Search(tic_tac_toe, most_bytes=2**62, edges=True).run().complete


def test_tables_grow_while_an_array_shows_them(tic_tac_toe):
    search = Search(tic_tac_toe, edges=True)
    search.advance()
    packed, edges, whole = search.packed, search.edges, Search(tic_tac_toe, edges=True).run()
    assert np.array_equal(search.run().packed, whole.packed)
    assert np.array_equal(search.edges, whole.edges)
    assert np.array_equal(packed, whole.packed[: len(packed)])
    assert np.array_equal(edges.target, whole.edges.target[: len(edges.target)])


SHORT_OF_MEMORY = """
import resource, sys
from pathlib import Path
from verify.model.workspace import Workspace
from verify.engines.native.machine import Machine
from verify.engines.native.search import Search

machine = Machine(Workspace.at(Path(sys.argv[1])).load("connect-four"))
Search(machine, most_states=9).run().path(8)
used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (40 << 20),) * 2)
for edges in (False, True):
    search = Search(machine, edges=edges, jobs=int(sys.argv[2])).run()
    print(search.complete, search.limit, len(search.path(search.states - 1)) > 5)
    del search
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("jobs", ["1", "8"])
def test_a_search_that_the_system_denies_memory_is_incomplete(examples, jobs):
    words = [sys.executable, "-c", SHORT_OF_MEMORY, examples.root, jobs]
    assert subprocess.check_output(words, text=True).splitlines() == ["False memory True"] * 2


def test_states_with_one_hash_stay_apart():
    states, parents, slots = Words.zeros(9, 2), Halves.zeros(9), Halves.zeros(16)
    store = StateStore(words=2, states=states, parents=parents, slots=slots, mask=15, room=8)
    arrivals = [(1, 2), (1, 3), (0, 2), (1, 3), (1, 2), (0, 0)]
    assert [number_of(store, Words.of(one), 2, -1, 0) for one in arrivals] == [0, 1, 2, 1, 0, 3]


@pytest.mark.parametrize("crowded", [0, 3, 6, 7])
def test_states_that_overflowed_are_found_after_the_slots_have_doubled(crowded):
    rows = [(Words.of([word]), hash_of(Words.of([word]), 1)) for word in range(2000)]
    rows = [one for one in rows if (one[1] // BUCKET - crowded) % 8 < 2][:32]
    states, parents, slots = Words.zeros(33), Halves.zeros(33), Halves.zeros(256)
    store = StateStore(words=1, states=states, parents=parents, slots=slots, mask=63, room=32)
    for size in (64, 128, 256):
        if size > 64:
            start = first_to_split(store)
            store.mask, store.was_full = size - 1, False
            split_buckets(store, start, start + size // 2 // BUCKET)
        assert [number_of(store, row, hashed, 0) for row, hashed in rows] == list(range(32))
        assert np.count_nonzero(slots.array) == 32


def test_arithmetic_on_every_pair_of_signs():
    rules = """
    @decision(by="turn", cites=Rule.ONLY, among={"a": range(-7, 8), "b": range(-3, 4)})
    def add(self, a: int, b: int):
        self.medium[0], self.medium[1] = a // b, a % b
        self.medium[2] = abs(a) // max(b, 1) * 10 + min(a, b) * (abs(a) % abs(b)) - (a <= b)
        self.end(End.DONE)
    """
    assert assert_same_graph(Machine(counter(rules))).terminal > 50


@pytest.mark.parametrize("width", [3, 64, 70, 200])
@pytest.mark.parametrize("guard", ["a % 3 != 1", "a > 6 or (a > 1 and b % 5 == a)"])
def test_a_guard_that_answers_for_a_whole_run_of_arguments(width, guard):
    rules = f"""
    @decision(by="turn", cites=Rule.ONLY, among={{"a": range(60), "b": range({width})}})
    def add(self, a: int, b: int):
        require(all(self.medium[at] + at < 9 + a for at in range(3)))
        require({guard})
        self.end(End.DONE)
    """
    assert assert_same_graph(Machine(counter(rules))).terminal == 1
