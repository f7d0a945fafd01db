"""The games that a command is to work on, and what the commands make of that choice."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from verify.api.arguments import File
from verify.api.page import complain, showing_progress
from verify.api.start import Starter
from verify.api.traces import replay_hint
from verify.compiler.lowering.whole import validate
from verify.engines.reference.replay import Replay
from verify.language.policies import Policy
from verify.model.choice import SetupChoice
from verify.model.model import Model
from verify.model.setup import Setup
from verify.model.workspace import Workspace
from verify.players.policies import is_learnt, policy_named
from verify.results.broken import Broken
from verify.results.scope import Scope
from verify.results.trace import Trace
from verify.support.errors import VerifyError, look_up
from verify.support.jobs import Jobs

Player = Policy | Callable[..., Any]
Start = File | Trace
Seats = str | Policy | Callable[..., Any] | Iterable[str | Policy | Callable[..., Any]]


@dataclass(eq=False, repr=False)
class ChosenGames:
    named: Workspace | Path | None
    """The workspace, unless it is the default."""
    names: tuple[str, ...]
    """Empty for all games."""
    choice: SetupChoice
    _found: Workspace | None = None

    @property
    def workspace(self) -> Workspace:
        """A game of this process follows the names that it reads, as when a cell is run again."""
        self._found = (self._found or self._find()).refreshed()
        return self._found

    def _find(self) -> Workspace:
        if isinstance(self.named, Workspace):
            return self.named
        found = Workspace.find(self.named)
        if not self.named and Path("models").is_dir() and not Path.cwd().is_relative_to(found.root):
            complain("Using the bundled games: models/ has no game, and no properties/ beside it.")
        return found

    @property
    def folder(self) -> Path | None:
        """What a command line would give as -C."""
        if not isinstance(self.named, Workspace):
            return self.named
        return self.named.root if self.named.visit else None  # Only a folder is visited.

    def ids(self, may_be_empty: bool = False) -> list[str]:
        games = self.workspace.games
        if not (games or may_be_empty):
            raise VerifyError(
                f"{self.workspace.root} has no game. Start one with `verify new NAME`."
            )
        for name in self.names:
            look_up("game", name, games)
        return list(dict.fromkeys(self.names or games))

    def go_on_despite(self, broken: Broken) -> None:
        """Among several games, a broken one is noted in the result."""

    @contextmanager
    def workers(self, jobs: int | None, cluster: str | None = None) -> Iterator[Jobs]:
        count = cores(jobs) if self.workspace.is_portable else 1
        if cluster and not self.workspace.is_portable:
            raise VerifyError("A cluster needs the game in a workspace folder. Move it to one.")
        with showing_progress() as progress, Jobs(count, cluster, progress) as workers:
            yield workers

    def replay_hint(self, path: Path, at: int | None = None) -> str:
        if not self.workspace.is_portable:
            return f"game.replay({str(path)!r}{f', at={at}' * (at is not None)})"
        return replay_hint(path, self.folder) + f" --at {at}" * (at is not None)


class ChosenGame(ChosenGames):
    @property
    def model(self) -> Model:
        return self.workspace.load(self.names[0])

    def go_on_despite(self, broken: Broken) -> None:
        for error in broken.values():
            raise error

    def setup(self, **changes: Any) -> Setup:
        """Complete and checked, and so is the model at that size."""
        setup = replace(self.choice, **changes).setup(self.model)
        validate(self.model, self.model.shape(setup))
        return setup

    def position(
        self, start: Start | None, *, seed: int = 0, is_face_up: bool = True, **changes: Any
    ) -> Replay:
        """The game up to a file, moves or a typed position; without any, a game of no moves."""
        given = replace(self.choice, **changes)
        starter = Starter(self.workspace, self.model, given, self.replay_hint, seed, is_face_up)
        run = starter.run(start)
        for note in run.notes:
            complain(note)
        return run

    def policies(self, policy: Seats, setup: Setup, jobs: int | None = None) -> list[Player]:
        """One for each seat, from one for all or from one a seat. Those that learn are trained."""
        given = self.named_policies(policy)
        if len(given) not in (1, setup.players):
            raise VerifyError(f"--policy takes one name, or {setup.players}: one for each seat.")
        with showing_progress() as progress:
            named = {
                name: policy_named(self.model, name, setup, cores(jobs), progress)
                for name in dict.fromkeys(one for one in given if isinstance(one, str))
            }
        seats = [named[one] if isinstance(one, str) else one for one in given]
        return seats * (setup.players // len(seats))

    def named_policies(self, policy: Seats) -> list[str | Player]:
        """As given, with the names checked and nothing trained."""
        given = policy.split(",") if isinstance(policy, str) else policy
        each = given if isinstance(given, Iterable) else [given]
        players = [one.strip() if isinstance(one, str) else one for one in each]
        for name in (one for one in players if isinstance(one, str)):
            is_learnt(self.model, name)
        return players


def cores(jobs: int | None) -> int:
    return jobs or min(os.cpu_count() or 1, 8)


def scope_of(run: Replay) -> Scope:
    return replace(Scope.of(run.engine.model, run.engine.setup), start=len(run.actions))
