"""`verify.load` and `verify.load_all`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verify.api.arguments import File, checked
from verify.api.chosen import ChosenGame, ChosenGames
from verify.api.readings import GivenReadings, reading_ids
from verify.language.game import Game
from verify.language.policies import Policy
from verify.model.choice import SetupChoice
from verify.model.model import Model
from verify.model.workspace import Workspace
from verify.support.errors import VerifyError

if TYPE_CHECKING:
    from verify.api import (
        balance,
        check,
        compare,
        conform,
        diff,
        explore,
        find,
        holes,
        mutate,
        odds,
        play,
        replay,
        report,
        show,
        simulate,
        solve,
        sweep,
    )
    from verify.players.scenario import Scenario


class _Method:
    """A function from the module of that name, imported at need: solvers load slowly."""

    def __init__(self, function: str = "") -> None:
        self.function = function

    def __set_name__(self, owner: type, name: str) -> None:
        self.module, self.function = f"verify.api.{name}", self.function or name

    def __get__(self, instance: object, owner: type) -> Any:
        return getattr(import_module(self.module), self.function).__get__(instance, owner)


class LoadedGame(ChosenGame):
    """A game and its setup, with a method for each command."""

    if TYPE_CHECKING:
        show = show.show
        check = check.check
        report = report.report
        compare = compare.compare
        simulate = simulate.simulate
        explore = explore.explore
        find = find.find
        odds = odds.odds
        play = play.play
        replay = replay.replay
        mutate = mutate.mutate
        holes = holes.holes
        sweep = sweep.sweep
        balance = balance.balance
        diff = diff.diff
        solve = solve.solve
        conform = conform.conform
    else:
        show, check, report, compare, simulate = (_Method() for _ in range(5))
        explore, find, odds, play, replay, mutate = (_Method() for _ in range(6))
        holes, sweep, balance, diff, solve, conform = (_Method() for _ in range(6))

    _started: "tuple[Model, Scenario[Any]] | None" = None

    def start(self, seed: int = 0) -> "Scenario[Any]":
        """A table to step. The seed fixes what `roll` gives."""
        # Checking the setup and the call each time would take longer than a short game.
        if self._started and self._started[0] is self.model and type(seed) is int:
            return self._started[1].copy(seed)
        return self._start_afresh(seed)

    @checked
    def _start_afresh(self, seed: int) -> "Scenario[Any]":
        from verify.players.scenario import Scenario

        self._started = (model := self.model), Scenario.of(model, self.setup())
        return self._started[1].copy(seed)

    def __repr__(self) -> str:
        given = "".join(f", {name}={it!r}" for name, it in vars(self.choice).items() if it)
        return f"verify.load({self.names[0]!r}{given})"


class LoadedGames(ChosenGames):
    """Several games. One that is broken does not stop the others."""

    if TYPE_CHECKING:
        show = show.list_games
        check = check.check
        report = report.report
        replay = replay.replay
    else:
        show, check, report, replay = _Method("list_games"), _Method(), _Method(), _Method()

    def __getitem__(self, game: str) -> LoadedGame:
        self.workspace.load(game)
        return LoadedGame(self.named, (game,), self.choice, self.workspace)

    def __iter__(self) -> Iterator[str]:
        return iter(self.ids(may_be_empty=True))

    def __repr__(self) -> str:
        return f"verify.load_all({', '.join(map(repr, self))})"


@checked
def load(
    game: File | Workspace | type[Game],
    *,
    workspace: File | Workspace | None = None,
    players: int | None = None,
    variant: str | None = None,
    settings: Mapping[str, int] | None = None,
    unknowns: Mapping[str, Iterable[int]] | None = None,
    readings: GivenReadings | None = None,
    properties: Iterable[Callable[..., Any]] = (),
    policies: Iterable[Policy] = (),
) -> LoadedGame:
    """A game by its name, its class, or a workspace that holds no other.

    `properties` and `policies` go with a class. The other arguments are the shared options.
    """
    if (properties or policies) and not isinstance(game, type):
        raise VerifyError("properties and policies go with a Game class. A workspace has its own.")
    if workspace and not isinstance(game, str):
        raise VerifyError("workspace goes with the name of a game. Leave it out.")
    if isinstance(game, type):
        if not issubclass(game, Game):
            raise VerifyError(f"{game.__name__} is no game. Derive it from verify.Game.")
        game = Workspace.of(game, properties, policies)
    is_name = isinstance(game, str) and (workspace or not (Path(game) / "models").is_dir())
    games = load_all(
        workspace=workspace if is_name else game,
        players=players,
        variant=variant,
        settings=settings,
        unknowns=unknowns,
        readings=readings,
    )
    first, *others = [str(game)] if is_name else games.ids()
    if others:
        raise VerifyError(
            f"{games.workspace.root} has several games: {', '.join(games)}. "
            f"Name one, as in verify.load({first!r}, workspace=…)."
        )
    loaded = games[first]
    loaded.setup()
    return loaded


@checked
def load_all(
    *games: str,
    workspace: File | Workspace | None = None,
    players: int | None = None,
    variant: str | None = None,
    settings: Mapping[str, int] | None = None,
    unknowns: Mapping[str, Iterable[int]] | None = None,
    readings: GivenReadings | None = None,
) -> LoadedGames:
    """The named games of a workspace, or all. Its files are read by the first command."""
    values = {name: tuple(each) for name, each in (unknowns or {}).items()}
    choice = SetupChoice(players, variant, settings or {}, values, reading_ids(readings or ()))
    named = workspace if workspace is None or isinstance(workspace, Workspace) else Path(workspace)
    return LoadedGames(named, games, choice)
