"""Finding the game in which a number gets highest, or the longest game."""

from dataclasses import dataclass, replace

from verify.compiler.ir import ops
from verify.engines.native.watches import Peak
from verify.engines.reference.replay import Replay
from verify.engines.validation.validate import validate_translation
from verify.graph.analysis import longest_game
from verify.graph.explore import Origin, explore
from verify.model.actions import Action
from verify.model.model import Model
from verify.model.setup import Setup
from verify.results.engine_names import EXHAUSTIVE, GUIDED, RANDOM
from verify.results.trace import Trace
from verify.sampling.triggers import first_loop
from verify.search.effort import Budget, Effort
from verify.search.expression import Expression
from verify.search.guided import Climber
from verify.search.hill_climbing import FARTHEST
from verify.search.schedule import CLIMBERS, SHRINKING, Schedule, SearchResult, all_visited
from verify.support.jobs import Progress, no_progress


@dataclass
class Maximum(SearchResult):
    value: int | None = None
    """None if the number had no value in any state that was seen."""
    trace: Trace | None = None
    """A game that gets there. If it loops, games can be of any length."""
    bound: int | None = None
    """No state has more. Where it equals `value`, the record cannot be beaten."""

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
    origin, effort = Origin.of(model, setup, start), Effort(budget, jobs, progress)
    maximizer = _Maximizer(origin, effort, number, seed)
    maximizer.run(catch_interrupt)
    return maximizer.found


class _Maximizer(Schedule):
    solver_round = 0
    found: Maximum

    def __init__(
        self, origin: Origin, effort: Effort, number: Expression | None, seed: int
    ) -> None:
        super().__init__(origin, effort)
        self.number, self.found = number, Maximum()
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
    def is_done(self) -> bool:
        return self.found.is_optimal or (bool(self.found.reason) and self.found.bound is None)

    def play(self, moves: int, is_first_round: bool) -> None:
        if self.effort.uses(self.engine):
            self.effort.climb(self.climbers, moves, self.engine)
            self.conclude()

    def shorten(self) -> None:
        best = self.best
        if self.number and not self.found.shortest and -best.distance == self.found.value:
            self.effort.progress("Shrinking", 0, None)
            best.job.enough = best.distance
            best.shrink(best.actions[: best.job.best.nearest], SHRINKING)

    def exhaust(self, states: int) -> None:
        origin, record = self.origin, self.found
        watch = [Peak(self.number.number)] if self.number else []
        search = self.visit(states, watch)
        if watch and (way := search.trigger(watch[0])) is not None:
            self._offer(way, EXHAUSTIVE)
            record.shortest = record.value == search.peak(watch[0])
        if not search.complete:
            return
        if self.number:
            validate_translation(origin.engine.shape, [self.number.measure])
        else:
            model, setup, jobs = origin.engine.model, origin.engine.setup, self.effort.jobs
            graph = explore(model, setup, start=origin.run, edges=True, jobs=jobs)
            if not graph.complete:
                return
            record.trace, record.engine = longest_game(graph), EXHAUSTIVE
            record.value = len(record.trace.steps)
        if record.trace and record.trace.loop_start is None:
            record.bound = record.value
        record.reason = all_visited(search)

    def conclude(self) -> None:
        best = self.best
        actions = best.actions[: best.job.best.nearest]
        if best.job.games and best.distance < FARTHEST and actions != self._taken:
            self._offer(actions, self.engine)
            self._taken = actions

    def _offer(self, actions: list[Action], engine: str) -> None:
        """The value that counts is the one that the reference engine gives."""
        record, run = self.found, self.origin.replayed(actions)
        value = self.number.value(run.states[-1]) if self.number else len(run.actions)
        assert value is not None, "the reference engine gives this state no value"
        assert record.bound is None or value <= record.bound, "a game beats a proved bound"
        if record.trace and record.value is not None:
            is_better = (value, len(record.trace.steps)) > (record.value, len(run.actions))
            if record.trace.loop_start is not None or not is_better:
                return
        made = run.actions[: len(run.states) - 1]  # Without a last move that faults.
        trace = (not self.number and first_loop(run.engine, made, self.origin.moves)) or run.trace
        record.value = value if self.number else len(trace.steps)
        record.trace, record.engine, record.shortest = trace, engine, False

    def ask_solver(self) -> None:
        from verify.search.proofs import Proofs

        record, number, proof = self.found, self.number, None
        if not number or record.value is None:
            return
        with self.effort.solver_turn():
            proof = Proofs(self.origin.engine, self.effort).bound(number.number, record.value)
        if proof:
            validate_translation(self.origin.engine.shape, [number.measure])
            record.bound, record.reason = proof
            for climber in self.climbers if abs(record.bound) < FARTHEST else ():
                climber.job.enough = -record.bound
