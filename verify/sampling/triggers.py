"""From seeded games to the trace of the earliest trigger, fault or loop."""

from collections.abc import Hashable, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np

from verify.engines.native.machine import Machine
from verify.engines.native.playouts import Playouts, actions_of
from verify.engines.native.watches import NEVER
from verify.engines.reference.engine import Engine
from verify.language.policies import Policy
from verify.model.actions import Action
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


def first_loop(engine: Engine, actions: Sequence[Action], first: int = 0) -> Trace | None:
    """The game up to where it comes back to a state that it had after `first` moves or more."""
    seen: dict[Hashable, int] = {}
    states = enumerate(accumulate(actions, engine.apply, initial=engine.start()))
    for moves, state in islice(states, first, None):
        if (earlier := seen.setdefault(engine.key(state), moves)) < moves:
            return Trace.of(engine.model, engine.setup, actions[:moves], earlier)
    return None
