"""Runs each comparison several times, turn and turn about, and prints the tables as Markdown."""

import importlib.util
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from benchmarks import edit_loop, peers, random_play, wide
from benchmarks.measure import apart, figure, middle, spread, table

Row = list[str]
BOARDS = ((4, 4), (4, 5), (5, 4), (4, 6))
EXPLOITABILITY = 0.00026
LEARNED_GAMES = 20_000


@click.command()
@click.option("--rounds", default=3, type=click.IntRange(1), help="Runs of each side.")
def main(rounds: int) -> None:
    """Measure our speed beside SPIN's, OpenSpiel's and the reference engine's."""
    if not (shutil.which("spin") and shutil.which("gcc") and importlib.util.find_spec("pyspiel")):
        raise click.ClickException(
            "Install the peers: apt install spin gcc; pip install open-spiel"
        )
    games = apart("ours.bundled_games")
    comparisons = [*searches(rounds), *playouts(rounds, games), *stepping(rounds, games)]
    comparisons += [two_cores(rounds, games[-1]), *solving(rounds)]
    print(table(["work", "ours", "peer", "ratio (range)", "target"], comparisons), end="\n\n")
    head = ["Connect Four", "states", "time a state (range)", "memory a state"]
    print(table(head, growth(rounds)), end="\n\n")
    head = ["cold compilation", "rules (range)", "with all properties (range)", "target"]
    print(table(head, compilation(rounds, games)), end="\n\n")
    head = ["`learned`", "training", "wins", "games/s against `sensible`", "against itself"]
    print(table(head, learning(games)), end="\n\n")
    print(edit_loop.edit_loop_table(), end="\n\n")
    print(wide.wide_tables())


def alternately(what: str, rounds: int, *sides: Callable[[], Any]) -> list[Sequence[Any]]:
    """The results of each side. Taking turns spreads the machine's moods over all of them."""
    click.echo(f"Measuring {what}…", err=True)
    return list(zip(*([side() for side in sides] for _ in range(rounds)), strict=True))


def compared(
    work: str, ours: Sequence[float], peer: str, theirs: Sequence[float], unit: str, target: float
) -> Row:
    ratios = [a / b for a, b in zip(ours, theirs, strict=True)]
    goal = judged(f"{target:g}×", statistics.median(ratios) >= target)
    return [work, middle(ours, unit), f"{peer}: {middle(theirs, unit)}", spread(ratios, "×"), goal]


def judged(target: str, is_met: bool) -> str:
    return f"{target}: {'met' if is_met else 'MISSED'}"


def searches(rounds: int) -> Iterator[Row]:
    work = "exhaust Connect Four 5×4"
    exhaust = partial(apart, "ours.exhaust_connect_four", 5, 4)
    exhaust(2)  # So that the compiled code is at hand.
    with tempfile.TemporaryDirectory() as folder:
        peers.build_spin(Path(folder))
        with_spin = partial(peers.exhaust_with_spin, Path(folder))
        sides = alternately(work, rounds, exhaust, partial(exhaust, 2), with_spin)
    if len({run.states for side in sides for run in side}) != 1:
        raise click.ClickException(f"The searches do not count the same states: {sides}")
    one, two, spin = ([run.states / run.seconds / 1e6 for run in side] for side in sides)
    yield compared(work, one, "SPIN", spin, "M states/s", 5)
    yield compared("the same with `--jobs 2`", two, "SPIN", spin, "M states/s", 8)
    one, two, spin = ([run.bytes / run.states for run in side] for side in sides)
    ours = list(map(max, one, two))
    ratios, unit = [a / b for a, b in zip(ours, spin, strict=True)], " bytes a state"
    goal = judged("24 bytes", max(ours) <= 24)
    yield [
        "its memory",
        middle(ours, unit),
        f"SPIN: {middle(spin, unit)}",
        spread(ratios, "×"),
        goal,
    ]


def playouts(rounds: int, games: Sequence[str]) -> Iterator[Row]:
    work = "random Connect Four 7×6"
    ours, theirs = alternately(
        work,
        rounds,
        partial(apart, "ours.connect_four_games_a_second", 2_000_000),
        partial(apart, "peers.open_spiel_games_a_second", 100_000),
    )
    yield compared(work, ours, "OpenSpiel", theirs, " games/s", 12)
    yield from playouts_beside_programs(rounds)
    for game in games:
        ours, theirs = alternately(
            f"random {game}",
            rounds,
            partial(apart, "ours.games_a_second", game, 20_000),
            partial(apart, "ours.reference_games_a_second", game, 20),
        )
        yield compared(f"random `{game}`", ours, "reference engine", theirs, " games/s", 100)


def playouts_beside_programs(rounds: int) -> Iterator[Row]:
    work = "the same as whole processes"
    simulate = partial(random_play.simulate_games_a_second, 5_000_000)
    ours, theirs = alternately(
        work, min(rounds, 3), simulate, partial(random_play.open_spiel_games_a_second, 400_000)
    )
    yield compared(work, ours, "OpenSpiel", theirs, " games/s", 12)
    with tempfile.TemporaryDirectory() as name:
        folder, release = Path(name), random_play.RELEASE
        random_play.build_peers(folder)
        for game, peer, target, games_a_second in (
            ("thirteen", "C for this game", 0.25, random_play.c_games_a_second),
            ("druids", release, 3, partial(random_play.released_games_a_second, "druids")),
            (
                "canal-grande",
                release,
                3,
                partial(random_play.released_games_a_second, "canal-grande"),
            ),
        ):
            work, play = f"random `{game}`", partial(apart, "ours.games_a_second", game, 50_000)
            ours, theirs = alternately(work, rounds, play, partial(games_a_second, folder))
            yield compared(work, ours, peer, theirs, " games/s", target)


def stepping(rounds: int, games: Sequence[str]) -> Iterator[Row]:
    for game in ("connect-four", *games):
        work = f"stepping `{game}` from Python"
        [runs] = alternately(work, rounds, partial(apart, "ours.stepped_moves_a_second", game, 1))
        ours, theirs = zip(*runs, strict=True)
        yield compared(work, ours, "reference engine", theirs, " moves/s", 5)


def two_cores(rounds: int, game: str) -> Row:
    def simulate(jobs: int) -> float:
        options = ["--games", "100000", "--jobs", str(jobs), "--json"]
        command = [sys.executable, "-m", "verify", "simulate", game, *options]
        answer = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        return float(answer["games"] / answer["seconds"])

    work = f"`verify simulate {game} --jobs 2`"
    two, one = alternately(work, rounds, partial(simulate, 2), partial(simulate, 1))
    return compared(work, two, "`--jobs 1`", one, " games/s", 1.7)


def solving(rounds: int) -> Iterator[Row]:
    work = f"solve Leduc poker to {EXPLOITABILITY}"
    apart("ours.leduc_seconds", 1)  # So that the compiled code is at hand.
    ours, theirs = alternately(
        work,
        rounds,
        partial(apart, "ours.leduc_seconds", EXPLOITABILITY),
        partial(apart, "peers.open_spiel_leduc_seconds", EXPLOITABILITY),
    )
    ratios = [b / a for a, b in zip(ours, theirs, strict=True)]
    peer, goal = middle(theirs, " s"), judged("5×", statistics.median(ratios) >= 5)
    yield [work, middle(ours, " s"), f"OpenSpiel's CFR+: {peer}", spread(ratios, "×"), goal]
    [runs] = alternately("Pig", rounds, partial(apart, "ours.pig_seconds"))
    states, seconds = zip(*runs, strict=True)
    goal = judged("60 s", statistics.median(seconds) <= 60)
    yield [f"solve Pig to 100, {states[0]:,} states", spread(seconds, " s"), "", "", goal]


def growth(rounds: int) -> Iterator[Row]:
    for board in BOARDS:
        name = "×".join(map(str, board))
        [runs] = alternately(name, rounds, partial(apart, "ours.exhaust_connect_four", *board))
        times = spread([run.seconds / run.states * 1e9 for run in runs], " ns")
        sizes = middle((run.bytes / run.states for run in runs), " bytes")
        yield [name, f"{runs[0].states:,}", times, sizes]


def compilation(rounds: int, games: Sequence[str]) -> Iterator[Row]:
    for game in games:
        [runs] = alternately(f"{game}, cold", rounds, partial(apart, "ours.cold_seconds", game))
        rules, whole = zip(*runs, strict=True)
        goal = judged("3 s for the rules", statistics.median(rules) <= 3)
        yield [f"`{game}`", spread(rules, " s"), spread(whole, " s"), goal]


def learning(games: Sequence[str]) -> Iterator[Row]:
    for game in games:
        wall, cpu, wins, *rates = apart("ours.learned_figures", game, LEARNED_GAMES)
        training = f"{figure(wall)} s ({figure(cpu)} CPU s)"
        yield [f"`{game}`", training, f"{wins:.1%}", *map(figure, rates)]


if __name__ == "__main__":
    main()
