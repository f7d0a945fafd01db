"""Which properties a few games under an option break. `verify check` is the thorough way."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from verify.engines.native.machine import Machine
from verify.engines.native.playouts import actions_of, playouts
from verify.engines.native.watches import NEVER
from verify.engines.reference.playout import policy_named
from verify.engines.reference.replay import replay
from verify.model.members import Property
from verify.model.model import Model
from verify.model.setup import Setup
from verify.results.trace import Trace

GAMES = 200


@dataclass(frozen=True)
class Broken:
    claim: Property
    trace: Trace | None
    """None if the properties declare it false under these readings, and no game has shown that."""


def broken_properties(
    model: Model, setup: Setup, policy: str, seed: int, witnesses: Sequence[Trace]
) -> list[Broken]:
    claims = [claim for claim in model.properties.values() if not claim.is_goal]
    machine, seats = Machine(model, setup), [policy_named(model, policy)] * setup.players
    played = playouts(machine, seed, range(GAMES), policies=seats, watch=claims)
    runs, found = [replay(model, trace) for trace in witnesses], []
    for claim, moves in zip(claims, played.triggered.T, strict=True):
        candidates = list(runs)
        if (games := np.flatnonzero(moves != NEVER)).size:
            game = int(games[moves[games].argmin()])
            actions = actions_of(machine, seed, game, policies=seats)[: moves[game]]
            candidates.append(replay(model, Trace.of(model, setup, actions)))
        shown = ((run, run.shows(claim)) for run in candidates)
        trace = _shortest(run.cut(steps) for run, steps in shown if steps is not None)
        if trace or not claim.covers(setup.readings):
            found.append(Broken(claim, trace))
    return found


def _shortest(traces: Iterable[Trace]) -> Trace | None:
    return min(traces, key=lambda trace: len(trace.steps), default=None)
