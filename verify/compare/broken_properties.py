"""Which properties a few games under an option break. `verify check` is the thorough way."""

from collections.abc import Sequence
from dataclasses import dataclass

from verify.engines.native.machine import Machine
from verify.engines.native.playouts import playouts
from verify.engines.reference.replay import replay
from verify.model.members import Property
from verify.model.model import Model
from verify.model.setup import Setup
from verify.players.policies import policy_named
from verify.results.trace import Trace
from verify.sampling.triggers import earliest_triggers, trace_of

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
    machine, seats = Machine(model, setup), [policy_named(model, policy, setup)] * setup.players
    played = playouts(machine, seed, range(GAMES), policies=seats, watch=claims)
    traces = {
        id: trace_of(machine, seed, game, moves, seats)
        for moves, game, id in earliest_triggers(played, claims)
    }
    runs, found = [replay(model, trace) for trace in witnesses], []
    for claim in claims:
        candidates = [*runs, replay(model, traces[claim.id])] if claim.id in traces else runs
        shown = ((run, run.shows(claim)) for run in candidates)
        cuts = (run.cut(steps) for run, steps in shown if steps is not None)
        trace = min(cuts, key=lambda one: len(one.steps), default=None)
        if trace or not claim.covers(setup.readings):
            found.append(Broken(claim, trace))
    return found
