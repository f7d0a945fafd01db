"""Hashes of a model's code and constants, the same in every folder and under every Python."""

import copy
import dataclasses
import inspect
import json
import os
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from enum import Enum
from numbers import Number
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from verify.model.paths import PACKAGES
from verify.model.source import source_text
from verify.support.errors import Location
from verify.support.hashes import digest

_BYTECODE = (
    *("code", "consts", "names", "varnames", "freevars", "cellvars", "exceptiontable"),
    *("argcount", "posonlyargcount", "kwonlyargcount", "flags"),
)


def digest_of_values(value: object) -> str:
    """Classes count by their names alone, and lines do not count."""
    return _WalkWithoutLines("", lambda file: True).of(value)


def digest_of_code(start: object, root: Path | str = "") -> str:
    """Of functions and classes, with every constant that they reach, wherever it came from."""
    return _digest_of_all(_Walk(str(root)), start)


class Meaning:
    """Like `digest_of_code`, but blind to the comments and lines of the files that may move.

    It goes by bytecode, and so holds for one version of Python. Of the functions whose code is
    kept `apart`, it has only the constants, and not which of them uses one.
    """

    def __init__(
        self,
        start: object,
        root: Path | str = "",
        may_move: Callable[[str], bool] = lambda file: True,
        apart: Collection[CodeType] = (),
    ) -> None:
        self._walk = _WalkOfBytecode(str(root), may_move, apart)
        self.digest = digest((_digest_of_all(self._walk, start), sorted(self._walk.used_apart)))

    def beyond(self, more: object) -> str:
        """Of what else something means. Together with `digest`, that is all of it."""
        walk = copy.copy(self._walk)
        walk.seen, walk.apart = dict(walk.seen), ()
        return _digest_of_all(walk, more)


def _digest_of_all(walk: "_Walk", start: object) -> str:
    found = [walk.of(start)]
    while walk.waiting:
        found.append(walk.inside(walk.waiting.pop()))
    return digest(sorted(found))


def reached_from(start: object) -> list[object]:
    """Each class, function and object that `digest_of_code` would come upon."""
    walk = _Walk(digest=lambda _: "")
    walk.of(start)
    while walk.waiting:
        walk.inside(walk.waiting.pop())
    return [value for value, _ in walk.seen.values()]


class _Walk:
    def __init__(self, root: str = "", digest: Callable[[object], str] = digest) -> None:
        self.root, self.digest = root, digest
        self.waiting: list[Any] = []
        """Classes and functions may name each other in circles, so their insides come later."""
        self.seen: dict[int, tuple[object, str]] = {}

    def of(self, value: object) -> str:
        if type(value) is str:
            return json.dumps(value.replace(self.root, ""))
        if value is None or type(value) in (bool, int, float, bytes, range):
            return repr(value)
        if (key := id(value)) not in self.seen:
            self.seen[key] = value, "itself"
            self.seen[key] = value, self.digest(self._parts(value))
        return self.seen[key][1]

    def inside(self, code: Any) -> str:
        if isinstance(code, FunctionType):
            return self.digest([self.of(code), self._text(code), self.of(dict(_globals_of(code)))])
        members = {name: one for name, one in vars(code).items() if _is_declared(name, one)}
        if issubclass(code, Enum):
            members = {name: one for name, one in members.items() if name not in code.__members__}
            for name, one in code.__members__.items():
                members[name] = one.value, {k: v for k, v in vars(one).items() if k[0] != "_"}
        return self.digest([self.of(code), self.of(code.__bases__), self.of(members)])

    def _text(self, function: FunctionType) -> str:
        return source_text(function.__globals__, function.__code__.co_filename)

    def _parts(self, value: Any) -> object:
        if isinstance(value, type | FunctionType):
            if not is_users(value):
                return value.__name__, self.of(vars(value).get("__wrapped__"))
            self.waiting.append(value)
            bound = _bound_to(value) if isinstance(value, FunctionType) else None
            return value.__module__, value.__qualname__, self.of(bound)
        if isinstance(value, Enum):
            return self.of(type(value)), value.name or self.of(value.value)
        if isinstance(value, ModuleType):
            classes = (one for one in vars(value).values() if isinstance(one, type))
            return self.of([one for one in classes if _package(one) in PACKAGES])
        kind = self.of(type(value)) if is_users(type(value)) else None
        if isinstance(value, Number | str):
            return kind, str(value)
        if isinstance(value, Mapping):
            return kind, [(self.of(key), self.of(one)) for key, one in value.items()]
        if isinstance(value, Set):
            return kind, sorted(map(self.of, value))
        if isinstance(value, Sequence):
            return kind, list(map(self.of, value))
        if hasattr(type(value), "tolist"):
            return self.of(value.tolist())
        if dataclasses.is_dataclass(value):
            names = [field.name for field in dataclasses.fields(value)]
        elif _package(type(value)) not in sys.stdlib_module_names or _is_namespace(value):
            names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
        else:
            names = ["fget", "__func__", "__wrapped__", "func", "args", "keywords"]
            names = [name for name in names if name in dir(value)]
        return kind, [(name, self.of(getattr(value, name, None))) for name in names]


class _WalkWithoutLines(_Walk):
    def __init__(self, root: str, may_move: Callable[[str], bool]) -> None:
        super().__init__(root)
        self.may_move = may_move

    def _text(self, function: FunctionType) -> str:
        return "" if self.may_move(Location.of(function).file) else super()._text(function)

    def _parts(self, value: Any) -> object:
        if isinstance(value, Location) and self.may_move(value.file):
            return value.file
        return super()._parts(value)


class _WalkOfBytecode(_WalkWithoutLines):
    def __init__(
        self, root: str, may_move: Callable[[str], bool], apart: Collection[CodeType]
    ) -> None:
        super().__init__(root, may_move)
        self.apart, self.used_apart = apart, set[tuple[str, str, str]]()

    def inside(self, code: Any) -> str:
        if isinstance(code, FunctionType) and code.__code__ in self.apart:
            self.used_apart |= {(code.__module__, k, self.of(it)) for k, it in _globals_of(code)}
            return self.of(code)
        return super().inside(code)

    def _parts(self, value: Any) -> object:
        if isinstance(value, CodeType):
            return [self.of(getattr(value, f"co_{name}")) for name in _BYTECODE]
        if isinstance(value, FunctionType) and is_users(value):
            return super()._parts(value), value.__code__ in self.apart or self.of(value.__code__)
        return super()._parts(value)


def _package(code: Any) -> str:
    """A wrapper's `__module__` is that of the function in it, so its globals are asked."""
    name = code.__globals__.get("__name__") if isinstance(code, FunctionType) else code.__module__
    return str(name).partition(".")[0]


def is_users(code: Any) -> bool:
    if isinstance(code, FunctionType) and code.__code__.co_filename == "<string>":
        return False  # Made by a dataclass or a named tuple.
    return _package(code) != "verify" and _package(code) not in sys.stdlib_module_names


def _is_namespace(value: object) -> bool:
    return type(value).__name__.endswith("Namespace")


def _is_declared(name: str, value: object) -> bool:
    """Whether a class has a member from its author, and not from Python or the toolkit."""
    if name.startswith("_") and name.endswith("_") and name != "__about__":
        return inspect.isfunction(value) and is_users(value) and "annotate" not in name
    return name not in ("_namespace", "_file")


def _bound_to(function: FunctionType) -> object:
    cells = []
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # Nothing has been assigned to it.
            cells.append(cell.cell_contents)
    words = (function.__doc__ or "").split()
    defaults = function.__defaults__, function.__kwdefaults__
    return function.__name__, words, defaults, cells, vars(function)


def _globals_of(function: FunctionType) -> Iterator[tuple[str, object]]:
    """Of a module that it names, and of the environment, only what it names there."""
    codes = [function.__code__]
    for code in codes:
        codes += (one for one in code.co_consts if isinstance(one, CodeType))
    names = sorted({name for code in codes for name in code.co_names if name[:2] != "__"})
    texts = sorted({one for code in codes for one in code.co_consts if isinstance(one, str)})
    scopes = [("", function.__globals__)]
    for prefix, scope in scopes:
        for name in filter(scope.__contains__, names):
            value = scope[name]
            if value is os.environ or value is os.getenv:
                yield prefix + name, {one: os.environ[one] for one in texts if one in os.environ}
            elif not isinstance(value, ModuleType):
                yield prefix + name, value
            elif all(vars(value) is not other for _, other in scopes):
                scopes.append((f"{prefix}{name}.", vars(value)))
