"""The names that a user's expression can use: the game's own, and those of the model's modules."""

import ast
import difflib
import inspect
from collections.abc import Callable, Iterator, Mapping
from enum import EnumType
from types import ModuleType
from typing import Any, NoReturn

from verify.compiler.lowering.attributes import public_names
from verify.model.annotations import is_kind_class
from verify.model.model import Model, Shape
from verify.support.errors import suggestion

GAME = "game"
MOVER = "mover"
"""In a typed position, whose turn it is; unless the game has its own use for the name."""
BUILT_INS = (
    abs,
    all,
    any,
    bool,
    divmod,
    enumerate,
    int,
    isinstance,
    len,
    list,
    max,
    min,
    range,
    reversed,
    sorted,
    sum,
    tuple,
    zip,
)
_CONSTANTS = (int, range, tuple, list, dict, set, frozenset)

Refuse = Callable[[ast.expr, str, str], NoReturn]


def game_names(shape: Shape) -> list[str]:
    """Those that stand for a part of `game`."""
    return [*shape.structure.fields, *vars(shape.scale), *public_names(shape.model.game)]


def module_names(model: Model) -> dict[str, Any]:
    """Kinds, constants and helpers. No module and no foreign function is among them."""
    names: dict[str, Any] = {function.__name__: function for function in BUILT_INS}
    modules = list(_modules(model))
    own = {module["__name__"] for module in modules}
    for module in modules:
        for name, value in module.items():
            is_code = inspect.isfunction(value) or is_kind_class(value)
            is_data = isinstance(value, _CONSTANTS) or is_kind_class(type(value))
            home = (value if is_code else type(value)).__module__
            if not name.startswith("_") and (is_code or is_data) and home in (*own, "builtins"):
                names.setdefault(name, value)
    for of in (model.game, model.game.endings, *model.questions.values()):
        names.setdefault(of.__name__, of)
    return names


def _modules(model: Model) -> Iterator[Mapping[str, Any]]:
    """The globals of the game's module, then of the workspace's modules that it leads to."""
    waiting = [model.game._namespace, *(one.source.namespace for one in model.properties.values())]
    seen = set()
    for module in waiting:
        if module["__name__"] not in seen:
            seen.add(module["__name__"])
            yield module
            used = (one for value in module.values() for one in _globals_behind(value))
            waiting += (one for one in used if "__source__" in one)


def _globals_behind(value: object) -> Iterator[dict[str, Any]]:
    if isinstance(value, ModuleType):
        yield vars(value)
    for member in vars(value).values() if inspect.isclass(value) else (value,):
        if inspect.isfunction(function := getattr(member, "__func__", member)):
            yield function.__globals__


class Qualifier(ast.NodeTransformer):
    """Rewrites `pile` to `game.pile`, and refuses every name that is not on offer."""

    def __init__(self, shape: Shape, namespace: Mapping[str, Any], refuse: Refuse) -> None:
        self.own = game_names(shape)
        self.game, self.namespace, self.refuse = shape.model.id, namespace, refuse
        self.bound = [GAME]

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id in self.bound:
            return node
        if node.id in self.own:
            game = ast.copy_location(ast.Name(GAME, ast.Load()), node)
            return ast.copy_location(ast.Attribute(game, node.id, ast.Load()), node)
        if node.id not in self.namespace:
            self.refuse(node, f"unknown name '{node.id}'", self._advice(node.id))
        return node

    def _advice(self, name: str) -> str:
        for owner, of in self.namespace.items():
            if isinstance(of, EnumType) and name.upper() in of.__members__:
                return f"Did you mean '{owner}.{name.upper()}'?"
        known = [*self.bound, *self.own, *self.namespace, "True", "False", "None"]
        if difflib.get_close_matches(name, known):
            return suggestion(name, known)
        return f"`verify show {self.game}` lists the names."

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if node.attr.startswith("_"):
            self.refuse(node, f"{node.attr} is private", "use the model's public names.")
        return self.generic_visit(node)

    def visit_GeneratorExp(self, node: ast.GeneratorExp | ast.ListComp) -> ast.expr:
        outer = self.bound[:]
        for generator in node.generators:
            generator.iter = self.visit(generator.iter)
            for name in ast.walk(generator.target):
                if isinstance(name, ast.Name) and name.id == GAME:
                    self.refuse(name, f"'{GAME}' names the game", "call the variable otherwise.")
                self.bound += [name.id] if isinstance(name, ast.Name) else []
            generator.ifs = [self.visit(test) for test in generator.ifs]
        node.elt = self.visit(node.elt)
        self.bound = outer
        return node

    visit_ListComp = visit_GeneratorExp

    def visit_Lambda(self, node: ast.Lambda) -> ast.expr:
        outer = self.bound[:]
        self.bound += [one.arg for one in node.args.args]
        if GAME in self.bound[len(outer) :]:
            self.refuse(node, f"'{GAME}' names the game", "call the variable otherwise.")
        node.body = self.visit(node.body)
        self.bound = outer
        return node
