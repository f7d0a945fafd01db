"""How much a search may do, and how much of that is left."""

import contextlib
import itertools
import signal
import threading
import time
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from verify.results.engine_names import EXHAUSTIVE, GUIDED, RANDOM, Z3
from verify.search.guided import SLICE, Climber
from verify.support.jobs import Progress

ENGINES = EXHAUSTIVE, RANDOM, GUIDED, Z3
SOLVER_SHARE = 2 / 3
"""Of the time that is left."""


@dataclass(frozen=True)
class Budget:
    """Without `seconds`, the same call always gives the same result."""

    moves: int | None = 20_000_000
    """Of guided search. The other engines get shares that follow from it."""
    seconds: float | None = None
    engines: Collection[str] = ENGINES


class _TurnIsOver(BaseException):
    pass


class Effort:
    def __init__(self, budget: Budget, jobs: int, progress: Progress) -> None:
        self.budget, self.jobs, self.progress = budget, jobs, progress
        self.moves = 0
        self._began = time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    @property
    def seconds_left(self) -> float | None:
        return None if self.budget.seconds is None else max(self.budget.seconds - self.seconds, 0)

    def has_time(self) -> bool:
        return self.seconds_left != 0

    def uses(self, engine: str) -> bool:
        return engine in self.budget.engines and self.has_time()

    def climb(self, climbers: Sequence[Climber], moves: int, engine: str) -> Climber | None:
        """The first climber with a hit. They go in step, so that timing does not pick it."""
        work = Climber.play if engine == RANDOM else Climber.advance
        with ThreadPoolExecutor(min(self.jobs, len(climbers))) as pool:
            while moves > 0 and self.has_time():
                each = min(SLICE, -(-moves // len(climbers)))
                before = sum(one.job.work for one in climbers)
                list(pool.map(work, climbers, itertools.repeat(each)))
                moves -= each * len(climbers)
                self.moves += sum(one.job.work for one in climbers) - before
                self.progress(f"Moves of {engine} play", self.moves, None)
                if hit := next((one for one in climbers if one.is_hit), None):
                    return hit
        return None

    @contextlib.contextmanager
    def solver_turn(self) -> Iterator[None]:
        """Breaks off a proof by the clock, where the system has an alarm. Z3 counts only steps."""
        left, is_main = self.seconds_left, threading.current_thread() is threading.main_thread()
        if left is None or not is_main or not hasattr(signal, "setitimer"):
            yield
            return

        def ring(*_: object) -> None:
            raise _TurnIsOver

        earlier = signal.signal(signal.SIGALRM, ring)
        share = SOLVER_SHARE if len(self.budget.engines) > 1 else 1
        try:
            with contextlib.suppress(_TurnIsOver):
                try:
                    # It rings again, since an exception that is raised in a finalizer gets lost.
                    signal.setitimer(signal.ITIMER_REAL, left * share + 0.001, 1)
                    yield
                finally:
                    signal.setitimer(signal.ITIMER_REAL, 0)
        finally:
            signal.signal(signal.SIGALRM, earlier)
