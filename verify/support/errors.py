"""Errors in what a user gave us. Each says what is wrong, where, and how to mend it."""

import difflib
import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import PurePath
from types import FrameType, FunctionType
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


@functools.lru_cache(maxsize=1024)
def _relative(module: str, file: str) -> str:
    path = PurePath(file)
    depth = module.count(".") + 1 + (path.name == "__init__.py")
    return PurePath(*path.parts[-depth:]).as_posix()


class Location(NamedTuple):
    """A line of a model. The file is relative to the workspace."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    @classmethod
    def within(cls, namespace: Mapping[str, Any], file: str, line: int) -> "Location":
        """A line of code that has these globals. A notebook's cells are files of one module."""
        return cls(_relative(namespace["__name__"], file), line)

    @classmethod
    def of(cls, code: FrameType | FunctionType, line: int | None = None) -> "Location":
        """By default where a frame is, or where a function starts."""
        if isinstance(code, FrameType):
            return cls.within(code.f_globals, code.f_code.co_filename, line or code.f_lineno)
        start = code.__code__
        return cls.within(code.__globals__, start.co_filename, line or start.co_firstlineno)


class VerifyError(Exception):
    """A wrong call, model or file."""


class BreakdownError(VerifyError):
    """A game ran into a fault, where a command needs it to go on."""

    def __str__(self) -> str:
        return f"The game breaks down: {self.args[0]}. Run `verify check`."


class ModelError(VerifyError):
    """A model that the rules language does not accept."""

    column = 0

    def __init__(self, where: Location | None, reason: str, fix: str) -> None:
        super().__init__(where, reason, fix)
        self.where, self.reason, self.fix = where, reason, fix

    def __str__(self) -> str:
        place = f"{self.where}: " if self.where else ""
        return f"{place}{self.reason}\nFix: {self.fix}"


class Refusals(ModelError):
    """Several at once. `where`, `reason` and `fix` are those of the first."""

    def __init__(self, errors: Sequence[ModelError]) -> None:
        super().__init__(errors[0].where, errors[0].reason, errors[0].fix)
        self.args, self.errors = (errors,), errors

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.errors))


class FollowOn(ModelError):
    """A refusal that another may have caused. It is reported only if there is no other."""


def raise_together(errors: Iterable[ModelError]) -> None:
    """If there are any: each once, in the order of their lines."""
    single = [it for one in errors for it in (one.errors if isinstance(one, Refusals) else [one])]
    causes = [one for one in single if not isinstance(one, FollowOn)] or single[:1]
    distinct = {(one.where or Location("", 0), one.reason): one for one in causes}
    if ordered := [distinct[key] for key in sorted(distinct, key=lambda key: key[0])]:
        raise Refusals(ordered) if ordered[1:] else ordered[0]


@contextmanager
def noted_in(errors: list[ModelError]) -> Iterator[None]:
    """Keep a refusal for later, and go on."""
    try:
        yield
    except ModelError as error:
        errors.append(error)


class NumberTooLarge(ModelError):
    """Machine code cannot go on, though CPython and Z3 can."""


def is_toolkit(namespace: Mapping[str, Any]) -> bool:
    """Whether these globals are ours, so that errors can point past them at the user's code."""
    return str(namespace.get("__name__")).partition(".")[0] == "verify"


def raised_at(error: BaseException, package: tuple[str, ...] = ()) -> Location | None:
    """The innermost line of the user's code that an exception passed through."""
    where = None
    entry = error.__traceback__
    while entry:
        namespace = entry.tb_frame.f_globals
        top = str(namespace.get("__name__")).partition(".")[0]
        if top in package if package else not is_toolkit(namespace):
            where = Location.of(entry.tb_frame, entry.tb_lineno)
        entry = entry.tb_next
    return where


def suggestion(name: str, choices: Iterable[str]) -> str:
    """The nearest match as a question, or else the choices."""
    known = list(choices)
    if close := difflib.get_close_matches(name[:100], known, n=1, cutoff=0.5):
        return f"Did you mean '{close[0]}'?"
    if not known:
        return "There are none."
    return f"Choose from: {', '.join(known[:30])}{', …' if known[30:] else '.'}"


def look_up(what: str, name: str, choices: Mapping[str, T]) -> T:
    if name not in choices:
        raise VerifyError(f"Unknown {what} '{name[:100]}'. {suggestion(name, choices)}")
    return choices[name]
