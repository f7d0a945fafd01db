"""The data files that a game reads from its workspace as it loads, and copies of them."""

import functools
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from types import FrameType
from typing import Any, TypeAlias

from verify.support.errors import Location, ModelError

MOST_BYTES = 16 * 2**20
MOST_FILES = 2000
_EVENTS = frozenset({"open", "sqlite3.connect", "os.listdir", "os.scandir"})

Data: TypeAlias = Mapping[str, bytes | None]
"""By path below the root. None is a file that was only listed, or a folder if it ends with /."""


class _Reads:
    def __init__(self, root: Path, by_imports: set[Path]) -> None:
        self.root, self.by_imports = root, by_imports
        self.data: dict[str, bytes | None] = {}
        self.excess: ModelError | None = None
        self._sizes: dict[str, int] = {}

    def note(self, path: Path, where: Location) -> None:
        name = path.relative_to(self.root).as_posix()
        if path.is_dir():
            for one in (path, *path.iterdir()):
                self.data.setdefault(
                    one.relative_to(self.root).as_posix() + "/" * one.is_dir(), None
                )
        elif path.is_file() and name not in self._sizes:
            self._sizes[name] = path.stat().st_size
            if sum(self._sizes.values()) > MOST_BYTES or len(self._sizes) > MOST_FILES:
                limit = f"{MOST_BYTES // 2**20} MiB or {MOST_FILES:,} files"
                reason = f"with {name} the game reads more than {limit} of data"
                self.excess = ModelError(where, reason, "keep only what the rules need.")
                raise self.excess
            self.data[name] = path.read_bytes()


_reads: ContextVar[_Reads | None] = ContextVar("reads", default=None)


@contextmanager
def noting_reads(root: Path, by_imports: set[Path]) -> Iterator[Data]:
    """What other modules read there as they are imported is no data, and goes to `by_imports`."""
    _listen()
    token = _reads.set(reads := _Reads(root, by_imports))
    try:
        yield reads.data
    finally:
        _reads.reset(token)
    if reads.excess:  # The game's code may have caught it.
        raise reads.excess


@functools.cache
def _listen() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or not (reads := _reads.get()) or isinstance(arguments[0], int):
        return
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC):
        return
    path = Path(os.path.abspath(os.fsdecode(arguments[0] or ".")))
    if not lies_in(reads.root, path):
        return
    if not (where := _reader(sys._getframe())):
        reads.by_imports.add(path)
    else:
        token = _reads.set(None)
        try:
            with suppress(OSError):  # The game's own call fails too, and says so better.
                reads.note(path, where)
        finally:
            _reads.reset(token)


def lies_in(root: Path, path: Path) -> bool:
    """A virtual environment is often in the workspace, but no part of it."""
    return path.is_relative_to(root) and "site-packages" not in path.relative_to(root).parts


def _reader(frame: FrameType | None) -> Location | None:
    """The line of the workspace that reads; None if it is an import that does."""
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib._bootstrap"):
        if "__source__" in frame.f_globals:
            return Location.of(frame)
        frame = frame.f_back
    return None


def holds(root: Path, data: Data) -> bool:
    """Whether a folder has these files."""
    try:
        for name, content in data.items():
            path = root / name
            if not (os.path.lexists(path) if content is None else path.read_bytes() == content):
                return False
    except OSError:
        return False
    return True


def copy_of(data: Data) -> Path:
    """A folder with these files, which lasts as long as this process."""
    return Path(_copy(frozenset(data.items())).name).resolve()


@functools.cache
def _copy(data: frozenset[tuple[str, bytes | None]]) -> tempfile.TemporaryDirectory[str]:
    folder = tempfile.TemporaryDirectory(prefix="rules-verify-")
    for name, content in data:
        path = Path(folder.name, name)
        (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            path.write_bytes(content or b"")
    return folder
