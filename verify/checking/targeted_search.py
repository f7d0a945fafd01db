"""Searching on purpose for what random play has not turned up, and shortening what it has."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.checking.coverage import Coverage, to_exercise
from verify.checking.findings import Findings, Item, Task, gathering
from verify.engines.reference.engine import Engine
from verify.engines.reference.replay import replay
from verify.language.built_in import ENDINGS, OPTIONS
from verify.language.claims import ClaimKind
from verify.model.members import Property
from verify.model.setup import Setup
from verify.results.engine_names import GUIDED, Z3
from verify.results.trace import Trace
from verify.search.effort import Budget, Effort
from verify.search.find import find, shrink
from verify.search.goals import Goal
from verify.search.proofs import Proofs
from verify.support.jobs import no_progress

MOVES = 4_000_000
"""What one search may cost, at one player count."""
SHRINKING_MOVES = 500_000
_GUIDED = Budget(moves=MOVES, engines=(GUIDED,))


def seek_witness(task: Task, id: str) -> Findings:
    """Within the goal's own scope, since no narrower one could refute it."""
    goal, model = task.model.properties[id], task.model
    counts = model.game.players
    with gathering(GUIDED, counts[0]) as found:
        reasons = []
        for players in counts if goal.kind is ClaimKind.POSSIBLE else ():
            setup = task.own_setup(goal, players)
            target = Goal.of(model.shape(setup), goal)
            finding = find(model, setup, target, Budget(moves=MOVES), seed=task.plan.seed)
            found.engine = finding.engine
            if finding.traces:
                found.add_trace(id, finding.traces[0])
                break
            if finding.status == "impossible" and model.unknowns:
                # The search has played one value of the unknowns, and a witness may use any.
                free = Engine(model, replace(setup, unknowns={}))
                found.engine, reason = Z3, Proofs(free, Effort(_GUIDED, 1, no_progress)).never(goal)
                reasons += [reason] if reason else []
            elif finding.status == "impossible":
                reasons.append(finding.reason)
        if len(reasons) == len(counts):
            found.refuted[id] = reasons[0]
    return found


def seek_violation(task: Task, id: str, setups: Sequence[Setup]) -> Findings:
    claim = task.model.properties[id]
    with gathering(GUIDED, setups[0].players) as found:
        if trace := next(_reaching(task, claim, setups), None):
            found.add_trace(id, trace)
    return found


def shorten(task: Task, id: str, trace: Trace, engine: str) -> Findings:
    model, setup = task.model, trace.setup
    with gathering(engine, setup.players) as found:
        goal = Goal.of(model.shape(setup), model.properties[id])
        actions = shrink(model, setup, goal, replay(model, trace).actions, SHRINKING_MOVES)
        found.add_trace(id, Trace.of(model, setup, actions))
    return found


def seek_coverage(task: Task, exercised: dict[str, set[Item]]) -> Findings:
    """Head for each ending and option that no game has had. Moves and clauses may come along."""
    model, coverage = task.model, Coverage(task.model)
    counts, wanted = task.plan.player_counts(model), to_exercise(model)
    sought = [(id, item) for id in (ENDINGS, OPTIONS) for item in wanted[id]]
    with gathering(GUIDED, counts[0]) as found:
        for players in dict.fromkeys((counts[0], counts[-1])):
            setup = task.plan.setup(model, players)
            for id, item in sought:
                if item in exercised[id] | coverage.exercised[id] or item in [
                    *setup.readings.items()
                ]:
                    continue
                shape = model.shape(setup)
                goal = (
                    Goal.ending(shape, item)
                    if isinstance(item, str)
                    else Goal.parting(shape, *item)
                )
                for trace in find(model, setup, goal, _GUIDED, seed=task.plan.seed).traces:
                    coverage.add(replay(model, trace))
        coverage.hand_to(found)
    return found


def _reaching(task: Task, claim: Property, setups: Sequence[Setup]) -> Iterator[Trace]:
    for setup in setups:
        goal = Goal.of(task.model.shape(setup), claim)
        yield from find(task.model, setup, goal, _GUIDED, seed=task.plan.seed).traces
