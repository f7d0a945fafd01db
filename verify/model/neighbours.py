"""Modules in a workspace's folder, outside `models/` and `properties/`, that a game imports.

Python imports them, and keeps them. They are dropped once their files change, and no sooner, so
that a program which imports them too has the same classes as the game.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import invalidate_caches
from importlib.util import resolve_name
from pathlib import Path

from verify.model.data import lies_in
from verify.model.importing import Finder
from verify.model.outline import outline_of
from verify.model.paths import PACKAGES

_NOT_OURS = {"verify", "__main__", *PACKAGES, *sys.stdlib_module_names}
_names: dict[str, Path] = {}
"""Of the modules that games have imported, each with the root that it lies in."""
_contents: dict[Path, bytes | None] = {}
"""Of their files, and of those that they read."""


@contextmanager
def fresh_neighbours(root: Path, finder: Finder) -> Iterator[set[Path]]:
    """Takes the files that are read as modules are imported."""
    if any(_content(path) != old for path, old in _contents.items()) or _has_namesake(root):
        _forget()
    before, read = set(sys.modules), set[Path]()
    try:
        yield read
    finally:
        # One that was there before is found by the line that imports it.
        waiting = [*sys.modules.keys() - before]
        for text in finder.texts.values():
            waiting += _imported_by(text, "")
        found = set()
        for name in waiting:
            if name not in found and (path := _file_of(name, root)):
                found.add(name)
                read.add(path)
                text = (_content(path) or b"").decode("utf-8-sig", "replace")
                waiting += _imported_by(text, sys.modules[name].__package__ or "")
        _names.update(dict.fromkeys(found, root))
        for path in read if found else ():
            if path.suffix != ".pyc" and path not in _contents:
                _contents[path] = _content(path)


def _has_namesake(root: Path) -> bool:
    """Whether this workspace has its own module in place of another's."""
    tops = {name.partition(".")[0] for name, home in _names.items() if home != root}
    return any(os.path.exists(root / f"{top}.py") or os.path.isdir(root / top) for top in tops)


def _forget() -> None:
    for name in _names:
        module = sys.modules.pop(name, None)
        package, _, last = name.rpartition(".")
        # `from package import module` would find it there.
        if package not in _names and getattr(sys.modules.get(package), last, None) is module:
            with suppress(KeyError, AttributeError):
                delattr(sys.modules[package], last)
        # Bytecode counts as fresh after an edit of the same size within the same second.
        with suppress(OSError):
            os.remove(getattr(module, "__cached__", None) or "")
    _names.clear()
    _contents.clear()
    invalidate_caches()


def _imported_by(text: str, package: str) -> Iterator[str]:
    for one in outline_of(text).imports:
        with suppress(ImportError):
            parts = [*resolve_name(one.module, package).split("."), one.name]
            yield from (".".join(parts[: at + 1]) for at in range(len(parts)))


def _file_of(name: str, root: Path) -> Path | None:
    if name.partition(".")[0] in _NOT_OURS:
        return None
    file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__") or ""
    path = Path(file).resolve()
    return path if path.suffix == ".py" and lies_in(root, path) else None


def _content(path: Path) -> bytes | None:
    with suppress(OSError):
        return path.read_bytes() if path.is_file() else None
    return None
