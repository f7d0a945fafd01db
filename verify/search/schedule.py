"""The rounds in which the engines of a search take turns."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from verify.engines.native.machine import Machine
from verify.engines.native.search import Search
from verify.engines.native.watches import Watch
from verify.graph.explore import Origin
from verify.results.engine_names import EXHAUSTIVE, GUIDED, RANDOM, Z3
from verify.search.effort import Effort

CLIMBERS = 2
"""Independent climbs. Their number is fixed, so that results do not depend on the cores."""
FIRST_ROUND = 1_000_000
"""Its moves. Each further round is four times as long as the one before."""
MOVES_PER_STATE = 100
"""An exhaustive search may store one state for this many moves of the same round."""
MOST_BYTES = 512 << 20
SHRINKING = 3_000_000
"""The moves that shrinking one game may take."""


@dataclass(kw_only=True)
class SearchResult:
    shortest: bool = False
    """Whether the (first) trace is proved to be a shortest one."""
    engine: str = ""
    reason: str = ""
    """What a proof rests on, or how far the search went."""
    seconds: float = 0.0
    is_interrupted: bool = False


class Schedule(ABC):
    """Each round visits states and then plays games. Z3 gets one turn, after `solver_round`."""

    solver_round: int
    found: SearchResult

    def __init__(self, origin: Origin, effort: Effort) -> None:
        self.origin, self.effort = origin, effort
        self.may_exhaust = True
        self.states = 0
        effort.progress("Compiling", 0, None)

    @property
    @abstractmethod
    def is_done(self) -> bool: ...

    @abstractmethod
    def exhaust(self, states: int) -> None: ...

    @abstractmethod
    def play(self, moves: int, is_first_round: bool) -> None: ...

    @abstractmethod
    def ask_solver(self) -> None: ...

    @abstractmethod
    def shorten(self) -> None: ...

    @abstractmethod
    def conclude(self) -> None:
        """Complete `found`, after Ctrl-C too."""

    def run(self, catch_interrupt: bool) -> None:
        try:
            self._take_turns()
            self.shorten()
        except KeyboardInterrupt:
            if not catch_interrupt:
                raise
            self.found.is_interrupted = True
        self.conclude()
        self.found.seconds = self.effort.seconds

    def _take_turns(self) -> None:
        effort, number = self.effort, 0
        left = 2**62 if effort.budget.moves is None else effort.budget.moves
        while left > 0 and effort.has_time():
            moves = min(FIRST_ROUND << 2 * number, left)
            if self.may_exhaust and effort.uses(EXHAUSTIVE):
                self.exhaust(max(moves // MOVES_PER_STATE, 1))
            if not self.is_done:
                self.play(moves, number == 0)
            if number == self.solver_round and not self.is_done and effort.uses(Z3):
                self.ask_solver()
            number, left = number + 1, left - moves
            engines = [RANDOM, GUIDED] + [EXHAUSTIVE] * self.may_exhaust
            if self.is_done or not any(map(effort.uses, engines)):
                break
        if number <= self.solver_round and not self.is_done and effort.uses(Z3):
            self.ask_solver()

    def visit(
        self,
        states: int,
        watch: Sequence[Watch],
        edges: bool = False,
        until: Callable[[Search], bool] = lambda _: False,
    ) -> Search:
        """A fresh search to a fixed size, so that the result does not depend on its pace."""
        search = Search(
            Machine(self.origin.engine.model, self.origin.engine.setup),
            watch=watch,
            start=self.origin.state,
            edges=edges,
            most_states=states,
            most_bytes=MOST_BYTES,
            jobs=self.effort.jobs,
        )
        while self.effort.has_time() and not until(search) and search.advance():
            self.states = max(self.states, search.expanded)
            self.effort.progress("Visiting states", search.states, None)
        self.states = max(self.states, search.expanded)
        self.may_exhaust = not search.complete and search.limit != "memory"
        return search


def all_visited(search: Search) -> str:
    though = ", though some games break down (see `verify explore`)" * bool(search.faults)
    return f"all {search.states:,} reachable states were visited{though}"
