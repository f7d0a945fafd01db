"""All of one run: the games, other values of the unknowns if need be, and the first failure."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from verify.conformance.judge import Problem
from verify.conformance.live.lockstep import Lockstep
from verify.conformance.live.probes import Branch
from verify.conformance.live.programs import Program
from verify.conformance.live.protocol import Dialogue
from verify.conformance.live.shrinking import Shrinker
from verify.conformance.live.steering import Plan, Steering
from verify.conformance.live.tester import Failure, Tester
from verify.conformance.live.unknowns import UnknownsSearch
from verify.language.sheet import UNRULED, Reading
from verify.model.model import Model
from verify.model.setup import Setup
from verify.results.trace import Trace
from verify.support.jobs import Progress, no_progress

MOST_STARTS = 12


@dataclass(frozen=True)
class Outcome:
    tester: Tester
    notes: list[str]
    problem: Problem | None = None
    trace: Trace | None = None
    twin: Trace | None = None
    """The other game of a leak, or the one that ruled out a reading which this one fits."""
    branches: dict[Branch, bool] | None = None
    """None after a failure."""


def examine(
    model: Model,
    program: Program,
    setups: dict[int, Setup],
    fixed: Mapping[str, str],
    plan: Plan,
    progress: Progress = no_progress,
) -> Outcome:
    """`fixed` has the readings that the program must play. It is stopped afterwards."""
    stops = [f"{UNRULED}:{id}" for id, option in fixed.items() if option == UNRULED]
    lockstep = Lockstep(model, Dialogue(program), stops)
    allowed = lockstep.sets.agreeing(fixed)
    unknowns, failed = UnknownsSearch(lockstep, plan.free_unknowns, allowed), []
    try:
        for _ in range(MOST_STARTS):
            steering = Steering(
                tester := Tester(lockstep, setups, allowed, plan.seed), plan, progress
            )
            try:
                steering.run()
            except Failure as failure:
                failed.append((steering, failure))
            else:
                program.stop(gently=True)
                return Outcome(tester, steering.notes, branches=steering.branches())
            game = failed[-1][1].game
            is_usual = game.setup.unknowns == setups[game.setup.players].unknowns
            if not (game.departs and is_usual and plan.free_unknowns):
                break
            progress("Trying other values of the unknowns", 0, None)
            if not (other := unknowns.explaining(game)):
                break
            setups = {n: _with_unknowns(model, setup, other) for n, setup in setups.items()}
        progress("Shrinking", 0, None)
        return _explained(*max(failed[::-1], key=lambda one: _moves_before(*one)))
    finally:
        program.stop()


def _moves_before(steering: Steering, failure: Failure) -> int:
    return steering.tester.moves + len(failure.game.actions)


def _with_unknowns(model: Model, setup: Setup, source: Setup) -> Setup:
    """Their ranges may differ by player count."""
    shape, other = model.shape(setup), replace(setup, unknowns=source.unknowns)
    fits = all(shape.unknowns[id].allows(values) for id, values in source.unknowns.items())
    return other if fits and shape.allows(other) else setup


def _explained(steering: Steering, failure: Failure) -> Outcome:
    tester, notes, lockstep = steering.tester, steering.notes, steering.tester.lockstep
    failure = Shrinker(steering, failure).shrunk()
    game, twin = failure.game, tester.trace(failure.twin) if failure.twin else None
    if not (game.hangs or twin):
        lockstep.dialogue.restart()
        if tester.attempt(game.setup, game.actions, len(game.actions)).is_sound:
            notes.append(
                "Played again from a fresh start, this game does not fail. The program may keep "
                "something from one game to the next, or use chance of its own."
            )
    if readings := tester.fitting_alone(game):
        for one in game.setup.readings.items():  # Change as few as possible.
            readings = lockstep.sets.both(readings, lockstep.sets.having(*one)) or readings
        others = [
            Reading(*one) for one in lockstep.first(readings).items() - game.setup.readings.items()
        ]
        twin = next(filter(None, map(tester.ruled_out.get, sorted(others))), None)
        why = "the other game rules that out" if twin else "--reading or other games rule that out"
        notes.append(f"Alone this game fits {' with '.join(map(str, sorted(others)))}, but {why}.")
    return Outcome(tester, notes, failure.problem, tester.trace(game), twin)
