"""A folder with `models/` and `properties/`, held in memory so that it can be edited and sent."""

import functools
import multiprocessing
import os
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from verify.language.game import Game
from verify.language.policies import Policy
from verify.model import folder as on_disk
from verify.model import loading
from verify.model.data import Data, copy_of, holds
from verify.model.digest import Meaning, digest_of_code, digest_of_values
from verify.model.lines import CodeLines, skeleton_of
from verify.model.loading import Loaded, data_digests
from verify.model.members import is_property
from verify.model.model import Model, Shape
from verify.model.paths import WITNESSES, game_modules, owner, refuse_misplaced
from verify.model.surroundings import Surroundings, calling_frames
from verify.support.errors import Location, ModelError, VerifyError, look_up
from verify.support.hashes import digest, toolkit_fingerprint


class Meanings(NamedTuple):
    """Like `Workspace.fingerprint`, but blind to comments and blank lines, and for one Python."""

    whole: str
    rules: str
    """Of all but the properties."""
    properties: Mapping[str, str]
    """By id, of what each adds to the rules."""


@dataclass(frozen=True)
class Workspace:
    root: Path
    files: Mapping[str, str]
    """The text of each Python file and stored witness, by its path below the root."""
    strays: Mapping[str, ModelError] = field(default_factory=dict, compare=False)
    """By path, what is wrong with each file that is not among them and should be."""
    visit: str = field(default="", compare=False)
    """Tells two readings of a folder apart: data, modules and the environment may have changed."""
    _loaded: dict[str, Loaded] = field(default_factory=dict, init=False, compare=False, repr=False)
    _sent: "_Parcel | None" = field(default=None, init=False, compare=False, repr=False)

    def __hash__(self) -> int:
        return hash((self.root, frozenset(self.files.items())))

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker gets the data files of the games that have been loaded."""
        entries = [entry for game in self._loaded.values() for entry in game.data.items()]
        data = dict(sorted(entries, key=lambda entry: entry[1] is not None))
        constants = {id: game.constants for id, game in self._loaded.items()}
        parcel = self._sent or _Parcel(data, constants, os.getpid())
        return _received, (self.root, self.files, self.strays, self.visit, parcel)

    @classmethod
    def at(cls, root: Path) -> "Workspace":
        return cls(root.resolve(), *on_disk.read(root), uuid.uuid4().hex)

    @classmethod
    def bundled(cls) -> "Workspace":
        """The games that ship with the toolkit: inside a wheel, or beside it in a checkout."""
        package = Path(__file__).parent.parent
        root = package / "bundled" if (package / "bundled").is_dir() else package.parent
        return replace(cls.at(root), visit="")

    @classmethod
    def find(cls, folder: Path | None = None) -> "Workspace":
        """The named workspace; else the one that holds the current folder; else the bundled one."""
        root = folder or on_disk.enclosing(Path.cwd())
        return cls.at(root) if root else cls.bundled()

    @classmethod
    def of(
        cls,
        game: type[Game],
        properties: Iterable[Callable[..., Any]] = (),
        policies: Iterable[Policy] = (),
    ) -> "Workspace":
        """One game of this process. By default with the properties and policies around it."""
        claims = tuple(properties)
        if not all(map(is_property, claims)):
            raise VerifyError("properties= takes functions that are marked @always or the like.")
        around = Surroundings(game, claims, tuple(policies), () if claims else calling_frames())
        return _InProcess(Path.cwd(), {}, around=around)

    @property
    def is_portable(self) -> bool:
        """Whether it can be sent to a worker."""
        return True

    def refreshed(self) -> "Workspace":
        """Itself, unless it lives in this process and its code or constants have changed."""
        return self

    @property
    def games(self) -> dict[str, str]:
        """The name of each game's module, by the game's id. A game need not load."""
        games = game_modules(self.files)
        unread = (owner(path) for path in self.strays if path.startswith("models/"))
        return games | {id: id for id in unread if id and id not in games}

    def load(self, game: str) -> Model:
        """Run the game's code. Loading it again gives the same object."""
        return self._load(game).model

    def path_of(self, where: Location) -> str:
        """A model's file, from the current folder if it lies below that."""
        path, here = self.root / where.file, Path.cwd().resolve()
        return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()

    def edited(self, path: str, old: str, new: str) -> "Workspace":
        """A copy in which the one occurrence of `old` in a file is replaced."""
        text = look_up("file", path, self.files)
        if text.count(old) != 1:
            raise VerifyError(f"{path} holds {old!r} {text.count(old)} times, not once.")
        return replace(self, files={**self.files, path: text.replace(old, new)})

    def witnesses(self, game: str) -> dict[str, str]:
        """The text of each trace that is stored for a game, by path."""
        folder = f"{WITNESSES}{game}/"
        return {path: text for path, text in self.files.items() if path.startswith(folder)}

    def rule_files(self, game: str) -> dict[str, str]:
        """The text of each file under `models/` that loading the game runs."""
        texts = self._load(game).texts
        return {path: text for path, text in texts.items() if path.startswith("models/")}

    def fingerprint(self, game: str) -> str:
        """A hash of all that decides a game's results, which is the same on every machine."""
        loaded = self._load(game)
        files = data_digests(loaded.data) | dict(loaded.texts) | self.witnesses(game)
        shapes = [shape_digest(one) for one in _shapes(loaded.model)]
        return digest((files, loaded.constants, shapes, toolkit_fingerprint()))

    def meanings(self, game: str) -> Meanings:
        loaded = self._load(game)
        claims = loaded.model.properties
        if not loaded.texts:
            return Meanings(whole := self.fingerprint(game), whole, dict.fromkeys(claims, whole))
        code = {path: skeleton_of(text).digest for path, text in loaded.texts.items()}
        meaning = Meaning(loaded.rules, self.root.absolute(), code.__contains__)
        files = data_digests(loaded.data), self.witnesses(game)
        shapes = [shape_digest(one) for one in _shapes(loaded.model)]
        of_rules = {path: code[path] for path in self.rule_files(game)}
        rules = digest((files, of_rules, meaning.digest, shapes, toolkit_fingerprint()))
        each = {id: meaning.beyond(claim.function) for id, claim in claims.items()}
        return Meanings(digest((rules, code, meaning.beyond(loaded.properties))), rules, each)

    def code_lines(self, game: str) -> CodeLines:
        return {path: skeleton_of(text).lines for path, text in self._load(game).texts.items()}

    def _load(self, game: str) -> Loaded:
        if game not in self._loaded:
            look_up("game", game, self.games)
            refuse_misplaced(self.files, self.strays, game)
            loaded = _shared_load(self, self.visit, game)
            if not holds(self.root, loaded.data):
                _shared_load.cache_clear()
                loaded = _shared_load(self, self.visit, game)
            if self._sent:
                self._sent.require_same(game, loaded)
            self._loaded[game] = loaded
        return self._loaded[game]


@dataclass(frozen=True, eq=False)
class _InProcess(Workspace):
    around: Surroundings = field(kw_only=True)

    def __post_init__(self) -> None:
        parts = self.around.parts()
        model = Model(*parts, fingerprint=digest_of_code(parts[0]))
        self._loaded[model.id] = Loaded(model, {}, {}, digest_of_code(parts))

    def __reduce__(self) -> tuple[Any, ...]:
        raise VerifyError("A game that is given as a class runs in this process. Use jobs=1.")

    @property
    def is_portable(self) -> bool:
        return False

    @property
    def games(self) -> dict[str, str]:
        return {id: id for id in self._loaded}

    def refreshed(self) -> Workspace:
        [loaded] = self._loaded.values()
        return self if loaded.constants == digest_of_code(self.around.parts()) else replace(self)

    def rule_files(self, game: str) -> dict[str, str]:
        raise VerifyError(f"To edit the rules of {game}, put them into models/ of a workspace.")


@functools.lru_cache(maxsize=64)
def shape_digest(shape: Shape) -> str:
    """Of the sizes and ranges, which a model may work out only when they are asked for."""
    return digest_of_values((shape.structure, shape.unknowns, list(shape.parameters.values())))


def _shapes(model: Model) -> Iterator[Shape]:
    for players in model.game.players:
        for variant in (None, *model.game.variants):
            with suppress(VerifyError):  # A check that needs this size says what is wrong with it.
                yield model.shape(model.setup(players, variant=variant))


@functools.lru_cache(maxsize=32)
def _shared_load(workspace: Workspace, visit: str, game: str) -> Loaded:
    """A worker gets a new copy of the workspace with each job."""
    return loading.load(workspace.root, workspace.files, game)


@dataclass(frozen=True)
class _Parcel:
    """What goes to a worker beside the code."""

    data: Data
    constants: Mapping[str, str]
    sender: int

    def require_same(self, game: str, loaded: Loaded) -> None:
        parent = multiprocessing.parent_process()
        shares_surroundings = parent and parent.pid == self.sender
        if not shares_surroundings and self.constants.get(game) not in (None, loaded.constants):
            fix = (
                "give the workers the same environment and installed modules, keep data files in "
                "the workspace, and sort what comes from a set or a folder."
            )
            raise ModelError(loaded.model.where, "this game has other constants on a worker", fix)


def _received(
    root: Path, files: Mapping[str, str], strays: Any, visit: str, parcel: _Parcel
) -> Workspace:
    folder = root if holds(root, parcel.data) else copy_of(parcel.data)
    workspace = Workspace(folder, files, strays, visit)
    vars(workspace)["_sent"] = parcel
    return workspace
