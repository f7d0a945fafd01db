"""From seeded games to the trace of the earliest trigger or fault."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from verify.engines.native.machine import Machine
from verify.engines.native.playouts import Playouts, actions_of
from verify.engines.native.watches import NEVER
from verify.language.policies import Policy
from verify.model.members import Property
from verify.results.trace import Trace


class Trigger(NamedTuple):
    moves: int
    game: int
    id: str
    """Of a property, or of a kind of fault."""


def earliest_triggers(played: Playouts, watch: Sequence[Property]) -> list[Trigger]:
    """One for each watched property that triggered and each kind of fault, the shortest first."""
    found = []
    for claim, moves in zip(watch, played.triggered.T, strict=True):
        if len(rows := np.flatnonzero(moves != NEVER)):
            row = rows[moves[rows].argmin()]
            found.append(Trigger(int(moves[row]), int(played.games[row]), claim.id))
    lengths = dict(zip(played.games, played.moves.tolist(), strict=True)) if played.faults else {}
    found += [Trigger(lengths[game], game, one.kind.value) for game, one in played.faults.items()]
    return sorted({one.id: one for one in sorted(found, reverse=True)}.values())


def trace_of(
    machine: Machine, seed: int, game: int, moves: int, policies: Sequence[Policy] = ()
) -> Trace:
    """The first moves of a seeded game."""
    actions = actions_of(machine, seed, game, policies=policies, most_moves=moves)
    return Trace.of(machine.model, machine.setup, actions)
