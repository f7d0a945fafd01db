"""Telling of a violation as soon as a game shows it, long before the verdicts are in."""

from collections.abc import Callable
from contextlib import suppress

from verify.checking.confirmation import shortest_confirmed
from verify.checking.findings import Findings, Task
from verify.checking.random_play import play_first_games
from verify.results.engine_names import PLAYOUTS
from verify.support.errors import VerifyError


class Alarms:
    """Each violation is told once, after it has replayed. No verdict depends on this."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        self.tell = tell
        self._told: set[tuple[str, str]] = set()

    def glance(self, task: Task) -> None:
        if PLAYOUTS in task.plan.engines:
            with suppress(VerifyError):  # The check itself says all that is wrong with the model.
                self.look_at(task, play_first_games(task))

    def look_at(self, task: Task, found: Findings) -> None:
        for id, subject in task.subjects.items() if found.candidates else ():
            claim = subject.claim
            if (task.game, id) in self._told or (claim and claim.is_goal):
                continue
            games = [it for it in found.candidates if it.id == id and task.spans(it.trace.setup)]
            games = [it for it in games if not claim or task.covers(claim, it.trace.setup)]
            if confirmed := shortest_confirmed(task.model, subject, games):
                self._told.add((task.game, id))
                self.tell(f"{task.game}: {id} is violated ({confirmed.where}). {confirmed.reason}")
