"""Evidence from visiting every state of a small variant."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice, takewhile

import numpy as np

from verify.checking.findings import Findings, Task, gathering
from verify.checking.plan import GraphSummary, Plan
from verify.checking.setups import every_setup, single_readings
from verify.engines.native.batches import UNDEFINED
from verify.graph.analysis import analyse, loop_through
from verify.graph.explore import explore
from verify.language.built_in import ENDING_IN_REACH, NO_LOOP
from verify.language.claims import ClaimKind, Evidence
from verify.language.faults import FaultKind
from verify.model.model import MINI
from verify.model.setup import Setup
from verify.results.engine_names import GRAPH
from verify.results.scope import Scope, SingleReadings
from verify.search.expression import Expression

MOST_STATES_OF_A_VARIANT = 10_000_000
"""For its first setup."""
MOST_STATES = 500_000
"""For any other search. Nothing follows a first setup that has more."""
MOST_STATES_IN_ALL = 2_000_000
"""No search starts beyond it."""
MOST_SETUPS = 200


def exhaust(task: Task, at_full_size: bool = False) -> Findings:
    """Search the size that the plan names; else the mini variant; else the game as it is."""
    plan = replace(task.plan, variant=MINI) if takes_mini(task) and not at_full_size else task.plan
    with gathering(GRAPH, task.setup.players) as found:
        found.exhausted = {id for id, one in task.subjects.items() if GRAPH in one.engines}
        searches = _Searches(task, plan, found)
        if searches.summary.complete:
            searches.widen()
        found.graph = searches.summary
        if not (found.graph.complete and found.graph.states):
            found.exhausted = set()
        for claim in task.claims:
            if not any(task.covers(claim, setup) for setup in searches.covered):
                found.exhausted.discard(claim.id)
    return found


def takes_mini(task: Task) -> bool:
    plan = task.plan
    return MINI in task.model.game.variants and not (plan.variant or plan.settings or plan.unknowns)


class _Searches:
    """The setups that were exhausted, in a fixed order and as far as the budget goes."""

    def __init__(self, task: Task, plan: Plan, found: Findings) -> None:
        self.task, self.plan, self.found = task, plan, found
        self.first = plan.setup(task.model)
        self.scope = Scope.of(task.model, self.first)
        limit = MOST_STATES_OF_A_VARIANT if self.scope.variant else MOST_STATES
        self.summary = _search(task, self.first, limit, self.scope, found)
        self.done = {self.first: self.summary}
        self.spent = self.summary.states
        self.covered = [self.first]
        """Those that the summary speaks of."""

    def widen(self) -> None:
        """Each player count, then each single reading, then every combination."""
        task, plan, model = self.task, self.plan, self.task.model
        bases = self._as_far_as_fits(plan.setup(model, n) for n in plan.player_counts(model))
        singles, is_cut_short = [], False
        for base in bases:
            wanted = single_readings(task, base)
            if covered := len(self._as_far_as_fits(wanted)):
                singles.append(SingleReadings(base.players, covered, len(wanted)))
            if is_cut_short := covered < len(wanted):
                break
        players = tuple(base.players for base in bases)
        size = plan.size(model) if players[1:] else self.scope.variant
        scope = replace(task.scope, players=players, variant=size, unknowns=self.scope.unknowns)
        self._sum_up(replace(scope, readings=self.scope.readings, singles=tuple(singles)))
        if players == task.scope.players and not is_cut_short:
            self._combine(scope)

    def _combine(self, scope: Scope) -> None:
        task, has_unknowns = self.task, bool(self.task.model.unknowns)
        is_resized = self.plan != task.plan
        for all_unknowns in (True, False) if has_unknowns and not is_resized else (False,):
            setups = list(islice(every_setup(task, self.plan, all_unknowns), MOST_SETUPS + 1))
            is_small = self.done[self.first].states * len(setups) <= MOST_STATES
            if 0 < len(setups) <= MOST_SETUPS and (is_small or self.done.keys() >= set(setups)):
                if self._as_far_as_fits(setups) == setups:
                    unknowns = task.scope.unknowns if all_unknowns else scope.unknowns
                    is_whole = not is_resized and (all_unknowns or not has_unknowns)
                    self._sum_up(replace(scope, unknowns=unknowns), is_whole)
                return

    def _as_far_as_fits(self, setups: Iterable[Setup]) -> list[Setup]:
        return list(takewhile(self._exhausts, setups))

    def _exhausts(self, setup: Setup) -> bool:
        if setup not in self.done:
            is_large = self.done[self.first].states > MOST_STATES
            if is_large or self.spent > MOST_STATES_IN_ALL or len(self.done) >= MOST_SETUPS:
                return False
            more = _search(self.task, setup, MOST_STATES, self.scope, self.found)
            self.spent += more.states
            if not more.complete:
                return False
            self.done[setup] = more
        return True

    def _sum_up(self, scope: Scope, is_whole: bool = False) -> None:
        self.covered = list(self.done)
        self.summary = replace(
            self.summary,
            scope=scope if self.covered[1:] else self.scope,
            states=sum(one.states for one in self.done.values()),
            terminal=sum(one.terminal for one in self.done.values()),
            is_whole=is_whole,
        )


def _search(task: Task, setup: Setup, limit: int, scope: Scope, found: Findings) -> GraphSummary:
    is_resized = task.plan.differs_in_size(task.model, setup)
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
    if not graph.complete or (task.kept and not _needs_edges(task)):
        return GraphSummary(scope, graph.states, graph.terminal, graph.complete, None)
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


def _needs_edges(task: Task) -> bool:
    seeks_loops = any(claim.kind is ClaimKind.CAN_LOOP for claim in task.claims)
    return seeks_loops or not {NO_LOOP, ENDING_IN_REACH}.isdisjoint(task.subjects)
