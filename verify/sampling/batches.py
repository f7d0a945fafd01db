"""Playing many seeded games, a batch at a time. No result depends on how they are split."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TypeVar

from verify.engines.native.machine import SLICE_SECONDS, Machine
from verify.engines.native.playouts import Playouts
from verify.language.game import Game
from verify.language.policies import Policy
from verify.model.members import Property
from verify.players.bots import Player, playouts_with_bots
from verify.support.jobs import Progress, no_progress

T = TypeVar("T")
FEWEST_GAMES, MOST_GAMES = 250, 30_000
"""Of a batch on a thread. Fewer do not pay for the call, and more outgrow the processor's cache."""


def play_in_batches(
    machine: Machine,
    seed: int,
    players: Sequence[Player],
    games: range,
    summary: Callable[[Playouts], T],
    *,
    watch: Sequence[Property] = (),
    start: Game | None = None,
    threads: int = 1,
    progress: Progress = no_progress,
    take: Callable[[T], object] = id,
) -> tuple[list[T], float]:
    """Machine code leaves Python's lock, so threads will do. Bots play on the caller's own."""
    play = partial(playouts_with_bots, machine, seed, players=players, watch=watch, start=start)
    play(range(0))  # Compile now, since two threads must not both do it.
    threads *= all(isinstance(one, Policy) for one in players)
    return in_batches(lambda numbers: summary(play(numbers)), games, threads, progress, take)


def in_batches(
    play: Callable[[range], T],
    games: range,
    threads: int,
    progress: Progress,
    take: Callable[[T], object] = id,
) -> tuple[list[T], float]:
    """Each batch's result, in order, and the seconds taken. Ctrl-C gives those so far.

    With no `threads`, the caller's own plays. `take` is shown each result as it comes, in order.
    """
    results, done, left, began = list[T](), 0, games, time.perf_counter()
    fewest = FEWEST_GAMES if threads else 1
    running: deque[tuple[int, Callable[[], T]]] = deque()
    with suppress(KeyboardInterrupt), ThreadPoolExecutor(threads or 1) as pool:
        while left or running:
            while left and len(running) <= 2 * threads:
                # A batch takes about one slice of time, so that Ctrl-C is soon heard.
                pace = done / (time.perf_counter() - began + SLICE_SECONDS / 8) / (threads or 1)
                numbers = left[: min(max(int(pace * SLICE_SECONDS), fewest), MOST_GAMES)]
                call, left = partial(play, numbers), left[len(numbers) :]
                running.append((len(numbers), pool.submit(call).result if threads else call))
            size, result = running.popleft()
            take(batch := result())
            results.append(batch)
            progress("Playing", done := done + size, len(games))
    return results, time.perf_counter() - began
