"""Finding the game in which a number gets highest, or the longest game."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from verify.compiler.ir import ops
from verify.engines.native.machine import Machine
from verify.engines.native.search import Search
from verify.engines.native.watches import Peak
from verify.engines.reference.replay import Replay
from verify.engines.validation.validate import validate_translation
from verify.graph.analysis import longest_game
from verify.graph.explore import Origin, explore
from verify.model.actions import Action
from verify.model.model import Model
from verify.model.setup import Setup
from verify.results.trace import Trace
from verify.search.effort import (
    CLIMBERS,
    EXHAUSTIVE,
    GUIDED,
    MOST_BYTES,
    MOVES_PER_STATE,
    RANDOM,
    Z3,
    Budget,
    Effort,
)
from verify.search.expression import Expression
from verify.search.find import SHRINKING
from verify.search.guided import Climber
from verify.search.hill_climbing import FARTHEST
from verify.support.jobs import Progress, no_progress


@dataclass
class Maximum:
    value: int | None = None
    """None if the number had no value in any state that was seen."""
    trace: Trace | None = None
    """A game that gets there. If it loops, games can be of any length."""
    bound: int | None = None
    """No state has more. Where it equals `value`, the record cannot be beaten."""
    reason: str = ""
    """What the bound rests on."""
    shortest: bool = False
    engine: str = ""
    seconds: float = 0.0
    is_interrupted: bool = False

    @property
    def is_optimal(self) -> bool:
        is_endless = self.trace is not None and self.trace.loop_start is not None
        return is_endless or (self.value is not None and self.value == self.bound)


def maximize(
    model: Model,
    setup: Setup | None,
    number: Expression | None,
    budget: Budget = Budget(),  # noqa: B008
    *,
    start: Replay | None = None,
    seed: int = 0,
    jobs: int = 1,
    progress: Progress = no_progress,
    catch_interrupt: bool = False,
) -> Maximum:
    """The highest value of a number in a state at rest; with no number, the most moves."""
    progress("Compiling", 0, None)
    hunt = _Maximizer(Origin.of(model, setup, start), number, seed, Effort(budget, jobs, progress))
    with hunt.effort.until_interrupt(catch_interrupt):
        hunt.run()
    return hunt.result()


class _Maximizer:
    def __init__(
        self, origin: Origin, number: Expression | None, seed: int, effort: Effort
    ) -> None:
        self.origin, self.number, self.effort = origin, number, effort
        self.record = Maximum()
        self.may_exhaust = True
        self.engine = GUIDED if effort.uses(GUIDED) else RANDOM
        distance = None
        if number:
            distance = replace(number.number, results=(ops.sub(ops.ZERO, *number.number.results),))
        self.climbers = [Climber(origin, distance, seed=seed, stream=n) for n in range(CLIMBERS)]
        self._taken: list[Action] | None = None

    @property
    def best(self) -> Climber:
        return min(self.climbers, key=lambda one: one.job.best.cost)

    @property
    def is_settled(self) -> bool:
        return self.record.is_optimal or (bool(self.record.reason) and self.record.bound is None)

    def run(self) -> None:
        effort, record = self.effort, self.record
        for number, moves in enumerate(effort.rounds()):
            if self.may_exhaust and effort.uses(EXHAUSTIVE):
                self._exhaust(max(moves // MOVES_PER_STATE, 1))
            if not self.is_settled and effort.uses(self.engine):
                effort.climb(self.climbers, moves, self.engine)
                self._take_best()
            if number == 0 and self.number and not self.is_settled and effort.uses(Z3):
                self._ask_solver(self.number)
            can_exhaust = self.may_exhaust and effort.uses(EXHAUSTIVE)
            if self.is_settled or not (effort.uses(self.engine) or can_exhaust):
                break
        if self.number and not record.shortest and -self.best.distance == record.value:
            effort.progress("Shrinking", 0, None)
            self.best.job.enough = self.best.distance
            self.best.shrink(self.best.actions[: self.best.job.best.nearest], SHRINKING)

    def result(self) -> Maximum:
        self._take_best()
        self.record.seconds = self.effort.seconds
        self.record.is_interrupted = self.effort.is_interrupted
        return self.record

    def _exhaust(self, states: int) -> None:
        origin, record = self.origin, self.record
        model, setup = origin.engine.model, origin.engine.setup
        watch = [Peak(self.number.number)] if self.number else []
        search = Search(
            Machine(model, setup),
            watch=watch,
            start=origin.state,
            most_states=states,
            most_bytes=MOST_BYTES,
        )
        while self.effort.has_time() and search.advance():
            self.effort.progress("Visiting states", search.states, None)
        self.may_exhaust = not search.complete and search.limit != "memory"
        if watch and (way := search.trigger(watch[0])) is not None:
            self._offer(way, EXHAUSTIVE)
            record.shortest = record.value == search.peak(watch[0])
        if not search.complete:
            return
        if self.number:
            validate_translation(origin.engine.shape, [self.number.measure])
        else:
            graph = explore(model, setup, start=origin.run, edges=True)
            if not graph.complete:
                return
            record.trace, record.engine = longest_game(graph), EXHAUSTIVE
            record.value = len(record.trace.steps)
        if record.trace and record.trace.loop_start is None:
            record.bound = record.value
        record.reason = f"all {search.states:,} reachable states were visited"
        record.reason += ", though some games break down (see `verify explore`)" * bool(
            search.faults
        )

    def _take_best(self) -> None:
        best = self.best
        actions = best.actions[: best.job.best.nearest]
        if best.job.games and best.distance < FARTHEST and actions != self._taken:
            self._offer(actions, self.engine)
            self._taken = actions

    def _offer(self, actions: list[Action], engine: str) -> None:
        """The value that counts is the one that the reference engine gives."""
        record, run = self.record, self.origin.replayed(actions)
        value = self.number.value(run.states[-1]) if self.number else len(run.actions)
        assert value is not None, "the reference engine gives this state no value"
        assert record.bound is None or value <= record.bound, "a game beats a proved bound"
        if record.trace and record.value is not None:
            is_better = (value, len(record.trace.steps)) > (record.value, len(run.actions))
            if record.trace.loop_start is not None or not is_better:
                return
        trace = (None if self.number else _first_loop(run, self.origin.moves)) or run.trace
        record.value = value if self.number else len(trace.steps)
        record.trace, record.engine, record.shortest = trace, engine, False

    def _ask_solver(self, number: Expression) -> None:
        from verify.search.proofs import Proofs

        record, proof = self.record, None
        if record.value is None:
            return
        with self.effort.solver_turn():
            proof = Proofs(self.origin.engine, self.effort).bound(number.number, record.value)
        if proof:
            validate_translation(self.origin.engine.shape, [number.measure])
            record.bound, record.reason = proof
            for climber in self.climbers if abs(record.bound) < FARTHEST else ():
                climber.job.enough = -record.bound


def _first_loop(run: Replay, first: int) -> Trace | None:
    seen: dict[Hashable, int] = {}
    for step, state in enumerate(run.states[first:], first):
        if (earlier := seen.setdefault(run.engine.key(state), step)) < step:
            return Trace.of(run.engine.model, run.engine.setup, run.actions[:step], earlier)
    return None
