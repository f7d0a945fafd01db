"""Checking several games, so that a broken one does not stop the others."""

from collections.abc import Sequence

from verify.checking import cache
from verify.checking.check import check_games
from verify.checking.findings import Task
from verify.checking.plan import Checked, Plan
from verify.model.workspace import Workspace
from verify.support.errors import VerifyError, look_up
from verify.support.jobs import Jobs, WorkerError


def check_each(
    workspace: Workspace, games: Sequence[str], plan: Plan, jobs: Jobs
) -> tuple[list[Checked], dict[str, VerifyError]]:
    """The results of the games that can be checked, and the error of each other game."""
    for game in games:
        look_up("game", game, workspace.games)
    broken: dict[str, VerifyError] = {}
    jobs.progress("Reading the rules", 0, None)
    for game in games:
        try:
            cache.key(Task(workspace, game, plan))
        except VerifyError as error:
            broken[game] = error

    def attempt(together: list[str]) -> list[Checked]:
        try:
            return check_games(workspace, together, plan, jobs)
        except WorkerError:
            raise
        except VerifyError as error:
            if len(together) > 1:
                return [one for game in together for one in attempt([game])]
            broken[together[0]] = error
            return []

    return attempt([game for game in dict.fromkeys(games) if game not in broken]), broken
