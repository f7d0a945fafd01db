"""Our side of each comparison. Each function runs in a process of its own."""

import os
import random
import resource
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import verify
from benchmarks.leduc_poker import LeducPoker
from benchmarks.measure import Exhausted, peak_bytes
from verify.engines.native.machine import Machine
from verify.engines.native.playouts import playing_loop, playouts
from verify.engines.native.search import Search
from verify.engines.native.warming import WORTH_COMPILING
from verify.engines.reference.engine import Engine
from verify.engines.reference.playout import Dice, play
from verify.language.policies import Policy
from verify.model.model import Model
from verify.model.workspace import Workspace
from verify.players.policies import LEARNED, policy_named


def exhaust_connect_four(width: int, height: int, jobs: int = 1) -> Exhausted:
    """In CPU time on one core, and in wall time on more."""
    clock = time.process_time if jobs == 1 else time.perf_counter
    model = _connect_four()
    machine = Machine(model, model.setup(settings={"width": width, "height": height}))
    Search(machine, most_states=1000).run()
    at_rest, began = peak_bytes(resource.getrusage(resource.RUSAGE_SELF)), clock()
    search = Search(machine, jobs=jobs).run()
    seconds = clock() - began
    assert search.complete
    peak = peak_bytes(resource.getrusage(resource.RUSAGE_SELF))
    return Exhausted(search.states, seconds, peak - at_rest)


def connect_four_games_a_second(games: int) -> float:
    return _native_rate(Machine(_connect_four()), games)


def games_a_second(game: str, games: int) -> float:
    model = Workspace.bundled().load(game)
    return _native_rate(Machine(model, model.setup(model.game.players[-1])), games)


def reference_games_a_second(game: str, games: int) -> float:
    model = Workspace.bundled().load(game)
    engine, began = Engine(model, model.setup(model.game.players[-1])), time.process_time()
    for number in range(games):
        for _ in play(engine, engine.start(), Dice(0, number)):
            pass
    return games / (time.process_time() - began)


def stepped_moves_a_second(game: str, seconds: float) -> list[float]:
    """On a table and on the reference engine, in the loop of a program that picks at random."""
    workspace = Workspace.bundled() if game in bundled_games() else _examples()
    loaded = verify.load(game, workspace=workspace, players=workspace.load(game).game.players[-1])
    engine, choose = Engine(loaded.model, loaded.setup()), random.Random(0).choice

    def on_table() -> Iterator[int | None]:
        table = loaded.start()
        while not table.over:
            yield table.mover
            table.play(choose(table.legal()))

    def on_reference() -> Iterator[int | None]:
        state = engine.start()
        while not state.over:
            yield engine.mover(state, choices := engine.legal(state))
            state = engine.apply(state, choose(choices).action)

    def rate(one_game: Callable[[], Iterator[int | None]]) -> float:
        list(one_game())
        moves, began = 0, time.process_time()
        while time.process_time() - began < seconds:
            moves += len(list(one_game()))
        return moves / (time.process_time() - began)

    return [rate(on_table), rate(on_reference)]


def cold_seconds(game: str) -> tuple[float, float]:
    """From a loaded model to its first game, and on to its first game with all properties."""
    model = Workspace.bundled().load(game)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["RULES_VERIFY_CACHE"] = folder
        began = time.process_time()
        machine = Machine(model, model.setup(model.game.players[-1]))
        playouts(machine, 0, range(1))
        rules = time.process_time() - began
        playouts(machine, 0, range(1), watch=list(model.properties.values()))
        return rules, time.process_time() - began


def leduc_seconds(exploitability: float) -> float:
    """The first call of `solve` on a loaded game. Exploitability is half of our gap."""
    solve, began = verify.load(LeducPoker).solve, time.process_time()
    result = solve(for_="score", gap=2 * exploitability)
    seconds = time.process_time() - began
    assert result.ok and (result.positions, result.information_sets) == (9457, 936)
    return seconds


def pig_seconds() -> tuple[int | None, float]:
    solve, began = verify.load("pig", workspace=_examples()).solve, time.process_time()
    result = solve()
    assert result.exact
    return result.positions, time.process_time() - began


def learned_figures(game: str, games: int) -> tuple[float, float, float, float, float]:
    """Training on two cores in wall and CPU seconds, its share of wins, and games a second.

    It plays `sensible` from each seat in turn, and then itself.
    """
    model = Workspace.bundled().load(game)
    machine, sensible = Machine(model, model.setup(2)), model.policies["sensible"]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["RULES_VERIFY_CACHE"] = folder
        wall, cpu = time.perf_counter(), time.process_time()
        learned = policy_named(model, LEARNED, machine.setup, 2)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu

        def play(seats: list[Policy], seed: int) -> tuple[NDArray[np.float64], float]:
            playouts(machine, seed, range(1), policies=seats)
            began = time.process_time()
            winners = playouts(machine, seed, range(games // 2), policies=seats).winners
            seconds = time.process_time() - began
            return (winners / winners.sum(1, keepdims=True).clip(1)).mean(0), games // 2 / seconds

        (first, rate), (second, _) = play([learned, sensible], 1), play([sensible, learned], 2)
        return wall, cpu, (first[0] + second[1]) / 2, rate, play([learned] * 2, 3)[1]


def bundled_games() -> list[str]:
    return list(Workspace.bundled().games)


def _connect_four() -> Model:
    return _examples().load("connect-four")


def _examples() -> Workspace:
    return Workspace.at(Path(__file__).parents[1] / "examples")


def _native_rate(machine: Machine, games: int) -> float:
    loop = playing_loop(machine.run())
    assert loop
    loop.note(WORTH_COMPILING)  # As a long job would.
    playouts(machine, 0, range(0))
    began = time.process_time()
    results = playouts(machine, 0, range(games))
    seconds = time.process_time() - began
    assert results.outcomes.all()
    return games / seconds
