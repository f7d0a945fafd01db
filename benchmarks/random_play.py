"""Random play by other programs: our last release, C, and commands timed from start to end."""

import os
import resource
import subprocess
import sys
from pathlib import Path

RELEASE = "f2df1c2"
_ROOT = Path(__file__).parents[1]


def build_peers(folder: Path) -> None:
    _output(["gcc", "-O2", "-march=native", "-o", folder / "thirteen", "benchmarks/thirteen.c"])
    _output(["git", "archive", "--output", folder / "release.tar", RELEASE])
    _output(["tar", "-xf", "release.tar"], folder)


def c_games_a_second(folder: Path) -> float:
    return float(_output([folder / "thirteen", 5, 200_000]).split()[0])


def released_games_a_second(game: str, folder: Path) -> float:
    """By its own benchmark, on its own models."""
    script = f"from benchmarks import ours; print(ours.games_a_second({game!r}, 15_000))"
    return float(_output([sys.executable, "-c", script], folder))


def simulate_games_a_second(games: int) -> float:
    command = [sys.executable, "-m", "verify", "simulate", "connect-four", "--jobs", 1]
    return games / _seconds([*command, "--games", games], _ROOT / "examples")


def open_spiel_games_a_second(games: int) -> float:
    script = f"from benchmarks import peers; peers.open_spiel_games_a_second({games})"
    return games / _seconds([sys.executable, "-c", script], _ROOT)


def _seconds(command: list[object], folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    _output(command, folder)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _output(command: list[object], folder: Path = _ROOT) -> str:
    """Python imports from `folder` first, and then from this checkout."""
    paths = filter(None, [str(folder), str(_ROOT), os.environ.get("PYTHONPATH")])
    return subprocess.check_output(
        list(map(str, command)),
        cwd=folder,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
        text=True,
    )
