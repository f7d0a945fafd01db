"""Finding what a game's files declare but its model lacks, so that nothing goes unchecked."""

import functools
import importlib.util
import inspect
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from verify.language.policies import Policy
from verify.model.members import is_property
from verify.model.model import Model
from verify.model.outline import outline_of
from verify.model.paths import is_of
from verify.support.errors import Location, ModelError

_TOP_LEVEL = "define it at the top level of the file, under a name of its own, and do not wrap it."


def refuse_slips(files: Mapping[str, str], module: str) -> None:
    """Those that Python would accept, or explain badly."""
    for file in (file for file in files if is_of(file, module)):
        for line, reason, fix in outline_of(files[file]).slips:
            raise ModelError(Location(file, line), reason, fix)


def lost_move(where: Location, name: str) -> ModelError:
    reason = f"the move {name} is not part of the game, or is replaced further down"
    return ModelError(where, reason, "make it a plain method of the game, under a name of its own.")


@dataclass(frozen=True)
class Declarations:
    files: Mapping[str, str]
    module: str
    """The name of the game's."""
    model: Model
    modules: Mapping[str, ModuleType]
    """Those that were run, by file."""
    declared: list[Any]
    """Each property and policy that was made as they ran."""

    def refuse_losses(self) -> None:
        """Of the game's own properties, policies and moves."""
        kept = [*self._functions, *self.model.policies.values()]
        for one in (one for one in self.declared if one not in kept):
            if isinstance(one, Policy):
                fix = f"give it a variable of its own in models/{self.module}, or import it there."
                where, reason = one.where, f"the policy {one.name} would not be offered"
            else:
                where, reason = (
                    Location.of(one),
                    f"the property {one.__name__} would not be checked",
                )
                fix = self._mend(where)
            if is_of(where.file, self.module):
                raise ModelError(where, reason, fix)
        for file in (file for file in self.files if is_of(file, self.module)):
            for where, name in self._unchecked(file):
                reason = f"the property {name} would not be checked"
                raise ModelError(where, reason, self._mend(where))
            for line, name in outline_of(self.files[file]).moves.items():
                if Location(file, line) not in self._moves:
                    raise lost_move(Location(file, line), name)
        imports = _Imports(self.modules.values())
        for file in (file for file in self.modules if is_of(file, self.module)):
            for (name, one), line in imports.of(self.modules[file]).items():
                if one not in self._functions:
                    reason = f"{name} is imported from {Location.of(one)}, but then replaced"
                    fix = (
                        "rename one of the two, or import by name only what this game is to check."
                    )
                    raise ModelError(Location(file, line), f"the property {reason}", fix)

    def leftovers(self) -> dict[Location, ModelError]:
        """What is an error unless another game has it among its `used`."""
        shared = [file for file in self.files if file.split("/")[1].startswith("_")]
        unchecked = dict(one for file in shared for one in self._unchecked(file))
        for one in self.declared:
            if is_property(one) and one not in self._functions and Location.of(one).file in shared:
                unchecked[Location.of(one)] = one.__name__
        fix = "import it in properties/NAME.py of its game, or remove it."
        found = {
            where: ModelError(where, f"no game checks the property {name}", fix)
            for where, name in unchecked.items()
        }
        for file in (file for file in shared if file in self.modules):
            for line, name in outline_of(self.files[file]).moves.items():
                if (where := Location(file, line)) not in self._moves:
                    fix = "let a game inherit from its class, or remove it."
                    found[where] = ModelError(where, f"no game has the move {name}", fix)
        for name, where in self._helpers():
            if where not in self.used:
                reason = f"{name} is not marked as a property, and no property uses it"
                fix = (
                    f"add a decorator such as @always(cites=…). If it is a helper, name it _{name}."
                )
                found[where] = ModelError(where, reason, fix)
        return found

    @functools.cached_property
    def used(self) -> set[Location]:
        """The game's properties, and the other functions that its files mention."""
        mentioned: dict[int, object] = {}
        for file, module in self.modules.items():
            for names in outline_of(self.files.get(file, "")).mentions:
                value: object = module
                for name in names:
                    value = vars(value).get(name) if isinstance(value, ModuleType) else None
                mentioned[id(value)] = value
        functions = (one for one in _contents([*mentioned.values()]) if not is_property(one))
        outlines = {file: outline_of(self.files.get(file, "")) for file in self.modules}
        words = {word for one in outlines.values() for word in one.words}
        inner = (
            Location(file, line)
            for file, one in outlines.items()
            for line, name in one.inner.items()
            if name in words
        )
        return {*self._checked, *self._moves, *_starts(functions), *inner}

    @functools.cached_property
    def _moves(self) -> set[Location]:
        members = (one for base in self.model.game.__mro__ for one in vars(base).values())
        return set(_starts(one for one in members if hasattr(one, "move")))

    @functools.cached_property
    def _functions(self) -> list[Any]:
        return [one.function for one in self.model.properties.values()]

    @functools.cached_property
    def _checked(self) -> set[Location]:
        """With the functions that a decorator below the mark has wrapped."""
        inner = (one.source.closure.values() for one in self.model.properties.values())
        wrapped = (one for values in inner for one in values if not is_property(one))
        return set(_starts([*self._functions, *wrapped]))

    def _unchecked(self, file: str) -> Iterator[tuple[Location, str]]:
        for line, name in outline_of(self.files[file]).properties.items():
            if Location(file, line) not in self._checked:
                yield Location(file, line), name

    def _helpers(self) -> Iterator[tuple[str, Location]]:
        for file, module in self.modules.items():
            if file.startswith("properties/_") or (
                file.startswith("properties/") and is_of(file, self.module)
            ):
                for name, one in vars(module).items():
                    is_own = inspect.isfunction(one) and one.__globals__ is vars(module)
                    if is_own and not is_property(one) and not name.startswith("_"):
                        yield name, Location.of(one)
                for line, name in outline_of(self.files.get(file, "")).inner.items():
                    yield name, Location(file, line)

    def _mend(self, where: Location) -> str:
        if where.file.startswith("models/"):
            return f"move it to properties/{self.module}.py."
        return _TOP_LEVEL


class _Imports:
    """The properties that a module imports, or would if none were replaced on the way."""

    def __init__(self, modules: Iterable[ModuleType]) -> None:
        self._modules = {**sys.modules, **{one.__name__: one for one in modules}}
        self._found: dict[int, dict[tuple[str, Any], int]] = {}

    def of(self, module: ModuleType) -> dict[tuple[str, Any], int]:
        """The line of the import, by the name that it binds and the property."""
        if id(module) in self._found:
            return self._found[id(module)]
        found = self._found[id(module)] = {}
        for line, origin, wanted, alias in outline_of(vars(module).get("__source__", "")).imports:
            with suppress(ImportError):  # It is on a line that was not run.
                origin = importlib.util.resolve_name(origin, module.__package__)
            if wanted and (source := self._modules.get(origin)):
                held = [(name, one) for name, one in vars(source).items() if is_property(one)]
                for name, one in (*held, *self.of(source)):
                    if name == wanted or (wanted == "*" and _is_exported(name, source)):
                        found.setdefault((name if wanted == "*" else alias, one), line)
        return found


def _is_exported(name: str, module: ModuleType) -> bool:
    return name in module.__all__ if hasattr(module, "__all__") else not name.startswith("_")


def _contents(value: object) -> list[object]:
    """With all that it lists."""
    found, seen = [value], set()
    for one in found:
        if isinstance(one, list | tuple | set | dict) and id(one) not in seen:
            seen.add(id(one))
            found += (*one, *one.values()) if isinstance(one, dict) else one
    return found


def _starts(values: Iterable[object]) -> Iterator[Location]:
    functions = filter(inspect.isfunction, values)
    return (Location.of(one) for one in functions if "__source__" in one.__globals__)
