"""Letting Hypothesis play: first to see what breaks, then to shrink each failure."""

import gc
import itertools
from contextlib import suppress
from dataclasses import replace

import hypothesis
from hypothesis import configuration

from verify.engines.fuzz.machine import FuzzRun, games_of
from verify.engines.reference.engine import Engine
from verify.engines.reference.playout import Dice
from verify.engines.reference.recording import record_game
from verify.model.model import Model
from verify.model.setup import Setup
from verify.support.files import cache_folder

MOST_SHRUNK = 3
"""One bug often breaks many properties, and shrinking is slow."""
SHRINKING_MOVES = 5_000


class _OutOfMoves(KeyboardInterrupt):
    """Hypothesis lets only an interrupt end a run at once."""


def typical_length(model: Model, setup: Setup, most: int) -> int:
    """The moves of one random game."""
    return len(record_game(Engine(model, setup), Dice(0), most).actions)


def play_and_shrink(session: FuzzRun, examples: int, steps: int, seed: int) -> None:
    """Fill the session from `examples` runs, each of up to `steps` moves."""
    _run(session, examples, steps, seed)
    for id in sorted(session.broken, key=lambda id: len(session.broken[id].steps))[:MOST_SHRUNK]:
        moves = itertools.count(-examples * steps)

        def count_move(moves: "itertools.count[int]" = moves) -> None:
            if next(moves) > SHRINKING_MOVES:
                raise _OutOfMoves

        claims = [claim for claim in session.claims if claim.id == id]
        focused = replace(session, claims=claims, fail_on=id, on_move=count_move, finished=[])
        with suppress(AssertionError, _OutOfMoves):
            _run(focused, examples, steps, seed)


def _run(session: FuzzRun, examples: int, steps: int, seed: int) -> None:
    settings = hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    # Hypothesis would leave a folder of its own wherever the command is run.
    home = configuration.storage_directory(intent_to_write=False).path
    configuration.set_hypothesis_home_dir(cache_folder("hypothesis"))
    # It collects cycles as it starts, which takes a second beside the toolkit's terms.
    gc.freeze()
    try:
        hypothesis.seed(seed)(settings(games_of(session, steps)))()
    finally:
        gc.unfreeze()
        configuration.set_hypothesis_home_dir(home)
