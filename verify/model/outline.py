"""What the text of a file or a cell declares, whether or not running it leaves that in reach."""

import ast
import functools
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from verify.language.claims import DECORATORS

_MOVE_DECORATORS = {"decision", "simultaneous", "chance", "automatic"}
_BESIDES = {*_MOVE_DECORATORS, "rates"}
"""The decorators that make no property."""


class Import(NamedTuple):
    line: int
    module: str
    """With its leading dots."""
    name: str
    """What is taken from it: a name, * or, for the module itself, nothing."""
    alias: str


@dataclass
class Outline:
    """What the text of a file shows. A function is known by its first line."""

    properties: dict[int, str] = field(default_factory=dict)
    moves: dict[int, str] = field(default_factory=dict)
    slips: list[tuple[int, str, str]] = field(default_factory=list)
    mentions: set[tuple[str, ...]] = field(default_factory=set)
    """Each name that it uses, split at its dots. To list a name is not to use it."""
    imports: list[Import] = field(default_factory=list)
    inner: dict[int, str] = field(default_factory=dict)
    """Public functions within a class or a function, with no mark and with parameters."""
    words: set[str] = field(default_factory=set)
    """Each name and attribute that is read anywhere."""
    after_bare_mark: dict[int, int] = field(default_factory=dict)
    """For a function below a decorator that lacks its @, the line of that."""
    classes: list[tuple[set[int], dict[int, str]]] = field(default_factory=list)
    """Of each class, however deep: its methods, and the moves that stand in it."""


@functools.lru_cache(maxsize=256)
def outline_of(text: str) -> Outline:
    outline = Outline()
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return outline  # Running it says what is wrong.
    functions = [one for one in tree.body if isinstance(one, ast.FunctionDef)]
    marks = set(DECORATORS) - {one.name for one in functions}
    for top in tree.body:
        for one in top.body if isinstance(top, ast.ClassDef) else [top]:
            name = _called(one.value) if isinstance(one, ast.Expr) else ""
            if name in marks | _BESIDES:
                outline.slips.append((one.lineno, f"{name}(…) marks nothing", "put @ before it."))
        if isinstance(top, ast.Assign | ast.AnnAssign | ast.AugAssign) and _only_lists(top.value):
            continue
        own = _variables(top) if isinstance(top, ast.FunctionDef) else set()
        for node in ast.walk(top):
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                if (names := _dotted(node)) and names[0] not in own:
                    outline.mentions.add(names)
            elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                _note_property(outline, node, marks)
    outline.moves = _moves_in(functions)
    for one in (one for one in tree.body if isinstance(one, ast.ClassDef)):
        outline.moves |= _moves_in(_within(one))
    for node in ast.walk(tree):
        _note(outline, node, marks)
    latest = {one.name: one for one in functions}
    for one in functions:
        later = latest[one.name]
        if not one.decorator_list and any(_called(mark) in marks for mark in later.decorator_list):
            reason = f"{one.name} is replaced by the property on line {later.lineno}"
            outline.slips.append((one.lineno, reason, "rename one."))
    return outline


def _note(outline: Outline, node: ast.AST, marks: set[str]) -> None:
    """What counts wherever it stands."""
    match node:
        case ast.Name(id=word, ctx=ast.Load()) | ast.Attribute(attr=word, ctx=ast.Load()):
            outline.words.add(word)
        case ast.Import(names=names):
            outline.imports += (Import(node.lineno, one.name, "", "") for one in names)
        case ast.ImportFrom(names=names):
            module = "." * node.level + (node.module or "")
            outline.imports += (
                Import(node.lineno, module, one.name, one.asname or one.name) for one in names
            )
        case ast.ClassDef() | ast.FunctionDef():
            inside = (one for top in node.body for one in ast.walk(top))
            functions = (one for one in inside if isinstance(one, ast.FunctionDef))
            outline.inner |= {_start(one): one.name for one in functions if _is_unmarked(one)}
    if isinstance(node, ast.ClassDef):
        methods = {_start(one) for one in node.body if isinstance(one, ast.FunctionDef)}
        outline.classes.append((methods, _moves_in(_within(node))))
    if isinstance(body := getattr(node, "body", None), list):
        for one, below in itertools.pairwise(body):
            is_bare = isinstance(one, ast.Expr) and _called(one.value) in marks | _BESIDES
            if is_bare and isinstance(below, ast.FunctionDef):
                outline.after_bare_mark[_start(below)] = one.lineno


def _start(function: ast.FunctionDef) -> int:
    return function.decorator_list[0].lineno if function.decorator_list else function.lineno


def _within(of: ast.ClassDef) -> Iterator[ast.FunctionDef]:
    """Its methods, and the functions in those."""
    methods = (one for one in of.body if isinstance(one, ast.FunctionDef))
    return (one for top in methods for one in ast.walk(top) if isinstance(one, ast.FunctionDef))


def _moves_in(functions: Iterable[ast.FunctionDef]) -> dict[int, str]:
    marked = (one for one in functions if _MOVE_DECORATORS & {*map(_called, one.decorator_list)})
    return {_start(one): one.name for one in marked}


def _is_unmarked(function: ast.FunctionDef) -> bool:
    is_plain = {*map(_called, function.decorator_list)} <= {"staticmethod", "classmethod"}
    parameters = {one.arg for one in function.args.args} - {"self", "cls"}
    return is_plain and bool(parameters) and not function.name.startswith("_")


def _only_lists(value: ast.expr | None) -> bool:
    if isinstance(value, ast.List | ast.Tuple | ast.Set):
        return all(map(_only_lists, value.elts))
    if isinstance(value, ast.Dict):
        return all(map(_only_lists, (*value.keys, *value.values)))
    return isinstance(value, ast.Constant) or bool(value and _dotted(value))


def _variables(function: ast.FunctionDef) -> set[str]:
    """The names that mean nothing else inside a function, its own among them."""
    stored = (one for one in ast.walk(function) if isinstance(one, ast.Name))
    names = {one.id for one in stored if isinstance(one.ctx, ast.Store)}
    return {function.name, *names, *(one.arg for one in function.args.args)}


def _note_property(
    outline: Outline, function: ast.FunctionDef | ast.AsyncFunctionDef, marks: set[str]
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
