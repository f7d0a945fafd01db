"""Checking several games, so that a broken one does not stop the others."""

from collections.abc import Sequence

from verify.checking import cache
from verify.checking.alarms import Alarms
from verify.checking.check import check_games
from verify.checking.findings import Task
from verify.checking.plan import Checked, Plan
from verify.model.workspace import Workspace
from verify.results.broken import Broken, noting
from verify.support.jobs import Jobs


def check_each(
    workspace: Workspace, games: Sequence[str], plan: Plan, jobs: Jobs, alarms: Alarms | None = None
) -> tuple[list[Checked], Broken]:
    """The results of the games that can be checked, and the error of each other game."""
    broken: Broken = {}
    jobs.progress("Reading the rules", 0, None)
    for game in games:
        with noting(broken, game):
            task = Task(workspace, game, plan)
            if alarms and not cache.may_have(task):
                alarms.glance(task)
            cache.key(task)

    def attempt(together: list[str]) -> list[Checked]:
        # An error of several games is dropped, and found again by the game that has it.
        with noting({} if together[1:] else broken, "".join(together)):
            return check_games(workspace, together, plan, jobs, alarms)
        return [one for game in together for one in attempt([game])] if together[1:] else []

    return attempt([game for game in games if game not in broken]), broken
