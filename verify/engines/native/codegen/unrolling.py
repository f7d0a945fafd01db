"""A kernel made anew for some of its arguments, with all worked out that follows from them."""

import ast
import operator
import types
from collections.abc import Iterator
from typing import Any

from verify.engines.native.codegen.buffers import Struct, word_of
from verify.engines.native.codegen.kernel import Kernel, P, R

_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Gt: operator.gt}
"""Enough to decide the branches of packing. The rest is left to LLVM."""


def unrolled(general: Kernel[P, R], **fixed: Struct | int) -> Kernel[P, R]:
    """It reads the `fixed` parameters now, and spells out each loop whose range they give.

    So do the kernels to which it passes such a struct. No such loop has `break` or `continue`.
    """
    scope = dict(general.function.__globals__)
    function = types.FunctionType(general.function.__code__, scope)
    function.__annotations__ = general.function.__annotations__
    special: Kernel[P, R] = Kernel(function)
    special.body = list(_Folder(fixed, scope).statements(general.body))
    return special


class _Folder:
    def __init__(self, known: dict[str, Any], scope: dict[str, Any]) -> None:
        self.known, self.scope = known, scope

    def statements(self, body: list[ast.stmt]) -> Iterator[ast.stmt]:
        for node in body:
            match node:
                case ast.For(ast.Name(counter), ast.Call(ast.Name("range"), [stop]), inner) if (
                    times := self.value(stop)
                ) is not None:
                    for self.known[counter] in range(times):
                        yield from self.statements(inner)
                case ast.If(test, then, otherwise) if (holds := self.value(test)) is not None:
                    yield from self.statements(then if holds else otherwise)
                case ast.Assign([target], value):
                    yield self.assignment(target, value)
                case _:
                    self.forget(node)
                    yield self.folded(node)

    def assignment(self, target: ast.expr, value: ast.expr) -> ast.stmt:
        self.forget(value)
        result = ast.Assign([self.folded(target)], self.folded(value), lineno=0)
        names, values = (getattr(one, "elts", [one]) for one in (target, result.value))
        for name, one in zip(names, values, strict=True):
            if isinstance(name, ast.Name):
                self.known[name.id] = one.value if isinstance(one, ast.Constant) else None
        return result

    def forget(self, node: ast.AST) -> None:
        for one in ast.walk(node):
            if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Store):
                self.known[one.id] = None

    def folded(self, node: Any) -> Any:
        """A copy, with a constant for each number that is known."""
        if isinstance(node, list):
            return list(map(self.folded, node))
        if not isinstance(node, ast.AST) or not node._fields:
            return node
        if isinstance(number := self.value(node), int):
            return ast.Constant(number)
        result = type(node)(*(self.folded(getattr(node, name)) for name in node._fields))
        match result:
            case ast.Call(ast.Name(name), arguments) if isinstance(self.scope.get(name), Kernel):
                given = zip(self.scope[name].parameters, map(self.value, arguments), strict=True)
                if structs := {key: one for key, one in given if isinstance(one, Struct)}:
                    result.func = ast.Name(f"{name}.{len(self.scope)}")
                    self.scope[result.func.id] = unrolled(self.scope[name], **structs)
        return result

    def value(self, node: ast.AST) -> Any:
        """None unless it is known."""
        match node:
            case ast.Constant(int(number)):
                return word_of(number)
            case ast.Name(name, ast.Load()):
                return self.known.get(name)
            case ast.Attribute(owner, name) if (struct := self.value(owner)) is not None:
                return getattr(struct, name)
            case ast.Subscript(buffer, index) if (items := self.value(buffer)) is not None:
                return None if (at := self.value(index)) is None else items[at]
            case ast.BinOp(left, how, right) | ast.Compare(left, [how], [right]):
                if type(how) in _OPERATORS and (a := self.value(left)) is not None:
                    b = self.value(right)
                    return None if b is None else word_of(_OPERATORS[type(how)](a, b))
        return None
