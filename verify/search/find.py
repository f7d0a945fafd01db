"""Finding a game that reaches a goal, or showing that there is none."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from verify.engines.native.search import Search
from verify.engines.reference.replay import Replay
from verify.engines.validation.validate import validate_translation
from verify.graph.explore import Origin
from verify.model.actions import Action
from verify.model.members import Property
from verify.model.model import Model
from verify.model.setup import Setup
from verify.results.engine_names import EXHAUSTIVE, GUIDED, RANDOM, Z3
from verify.results.trace import Trace
from verify.search.effort import Budget, Effort
from verify.search.goals import Goal
from verify.search.guided import Climber
from verify.search.schedule import (
    CLIMBERS,
    FIRST_ROUND,
    SHRINKING,
    Schedule,
    SearchResult,
    all_visited,
)
from verify.support.jobs import Progress, no_progress

__all__ = ["Budget", "Finding", "find", "shrink"]

SHALLOW = 12
"""For a game of up to this many moves, it is worth trying to prove that none is shorter.
Z3 unrolls no further."""
SHALLOW_STATES = 300_000
SPARE_TRIES = 20
"""Further examples are given up after this many turn out to be ones already found."""


@dataclass
class Finding(SearchResult):
    status: Literal["found", "impossible", "unknown"] = "unknown"
    traces: list[Trace] = field(default_factory=list)
    """From the start of the game, confirmed by the reference engine, each to another state."""
    nearest: Trace | None = None
    """If unknown: the whole game that came nearest."""
    nearest_step: int = 0
    distance: int | None = None


def find(
    model: Model,
    setup: Setup | None,
    goal: Goal,
    budget: Budget = Budget(),  # noqa: B008
    *,
    start: Replay | None = None,
    seed: int = 0,
    count: int = 1,
    jobs: int = 1,
    progress: Progress = no_progress,
    catch_interrupt: bool = False,
) -> Finding:
    """Search from the start of the game, or from where `start` ends, which then gives the setup.

    With `catch_interrupt`, Ctrl-C gives the best so far.
    """
    origin, effort = Origin.of(model, setup, start), Effort(budget, jobs, progress)
    finder = _Finder(origin, effort, goal, seed, count)
    finder.run(catch_interrupt)
    return finder.found


def shrink(
    model: Model, setup: Setup, goal: Goal, actions: Sequence[Action], moves: int = SHRINKING
) -> list[Action]:
    """A game that reaches the goal in no more moves than this one. Itself, if it does not."""
    climber = _climber(Origin.of(model, setup, None), goal, is_steered=False)
    climber.shrink(actions, moves)
    return climber.actions if climber.is_hit else list(actions)


def _climber(
    origin: Origin, goal: Goal, seed: int = 0, stream: int = 0, is_steered: bool = True
) -> Climber:
    watch = [goal.claim] if goal.claim else []
    distance = goal.distance if is_steered else None
    return Climber(origin, distance, watch, goal.option, seed=seed, stream=stream)


class _Finder(Schedule):
    solver_round = 1
    found: Finding

    def __init__(self, origin: Origin, effort: Effort, goal: Goal, seed: int, count: int) -> None:
        super().__init__(origin, effort)
        self.goal, self.seed, self.count, self.found = goal, seed, count, Finding()
        self.examples: dict[Hashable, Trace] = {}
        self.climbers: list[Climber] = []
        self.streams = self.repeats = 0
        self.may_exhaust = goal.claim is not None
        self.shrinking: Climber | None = None

    @property
    def is_done(self) -> bool:
        is_settled = self.found.status == "impossible" or self.repeats >= SPARE_TRIES
        return is_settled or len(self.examples) >= self.count

    def play(self, moves: int, is_first_round: bool) -> None:
        is_guided = self.effort.uses(GUIDED)
        if self.effort.uses(RANDOM) and (is_first_round or not is_guided):
            self._climb(RANDOM, moves // 4 if is_guided else moves)
        if self.effort.uses(GUIDED):
            self._climb(GUIDED, moves)

    def conclude(self) -> None:
        found, effort = self.found, self.effort
        if self.shrinking and self.shrinking.is_hit:
            self._keep(self.shrinking.actions, GUIDED)
        found.traces = sorted(self.examples.values(), key=lambda trace: len(trace.steps))
        del found.traces[self.count :]
        if found.status == "unknown":
            tried = [f"{effort.moves:,} moves were played"] * bool(effort.moves)
            tried += [f"the first {self.states:,} states were visited"] * bool(self.states)
            tried += [found.reason] * bool(found.reason)
            found.reason = "; ".join(tried) or self._why_nothing_is_known()
            if played := [one for one in self.climbers if one.job.games]:
                best = min(played, key=lambda one: one.job.best.cost)
                found.nearest = self.origin.replayed(best.actions).trace
                found.nearest_step = self.origin.moves + best.job.best.nearest
                found.distance = best.distance

    def _why_nothing_is_known(self) -> str:
        if self.found.is_interrupted:
            return "no engine had a result yet"
        if not self.effort.has_time():
            return "the time ran out before any engine had a result"
        return "Z3 found neither a proof nor a game within its budget"

    def _keep(self, actions: Sequence[Action], engine: str) -> bool:
        """Whether the game, cut at the goal, ends in a state that no other example does."""
        run = self.origin.replayed(actions)
        steps = self.goal.reached(run, self.origin.moves)
        assert steps is not None, f"the reference engine does not confirm {self.goal.text}"
        key = run.engine.key(run.states[steps]) if run.states[steps:] else None
        is_new = key not in self.examples
        if is_new or steps < len(self.examples[key].steps):
            self.examples[key] = run.cut(steps)
        self.found.status, self.found.reason = "found", ""
        self.found.engine = self.found.engine or engine
        return is_new

    def exhaust(self, states: int) -> None:
        claim, wants_more = self.goal.claim, self.count > 1
        if not claim or not self.may_exhaust or states <= self.states:
            return
        search = self.visit(
            states, [claim], wants_more, lambda it: not wants_more and it.trigger(claim) is not None
        )
        if (way := search.trigger(claim)) is not None:
            self._keep(way, EXHAUSTIVE)
            self.found.shortest, self.found.engine = True, EXHAUSTIVE
            for other in _other_ways(search, 2 * self.count) if wants_more and way else ():
                if len(self.examples) < self.count:
                    self._keep(other, EXHAUSTIVE)
            self.repeats += SPARE_TRIES * (not way)
        elif search.complete:
            validate_translation(self.origin.engine.shape, [claim])
            self.found.status, self.found.engine = "impossible", EXHAUSTIVE
            self.found.reason = all_visited(search)

    def _climb(self, engine: str, moves: int) -> None:
        until = self.effort.moves + moves
        while not self.is_done and self.effort.moves < until:
            while len(self.climbers) < CLIMBERS:
                self.climbers.append(_climber(self.origin, self.goal, self.seed, self.streams))
                self.streams += 1
            if not (hit := self.effort.climb(self.climbers, until - self.effort.moves, engine)):
                return
            self.climbers.remove(hit)
            self.found.engine = self.found.engine or engine
            self.shrinking, long = hit, hit.actions
            self.effort.progress("Shrinking", len(long), None)
            share = min(SHRINKING, self.effort.budget.moves or SHRINKING) // self.count
            hit.shrink(long, max(share, FIRST_ROUND // 10), self.effort.has_time)
            self.repeats += not (self._keep(hit.actions, engine) or self._keep(long, engine))
            self.shrinking = None

    def ask_solver(self) -> None:
        from verify.search.proofs import Proofs

        found, claim = self.found, self.goal.claim
        if not claim or self.examples:
            return
        with self.effort.solver_turn():
            if reason := Proofs(self.origin.engine, self.effort).never(claim):
                found.reason, found.engine, found.status = reason, Z3, "impossible"
            elif (clear := self._unroll(claim, SHALLOW)) > 0 and not self.examples:
                found.reason = f"Z3 rules out every game of up to {clear} moves"

    def shorten(self) -> None:
        if not (claim := self.goal.claim) or not self.examples:
            return
        moves = min(len(one.steps) for one in self.examples.values()) - self.origin.moves
        self.found.shortest |= moves == 0
        if moves <= SHALLOW and not self.found.shortest and self.effort.uses(EXHAUSTIVE):
            self.exhaust(SHALLOW_STATES)
        if moves <= SHALLOW and not self.found.shortest and self.effort.uses(Z3):
            with self.effort.solver_turn():
                clear = self._unroll(claim, moves - 1)
                self.found.shortest |= clear == moves - 1

    def _unroll(self, claim: Property, most_moves: int) -> int:
        """Keeps the game that Z3 finds. Gives the number of moves that are too few."""
        from verify.search.proofs import unrolled

        answer = unrolled(self.origin, claim, most_moves, self.effort)
        if answer.actions is None:
            return answer.clear
        # Z3 plays on where listing the legal moves faults, and a real game does not.
        run = self.origin.replayed(answer.actions)
        if len(run.actions) == len(run.trace.steps):
            self._keep(answer.actions, Z3)
            self.found.shortest, self.found.engine = True, Z3
        return answer.clear


def _other_ways(search: Search, most: int) -> Iterator[list[Action]]:
    """The nearest moves that reach the goal from a state where it was not reached before."""
    edges = search.edges
    hits = np.flatnonzero(edges.triggered)
    hits = hits[~np.isin(edges.source[hits], edges.target[hits])]
    for edge in hits[np.sort(np.unique(edges.target[hits], return_index=True)[1])][:most]:
        last = search.machine.shape.actions[edges.action[edge]]
        yield [*search.path(int(edges.source[edge])), last]
