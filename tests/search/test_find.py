from dataclasses import replace
from pathlib import Path

import pytest

from tests.graph.toys import TOYS
from verify.engines.reference.replay import replay
from verify.results import trace_file
from verify.search.expression import Expression
from verify.search.find import Budget, find, shrink
from verify.search.goals import Goal
from verify.search.maximize import maximize

GUIDED = Budget(2_000_000, engines=("guided",))


@pytest.fixture
def ask(cli, examples):
    return lambda *words: cli("-C", examples.root, "find", *words, "--jobs", 1)


@pytest.fixture(scope="module")
def lock():
    return TOYS.load("lock")


def shape_of(model):
    return model.shape(model.setup())


def replayed(model, path):
    run = replay(model, trace_file.read(Path(path)))
    assert run.legal
    return run


def test_a_small_game_gives_a_shortest_trace(ask, examples):
    called = ask("tic-tac-toe", "has_line(Mark.O)", "--out", "o.json", "--json")
    assert called.status == 0
    assert [called.json[key] for key in ("status", "trace", "shortest")] == [
        "found",
        "o.json",
        True,
    ]
    run = replayed(examples.load("tic-tac-toe"), "o.json")
    assert (len(run.actions), run.engine.winners(run.states[-1])) == (6, [1])


def test_impossible_states_its_evidence_and_its_scope(ask):
    called = ask(
        "kuhn-poker", "stakes[0] == 2 and checked[0]", "--reading=bet-after-check=must-fold"
    )
    assert called.status == 1
    assert "all 52 reachable states" in called.out
    assert "bet-after-check=must-fold" in called.out


def test_a_fruitless_search_is_unknown_and_shows_the_nearest_miss(ask, examples):
    words = ("marks(Mark.O) >= 6", "--engine", "guided", "--moves", 5000, "--json")
    called = ask("tic-tac-toe", *words)
    assert (called.status, called.json["status"], called.json["trace"]) == (3, "unknown", None)
    nearest = called.json["nearest"]
    assert (nearest["distance"], nearest["step"]) == (2, 8)
    replayed(examples.load("tic-tac-toe"), nearest["trace"])


@pytest.mark.parametrize("engine", ["exhaustive", "random"])
def test_examples_differ_and_are_not_padded(ask, examples, engine):
    words = ("kuhn-poker", "--ending", "unruled:bet-after-check", "--engine", engine, "--json")
    model = examples.load("kuhn-poker")
    assert ask(*words, "--count", 2, "--out", "a.json").json["traces"] == ["a.json", "a-2.json"]
    runs = [replayed(model, path) for path in ask(*words, "--count", 9).json["traces"]]
    deals = {tuple(map(str, run.trace.steps[:2])) for run in runs}
    assert len(runs) == len(deals) == 6


def test_a_search_from_a_trace_keeps_its_moves_and_looks_only_ahead(ask, examples):
    ask("kuhn-poker", "stakes[0] == 2", "--out", "bet.json")
    found = ask("kuhn-poker", "--ending", "showdown", "--from", "bet.json", "--json").json
    steps = replayed(examples.load("kuhn-poker"), found["trace"]).trace.steps
    assert steps[:-1] == trace_file.read(Path("bet.json")).steps
    assert ask("kuhn-poker", "step is Step.OPEN", "--from", "bet.json").status == 1
    assert ask("kuhn-poker", "step is Step.OPEN", "--from", "bet.json:2").status == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((), "Give either"),
        (("over", "--ending", "line"), "Give either"),
        (("--ending", "lines"), "Did you mean 'line'?"),
        (("over", "--maximize", "turn"), "goes without"),
        (("over", "--timeout", "nan"), "timeout takes a number"),
        (("--maximize", "moves", "--engine", "z3"), "another --engine"),
        (("over", "--count", 2, "--out", "a.json"), "a-2.json exists"),
    ],
)
def test_a_wrong_call_is_refused(ask, words, message):
    Path("a-2.json").write_text("mine")
    called = ask("tic-tac-toe", *words)
    assert (called.status, message in called.err) == (2, True)
    assert not Path("a.json").exists()


def test_guards_steer_to_an_ending_that_random_play_misses(lock):
    goal = Goal.ending(shape_of(lock), "won")
    assert find(lock, None, goal, Budget(2_000_000, engines=("random",))).status == "unknown"
    found = find(lock, None, goal, GUIDED)
    assert (found.status, found.shortest) == ("found", False)
    assert replay(lock, found.traces[0]).states[-1].prize == 1
    assert find(lock, None, goal, GUIDED, jobs=2).traces == found.traces
    assert find(lock, None, goal, GUIDED, seed=1).traces != found.traces


def test_a_hint_steers_where_the_condition_gives_no_slope():
    claims = """
from verify import *
from models.lock import *

def wrong(game: Lock) -> int:
    return 24 - game.right()

@possible(cites=Rule.ONLY)
def blind(game: Lock) -> bool:
    return game.prize == 1

@possible(cites=Rule.ONLY, hint=wrong)
def hinted(game: Lock) -> bool:
    return game.prize == 1
"""
    model = replace(TOYS, files={**TOYS.files, "properties/lock.py": claims}).load("lock")
    goals = (Goal.of(shape_of(model), claim) for claim in model.properties.values())
    assert [find(model, None, goal, GUIDED).status for goal in goals] == ["unknown", "found"]


def test_the_place_where_a_question_is_read_is_found(lock):
    found = find(lock, None, Goal.parting(shape_of(lock), "last-digit", "free"), GUIDED)
    assert replay(lock, found.traces[0]).states[-1].right() == 24


@pytest.mark.parametrize(
    ("reading", "last"), [(("bet-after-check", "must-fold"), "bet"), (("best-card", "lowest"), "")]
)
def test_a_parting_is_cut_where_the_readings_first_differ(examples, reading, last):
    model = examples.load("kuhn-poker")
    [trace] = find(model, None, Goal.parting(shape_of(model), *reading)).traces
    assert len(trace.steps) == 4
    assert trace.steps[-1].move == last if last else replay(model, trace).states[-1].over


@pytest.mark.parametrize(("claim", "moves"), [("stays-poor", 2), ("the-rich-never-lose", 3)])
def test_a_violation_is_found_and_shrunk(claim, moves):
    model = TOYS.load("ruin")
    goal = Goal.of(shape_of(model), model.properties[claim])
    assert len(find(model, None, goal, GUIDED).traces[0].steps) == moves
    gain, lose = shape_of(model).actions
    detour = [gain, lose] * 20 + [gain, gain, lose, lose]
    assert shrink(model, model.setup(), goal, detour) == [gain, gain, lose][:moves]


def interrupting(label):
    def progress(now, done, total):
        if now.startswith(label):
            raise KeyboardInterrupt

    return {"progress": progress, "catch_interrupt": True}


def test_an_interrupt_gives_the_best_so_far(lock):
    shape = shape_of(lock)
    missed = find(lock, None, Goal.ending(shape, "won"), **interrupting("Moves"))
    assert (missed.status, missed.is_interrupted, bool(missed.nearest)) == ("unknown", True, True)
    found = find(lock, None, Goal.ending(shape, "lost"), **interrupting("Shrinking"))
    assert (found.status, len(found.traces[0].steps)) == ("found", 48)
    record = maximize(lock, None, Expression(shape, "right()"), **interrupting("Moves"))
    assert (record.is_interrupted, record.is_optimal) == (True, False)
    assert replay(lock, record.trace).states[-1].right() == record.value > 4


def test_records_of_small_games_are_exact(ask):
    for game, number, value in (("kuhn-poker", "-scores[1]", 2), ("tic-tac-toe", "moves", 9)):
        record = ask(game, "--maximize", number, "--json").json
        assert (record["value"], record["upper_bound"], record["optimal"]) == (value, value, True)


@pytest.mark.parametrize("engine", ["exhaustive", "guided"])
def test_a_game_that_can_loop_has_no_longest(engine):
    model = TOYS.load("ruin")
    record = maximize(model, None, None, Budget(100_000, engines=(engine,)))
    assert (record.is_optimal, record.bound) == (True, None)
    assert record.trace.loop_start is not None
    assert replay(model, record.trace).legal


def test_a_record_is_not_called_optimal_without_a_bound(lock):
    record = maximize(lock, None, Expression(shape_of(lock), "sum(dials)"), GUIDED)
    assert (record.value, record.bound, record.is_optimal) == (9 * 24, None, False)


@pytest.mark.parametrize("goal", [("over", "--engine=z3"), ("--maximize", "max(scores)")])
def test_an_unknown_always_has_a_reason(ask, goal):
    called = ask("tic-tac-toe", *goal, "--timeout=1e-9", "--json")
    assert (called.status, called.json["status"]) == (3, "unknown")
    assert "before" in called.json["reason"]


def test_z3_alone_says_that_its_budget_ended(ask, monkeypatch):
    monkeypatch.setattr("verify.search.proofs.UNROLLING", 1)
    called = ask("tic-tac-toe", "over", "--engine=z3", "--json")
    assert called.json["reason"] == "Z3 found neither a proof nor a game within its budget"
