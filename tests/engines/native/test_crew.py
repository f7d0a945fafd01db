"""A search gives the same on any number of threads, and however its queue is cut into chunks."""

import threading

import pytest

from tests.engines.native.counter import counter
from verify.compiler.lowering.lower import lower_property
from verify.engines.native import crew, search
from verify.engines.native.machine import Machine
from verify.engines.native.search import Search
from verify.engines.native.watches import Peak

# The number of moves jumps from one state to the next. There are loops, faults and dead ends.
RULES = """
@decision(by="turn", cites=Rule.ONLY, among={"at": range(3), "amount": range(-1, 7)})
def add(self, at: int, amount: int):
    require(amount < 2 or self.medium[0] % 4 == 3)
    require(0 <= self.medium[at] + amount <= 9 and self.medium[1] != 8)
    self.medium[at] += amount
    self.total = 12 // (23 - sum(self.medium)) % 9
    self.due = sum(self.medium) == 14
    if self.medium[2] == 9:
        self.end(End.DONE)
"""
CLAIMS = """
@possible(cites=Rule.ONLY)
def near(game):
    return game.medium[1] == 5

@always(cites=Rule.ONLY)
def far(game):
    return game.medium[0] + game.medium[1] < 16

@terminates(cites=Rule.ONLY)
def height(game):
    return game.medium[0] * game.medium[1] + 2 * game.medium[2]
"""


@pytest.fixture(scope="module")
def machine():
    return Machine(counter(RULES, CLAIMS))


@pytest.fixture(autouse=True)
def handed_out(monkeypatch):
    """Small searches get a crew with small chunks. Lists the chunks that it expands."""
    chunks, expand = [], crew.expand_chunk
    monkeypatch.setattr(search, "_STATES_FOR_CREW", 0)
    monkeypatch.setattr(crew, "_FIRST_SIZE", 2)
    monkeypatch.setattr(crew, "_CHUNK_BYTES", 2000)
    monkeypatch.setattr(crew, "expand_chunk", lambda chunk: (chunks.append(chunk), expand(chunk)))
    return chunks


def new_search(machine, **terms):
    near, far, height = machine.model.properties.values()
    peak = Peak(lower_property(machine.program, height))
    return Search(machine, watch=[near, far, peak], **terms)


def all_of(found):
    parents = found._store.parents.array[: found.states]
    edges = found.edges if found._frontier.edges else []
    return (
        [one.tolist() for one in (found.packed, parents, *edges)],
        (found.complete, found.limit, found.expanded, found.bytes, found.goes_back),
        (found.ending_counts, found.first_of, found.fired, found.peak(found.watch[-1])),
        [found.trigger(one) for one in found.watch],
        {kind: (str(fault), path) for kind, (fault, path) in found.faults.items()},
    )


LIMITS = [{}, {"most_bytes": 9000}, {"most_bytes": 40_000}]
LIMITS += [{"most_states": most} for most in (30, 75, 160, 333, 600, 850)]


@pytest.mark.parametrize("edges", [False, True])
@pytest.mark.parametrize("limit", LIMITS, ids=str)
def test_nothing_depends_on_jobs_or_chunks(machine, monkeypatch, handed_out, limit, edges):
    results = [all_of(new_search(machine, edges=edges, jobs=n, **limit).run()) for n in (1, 2, 5)]
    assert handed_out
    monkeypatch.setattr(search, "_OWN_ROWS", 1)
    state_by_state = new_search(machine, edges=edges, **limit).run()
    assert results == [all_of(state_by_state)] * 3
    if not limit:
        assert len(state_by_state.faults) == 2 and len(state_by_state.fired) == 2
        assert all(map(state_by_state.trigger, state_by_state.watch))


@pytest.mark.parametrize("long", [10**9, 100])
def test_fitted_loops_do_the_same(machine, monkeypatch, long):
    monkeypatch.setattr(search, "_STATES_FOR_INLINING", long)
    general = all_of(new_search(machine, edges=True).run())
    monkeypatch.setattr(search, "_STATES_FOR_FITTING", 100)
    assert all_of(new_search(machine, edges=True, jobs=2).run()) == general


@pytest.mark.parametrize("call", ["store_chunk", "load_chunk"])
def test_ctrl_c_ends_the_threads_and_loses_nothing(machine, monkeypatch, call):
    module, calls = search if call == "store_chunk" else crew, iter(range(10**6))
    found, kernel = new_search(machine, edges=True, jobs=3), getattr(module, call)

    def interrupted(*arguments):
        answer = kernel(*arguments)
        if next(calls) == 25:
            raise KeyboardInterrupt
        return answer

    threads = set(threading.enumerate())
    monkeypatch.setattr(module, call, interrupted)
    with pytest.raises(KeyboardInterrupt):
        found.run()
    assert set(threading.enumerate()) <= threads
    assert not found.complete
    assert all_of(found.run()) == all_of(new_search(machine, edges=True).run())
    assert set(threading.enumerate()) <= threads


def test_a_search_that_gets_no_thread_goes_on_alone(machine, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert all_of(new_search(machine, jobs=2).run()) == all_of(new_search(machine).run())


def test_a_watch_that_has_triggered_overflows_on_no_thread():
    rules = """
    @decision(by="turn", cites=Rule.ONLY, among={"amount": range(1, 300)})
    def add(self, amount: int):
        require(not self.medium[0] or amount == 1)
        if self.medium[0]:
            self.end(End.DONE)
        else:
            self.medium[0] = amount
    """
    claim = """
@possible(cites=Rule.ONLY)
def late(game):
    at = game.medium[0] * game.ended()
    return (game.wide * (at > 150)) ** 3 + at == 150
"""
    machine = Machine(counter(rules, claim))
    [late] = machine.model.properties.values()
    found = Search(machine, watch=[late], jobs=4).run()
    assert [move.arguments for move in found.trigger(late)] == [(150,), (1,)]
