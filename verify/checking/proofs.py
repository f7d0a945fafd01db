"""One player count: try to prove each property, and play games against what is not proved."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from verify.checking.confirmation import shortest_confirmed
from verify.checking.findings import Findings, Task, gathering
from verify.checking.random_play import play_at_random
from verify.checking.secrecy.jobs import look_for_leaks
from verify.checking.subjects import Subject
from verify.engines.reference.engine import Engine
from verify.engines.reference.playout import Dice
from verify.engines.reference.recording import record_game
from verify.engines.smt.bounded import bounded
from verify.engines.smt.prover import prove
from verify.engines.validation.validate import validate_translation
from verify.language.built_in import ENDING_IN_REACH, FAIR_POLICIES, FAULTS, NO_LOOP, SECRECY
from verify.language.claims import ClaimKind, Evidence
from verify.language.faults import FaultKind
from verify.language.moves import MoveKind
from verify.results.engine_names import PLAYOUTS, Z3
from verify.results.trace import Trace

MOST_DEPTH = 12
DEPTH_BUDGET = 5_000_000
SAMPLED_OPENINGS = 20


def prove_and_play(task: Task, players: int) -> list[Findings]:
    engines, subjects = task.plan.engines, task.subjects.values()
    findings = [proofs := _prove(task, players) if Z3 in engines else Findings(Z3, players)]
    proved = {id for id, attempt in proofs.attempts.items() if attempt.proved}
    has_exclusions = any(claim.unless for claim in task.claims)
    is_open = any(one.id not in proved and PLAYOUTS in one.engines for one in subjects)
    if PLAYOUTS in engines and (is_open or has_exclusions):
        suspects = [attempt.setup for attempt in proofs.attempts.values() if attempt.setup]
        findings.append(play_at_random(task, players, proved, suspects))
    # What a real game shows needs no validation. The lemmas of a proof do, asked for or not.
    is_shown = not task.kept and all(_is_shown(task, it, findings) for it in subjects)
    if {Z3, PLAYOUTS} & set(engines) and not is_shown:
        ids = {*proved, *task.subjects, *(one.property for one in task.kept)}
        trusted = (it for it in task.model.properties.values() if it.id in ids and not it.is_goal)
        shape = task.model.shape(task.plan.setup(task.model, players))
        policies = task.model.policies.values() if FAIR_POLICIES in proved else ()
        proofs.validation = validate_translation(shape, trusted, policies)
    return findings


def _is_shown(task: Task, subject: Subject, findings: Sequence[Findings]) -> bool:
    traces = [it for found in findings for it in found.candidates if it.id == subject.id]
    if claim := subject.claim:
        traces = [one for one in traces if task.covers(claim, one.trace.setup)]
    return shortest_confirmed(task.model, subject, traces) is not None


def search_by_depth(task: Task, id: str, counts: Sequence[int]) -> list[Findings]:
    """Bounded model checking: a shortest game that breaks a property, or none within N moves."""
    model, findings = task.model, list[Findings]()
    target = model.properties[id] if id in model.properties else FaultKind(id)
    left_out = () if isinstance(target, FaultKind) else target.unless
    if any(task.plan.readings.get(one.about().id) == one.id for one in left_out):
        return []  # The solver knows the claim only within its scope, where no such game is.
    for players in counts:
        with gathering(Z3, players) as found:
            findings.append(found)
            shape = model.shape(setup := task.plan.setup(model, players))
            result = bounded(
                shape,
                target,
                MOST_DEPTH,
                readings=task.plan.readings,
                unknowns=task.fixed_unknowns,
                budget=DEPTH_BUDGET,
            )
            if _leaves_the_deal(Engine(model, setup), result.clear):
                found.depths[id] = result.clear
            if result.setup and result.actions is not None:
                found.add_trace(id, Trace.of(model, result.setup, result.actions))
                break
    return findings


def _leaves_the_deal(engine: Engine, depth: int) -> bool:
    """Whether some game of so many moves ends, or has a decision after its first chance moves.

    If not, ruling out those games says less than playing whole ones.
    """
    for number in range(SAMPLED_OPENINGS if depth > 0 else 0):
        actions, events, fault = record_game(engine, Dice(0, number), depth)
        kinds = [kind for kind, _ in itertools.groupby(action.move.kind for action in actions)]
        if not fault and (events[-1].after.over or MoveKind.DECISION in (kinds[1:] or kinds)):
            return True
    return False


def _prove(task: Task, players: int) -> Findings:
    model, plan, subjects = task.model, task.plan, task.subjects
    setup = plan.setup(model, players)
    wanted = [id for id in subjects if id in (*FAULTS, *SECRECY)]
    # A property that asks for less than a proof would only use up its budget, at each size.
    provable = [claim for claim in model.properties.values() if claim.needs is Evidence.PROVED]
    wanted += [claim.id for claim in provable if claim.id in subjects]
    if {NO_LOOP, ENDING_IN_REACH} & set(subjects):
        measured = [claim for claim in provable if claim.kind is ClaimKind.TERMINATES]
        wanted += [claim.id for claim in measured]
        may_loop = any(claim.kind is ClaimKind.CAN_LOOP for claim in model.properties.values())
        wanted += [NO_LOOP] * (not may_loop and all(claim.unless for claim in measured))

    def leaks(id: str) -> bool:
        narrowed = replace(task, plan=replace(plan, players=players, properties=(id,)))
        return bool(look_for_leaks(narrowed, is_brief=True).candidates)

    with gathering(Z3, players) as found:
        shape = model.shape(setup)
        found.attempts = prove(
            shape,
            wanted,
            readings=plan.readings,
            unknowns=task.fixed_unknowns,
            is_refuted=leaks,
            known=task.proved_before,
        )
        for id, attempt in found.attempts.items():
            if attempt.is_counterexample and attempt.setup:
                found.add_trace(id, Trace.of(model, attempt.setup, ()))
    return found
