"""The properties and policies around a game that is given as a class, and what it would lose."""

import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from types import FrameType, FunctionType
from typing import Any, TypeAlias

from verify.language.declared import latest_in
from verify.language.game import Game
from verify.language.policies import Policy
from verify.model.declarations import lost_move
from verify.model.members import is_property
from verify.model.outline import Outline, outline_of
from verify.model.source import source_text
from verify.support.errors import Location, ModelError, is_toolkit

Claims: TypeAlias = tuple[Callable[..., Any], ...]


def calling_frames() -> tuple[FrameType, ...]:
    """Those of the module that calls the toolkit, and of the script or notebook."""
    frames, frame = [], inspect.currentframe()
    while frame:
        if not is_toolkit(frame.f_globals):
            frames.append(frame)
        frame = frame.f_back
    main = getattr(sys.modules.get("__main__"), "__dict__", None)
    homes = id(frames[0].f_globals), id(main)
    return tuple(one for one in frames if id(one.f_globals) in homes)


@dataclass(frozen=True)
class Surroundings:
    """Read anew each time, since a notebook goes on. Only what is still in reach counts."""

    game: type[Game]
    properties: Claims
    """Those that were given, if any."""
    policies: tuple[Policy, ...]
    callers: tuple[FrameType, ...]

    def parts(self) -> tuple[type[Game], Claims, tuple[Policy, ...]]:
        beside = list(self.game._namespace.values())
        policies = self.policies or tuple(one for one in beside if isinstance(one, Policy))
        self._refuse_lost_moves()
        if self.properties:
            return self.game, self.properties, policies
        around = [one for scope in self._scopes() for one in list(scope.values())]
        found = (*filter(is_property, beside), *filter(self._is_its_property, around))
        claims = tuple(dict.fromkeys(found))
        _refuse_bare_marks(self._own_functions(around))
        for one in self._declared(around):
            if one not in claims and self._is_its_property(one):
                reason = f"the property {one.__name__} would not be checked"
                fix = (
                    "define it beside the game under a name of its own, or list all in properties=."
                )
                raise ModelError(Location.of(one), reason, fix)
        return self.game, claims, policies

    def _namespaces(self) -> list[dict[str, Any]]:
        found = (self.game._namespace, *(frame.f_globals for frame in self.callers))
        return list({id(one): one for one in found}.values())

    def _scopes(self) -> list[dict[str, Any]]:
        found = (*self._namespaces(), *(frame.f_locals for frame in self.callers))
        return list({id(one): one for one in found}.values())

    def _is_its_property(self, value: Any) -> bool:
        """The caller may hold those of other games too."""
        clauses = getattr(self.game, "clauses", None)
        return is_property(value) and any(type(one) is clauses for one in value.claim.cites)

    def _own_functions(self, values: Iterable[object]) -> Iterator[FunctionType]:
        homes = set(map(id, self._namespaces()))
        return (one for one in values if type(one) is FunctionType and id(one.__globals__) in homes)

    def _declared(self, around: Iterable[object]) -> Iterator[Any]:
        """The properties that were made here, but for those that the author has withdrawn."""
        for one in around:
            if isinstance(one, type) and not issubclass(one, Game):
                members = vars(one).values()
                yield from (it.__func__ if isinstance(it, staticmethod) else it for it in members)
        home = self.game.__qualname__.rpartition(".")[0]
        for namespace in self._namespaces():
            latest = latest_in(namespace)
            for name, one in list(latest.items()):
                if "." in name:
                    if name.rpartition(".")[0] == home:
                        yield one
                elif name in namespace and not _is_typed_anew(one, namespace[name]):
                    yield one
                else:
                    del latest[name]

    def _refuse_lost_moves(self) -> None:
        for base in self.game.__mro__[:-1]:
            methods = [one for one in vars(base).values() if type(one) is FunctionType]
            methods = [one for one in methods if not is_toolkit(one.__globals__)]
            _refuse_bare_marks(methods)
            moves = {Location.of(one) for one in methods if hasattr(one, "move")}
            for one in (
                one for one in methods if one.__qualname__.startswith(base.__qualname__ + ".")
            ):
                for starts, written in _outline_around(one).classes:
                    for line in written if one.__code__.co_firstlineno in starts else ():
                        if (where := Location.of(one, line)) not in moves:
                            raise lost_move(where, written[line])


def _is_typed_anew(old: FunctionType, new: object) -> bool:
    """Whether a later cell defines a function of that name."""
    if not isinstance(new, FunctionType) or new.__globals__ is not old.__globals__:
        return False
    is_elsewhere = new.__code__.co_filename != old.__code__.co_filename
    return is_elsewhere and new.__qualname__ == old.__qualname__


def _refuse_bare_marks(functions: Iterable[FunctionType]) -> None:
    for one in functions:
        if line := _outline_around(one).after_bare_mark.get(one.__code__.co_firstlineno):
            raise ModelError(
                Location.of(one, line), f"this does not mark {one.__name__}", "put @ before it."
            )


def _outline_around(function: FunctionType) -> Outline:
    return outline_of(source_text(function.__globals__, function.__code__.co_filename))
