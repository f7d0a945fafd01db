"""A list of the properties and policies that are made while a game loads."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FunctionType
from typing import Any

_declared: ContextVar[list[object]] = ContextVar("declared")


def is_second(earlier: Any, function: Any) -> bool:
    """Whether both stand in one file. A notebook's cell that is run again replaces its own."""
    old, new = earlier.__code__, function.__code__
    is_moved = old.co_filename == new.co_filename and old.co_firstlineno != new.co_firstlineno
    return is_moved or "__source__" in function.__globals__


def declare(one: object) -> None:
    _declared.get([]).append(one)
    if isinstance(one, FunctionType):
        latest_in(one.__globals__)[one.__qualname__] = one


def latest_in(namespace: dict[str, Any]) -> dict[str, FunctionType]:
    """The last property that a module or a notebook has made under each qualified name."""
    latest: dict[str, FunctionType] = namespace.setdefault("__properties__", {})
    return latest


@contextmanager
def noting_declarations() -> Iterator[list[object]]:
    token = _declared.set([])
    try:
        yield _declared.get()
    finally:
        _declared.reset(token)
