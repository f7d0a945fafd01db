"""Machine code finds the properties that many logs break, and gives what Python would."""

from types import SimpleNamespace

import pytest

from tests.helpers.race import race
from verify.conformance import screening
from verify.conformance.judge import judge
from verify.conformance.log import Log
from verify.engines.reference import replay
from verify.engines.reference.engine import Engine
from verify.engines.reference.playout import Dice
from verify.engines.reference.recording import record_game
from verify.results.trace import Trace

CLAIMS = """
@always(cites=Rule.ONLY)
def never_on_five(game):
    return game.runner != 5

@across(Sample.run, cites=Rule.ONLY)
def no_leap_to_four(before, after, spaces):
    return spaces == 1 or after.runner != 4
"""
OUTSIDE = "\n@always(cites=Rule.ONLY)\ndef is_odd(game):\n    return game.runner ** 0.5 < 2\n"


def judged_games(model):
    for number in range(30):
        engine = Engine(model, model.shape(model.setup()).draw_setup(Dice(1, number).between))
        actions = record_game(engine, Dice(0, number), 100).actions
        yield judge(Log("game", model, Trace.of(model, engine.setup, actions)))


@pytest.fixture
def asked(monkeypatch):
    monkeypatch.setattr(screening, "WORTH_COMPILING", 0)
    noted, shows = SimpleNamespace(count=0), replay.Replay.shows

    def counting(run, claim):
        noted.count += 1
        return shows(run, claim)

    monkeypatch.setattr(replay.Replay, "shows", counting)
    return noted


def test_python_is_asked_only_about_what_is_broken(asked):
    model = race(claims=CLAIMS).load("sample")
    games, screen = list(judged_games(model)), screening.Screening(model, 30)
    found = list(map(screen.broken, games))
    assert asked.count == sum(map(len, found))
    assert found == [one.broken for one in games]
    assert {len(one) for one in found} >= {0, 1}
    assert {id for one in found for id in one} == {"never-on-five", "no-leap-to-four"}


def test_a_property_that_cannot_be_translated_is_left_to_python(asked):
    model = race(claims=OUTSIDE).load("sample")
    games, screen = list(judged_games(model)), screening.Screening(model, 30)
    assert all("is-odd" in screen.broken(one) for one in games)
