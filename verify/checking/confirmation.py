"""No engine is believed: a game counts only once the reference engine shows the same."""

from collections.abc import Iterable
from dataclasses import dataclass

from verify.checking.findings import CandidateTrace
from verify.checking.subjects import Subject
from verify.engines.reference.engine import Event
from verify.engines.reference.monitor import own_fault, triggers
from verify.engines.reference.replay import Replay, replay
from verify.language.built_in import FAULTS, NO_LOOP
from verify.model.members import Property
from verify.model.model import Model
from verify.results.trace import Trace
from verify.support.errors import Location


@dataclass(frozen=True)
class Confirmed:
    candidate: CandidateTrace
    trace: Trace
    reason: str
    where: Location
    cause: Location | None = None


def shortest_confirmed(
    model: Model, subject: Subject, candidates: Iterable[CandidateTrace]
) -> Confirmed | None:
    for candidate in sorted(candidates, key=lambda one: len(one.trace.steps)):
        if confirmed := _confirmed(subject, candidate, replay(model, candidate.trace)):
            return confirmed
    return None


def _confirmed(subject: Subject, candidate: CandidateTrace, run: Replay) -> Confirmed | None:
    if claim := subject.claim:
        if (steps := run.shows(claim)) is None:
            return None
        if claim.is_goal:
            return Confirmed(candidate, run.cut(steps), "", subject.where)
        event = next(event for event in run.events[steps] if triggers(claim, event))
        cause = event.action.move.where if event.action else None
        reason = _how_broken(claim, event, steps)
        return Confirmed(candidate, run.cut(steps), reason, subject.where, cause)
    whole = run.cut(len(run.actions))
    if subject.id in FAULTS:
        if not run.fault or run.fault.kind.value != subject.id:
            return None
        reason = f"{_when(len(run.actions))} the game breaks down: {run.fault}."
        return Confirmed(candidate, whole, reason, run.fault.where or subject.where)
    if not run.legal:
        return None
    if subject.id == NO_LOOP:
        size = run.engine.model.variant_of(whole.setup)
        named = f" with variant={size!r}" if size in run.engine.model.game.variants else ""
        reason = (
            f"After step {len(run.actions)} the table is as it was after step {whole.loop_start}. "
            f"If the rules allow that, say so by a @can_loop property{named}."
        )
        return Confirmed(candidate, whole, reason, run.actions[-1].move.where)
    if candidate.twin and not replay(run.engine.model, candidate.twin).legal:
        return None
    where = run.actions[-1].move.where if run.actions else subject.where
    return Confirmed(candidate, whole, candidate.reason, candidate.where or where)


def _how_broken(claim: Property, event: Event, steps: int) -> str:
    made = event.action and event.action.move
    move = f", in the move {made.id} ({made.where})" if made else ""
    if fault := own_fault(claim, event):
        return f"{_when(steps)}{move}, its own code fails: {fault}."
    return f"{_when(steps)}{move}, it is false." if move else "It is false as the game is set up."


def _when(steps: int) -> str:
    return f"At step {steps}" if steps else "Before the first move"
