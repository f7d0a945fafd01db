"""A list of the properties and policies that are made while a game loads."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_declared: ContextVar[list[object]] = ContextVar("declared")


def declare(one: object) -> None:
    _declared.get([]).append(one)


@contextmanager
def noting_declarations() -> Iterator[list[object]]:
    token = _declared.set([])
    try:
        yield _declared.get()
    finally:
        _declared.reset(token)
