"""Finding a short game that ends in a position with many details, or showing that none does.

Each round lets a beam get near, and a climb then mends what the beam got wrong early on.
"""

import itertools
from collections.abc import Collection, Sequence

from verify.engines.reference.replay import Replay
from verify.graph.explore import Origin
from verify.model.actions import Action
from verify.results.engine_names import EXHAUSTIVE, Z3
from verify.search.beam import Beam
from verify.search.effort import Budget, Effort
from verify.search.find import Finding, find
from verify.search.goals import Goal
from verify.search.guided import SLICE, Climber
from verify.search.schedule import SHRINKING
from verify.support.jobs import Progress

WIDTHS = (1000, 300, 3000)
"""Of the beam, by turns."""
BEAM_MOVES = 5_000_000
PATIENCE = 20_000
"""Idle games after which the first climb is given up. Each further one waits this much longer."""
OVERRUN = 60
"""How far a climb's games go on past their nearest point."""
PROOF = Budget(20_000_000, 30, (EXHAUSTIVE, Z3))
"""For the one attempt to rule the position out, after the second round."""


def reach(
    start: Replay,
    goal: Goal,
    lucky: Collection[object],
    seconds: float,
    seed: int,
    progress: Progress,
) -> Finding:
    """The clock decides only when to give up. `lucky` are the cards that the position names."""
    origin = Origin.of(start.engine.model, None, start)
    effort, found = Effort(Budget(None, seconds), 1, progress), Finding()
    progress("Compiling", 0, None)
    for number in itertools.count():
        if number == 2:
            proof = find(origin.engine.model, None, goal, PROOF, start=start, progress=progress)
            if proof.status != "unknown":
                return proof
        actions, distance = _round(origin, goal, lucky, effort, seed, number)
        run = origin.replayed(actions)
        if (steps := goal.reached(run, origin.moves)) is not None:
            return Finding("found", [run.cut(steps)])
        if found.distance is None or distance < found.distance:
            found.nearest, found.distance = run.trace, distance
        if not effort.has_time():
            break
    found.reason = f"{effort.moves:,} moves were tried"
    return found


def _round(
    origin: Origin, goal: Goal, lucky: Collection[object], effort: Effort, seed: int, number: int
) -> tuple[list[Action], int]:
    """A game up to its nearest point, and the distance there."""
    beam = Beam(origin, goal.distance, lucky, WIDTHS[number % len(WIDTHS)], seed, number)
    while beam.moves < BEAM_MOVES and effort.has_time() and beam.advance():
        effort.progress("Looking for a game to the position", effort.moves + beam.moves, None)
    effort.moves += beam.moves
    assert goal.claim
    climber = _Mender(origin, goal.distance, [goal.claim], seed=seed, stream=number)
    climber.mend(beam.nearest, PATIENCE * (number + 1), effort)
    if not climber.is_hit:
        return climber.actions[: climber.job.best.nearest], climber.distance
    if beam.distance:
        climber.shrink(climber.actions, SHRINKING)
    return climber.actions, 0


class _Mender(Climber):
    def mend(self, actions: Sequence[Action], patience: int, effort: Effort) -> None:
        """Climb on from a given game. Its games are cut short, which saves most of the moves."""
        job, most = self.job, self.job.most_moves
        job.most_moves = min(len(actions) + OVERRUN, most)
        self.shrink(actions, 0)
        while not self.is_hit and job.idle < patience and effort.has_time():
            self._climb(job.work + SLICE, patience)
            job.most_moves = max(job.most_moves, min(job.best.nearest + OVERRUN, most))
            effort.progress("Looking for a game to the position", effort.moves + job.work, None)
        effort.moves += job.work
