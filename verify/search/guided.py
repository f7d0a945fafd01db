"""Random play, hill climbing and shrinking in machine code. The same work gives the same games."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace

from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Function
from verify.engines.native.codegen.buffers import Halves, Words
from verify.engines.native.kernels.divergence import Side
from verify.engines.native.kernels.structs import EVERY_STEP
from verify.engines.native.machine import Machine
from verify.engines.native.watches import Peak, Watch
from verify.engines.reference.playout import MOST_MOVES, Dice
from verify.graph.explore import Origin
from verify.language.sheet import Reading
from verify.model.actions import Action
from verify.search.hill_climbing import Climb, ClimbedGame, climb, restart
from verify.search.scripts import Script

SLICE = 100_000
"""The moves of one call of a kernel. Ctrl-C and the clock are heard in between."""
FIRST_PATIENCE = 20_000
"""Idle games after which a climb is given up. Each new climb waits half as long again."""


class Climber:
    """Looks for a game that triggers the watch, parts from `other`, or has a small distance."""

    def __init__(
        self,
        origin: Origin,
        distance: Function | None,
        watch: Sequence[Watch] = (),
        other: Reading | None = None,
        *,
        seed: int = 0,
        stream: int = 0,
        every_step: bool = False,
        machine: Machine | None = None,
    ) -> None:
        """With `every_step`, the distance counts between automatic steps too."""
        model, setup = origin.engine.model, origin.engine.setup
        machine = self.machine = machine or Machine(model, setup)
        most = max(MOST_MOVES - origin.moves, 0)

        def empty_game() -> ClimbedGame:
            return ClimbedGame(actions=Halves.zeros(most + 1), distances=Words.zeros(most + 1))

        peaks = [Peak(_negated(distance))] if distance and every_step else []
        run, state = machine.run([*watch, *peaks], from_set_up=origin.run is None), machine.state()
        if passing := run.watchers[len(watch)] if peaks else None:
            passing.when = EVERY_STEP
        other_run = other and Machine(model, setup.reading(*other)).run()
        self.job = Climb(
            run=run,
            state=state,
            start=machine.given(origin.state),
            own=Side(run=run, state=state),
            other=other_run and Side(run=other_run, state=machine.state()),  # type: ignore[arg-type]
            distance=None if peaks else distance and machine.routine(distance),  # type: ignore[arg-type]
            passing=passing,  # type: ignore[arg-type]
            most_moves=most,
            moves=len(model.moves) + 1,
            script=Script(
                actions=Halves.zeros(most + 1),
                heads=Halves.zeros(len(model.moves) + 1),
                marks=Halves.zeros(len(machine.shape.actions)),
            ),
            current=empty_game(),
            draft=empty_game(),
            best=empty_game(),
        )
        self.job.run.dice = Dice(seed, stream).state
        self._patience = 0
        # Compile now, since two threads must not both do it.
        self._kernels = climb.compiled, restart.compiled

    @property
    def is_hit(self) -> bool:
        return bool(self.job.best.is_hit)

    @property
    def distance(self) -> int:
        """The least that the best game has."""
        return self.job.best.distances[self.job.best.nearest]

    @property
    def actions(self) -> list[Action]:
        """The best game so far."""
        best = self.job.best
        return [self.machine.shape.actions[n] for n in best.actions.array[: best.length]]

    def play(self, moves: int) -> None:
        """Random games, until one is a hit or about this many moves are made."""
        self.job.is_climbing, self._patience = False, 0
        self._climb(self.job.work + moves, 2**62)

    def advance(self, moves: int) -> None:
        """Climb on, until a game is a hit or about this many moves are made."""
        job, until = self.job, self.job.work + moves
        while job.work < until and not self.is_hit:
            if not self._patience or job.idle >= self._patience:
                self._patience = self._patience * 3 // 2 or FIRST_PATIENCE
                restart(job, False)
            if not self.is_hit:
                self._climb(until, self._patience)

    def start_from(self, actions: Sequence[Action]) -> None:
        """Begin the next climb at this game, and not at a random one."""
        self.job.script.actions.array[: len(actions)] = [action.number for action in actions]
        self.job.script.length, self._patience = len(actions), FIRST_PATIENCE
        restart(self.job, True)

    def shrink(
        self, actions: Sequence[Action], moves: int, goes_on: Callable[[], bool] = lambda: True
    ) -> None:
        """Make a game that is a hit shorter, for as long as that pays and the moves last."""
        job, until = self.job, self.job.work + moves
        self.start_from(actions)
        while self.is_hit and job.best.length and job.work < until and goes_on():
            if job.idle >= (patience := 2000 + 50 * job.best.length):
                break
            self._climb(min(until, job.work + SLICE), patience)

    def _climb(self, until: int, patience: int) -> None:
        climb(self.job, until, patience)
        self.machine.refuse_overflow(self.job.run)


@functools.lru_cache(maxsize=16)
def _negated(distance: Function) -> Function:
    return replace(distance, results=(ops.sub(ops.ZERO, distance.results[0]),))
