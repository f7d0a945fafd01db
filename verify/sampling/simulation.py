"""Playing many seeded games, for their outcomes."""

import functools
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from verify.engines.native.machine import Machine
from verify.engines.native.playouts import Playouts
from verify.engines.reference.engine import Engine
from verify.engines.reference.playout import Dice, play
from verify.language.faults import Fault
from verify.language.moves import MoveKind
from verify.language.policies import Policy
from verify.model.actions import Action
from verify.model.model import Model
from verify.model.setup import Setup
from verify.players.bots import Player
from verify.players.policies import RANDOM
from verify.results.trace import Trace
from verify.sampling.batches import in_batches, play_in_batches
from verify.sampling.spreadsheet import game_heading, game_rows
from verify.sampling.tally import Tally
from verify.support.errors import VerifyError
from verify.support.jobs import Progress, no_progress


@dataclass
class _Batch:
    tally: Tally
    rows: bytes
    """Until they are written."""
    written: int = 0


def simulate(
    model: Model,
    setup: Setup,
    policies: Sequence[Player],
    seed: int,
    games: int,
    native: bool = True,
    threads: int = 1,
    progress: Progress = no_progress,
    table: BinaryIO | None = None,
) -> Tally:
    """With a policy or a bot for each seat. Ctrl-C gives the games so far.

    `table` is an empty file, and gets a row for each game.
    """

    def summary(played: Playouts) -> _Batch:
        return _Batch(Tally.of(model, played), game_rows(model, played) if table else b"")

    def write(batch: _Batch) -> None:
        batch.written, batch.rows = table.write(batch.rows) if table else 0, b""

    engine, numbers = Engine(model, setup), range(games)
    without_bots = [one for one in policies if isinstance(one, Policy)]
    heading = table.write(game_heading(setup.players)) if table else 0
    progress("Compiling" if native else "Playing", 0, None)
    if native:
        machine = Machine(model, setup)
        parts, seconds = play_in_batches(
            machine,
            seed,
            policies,
            numbers,
            summary,
            threads=threads,
            progress=progress,
            take=write,
        )
    elif without_bots == list(policies):
        batch = functools.partial(_on_reference, engine, without_bots, seed)
        parts, seconds = in_batches(lambda it: summary(batch(it)), numbers, 0, progress, write)
    else:
        raise VerifyError("A bot cannot play on the reference engine. Leave out `engine`.")
    if table:  # Ctrl-C may have come between writing a batch and counting it.
        table.truncate(heading + sum(part.written for part in parts))
    total = total_of(engine, policies, (part.tally for part in parts))
    total.seconds = seconds
    return total


def total_of(engine: Engine, policies: Sequence[Player], parts: Iterable[Tally]) -> Tally:
    """Of batches in their order, with the first fault as the reference engine has it."""
    total = Tally(engine.model, engine.setup.players)
    for part in parts:
        total.merge(part)
    if total.faulty:
        without_bots = [one if type(one) is Policy else RANDOM for one in policies]
        total.fault = str(_fault_after(engine, without_bots, total.to_fault))
        total.broken = Trace.of(engine.model, engine.setup, total.to_fault)
    return total


def _on_reference(engine: Engine, policies: Sequence[Policy], seed: int, games: range) -> Playouts:
    codes, size = [None, *engine.model.outcomes], (len(games), engine.setup.players)
    moves, decisions, outcomes = np.zeros((3, len(games)), np.int32)
    scores, winners = np.zeros(size, object), np.zeros(size, np.bool_)
    faults, to_first_fault = dict[int, Fault](), list[Action]()
    for row, number in enumerate(games):
        taken: list[Action] = []
        try:
            start = engine.start()
            states = play(engine, start, Dice(seed, number), policies, taken=taken)
            [last] = deque(states, maxlen=1) or [start]
            scores[row], won = engine.scores(last), engine.winners(last)
            outcomes[row], winners[row, won] = codes.index(engine.ending(last)), True
        except Fault as fault:
            to_first_fault = to_first_fault if faults else taken
            faults[number] = fault
        moves[row] = len(taken)
        decisions[row] = sum(one.move.kind is MoveKind.DECISION for one in taken)
    unwatched = np.zeros((len(games), 0), np.int32), np.zeros((len(games), 0), np.int64)
    return Playouts(
        games, moves, decisions, outcomes, scores, winners, faults, *unwatched, {}, to_first_fault
    )


def _fault_after(engine: Engine, policies: Sequence[Policy], actions: Sequence[Action]) -> Fault:
    """It lies in the last move, in listing or rating the next ones, or in the result."""
    try:
        last = functools.reduce(engine.apply, actions, engine.start())
        next(play(engine, last, Dice(0), policies), None)
        engine.scores(last), engine.winners(last)
    except Fault as fault:
        return fault
    raise AssertionError("a fault in machine code is one on the reference engine too")
