"""Each command on wide games that nothing was tuned for, and growth at ten times the size."""

import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

import verify
from benchmarks.measure import figure, peak_bytes, table
from verify.conformance.log import plain_text
from verify.engines.native.machine import Machine
from verify.engines.native.playouts import actions_of
from verify.results.trace import Step

HERE = Path(__file__).parent
EXAMPLES, WIDE = HERE.parent / "examples", HERE / "wide_games"
GAMES: dict[str, tuple[Path, str]] = {
    "6 nimmt!, 10 players": (EXAMPLES, "nimmt --players=10"),
    "Hanabi, 5 players": (EXAMPLES, "hanabi --players=5"),
    "Hex 11×11": (EXAMPLES, "hex"),
    "1,000 moves": (WIDE, "auction --set=prices=10"),
    "10,000 moves": (WIDE, "auction"),
}
COMMANDS = (
    "show",
    "play --bot=0 --seed=1",
    "simulate --games=10000 --jobs=1",
    "odds max(scores)>=1 --jobs=1",
    "find max(scores)>=1 --jobs=1",
    "explore --max-states=1000000 --jobs=1",
    "solve",
    "holes --jobs=1",
    "check --no-cache --jobs=1",
)
MOST_SECONDS = 300


def cost(workspace: Path, *arguments: str) -> str:
    """The CPU time and the peak memory of one command."""
    command = [sys.executable, "-m", "verify", "-C", str(workspace), *arguments]
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as output:
        ends = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": output}
        with subprocess.Popen(command, cwd=folder, **ends) as process:  # type: ignore[call-overload]
            (timer := threading.Timer(MOST_SECONDS, process.kill)).start()
            _, status, usage = os.wait4(process.pid, 0)
            timer.cancel()
        output.seek(0)
        assert "Traceback" not in (said := output.read()), said
    spent = f"{figure(usage.ru_utime + usage.ru_stime)} s, {figure(peak_bytes(usage) / 2**20)} MB"
    if os.WIFSIGNALED(status):
        return f"over {spent}"
    return f"{spent} (refused)" if os.waitstatus_to_exitcode(status) == 2 else spent


def command_rows(commands: Sequence[str]) -> Iterator[list[str]]:
    for name, *options in map(str.split, commands):
        costs = (cost(folder, name, *game.split(), *options) for folder, game in GAMES.values())
        yield [f"`{name}`", *costs]


def log_rows() -> Iterator[list[str]]:
    for game, workspace in (("tic-tac-toe", EXAMPLES), ("mau-mau", EXAMPLES)):
        machine, costs = Machine(verify.load(game, workspace=workspace).model), []
        with tempfile.TemporaryDirectory() as folder:
            for games in (range(1_000), range(1_000, 10_000)):
                for number in games:
                    steps = tuple(map(Step.of, actions_of(machine, 0, number)))
                    text = plain_text(machine.model, machine.setup, steps)
                    Path(folder, f"{number}.log").write_text(text, "utf-8")
                costs.append(cost(workspace, "replay", folder))
        yield [f"`{game}`", *costs]


def wide_tables() -> str:
    commands = table(["command", *GAMES], command_rows(COMMANDS))
    return (
        f"{commands}\n\n{table(['`replay` of a folder', '1,000 logs', '10,000 logs'], log_rows())}"
    )


if __name__ == "__main__":
    print(wide_tables())
