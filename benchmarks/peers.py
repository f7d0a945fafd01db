"""The peers' side, each in the fastest form that we know."""

import os
import re
import shutil
import subprocess
import time
from pathlib import Path

from benchmarks.measure import Exhausted, peak_bytes


def build_spin(folder: Path) -> None:
    shutil.copy(Path(__file__).with_name("connect_four.pml"), folder)
    for command in (
        "spin -DW=5 -DH=4 -a connect_four.pml",
        "gcc -O2 -DSAFETY -DNOREDUCE -DNOFAIR -o pan pan.c",
    ):
        subprocess.run(command.split(), cwd=folder, check=True, stdout=subprocess.DEVNULL)


def exhaust_with_spin(folder: Path) -> Exhausted:
    command = ["./pan", "-E", "-m100", "-w22"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as pan:
        assert pan.stdout
        output, usage = pan.stdout.read(), os.wait4(pan.pid, 0)[2]
    [states] = re.findall(r"(\d+) states, stored", output)
    return Exhausted(int(states), usage.ru_utime + usage.ru_stime, peak_bytes(usage))


def open_spiel_leduc_seconds(exploitability: float) -> float:
    """Its C++ CFR+, with the walk that lists the information sets. Judging it is not timed."""
    import pyspiel

    game, began = pyspiel.load_game("leduc_poker"), time.process_time()
    solver = pyspiel.CFRPlusSolver(game)
    seconds = time.process_time() - began
    while pyspiel.exploitability(game, solver.average_policy()) > exploitability:
        began = time.process_time()
        for _ in range(20):
            solver.evaluate_and_update_policy()
        seconds += time.process_time() - began
    return seconds


def open_spiel_games_a_second(games: int) -> float:
    """A search of one simulation is the only call that plays whole games in OpenSpiel's C++."""
    import pyspiel

    game = pyspiel.load_game("connect_four")
    bot = pyspiel.MCTSBot(
        game, pyspiel.RandomRolloutEvaluator(games, 1), 2.0, 1, 100, False, 1, False
    )
    began = time.process_time()
    bot.mcts_search(game.new_initial_state())
    return games / (time.process_time() - began)
