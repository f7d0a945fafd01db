"""The loop that is fitted to one model's rules plays the same games, and comes when it pays."""

import pytest

from tests.engines.native.agreement import assert_same_games
from tests.engines.native.counter import counter
from tests.helpers.programs import generated
from verify.engines.native import warming
from verify.engines.native.codegen import jit
from verify.engines.native.machine import Machine
from verify.engines.native.playouts import _playing_loop, playing_loop, playouts
from verify.engines.native.warming import WORTH_COMPILING
from verify.players.policies import RANDOM

MISSES_A_CELL = """
@automatic(cites=Rule.ONLY)
def slip(self):
    require(self.total == 7 and self.medium[self.total - 4 - self.turn] == 1)
"""


def with_fitted_loop(model, policies=()):
    machine = Machine(model)
    (loop := playing_loop(machine.run(policies=policies))).note(WORTH_COMPILING)
    assert loop.fitted
    return machine


@pytest.mark.parametrize("number", [1, 3])
def test_generated_programs(number):
    assert_same_games(with_fitted_loop(generated(number)), number, range(8))


def test_policies_and_watchers_are_not_left_out(examples):
    model = examples.load("kuhn-poker")
    policies, machine = [model.policies["sensible"], RANDOM], with_fitted_loop(model)
    assert_same_games(machine, 0, range(12), list(model.properties.values()))
    assert_same_games(machine, 0, range(12), policies=policies)
    assert_same_games(with_fitted_loop(model, policies), 0, range(12), policies=policies)


def test_faults_keep_their_lines_in_cached_code(monkeypatch):
    first = assert_same_games(with_fitted_loop(counter(MISSES_A_CELL)), 0, range(20)).faults
    monkeypatch.setattr(jit, "_compiled", None)
    moved = assert_same_games(with_fitted_loop(counter("\n" + MISSES_A_CELL)), 0, range(20)).faults
    assert 0 < len(first) < 20
    assert {it.where.line for it in moved.values()} == {it.where.line + 1 for it in first.values()}


def test_a_long_job_compiles_it_and_a_shorter_one_finds_it(tmp_path, monkeypatch):
    monkeypatch.setenv("RULES_VERIFY_CACHE", str(tmp_path))
    monkeypatch.setattr(warming, "WORTH_A_LOOK", 1000)
    monkeypatch.setattr(warming, "WORTH_COMPILING", 100_000)

    def play(games):
        _playing_loop.cache_clear()
        machine = Machine(counter("spare: int = number(0, 77)"))
        moves = playouts(machine, 0, range(games)).moves[:100].tolist()
        return moves, playing_loop(machine.run()).fitted is not None

    moves, fitted = zip(*map(play, [1000, 50_000, 100, 1000]), strict=True)
    assert fitted == (False, True, False, True)
    assert all(one == moves[0] for one in moves)
