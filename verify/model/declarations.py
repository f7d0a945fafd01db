"""Finding what a game's files declare but its model lacks, so that nothing goes unchecked."""

import ast
import functools
import inspect
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from verify.language.claims import DECORATORS
from verify.language.policies import Policy
from verify.model.members import is_property
from verify.model.model import Model
from verify.model.paths import is_of
from verify.support.errors import Location, ModelError

_MOVE_DECORATORS = {"decision", "chance", "automatic"}
_TOP_LEVEL = "define it at the top level of the file, under a name of its own, and do not wrap it."


@dataclass
class _Outline:
    """What the text of a file shows. A function is known by its first line."""

    properties: dict[int, str] = field(default_factory=dict)
    moves: dict[int, str] = field(default_factory=dict)
    slips: list[tuple[int, str, str]] = field(default_factory=list)
    mentions: set[tuple[str, ...]] = field(default_factory=set)
    """Each name that it uses, split at its dots."""


def refuse_slips(files: Mapping[str, str], module: str) -> None:
    """Those that Python would accept, or explain badly."""
    for file in (file for file in files if is_of(file, module)):
        for line, reason, fix in _outline(files[file]).slips:
            raise ModelError(Location(file, line), reason, fix)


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
            for line, name in _outline(self.files[file]).moves.items():
                if Location(file, line) not in self._moves:
                    fix = "make it a plain method of the game, under a name of its own."
                    reason = f"the move {name} is not part of the game, or is replaced further down"
                    raise ModelError(Location(file, line), reason, fix)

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
            for line, name in _outline(self.files[file]).moves.items():
                if (where := Location(file, line)) not in self._moves:
                    fix = "let a game inherit from its class, or remove it."
                    found[where] = ModelError(where, f"no game has the move {name}", fix)
        for name, function in self._helpers():
            if (where := Location.of(function)) not in self.used:
                reason = f"{name} is not marked as a property, and no property uses it"
                fix = (
                    f"add a decorator such as @always(cites=…). If it is a helper, name it _{name}."
                )
                found[where] = ModelError(where, reason, fix)
        return found

    @functools.cached_property
    def used(self) -> set[Location]:
        """The game's properties, and the other functions that its files mention."""
        mentioned = []
        for file, module in self.modules.items():
            for names in _outline(self.files.get(file, "")).mentions:
                value: object = module
                for name in names:
                    value = vars(value).get(name) if isinstance(value, ModuleType) else None
                if not is_property(value):
                    mentioned.append(value)
        return {*self._checked, *self._moves, *_starts(mentioned)}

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
        for line, name in _outline(self.files[file]).properties.items():
            if Location(file, line) not in self._checked:
                yield Location(file, line), name

    def _helpers(self) -> Iterator[tuple[str, Any]]:
        for file, module in self.modules.items():
            if file.startswith("properties/_") or (
                file.startswith("properties/") and is_of(file, self.module)
            ):
                for name, one in vars(module).items():
                    is_own = inspect.isfunction(one) and one.__globals__ is vars(module)
                    if is_own and not is_property(one) and not name.startswith("_"):
                        yield name, one

    def _mend(self, where: Location) -> str:
        if where.file.startswith("models/"):
            return f"move it to properties/{self.module}.py."
        return _TOP_LEVEL


def _starts(values: Iterable[object]) -> Iterator[Location]:
    functions = filter(inspect.isfunction, values)
    return (Location.of(one) for one in functions if "__source__" in one.__globals__)


@functools.lru_cache(maxsize=256)
def _outline(text: str) -> _Outline:
    outline = _Outline()
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return outline  # Running it says what is wrong.
    functions = [one for one in tree.body if isinstance(one, ast.FunctionDef)]
    marks = set(DECORATORS) - {one.name for one in functions}
    for top in tree.body:
        for one in top.body if isinstance(top, ast.ClassDef) else [top]:
            name = _called(one.value) if isinstance(one, ast.Expr) else ""
            if name in {*marks, *_MOVE_DECORATORS, "rates"}:
                outline.slips.append((one.lineno, f"{name}(…) marks nothing", "put @ before it."))
        own = _variables(top) if isinstance(top, ast.FunctionDef) else set()
        for node in ast.walk(top):
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                if (names := _dotted(node)) and names[0] not in own:
                    outline.mentions.add(names)
            elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                _note_property(outline, node, marks)
    classes = (one.body for one in tree.body if isinstance(one, ast.ClassDef))
    outer = [one for body in (tree.body, *classes) for one in body]
    methods = (one for one in outer if isinstance(one, ast.FunctionDef) and one not in functions)
    nested = (n for one in methods for n in ast.walk(one) if isinstance(n, ast.FunctionDef))
    for one in (*outer, *nested):
        if isinstance(one, ast.FunctionDef) and _MOVE_DECORATORS & {
            *map(_called, one.decorator_list)
        }:
            outline.moves[one.decorator_list[0].lineno] = one.name
    latest = {one.name: one for one in functions}
    for one in functions:
        later = latest[one.name]
        if not one.decorator_list and any(_called(mark) in marks for mark in later.decorator_list):
            reason = f"{one.name} is replaced by the property on line {later.lineno}"
            outline.slips.append((one.lineno, reason, "rename one."))
    return outline


def _variables(function: ast.FunctionDef) -> set[str]:
    """The names that mean nothing else inside a function, its own among them."""
    stored = (one for one in ast.walk(function) if isinstance(one, ast.Name))
    names = {one.id for one in stored if isinstance(one.ctx, ast.Store)}
    return {function.name, *names, *(one.arg for one in function.args.args)}


def _note_property(
    outline: _Outline, function: ast.FunctionDef | ast.AsyncFunctionDef, marks: set[str]
) -> None:
    for mark in function.decorator_list:
        if (name := _called(mark)) in marks:
            outline.properties[function.decorator_list[0].lineno] = function.name
            if not isinstance(mark, ast.Call):
                fix = f"write @{name}(cites=Rule.X)."
                outline.slips.append((mark.lineno, f"@{name} lacks its parentheses", fix))


def _called(node: ast.expr) -> str:
    """The last part of the name of a decorator or a call."""
    return "".join(_dotted(node.func if isinstance(node, ast.Call) else node)[-1:])


def _dotted(node: ast.expr) -> tuple[str, ...]:
    if isinstance(node, ast.Attribute) and (head := _dotted(node.value)):
        return (*head, node.attr)
    return (node.id,) if isinstance(node, ast.Name) else ()
