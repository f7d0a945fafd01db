"""Evidence from visiting every state of a small variant."""

import itertools
import math
from dataclasses import replace

import numpy as np

from verify.checking.findings import Findings, Task, gathering
from verify.checking.plan import GRAPH, GraphSummary
from verify.graph.analysis import analyse, loop_through
from verify.graph.explore import explore
from verify.language.built_in import ENDING_IN_REACH, NO_LOOP
from verify.language.claims import ClaimKind
from verify.language.faults import FaultKind
from verify.model.model import MINI
from verify.model.setup import Setup
from verify.native.batches import UNDEFINED
from verify.results.verdict import Scope
from verify.search.expression import Expression

MOST_STATES_OF_A_VARIANT = 10_000_000
MOST_STATES_AT_FULL_SIZE = 500_000
"""Also the limit for searching all readings and player counts, and not only the first."""
MOST_SETUPS = 200


def exhaust(task: Task) -> Findings:
    """Search the size that the plan names; else the mini variant; else the game as it is."""
    model, plan = task.model, task.plan
    if MINI in model.game.variants and not (plan.variant or plan.settings or plan.unknowns):
        plan = replace(plan, variant=MINI)
    first = plan.setup(model)
    variant = model.variant_of(first)
    with gathering(GRAPH, first.players) as found:
        found.exhausted = {id for id, one in task.subjects.items() if GRAPH in one.engines}
        limit = MOST_STATES_OF_A_VARIANT if variant else MOST_STATES_AT_FULL_SIZE
        readings = ", ".join(f"{question}={option}" for question, option in plan.readings.items())
        scope = Scope(
            (first.players,),
            variant,
            (readings or "baseline") if model.questions else "",
            ("given unknowns" if plan.unknowns else "default unknowns") if model.unknowns else "",
        )
        found.graph = summary = _search(task, first, limit, scope, found)
        counts = plan.player_counts(model)
        free = [question for question in model.questions if question not in plan.readings]
        setups = len(counts) * math.prod(len(model.questions[question]) for question in free)
        if 1 < setups <= MOST_SETUPS and summary.states * setups <= MOST_STATES_AT_FULL_SIZE:
            others = [
                replace(base, readings={**base.readings, **dict(zip(free, options, strict=True))})
                for base in (plan.setup(model, players) for players in counts)
                for options in itertools.product(*map(model.options, free))
            ][1:]
            wider = replace(scope, players=counts, readings=task.readings_in_words)
            found.graph = _widened(task, summary, others, wider, found)
        if not found.graph.complete:
            found.exhausted = set()
        elif found.graph.scope == scope:
            found.exhausted -= {one.id for one in task.claims if not task.covers(one, first)}
    return found


def _widened(
    task: Task, first: GraphSummary, others: list[Setup], scope: Scope, found: Findings
) -> GraphSummary:
    total = replace(first, scope=scope)
    for setup in others:
        more = _search(task, setup, MOST_STATES_AT_FULL_SIZE, scope, found)
        if not more.complete or total.states > 4 * MOST_STATES_AT_FULL_SIZE:
            return first
        states, terminal = total.states + more.states, total.terminal + more.terminal
        total = replace(total, states=states, terminal=terminal)
    return total


def _search(task: Task, setup: Setup, limit: int, scope: Scope, found: Findings) -> GraphSummary:
    is_resized = setup.settings != task.setup.settings
    facts = [claim for claim in task.claims if claim.kind is ClaimKind.FACT and is_resized]
    found.exhausted -= {fact.id for fact in facts}
    claims = [
        claim
        for claim in task.claims
        if claim not in facts and (not claim.is_goal or task.admits(claim, setup))
    ]
    watch = [claim for claim in claims if claim.kind is not ClaimKind.CAN_LOOP]
    graph = explore(task.model, setup, watch=watch, most_states=limit)
    for claim, trace in graph.triggered.items():
        found.sight(claim.id, trace)
    for kind, trace in graph.faults.items():
        found.sight(kind.value, trace)
    # Machine code asks for the scores only at the end, and a viewer may at any time.
    scores = graph.search.values(Expression(graph.origin.engine.shape, "min(scores)").number)
    for state in np.flatnonzero(scores == UNDEFINED)[:1]:
        run = graph.origin.replayed(graph.search.path(int(state)))
        found.sight(run.fault.kind.value if run.fault else FaultKind.RANGE.value, run.trace)
    if not graph.complete:
        return GraphSummary(scope, graph.states, graph.terminal, False, None)
    analysis = analyse(graph)
    if not analysis.complete:
        found.exhausted -= {NO_LOOP, ENDING_IN_REACH}
    found.samples += [trace for _, trace in analysis.endings.values()]
    if analysis.loop:
        found.sight(NO_LOOP, analysis.loop)
        for claim in claims:
            if claim.kind is ClaimKind.CAN_LOOP and (loop := loop_through(graph, claim)):
                found.sight(claim.id, loop)
    if analysis.trap:
        reason = f"From {analysis.trapped:,} of {graph.states:,} states no ending can be reached."
        found.sight(ENDING_IN_REACH, analysis.trap, f"{reason} The trace leads to the nearest.")
    return GraphSummary(scope, graph.states, graph.terminal, True, analysis.loop)
