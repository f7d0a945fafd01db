"""The properties of cards and other constants, worked out as their game loads.

They may be any Python. So they run while it is noticed what they read, and in the workspace's root.
"""

import functools
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from types import FunctionType, TracebackType
from typing import Any, NamedTuple

from verify.model.annotations import is_kind_class
from verify.model.digest import digest_of_values, is_users, reached_from
from verify.model.importing import running_a_model
from verify.support.errors import VerifyError


class _Answer(NamedTuple):
    asked: object
    value: object = None
    error: Exception | None = None
    traceback: TracebackType | None = None


def settle_answers(start: object) -> list[object]:
    """Ask all that `start` reaches, and keep the answers for later. Gives them, for a hash."""
    tables: dict[tuple[type, str], dict[int, _Answer]] = {}
    found: list[object] = []
    members: Callable[[type], list[tuple[type, str]]] = functools.cache(_members)
    with running_a_model():
        for one in _constants(start, members):
            for owner, name in members(type(one)):
                ask = _function(vars(owner)[name])
                if answer := _steady_answer(ask, one):
                    found.append((name, one, answer.value, type(answer.error).__name__))
                    # The class of another module outlives this game.
                    if "__source__" in ask.__globals__:
                        tables.setdefault((owner, name), {})[id(one)] = answer
    for (owner, name), answers in tables.items():
        _keep(owner, name, answers)
    return found


def _constants(start: object, members: Callable[[type], list[tuple[type, str]]]) -> list[object]:
    """Each kind of a piece or an enum, and each object of a class of the workspace."""
    found: list[Any] = []
    for one in reached_from(start):
        if is_kind_class(one):
            with suppress(Exception):  # Where it is used, the error says more.
                found += one  # type: ignore[arg-type]
        elif any(
            "__source__" in _function(vars(of)[name]).__globals__ for of, name in members(type(one))
        ):
            found.append(one)
    return list({id(one): one for one in found}.values())


def _members(of: type) -> list[tuple[type, str]]:
    """What is run when an object of this class is read or named."""
    return [
        (owner, name)
        for owner in filter(is_users, of.__mro__)
        for name, member in vars(owner).items()
        if name == "__str__" or isinstance(member, property | functools.cached_property)
        if isinstance(function := _function(member), FunctionType) and is_users(function)
    ]


def _function(member: Any) -> Any:
    return getattr(member, "fget", None) or getattr(member, "func", member)


def _steady_answer(ask: Callable[[Any], object], one: object) -> _Answer | None:
    """None for what may differ next time, which the compiler refuses if the rules use it."""
    dice = random.getstate()
    try:
        first, second = ask(one), ask(one)
    except (FileNotFoundError, VerifyError):
        raise
    except Exception as error:
        return _Answer(one, None, error, error.__traceback__)
    is_same = first is second or digest_of_values(first) == digest_of_values(second)
    is_steady = is_same and random.getstate() == dice and not isinstance(first, Iterator)
    return _Answer(one, first) if is_steady else None


def _keep(owner: type, name: str, answers: dict[int, _Answer]) -> None:
    member = vars(owner)[name]
    ask = _function(member)

    @functools.wraps(ask)
    def kept(one: object) -> object:
        if (answer := answers.get(id(one))) is None:
            return ask(one)
        if answer.error:
            raise answer.error.with_traceback(answer.traceback)
        return answer.value

    if isinstance(member, functools.cached_property):
        member.func = kept
    else:
        setattr(owner, name, kept if member is ask else member.getter(kept))
