"""`pytest --verify`: each property of each game is a test.

Pytest loads this module in every project, so the toolkit is imported only once it is asked for.
"""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from verify.api.check import CheckResult
    from verify.api.loading import LoadedGames
    from verify.checking.subjects import Subject


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("rules-verify")
    group.addoption("--verify", action="store_true", help="Run each game's properties as tests.")
    group.addoption(
        "--verify-workspace",
        metavar="DIR",
        help="The folder with models/ and properties/; by default the one around rootdir.",
    )


@pytest.hookimpl(tryfirst=True)  # Ahead of -k, which then selects among these too.
def pytest_collection_modifyitems(session: pytest.Session, items: list[pytest.Item]) -> None:
    folder = session.config.getoption("verify_workspace")
    if not (session.config.getoption("verify") or folder):
        return
    from verify.api.loading import load_all
    from verify.model.folder import enclosing
    from verify.model.workspace import Workspace
    from verify.support.errors import VerifyError

    root = session.config.rootpath
    try:
        is_named = folder or (root / "models").is_dir()
        workspace = Workspace.at(Path(folder or root) if is_named else enclosing(root) or root)
    except VerifyError as error:
        raise pytest.UsageError(f"{error} Or give --verify-workspace DIR.") from error
    if not workspace.games:
        raise pytest.UsageError(f"{workspace.root} has no game to check.")
    for game in workspace.games:
        games = load_all(game, workspace=workspace)
        collector = GameProperties.from_parent(session, name=game, nodeid=game, games=games)
        items.extend(session.genitems(collector))


class GameProperties(pytest.Collector):
    def __init__(self, *, games: "LoadedGames", **node: Any) -> None:
        super().__init__(**node)
        self.games = games

    def collect(self) -> Iterator[pytest.Item]:
        from verify.checking.plan import Plan
        from verify.checking.subjects import subjects
        from verify.language.names import printable
        from verify.support.errors import VerifyError

        try:
            game = self.games[self.name]
            game.setup()
            found = subjects(game.model, Plan())
        except VerifyError as error:
            # The other games still run, and no -k can hide this error.
            self.config.option.continue_on_collection_errors = True
            raise self.CollectError(printable(str(error))) from error
        if not game.model.has_own_properties:
            self.warn(pytest.PytestWarning(f"{self.name} has no properties of its own."))
        for name, subject in found.items():
            yield PropertyTest.from_parent(self, name=name, game=self, subject=subject)

    @cached_property
    def result(self) -> "CheckResult":
        """One check for all the game's tests, since proofs build on each other."""
        return self.games.check(jobs=1)


class PropertyTest(pytest.Item):
    def __init__(self, *, game: GameProperties, subject: "Subject", **node: Any) -> None:
        super().__init__(**node)
        self.game, self.subject = game, subject

    def runtest(self) -> None:
        from verify.language.names import printable

        result = self.game.result
        for error in result.broken.values():
            pytest.fail(printable(str(error)), pytrace=False)
        verdict = result.verdict(self.name)
        self.user_properties += [("verdict", verdict.verdict.value), ("scope", str(verdict.scope))]
        if not verdict.is_ok():
            pytest.fail(printable("\n".join(result.failure(verdict))), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        file, line = self.subject.where
        return self.game.games.workspace.root / file, line - 1, f"{self.game.name}: {self.name}"
