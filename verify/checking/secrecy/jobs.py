"""The jobs of a check that look for leaks in real games."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from verify.checking.exhaustion import MOST_SETUPS, takes_mini
from verify.checking.findings import Findings, Task, gathering
from verify.checking.plan import GraphSummary
from verify.checking.secrecy.all_pairs import compare_all
from verify.checking.secrecy.examiner import Examiner
from verify.checking.secrecy.guided import steer
from verify.checking.secrecy.twins import follow
from verify.checking.setups import every_setup, in_turn
from verify.engines.reference.engine import Engine
from verify.engines.reference.playout import Dice
from verify.graph.explore import explore
from verify.language.built_in import SECRECY
from verify.model.model import MINI
from verify.model.setup import Setup
from verify.results.engine_names import PLAYOUTS, REFERENCE, Z3

OPENINGS, BRIEF, SAMPLED, ALL_PAIRS = 300, 1_500, 8_000, 60_000
"""The moves that each kind of search may make."""
MOST_GAMES = 200
MOST_STATES = 20_000


def look_for_leaks(task: Task, is_brief: bool = False) -> Findings:
    """The shortest games, and then random ones. Beside a proof, a brief look is a second guard."""
    with _examining(task, [id for id in SECRECY if id in task.subjects]) as (examiner, found):
        if start := examiner.begin(Engine(task.model, task.setup)):
            compare_all(examiner, start, OPENINGS)
        games = _sample(task, examiner, BRIEF if is_brief else SAMPLED)
        found.games.update(dict.fromkeys(examiner.wanted, games))
    return found


def search_pairs(task: Task, id: str, counts: Sequence[int], proved: list[str]) -> Findings:
    """After a failed proof: all pairs if the game is small, and else where the proof points."""
    with _examining(task, [id]) as (examiner, found):
        setups = list(itertools.islice(every_setup(task, task.plan, True), MOST_SETUPS + 1))
        states = _all_pairs(task, examiner, setups[:MOST_SETUPS] or [task.setup])
        if states and 0 < len(setups) <= MOST_SETUPS:
            found.graph = GraphSummary(task.scope, states, 0, True, None, is_whole=True)
            found.exhausted = {id}
            return found
        if takes_mini(task) and not examiner.found:
            # What is rare at full size is often common here.
            mini = replace(task, plan=replace(task.plan, variant=MINI))
            bases = [mini.plan.setup(task.model, players) for players in counts]
            if not _all_pairs(mini, examiner, bases):
                _sample(mini, examiner, 2 * SAMPLED, most_games=10 * MOST_GAMES)
        if {Z3, PLAYOUTS} <= set(task.plan.engines):
            for players in dict.fromkeys((counts[0], counts[-1])):
                if not examiner.found:
                    steer(task, examiner, id, players, proved)
    return found


def _sample(task: Task, examiner: Examiner, work: int, most_games: int = MOST_GAMES) -> int:
    """The number of games that were played with twins."""
    games = 0
    for setup in itertools.islice(in_turn(task, examiner.dice), most_games):
        if work <= 0 or examiner.is_done:
            break
        if start := examiner.begin(Engine(task.model, setup)):
            follow(examiner, start, (), SAMPLED // 4 // task.model.shape(setup).width)
            work, games = work - examiner.games.work, games + 1
    return games


def _all_pairs(task: Task, examiner: Examiner, setups: Sequence[Setup]) -> int:
    """The number of states, or 0 if it did not get through them."""
    left, states = ALL_PAIRS, 0
    for setup in setups:
        if not explore(task.model, setup, most_states=MOST_STATES).complete:
            return 0
        start = examiner.begin(Engine(task.model, setup))
        if not (start and compare_all(examiner, start, left)):
            return 0
        left, states = left - examiner.games.work, states + len(examiner.games.nodes)
    return states


@contextmanager
def _examining(task: Task, wanted: Sequence[str]) -> Iterator[tuple[Examiner, Findings]]:
    examiner = Examiner(wanted, Dice(task.plan.seed))
    with gathering(REFERENCE, task.setup.players) as found:
        try:
            yield examiner, found
        finally:
            found.candidates += examiner.found.values()
