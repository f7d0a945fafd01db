"""Running a workspace's modules from their text."""

import importlib
import importlib.abc
import importlib.machinery
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager, nullcontext, redirect_stdout
from pathlib import Path
from types import ModuleType, SimpleNamespace

from verify.model.paths import PACKAGES
from verify.support.errors import Location, ModelError, VerifyError, raised_at

_importing = threading.RLock()


def import_module(name: str) -> ModuleType:
    with running_a_model():
        return importlib.import_module(name)


@contextmanager
def running_a_model() -> Iterator[None]:
    try:
        # What a model prints must not get into the output of --json.
        with redirect_stdout(sys.stderr):
            yield
    except VerifyError:
        raise
    except (Exception, SystemExit) as error:
        reason = f"loading stopped with {type(error).__name__}: {error}"
        fix = "mend this line."
        if isinstance(error, FileNotFoundError):
            fix = "keep the file in the workspace. A relative path starts at the workspace's root."
        raise ModelError(raised_at(error, PACKAGES), reason, fix) from error


class Finder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, root: Path, files: Mapping[str, str]) -> None:
        self.root, self.files = root, files
        self.modules: dict[str, ModuleType] = {}
        """Those that were run, by file."""

    @property
    def texts(self) -> dict[str, str]:
        return {file: self.files.get(file, "") for file in self.modules}

    def find_spec(
        self, name: str, path: object = None, target: object = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name.partition(".")[0] not in PACKAGES:
            return None
        stem = name.replace(".", "/")
        is_package = name in PACKAGES or any(one.startswith(f"{stem}/") for one in self.files)
        if not is_package and f"{stem}.py" not in self.files:
            if not (self.root / stem).is_dir():
                return None
            is_package = True  # A folder of data, for importlib.resources.
        file = f"{stem}/__init__.py" if is_package else f"{stem}.py"
        return importlib.machinery.ModuleSpec(name, self, origin=file, is_package=is_package)

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ and module.__spec__.origin
        file = module.__spec__.origin
        text, path = self.files.get(file, ""), str(self.root / file)
        self.modules[file] = module
        vars(module).update(__file__=path, __source__=text)
        try:
            code = compile(text, path, "exec", dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            where = Location(file, getattr(error, "lineno", None) or 1)
            raise ModelError(where, f"this is not Python: {error.args[0]}", "mend it.") from error
        except RecursionError as error:
            fix = "split its longest expression."
            raise ModelError(None, f"{file} nests too deeply for Python", fix) from error
        exec(code, vars(module))

    def get_resource_reader(self, name: str) -> object:
        """For `importlib.resources`."""
        return SimpleNamespace(files=lambda: Path(vars(sys.modules[name])["__file__"]).parent)

    def get_data(self, path: str) -> bytes:
        """For `pkgutil.get_data`."""
        return Path(path).read_bytes()


@contextmanager
def imports_from(root: Path, files: Mapping[str, str]) -> Iterator[Finder]:
    """Lend the names `models` and `properties` to a workspace, so that several can be loaded.

    Its code runs in its root, so that a relative path means the same from wherever it is called.
    """

    def take_out() -> dict[str, ModuleType]:
        names = [name for name in sys.modules if name.partition(".")[0] in PACKAGES]
        return {name: sys.modules.pop(name) for name in names}

    with _importing, chdir(root) if root.is_dir() else nullcontext():
        finder, others = Finder(root, files), take_out()
        sys.meta_path.insert(0, finder)
        try:
            yield finder
        finally:
            sys.meta_path.remove(finder)
            take_out()
            sys.modules.update(others)
