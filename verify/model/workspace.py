"""A folder with `models/` and `properties/`, held in memory so that it can be edited and sent."""

import functools
import hashlib
import importlib
import importlib.abc
import importlib.machinery
import inspect
import json
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from verify.errors import Location, ModelError, VerifyError, look_up, raised_at, suggestion
from verify.language.game import Game
from verify.language.names import kebab
from verify.language.policies import Policy
from verify.model.members import is_property
from verify.model.model import Model

PACKAGES = ("models", "properties")
_importing = threading.RLock()


@dataclass(frozen=True)
class Workspace:
    root: Path
    files: Mapping[str, str]
    """The text of each Python file and stored witness, by its path below the root."""

    def __hash__(self) -> int:
        return hash((self.root, frozenset(self.files.items())))

    @classmethod
    def at(cls, root: Path) -> "Workspace":
        if not (root / "models").is_dir():
            raise VerifyError(f"{root} has no models/ folder. Start one with `verify new NAME`.")
        patterns = ("models/**/*.py", "properties/**/*.py", "properties/witnesses/*/*.json")
        files = {}
        for path in sorted(path for pattern in patterns for path in root.glob(pattern)):
            name = path.relative_to(root).as_posix()
            if "/." in name or path.is_dir():
                continue
            try:
                files[name] = path.read_text(encoding="utf-8-sig")
            except (OSError, UnicodeError) as error:
                raise VerifyError(f"Cannot read {path}: {error}. Save it as UTF-8.") from error
        return cls(root.resolve(), files)

    @classmethod
    def bundled(cls) -> "Workspace":
        """The games that ship with the toolkit: inside a wheel, or beside it in a checkout."""
        package = Path(__file__).parent.parent
        return cls.at(package / "bundled" if (package / "bundled").is_dir() else package.parent)

    @classmethod
    def find(cls, folder: Path | None = None) -> "Workspace":
        """The named workspace; else the current folder if it is one; else the bundled games."""
        if folder is None and not all(Path(name).is_dir() for name in PACKAGES):
            return cls.bundled()
        return cls.at(folder or Path())

    @property
    def games(self) -> dict[str, str]:
        """The name of each game's module, by the game's id."""
        entries = (path.split("/")[1] for path in self.files if path.startswith("models/"))
        names = {entry.removesuffix(".py") for entry in entries}
        return {kebab(name): name for name in sorted(names) if not name.startswith("_")}

    def load(self, game: str) -> Model:
        """Run the game's code. Loading the same files again gives the same object."""
        look_up("game", game, self.games)
        return _load(self, game)[0]

    def path_of(self, where: Location) -> str:
        """A model's file, from the current folder if it lies below that."""
        path, here = self.root / where.file, Path.cwd().resolve()
        return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()

    def edited(self, path: str, old: str, new: str) -> "Workspace":
        """A copy in which the one occurrence of `old` in a file is replaced."""
        text = look_up("file", path, self.files)
        if text.count(old) != 1:
            raise VerifyError(f"{path} holds {old!r} {text.count(old)} times, not once.")
        return Workspace(self.root, {**self.files, path: text.replace(old, new)})

    def witnesses(self, game: str) -> dict[str, str]:
        """The text of each trace that is stored for a game, by path."""
        folder = f"properties/witnesses/{game}/"
        return {path: text for path, text in self.files.items() if path.startswith(folder)}

    def rule_files(self, game: str) -> dict[str, str]:
        """The text of each file under `models/` that loading the game runs."""
        look_up("game", game, self.games)
        loaded = _load(self, game)[1]
        return {path: text for path, text in loaded.items() if path.startswith("models/")}

    def fingerprint(self, game: str) -> str:
        """A hash of every file that loading the game runs, and of its stored witnesses."""
        look_up("game", game, self.games)
        return _digest({**_load(self, game)[1], **self.witnesses(game)})


def _digest(files: Mapping[str, str]) -> str:
    return hashlib.sha256(json.dumps(files, sort_keys=True).encode()).hexdigest()[:16]


@functools.lru_cache(maxsize=32)
def _load(workspace: Workspace, game: str) -> tuple[Model, dict[str, str]]:
    """The model, and the files that were run for it."""
    name = workspace.games[game]
    if "." in name:
        fix = "rename it, or move it out of models/ if it is a backup."
        raise ModelError(None, f"models/{name}: Python cannot import a name with a dot in it", fix)
    with _imports_from(workspace) as finder:
        rules = _import(f"models.{name}")
        game_class, fingerprint = _game_in(rules), _digest(finder.loaded)
        modules = [*map(_import, _property_modules(workspace, name)), rules]
    model = Model(
        game_class,
        (one for module in modules for one in vars(module).values() if is_property(one)),
        (one for one in vars(rules).values() if isinstance(one, Policy)),
        id=game,
        fingerprint=fingerprint,
    )
    return model, finder.loaded


def _game_in(rules: ModuleType) -> type[Game]:
    found = vars(rules).values()
    classes = {one for one in found if inspect.isclass(one) and issubclass(one, Game)} - {Game}
    games = [one for one in classes if not any(one in other.__mro__[1:] for other in classes)]
    if len(games) != 1:
        reason = f"{rules.__name__} holds {len(games)} subclasses of Game, not one"
        fix = "define or import exactly one there. Start a shared module's name with _."
        raise ModelError(Location.within(vars(rules), 1), reason, fix)
    return games[0]


def _property_modules(workspace: Workspace, game: str) -> Iterator[str]:
    """Every one of the game's, so that no property goes unchecked for want of an import."""
    for path in sorted(workspace.files, key=lambda path: path.replace("__init__", "")):
        package, *parts = path.removesuffix(".py").removesuffix("/__init__").split("/")
        if package != "properties" or not path.endswith(".py") or not parts:
            continue
        if parts[0] == game:
            yield ".".join([package, *parts])
        elif parts[0] not in workspace.games.values() and not parts[0].startswith("_"):
            nearest = suggestion(parts[0], workspace.games.values())
            fix = f"name it like its model, or start a shared module's name with _. {nearest}"
            raise ModelError(Location(path, 1), f"there is no game {parts[0]}", fix)


def _import(name: str) -> ModuleType:
    try:
        # What a model prints must not get into the output of --json.
        with redirect_stdout(sys.stderr):
            return importlib.import_module(name)
    except VerifyError:
        raise
    except (Exception, SystemExit) as error:
        reason = f"loading stopped with {type(error).__name__}: {error}"
        raise ModelError(raised_at(error, PACKAGES), reason, "mend this line.") from error


class _Finder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.loaded: dict[str, str] = {}

    def find_spec(
        self, name: str, path: object = None, target: object = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name.partition(".")[0] not in PACKAGES:
            return None
        stem, files = name.replace(".", "/"), self.workspace.files
        is_package = name in PACKAGES or any(one.startswith(f"{stem}/") for one in files)
        file = f"{stem}/__init__.py" if is_package else f"{stem}.py"
        if not is_package and file not in files:
            return None
        return importlib.machinery.ModuleSpec(name, self, origin=file, is_package=is_package)

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ and module.__spec__.origin
        file = module.__spec__.origin
        text = self.loaded[file] = self.workspace.files.get(file, "")
        path = str(self.workspace.root / file)
        vars(module).update(__file__=path, __source__=text)
        try:
            code = compile(text, path, "exec", dont_inherit=True)
        except SyntaxError as error:
            where = Location(file, error.lineno or 1)
            raise ModelError(where, f"this is not Python: {error.msg}", "mend it.") from error
        except RecursionError as error:
            fix = "split its longest expression."
            raise ModelError(None, f"{file} nests too deeply for Python", fix) from error
        exec(code, vars(module))


@contextmanager
def _imports_from(workspace: Workspace) -> Iterator[_Finder]:
    """Lend the names `models` and `properties` to a workspace, so that several can be loaded."""

    def take_out() -> dict[str, ModuleType]:
        names = [name for name in sys.modules if name.partition(".")[0] in PACKAGES]
        return {name: sys.modules.pop(name) for name in names}

    with _importing:
        finder, others = _Finder(workspace), take_out()
        sys.meta_path.insert(0, finder)
        try:
            yield finder
        finally:
            sys.meta_path.remove(finder)
            take_out()
            sys.modules.update(others)
