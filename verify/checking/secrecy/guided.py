"""Steering a game to where the proof fails, and trying twins along it."""

import itertools
from collections.abc import Iterator
from contextlib import suppress

from verify.checking.findings import Task
from verify.checking.secrecy.examiner import Examiner
from verify.checking.secrecy.twins import follow
from verify.engines.native.watches import Truth
from verify.engines.smt.budget import OutOfBudget, SolverBudget
from verify.engines.smt.functions import as_function
from verify.engines.smt.logic import some
from verify.engines.smt.prover import DEFAULT, Prover
from verify.engines.smt.secrecy.proof import SecrecyProof
from verify.engines.smt.secrecy.suspects import Suspect, suspects
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.system import System
from verify.engines.smt.terms import FALSE, TRUE, below
from verify.graph.explore import Origin
from verify.model.actions import Action
from verify.search.distance import Distances
from verify.search.guided import Climber

MOST_FAILURES = 8
MOST_TERMS = 10_000
MOVES, SHRINKING_MOVES = 1_000_000, 100_000
WORK_A_GAME = 1_500
"""The moves of twins along one game that got there."""


def steer(task: Task, examiner: Examiner, id: str, players: int, proved: list[str]) -> None:
    shape = task.model.shape(task.plan.setup(task.model, players))
    prover = Prover(shape, readings=task.plan.readings, unknowns=task.fixed_unknowns)
    for stream, suspect in enumerate(_suspects(prover, id, proved)):
        if id in examiner.found:
            return
        if shape.allows(suspect.setup):
            origin = Origin.of(task.model, suspect.setup, None)
            if script := _script(prover.system, origin, suspect, task.plan.seed, stream):
                _try_twins(examiner, origin, script, suspect.seat, id)


def _script(
    system: System, origin: Origin, suspect: Suspect, seed: int, stream: int
) -> list[Action]:
    """A game that gets there, and then makes the move."""
    code, target = Distances(system.program), some(term for _, term in suspect.conditions)
    distance = code.function(code.result(as_function(system, suspect.guide), (), True))
    watch = Truth(as_function(system, target), every_step=True)
    climber = Climber(origin, distance, [watch], seed=seed, stream=stream)
    climber.advance(MOVES)
    if not climber.is_hit:
        return []
    climber.shrink(climber.actions, SHRINKING_MOVES)
    last = origin.replayed(script := climber.actions).states[-1]
    value = Substitution.of_values(system.state, system.layout.encode(last))
    return script + [action for action, term in suspect.conditions if value(term) is TRUE][:1]


def _suspects(prover: Prover, id: str, proved: list[str]) -> Iterator[Suspect]:
    lemmas = [one for name, one in prover.properties.items() if name in proved]
    proof = SecrecyProof(prover.induction(TRUE, lemmas), SolverBudget(DEFAULT // 2))
    obligations = (one for sight in proof.sights_of(id) for one in proof.obligations(id, sight))
    tried: set[object] = set()
    with suppress(OutOfBudget):
        for failure in proof.counterexamples(obligations):
            if len(tried) == MOST_FAILURES:
                return
            if (key := (failure.obligation.move, failure.reason)) not in tried:
                tried.add(key)
                for one in dict.fromkeys(suspects(prover.system, failure, prover.pinned)):
                    is_small = not any(itertools.islice(below([one.guide]), MOST_TERMS, None))
                    if one.guide is not FALSE and is_small:
                        yield one


def _try_twins(
    examiner: Examiner, origin: Origin, script: list[Action], seat: int, id: str
) -> None:
    if start := examiner.begin(origin.engine):
        # A twin that starts early is often lost before the end, so later ones get their turn too.
        for one_in in itertools.islice(itertools.cycle((1, 3, 1 + len(script) // 6)), 300):
            if id in examiner.found or examiner.games.work > WORK_A_GAME + 3 * len(script):
                return
            follow(examiner, start, script, len(script) + 2, seat, one_in)
