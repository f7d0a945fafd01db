"""Calls: the built-in functions of the subset, methods and helpers."""

import ast
import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import BuiltinFunctionType
from typing import Any

from verify.compiler.ir import ops
from verify.compiler.lowering import folds, saying, storage
from verify.compiler.lowering.attributes import GameCode
from verify.compiler.lowering.built_ins import PLAIN
from verify.compiler.lowering.comprehensions import each, listed
from verify.compiler.lowering.context import Context
from verify.compiler.lowering.grids import grid_code
from verify.compiler.lowering.keyed import keyed_call
from verify.compiler.lowering.list_methods import ListMethods
from verify.compiler.lowering.operators import (
    branch,
    settled,
)
from verify.compiler.lowering.pieces import make_piece
from verify.compiler.lowering.values import (
    Allowance,
    Method,
    Place,
    Pointer,
    Static,
    Value,
    as_scalar,
    known,
    same,
    truth_value,
)
from verify.compiler.lowering.while_loops import allows
from verify.language.audiences import sees
from verify.language.game import Game
from verify.language.moves import GUARDS
from verify.language.pieces import Piece
from verify.model.annotations import is_kind_class
from verify.model.structure import RecordOf
from verify.support.errors import is_toolkit

BUILT_INS = (
    "abs, all, any, bool, divmod, int, isinstance, len, list, max, min, range, sorted, str, sum "
    "and tuple"
)


def call(context: Context, node: ast.Call) -> Value:
    where, callee = context.where, _inherited(context, node.func) or context.evaluate(node.func)
    if any(isinstance(one, ast.Starred) for one in node.args) or any(
        not k.arg for k in node.keywords
    ):
        context.refuse("* and ** in a call are outside the rules language", "list the arguments.")
    function = callee.value if isinstance(callee, Static) else None
    if any(function is guard for guard in GUARDS):
        fix = "let a helper return a truth, and call require(…) on it at the head of the move."
        context.refuse("a guard must be a statement of the move itself", fix)
    match callee, node.args, node.keywords:
        case Method(Allowance() as limit), [condition], []:
            return allows(context, limit, context.test(condition))
        case Method(Pointer() as items, "extend"), [source], []:
            return ListMethods(context, items).extend_by(functools.partial(each, context, source))
    if isinstance(callee, Static | Method) and (keyed := keyed_call(context, callee, node, _key)):
        return keyed
    if len(node.args) == 1 and (folded := _fold(context, function, node)):
        return folded
    arguments = [settled(context, context.evaluate(one)) for one in node.args]
    named = {str(k.arg): settled(context, context.evaluate(k.value)) for k in node.keywords}
    context.where, context.node = where, node
    return _apply(context, callee, node.func, arguments, named)


def _key(context: Context, node: ast.expr) -> Callable[[Value], Value]:
    callee = context.evaluate(node)
    return lambda item: _apply(context, callee, node, [item], {})


def _apply(
    context: Context,
    callee: "Value | _Inherited",
    node: ast.expr,
    arguments: Sequence[Value],
    named: Mapping[str, Value],
) -> Value:
    function = callee.value if isinstance(callee, Static) else None
    if isinstance(callee, _Inherited):
        return _helper(context, callee.function, [callee.receiver, *arguments], named)
    if isinstance(callee, Method):
        return _method(context, callee, arguments, named)
    if inspect.ismethod(function) and inspect.isfunction(function.__func__):
        return _helper(context, function.__func__, [known(function.__self__), *arguments], named)
    if function is sees:
        is_seen = _checked_call(context, saying.seen, [context, *arguments], named)
        return truth_value(context.truth(is_seen))
    if inspect.isfunction(function):
        return _helper(context, function, arguments, named)
    if isinstance(function, type) and issubclass(function, Piece):
        return make_piece(context, function, arguments, named)
    if isinstance(function, type | BuiltinFunctionType) and function in PLAIN:
        return _checked_call(context, PLAIN[function], [context, *arguments], named)
    fix = f"call helpers that are written with `def`, or {BUILT_INS}."
    if any(function is one for one in (zip, enumerate, reversed)):
        fix = "loop over it right here, or put it into list(…)."
    context.refuse(f"{ast.unparse(node)}(…) is outside the rules language", fix)
    return None


@dataclass(frozen=True)
class _Inherited:
    function: Any
    receiver: Value


def _inherited(context: Context, node: ast.expr) -> _Inherited | None:
    """What `super().name` stands for."""
    match node:
        case ast.Attribute(ast.Call(ast.Name("super") as called, [], []), name):
            if not same(context.evaluate(called), Static(super)):
                return None
        case _:
            return None
    source, found = context.frame.source, set[object]()
    if source and "__class__" in source.closure and not hasattr(source.function, "move"):
        home, first = source.closure["__class__"], source.tree.args.args[0].arg
        receiver = context.frame.variables[first]
        kind = as_scalar(receiver)
        types = set(map(type, kind.of)) if kind and is_kind_class(kind.of) else set()
        if isinstance(receiver, Place) and isinstance(receiver.part, RecordOf):
            types = {receiver.part.of}
        found = {getattr(super(home, of), name, None) for of in types if issubclass(of, home)}
        if len(found) == 1 and inspect.isfunction(function := found.pop()):
            return _Inherited(function, receiver)
    context.refuse("super() works only in a helper method", "name the class: Base.helper(self).")
    return None


def _fold(context: Context, function: object, node: ast.Call) -> Value | None:
    [source], keywords = node.args, {one.arg: one.value for one in node.keywords}
    if function is min or function is max:
        if set(keywords) - {"default"}:
            context.refuse("this call does not fit", "give only key= and default=.")
        with context.unchanging("a default"):
            default = settled(context, context.evaluate(keywords["default"])) if keywords else None
        return folds.extreme(context, source, function is max, default)
    if keywords:
        return None
    if function is any or function is all:
        return folds.quantified(context, source, function is all)
    if function is bool:
        return truth_value(context.test(source))
    if function is list:
        return listed(context, source).pointer
    if function is tuple:
        return folds.collected(context, source)
    return folds.total(context, source) if function is sum else None


def _checked_call(
    context: Context,
    lower: Callable[..., Value],
    arguments: Sequence[Any],
    named: Mapping[str, Value],
) -> Value:
    try:
        function = getattr(lower, "__func__", lower)
        _try_call(function, (function is not lower) + len(arguments), *named)
    except TypeError as error:
        context.refuse(f"this call does not fit: {error}", "mend its arguments.")
    return lower(*arguments, **named)


@functools.lru_cache(maxsize=1024)
def _try_call(function: Callable[..., Value], arguments: int, *names: str) -> None:
    inspect.signature(function).bind(*range(arguments), **dict.fromkeys(names))


def _helper(
    context: Context, function: Any, arguments: Sequence[Value], named: Mapping[str, Value]
) -> Value:
    if is_toolkit(function.__globals__) and function.__module__ != Game.__module__:
        context.refuse(f"{function.__name__} cannot be called in play", "use it in a declaration.")
    if hasattr(function, "move"):
        fix = "put the shared code into a helper without a decorator."
        context.refuse(f"{function.__name__} is a move, and only an engine makes moves", fix)
    return context.inline(context.source_of(function), arguments, named)


def _method(
    context: Context, method: Method, arguments: Sequence[Value], named: Mapping[str, Value]
) -> Value:
    receiver, name = method.receiver, method.name
    if isinstance(receiver, Pointer):
        return _checked_call(
            context, getattr(ListMethods(context, receiver), name), arguments, named
        )
    if isinstance(receiver, Allowance):
        context.refuse("this call does not fit", "write limit.allows(condition).")
    if holder := storage.zone_code(context, receiver) or grid_code(context, receiver):
        return _checked_call(context, getattr(holder, name), arguments, named)
    if isinstance(receiver, Place) and isinstance(receiver.part, RecordOf):
        if receiver.part is context.layout.shape.structure and name in GameCode.METHODS:
            return _checked_call(
                context, getattr(GameCode(context, receiver), name), arguments, named
            )
        return _helper(context, getattr(receiver.part.of, name), [receiver, *arguments], named)
    kind = as_scalar(receiver)
    assert kind is not None
    # Kinds without the method have run into a fault already.
    methods = [getattr(one, name, None) for one in kind.of]
    pairs = zip(methods, kind.of, strict=True)
    if any(method and getattr(method, "__self__", None) is not one for method, one in pairs):
        context.refuse(f"{name} is a method of only some kinds", "make it a method of each.")
    functions = [method and method.__func__ for method in methods]

    def dispatched(first: Any, *others: Any) -> Value:
        is_first = context.look_up([int(one is first) for one in functions], kind.code)
        return branch(
            context,
            is_first if others else ops.TRUE,
            lambda: _helper(context, first, [receiver, *arguments], named),
            lambda: dispatched(*others),
        )

    return dispatched(*dict.fromkeys(filter(None, functions)))
