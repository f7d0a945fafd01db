"""Deriving a model from another by editing its methods. Every line keeps its place."""

import ast
import copy
import inspect
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from verify.language.game import Game
from verify.language.moves import MoveMark
from verify.language.names import kebab
from verify.language.sheet import Question
from verify.model.members import Move
from verify.model.model import Model, class_members
from verify.model.source import Source, source_of
from verify.support.errors import Location, is_toolkit

Suite: TypeAlias = list[ast.stmt]
Edit: TypeAlias = Callable[[Suite, Suite], tuple[Suite, Suite]]
"""Takes what a statement has become so far and the statements after it, and gives both anew."""


class Line(NamedTuple):
    """A statement in a method of the game."""

    method: str
    number: int
    """Within the method, from 1."""
    source: Source
    node: Any

    @property
    def id(self) -> str:
        return f"{kebab(self.method)}:{self.number}"

    @property
    def game(self) -> str:
        """What the method calls `self`."""
        return self.source.tree.args.args[0].arg

    @property
    def where(self) -> Location:
        return self.source.at(self.node)


class Derived(Model):
    """It has the moves of its base under the same numbers, and none of its own properties."""

    def __init__(self, base: Model, game: type[Game]) -> None:
        super().__init__(game, (), base.policies.values(), id=base.id, fingerprint=base.fingerprint)


def methods_of(model: Model) -> dict[str, Source]:
    """The game's own moves, helpers and Python properties."""
    members = class_members(model.game, object).items()
    functions = {name: one.fget if type(one) is property else one for name, one in members}
    return {
        name: source_of(one)
        for name, one in functions.items()
        if inspect.isfunction(one) and one.__name__ == name and not name.startswith("__")
        if one.__code__.co_argcount and not is_toolkit(one.__globals__)
    }


def lines_of(model: Model) -> Iterator[Line]:
    for name, source in methods_of(model).items():
        nodes = [one for one in ast.walk(source.tree) if isinstance(one, ast.stmt)][1:]
        nodes.sort(key=lambda one: (one.lineno, one.col_offset))
        yield from (Line(name, number, source, node) for number, node in enumerate(nodes, 1))


def line_at(model: Model, where: Location) -> Line | None:
    """The innermost statement there."""
    around = (
        one
        for one in lines_of(model)
        if one.where.file == where.file and one.node.lineno <= where.line <= one.node.end_lineno
    )
    return max(around, key=lambda one: one.number, default=None)


def parsed(text: str, place: ast.AST) -> list[Any]:
    """Statements that all stand where `place` does."""
    module = ast.parse(text)
    for node in ast.walk(module):
        ast.copy_location(node, place)
    return module.body


class Rewriter:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.questions: list[type[Question]] = []
        """Further ones."""
        self._names: dict[str, object] = {}
        self._edits: dict[str, dict[ast.stmt, list[Edit]]] = defaultdict(dict)
        self._steps: list[tuple[Source, MoveMark]] = []
        self._fields: dict[str, tuple[object, object]] = {}

    def name(self, value: object) -> str:
        """By which new code can refer to a constant or a function."""
        self._names[name := f"given_{len(self._names)}_"] = value
        return name

    def guard(self, move: Move) -> str:
        """The name of a function of the game and the move's arguments, which gives its weight."""
        return self.name(_function(move.guard_source, {}))

    def effect(self, move: Move, body: Suite) -> str:
        """The name of a function of the game alone, with this body in the place of the move's."""
        tree = _head("effect", move.source)
        tree.body += body
        return self.name(_function(Source(tree, move.run), {}))

    def add_field(self, name: str, annotation: object, declaration: object) -> None:
        self._fields[name] = annotation, declaration

    def edit(self, line: Line, edit: Edit) -> None:
        self._edits[line.method].setdefault(line.node, []).append(edit)

    def add_step(self, name: str, like: Source, body: Suite, mark: MoveMark) -> None:
        """An automatic step, after all others. It has the globals and the `self` of `like`."""
        tree = _head(name, like)
        tree.body += body
        self._steps.append((Source(tree, like.function), mark))

    def derived(self) -> Derived:
        game, methods = self.model.game, methods_of(self.model)
        members: dict[str, Any] = {"questions": (*self.model.questions.values(), *self.questions)}
        members["__annotations__"] = {name: one for name, (one, _) in self._fields.items()}
        members |= {name: one for name, (_, one) in self._fields.items()}
        for name, edits in self._edits.items():
            tree, original = copy.copy(methods[name].tree), methods[name].function
            tree.body = _edited(tree.body, edits)
            function = _function(Source(tree, original), self._names)
            function.__doc__, function.__annotations__ = original.__doc__, original.__annotations__
            vars(function).update(vars(original))
            is_property = isinstance(inspect.getattr_static(game, name), property)
            members[name] = property(function) if is_property else function
        for source, mark in self._steps:
            members[source.tree.name] = function = _function(source, self._names)
            function.move = mark
        derived: Any = type(game.__name__, (game,), {"__module__": __name__, **members})
        derived._namespace, derived._file = game._namespace, game._file
        return Derived(self.model, derived)


def _head(name: str, like: Source) -> Any:
    return parsed(f"def {name}({like.tree.args.args[0].arg}): pass", like.tree)[0]


def _edited(body: Suite, edits: Mapping[ast.stmt, Sequence[Edit]]) -> Suite:
    rest: Suite = []
    for original in reversed(body):
        own = [_with_inner_edits(original, edits)]
        for edit in edits.get(original, ()):
            own, rest = edit(own, rest)
        rest = own + rest
    return rest


def _with_inner_edits(original: Any, edits: Mapping[ast.stmt, Sequence[Edit]]) -> Any:
    node = copy.copy(original)
    for part in ("body", "orelse"):
        if hasattr(node, part):
            setattr(node, part, _edited(getattr(node, part), edits))
    if isinstance(node, ast.Match):
        node.cases = [_with_inner_edits(case, edits) for case in node.cases]
    return node


def _function(source: Source, names: Mapping[str, object]) -> Any:
    """Its closure holds the `names`, so that the model's own globals stay as they are."""
    tree, free = copy.copy(source.tree), {**source.closure, **names}
    tree.decorator_list, tree.returns, tree.args = [], None, copy.deepcopy(tree.args)
    for argument in (*tree.args.posonlyargs, *tree.args.args, *tree.args.kwonlyargs):
        argument.annotation = None
    [outer] = parsed(f"def outer({', '.join(free)}): return {tree.name}", tree)
    outer.body.insert(0, tree)
    module, scope = ast.fix_missing_locations(ast.Module([outer], [])), dict[str, Any]()
    code = compile(module, source.function.__code__.co_filename, "exec")
    exec(code, source.function.__globals__, scope)
    function = scope["outer"](**free)
    function.rewritten_tree = tree
    return function
