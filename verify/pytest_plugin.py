"""`pytest --verify`: each property of each game is a test.

Pytest loads this module in every project, so the toolkit is imported only once it is asked for.
"""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from verify.checking.subjects import Subject
    from verify.model.workspace import Workspace
    from verify.results.verdict import Verdict


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("rules-verify")
    group.addoption("--verify", action="store_true", help="Run each game's properties as tests.")
    group.addoption(
        "--verify-workspace",
        metavar="DIR",
        help="The folder with models/ and properties/; by default pytest's rootdir.",
    )


@pytest.hookimpl(tryfirst=True)  # Ahead of -k, which then selects among these too.
def pytest_collection_modifyitems(session: pytest.Session, items: list[pytest.Item]) -> None:
    folder = session.config.getoption("verify_workspace")
    if not (session.config.getoption("verify") or folder):
        return
    from verify.errors import VerifyError
    from verify.model.workspace import Workspace

    try:
        workspace = Workspace.at(Path(folder or session.config.rootpath))
    except VerifyError as error:
        raise pytest.UsageError(f"{error} Or give --verify-workspace DIR.") from error
    if not workspace.games:
        raise pytest.UsageError(f"{workspace.root} has no game to check.")
    for game in workspace.games:
        collector = GameProperties.from_parent(session, name=game, nodeid=game, workspace=workspace)
        items.extend(session.genitems(collector))


class GameProperties(pytest.Collector):
    def __init__(self, *, workspace: "Workspace", **node: Any) -> None:
        super().__init__(**node)
        self.workspace = workspace

    def collect(self) -> Iterator[pytest.Item]:
        from verify.checking.plan import Plan
        from verify.checking.subjects import subjects
        from verify.errors import VerifyError
        from verify.lowering.lower import validate

        try:
            model = self.workspace.load(self.name)
            validate(model, model.shape(model.setup()))
            found = subjects(model, Plan())
        except VerifyError as error:
            raise self.CollectError(str(error)) from error
        for name, subject in found.items():
            yield PropertyTest.from_parent(self, name=name, game=self, subject=subject)

    @cached_property
    def verdicts(self) -> "dict[str, Verdict]":
        """One check for all of the game's tests, since proofs build on each other."""
        from verify.checking.check import check_game

        return {one.property: one for one in check_game(self.workspace, self.name).verdicts}


class PropertyTest(pytest.Item):
    def __init__(self, *, game: GameProperties, subject: "Subject", **node: Any) -> None:
        super().__init__(**node)
        self.game, self.subject = game, subject

    def runtest(self) -> None:
        from verify.checking.explanation import explain
        from verify.cli.output import save_trace

        verdict = self.game.verdicts[self.name]
        self.user_properties += [("verdict", verdict.verdict.value), ("scope", str(verdict.scope))]
        if not verdict.is_ok():
            message = explain(self.game.workspace.load(self.game.name), verdict)
            if verdict.trace:
                message += f"\nverify replay {save_trace(verdict.trace, self.name)}"
            pytest.fail(message, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        file, line = self.subject.where
        return self.game.workspace.root / file, line - 1, f"{self.game.name}: {self.name}"
