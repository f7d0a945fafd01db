"""The generated state machine plays whole games under all setups, and shrinks a failure."""

from tests.helpers.race import race
from verify.engines.fuzz import run
from verify.engines.fuzz.machine import FuzzRun

FAR = "@always(cites=Rule.ONLY)\ndef near(g):\n    return g.runner < 6"


def session_of(workspace, *ids):
    model = workspace.load("sample")
    claims = [model.properties[id] for id in ids]
    return FuzzRun(model, model.shape(model.setup()).draw_setup, claims)


def test_games_reach_their_ends_under_drawn_readings_and_unknowns():
    session = session_of(race(), "cards-stay", "runner-is-home")
    run.play_and_shrink(session, examples=12, steps=40, seed=0)
    assert not session.broken
    assert {setup.readings["doubt"] for setup in session.finished} == {"left", "right", "unruled"}
    assert len({setup.unknowns["mix"] for setup in session.finished}) > 1


def test_a_failure_is_shrunk_and_a_seed_repeats_it():
    traces = []
    for _ in range(2):
        session = session_of(race(claims=FAR), "near")
        run.play_and_shrink(session, examples=8, steps=20, seed=1)
        traces.append(session.broken["near"])
    assert traces[0] == traces[1]
    assert [str(step) for step in traces[0].steps[2:]] == ["run 2"] * 3


def test_shrinking_stops_at_its_budget_with_the_best_so_far(monkeypatch):
    monkeypatch.setattr(run, "SHRINKING_MOVES", -50)
    session = session_of(race(claims=FAR), "near")
    run.play_and_shrink(session, examples=4, steps=20, seed=1)
    assert sum(step.arguments["spaces"] for step in session.broken["near"].steps[2:]) >= 6
