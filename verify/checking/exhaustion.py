"""Evidence from visiting every state of a small variant."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from verify.checking.findings import Findings, Task, gathering
from verify.checking.plan import GraphSummary, Plan
from verify.engines.native.batches import UNDEFINED
from verify.graph.analysis import analyse, loop_through
from verify.graph.explore import explore
from verify.language.built_in import ENDING_IN_REACH, NO_LOOP
from verify.language.claims import ClaimKind, Evidence
from verify.language.faults import FaultKind
from verify.model.model import MINI
from verify.model.setup import Setup
from verify.results.engine_names import GRAPH
from verify.results.scope import Scope
from verify.search.expression import Expression

MOST_STATES_OF_A_VARIANT = 10_000_000
MOST_STATES_AT_FULL_SIZE = 500_000
"""Also the limit for searching all readings and player counts, and not only the first."""
MOST_SETUPS = 200
MOST_MIXES = 20_000
"""Values of the unknowns that are listed, before their totals narrow them."""


def exhaust(task: Task, at_full_size: bool = False) -> Findings:
    """Search the size that the plan names; else the mini variant; else the game as it is."""
    model, plan = task.model, task.plan
    if is_resized := takes_mini(task) and not at_full_size:
        plan = replace(plan, variant=MINI)
    first = plan.setup(model)
    variant = model.variant_of(first)
    with gathering(GRAPH, first.players) as found:
        found.exhausted = {id for id, one in task.subjects.items() if GRAPH in one.engines}
        limit = MOST_STATES_OF_A_VARIANT if variant else MOST_STATES_AT_FULL_SIZE
        scope = Scope.of(model, first)
        found.graph = summary = _search(task, first, limit, scope, found)
        for all_unknowns in (True, False) if model.unknowns and not is_resized else (False,):
            setups = list(itertools.islice(every_setup(task, plan, all_unknowns), MOST_SETUPS + 1))
            is_small = summary.states * len(setups) <= MOST_STATES_AT_FULL_SIZE or not setups[1:]
            if summary.complete and is_small and 0 < len(setups) <= MOST_SETUPS:
                unknowns = task.scope.unknowns if all_unknowns else scope.unknowns
                wider = replace(task.scope, variant=variant, unknowns=unknowns)
                is_whole = not is_resized and (all_unknowns or not model.unknowns)
                others = [setup for setup in setups if setup != first]
                total = replace(summary, scope=wider if others else scope, is_whole=is_whole)
                found.graph = _widened(task, total, others, found) or summary
                break
        if not (found.graph.complete and found.graph.states):
            found.exhausted = set()
        elif found.graph.scope == scope:
            found.exhausted -= {one.id for one in task.claims if not task.covers(one, first)}
    return found


def takes_mini(task: Task) -> bool:
    plan = task.plan
    return MINI in task.model.game.variants and not (plan.variant or plan.settings or plan.unknowns)


def every_setup(task: Task, plan: Plan, all_unknowns: bool) -> Iterator[Setup]:
    """None at all if the unknowns have too many values to list."""
    model = task.model
    free = [question for question in model.questions if question not in plan.readings]
    bases = [plan.setup(model, players) for players in plan.player_counts(model)]
    choices = []
    for base in bases:
        ranges = model.shape(base).unknowns if all_unknowns else {}
        ranges = {name: one for name, one in ranges.items() if name not in task.fixed_unknowns}
        if math.prod((r.high - r.low + 1) ** len(r.default) for r in ranges.values()) > MOST_MIXES:
            return
        for values in itertools.product(*(one.values() for one in ranges.values())):
            unknowns = {**base.unknowns, **dict(zip(ranges, values, strict=True))}
            choices.append(replace(base, unknowns=unknowns))
    for base in choices:
        for options in itertools.product(*map(model.options, free)):
            readings = {**base.readings, **dict(zip(free, options, strict=True))}
            if model.shape(base).allows(setup := replace(base, readings=readings)):
                yield setup


def _widened(
    task: Task, total: GraphSummary, others: list[Setup], found: Findings
) -> GraphSummary | None:
    for setup in others:
        more = _search(task, setup, MOST_STATES_AT_FULL_SIZE, total.scope, found)
        if not more.complete or total.states > 4 * MOST_STATES_AT_FULL_SIZE:
            return None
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
    # No pass rests on a smaller size where a proof is needed, or on the search for a witness.
    aside = [it for it in watch if it.is_goal or (is_resized and it.needs is Evidence.PROVED)]
    graph = explore(task.model, setup, watch=watch, on_trust=aside, most_states=limit)
    for claim, trace in graph.triggered.items():
        found.add_trace(claim.id, trace)
    for kind, trace in graph.faults.items():
        found.add_trace(kind.value, trace)
    # Machine code asks for the scores only at the end, and a viewer may at any time.
    scores = graph.search.values(Expression(graph.origin.engine.shape, "min(scores)").number)
    for state in np.flatnonzero(scores == UNDEFINED)[:1]:
        run = graph.origin.replayed(graph.search.path(int(state)))
        found.add_trace(run.fault.kind.value if run.fault else FaultKind.RANGE.value, run.trace)
    if not graph.complete:
        return GraphSummary(scope, graph.states, graph.terminal, False, None)
    analysis = analyse(graph)
    if not analysis.complete:
        found.exhausted -= {NO_LOOP, ENDING_IN_REACH}
    found.samples += [trace for _, trace in analysis.endings.values()]
    if analysis.loop:
        found.add_trace(NO_LOOP, analysis.loop)
        for claim in claims:
            if claim.kind is ClaimKind.CAN_LOOP and (loop := loop_through(graph, claim)):
                found.add_trace(claim.id, loop)
    if analysis.trap:
        reason = f"From {analysis.trapped:,} of {graph.states:,} states no ending can be reached."
        found.add_trace(ENDING_IN_REACH, analysis.trap, f"{reason} The trace leads to the nearest.")
    return GraphSummary(scope, graph.states, graph.terminal, True, analysis.loop)
