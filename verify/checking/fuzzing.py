"""Evidence from Hypothesis, which watches every property as plain Python."""

from collections.abc import Callable

from verify.checking.findings import Findings, Task, gathering
from verify.checking.setups import drawn
from verify.engines.fuzz.machine import FuzzRun
from verify.engines.fuzz.run import play_and_shrink, typical_length
from verify.language.built_in import FAULTS
from verify.model.setup import Setup
from verify.results.engine_names import HYPOTHESIS

MOVES_BESIDE_OTHERS = 1_500
MOVES_ALONE = 8_000
MOST_RUNS, MOST_STEPS = 25, 1_000


def play_with_hypothesis(task: Task) -> Findings:
    model, plan = task.model, task.plan
    bases = [plan.setup(model, players) for players in plan.player_counts(model)]

    def draw_setup(between: Callable[[int, int], int]) -> Setup:
        return drawn(task, bases[between(0, len(bases) - 1)], between)

    claims = [claim for claim in task.claims if not claim.is_goal]
    session = FuzzRun(model, draw_setup, claims, task.covers)
    with gathering(HYPOTHESIS, bases[0].players) as found:
        moves = MOVES_ALONE if plan.engines == (HYPOTHESIS,) else MOVES_BESIDE_OTHERS
        width = model.shape(bases[-1]).width
        steps = 2 * typical_length(model, bases[-1], MOST_STEPS // width) + 10
        moves //= width
        play_and_shrink(session, min(max(3, moves // steps), MOST_RUNS), steps, plan.seed)
        for id, trace in session.broken.items():
            found.add_trace(id, trace)
        for setup in session.finished:
            found.games.update([*FAULTS, *(one.id for one in claims if task.covers(one, setup))])
    return found
