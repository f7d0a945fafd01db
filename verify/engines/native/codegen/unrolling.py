"""A kernel made anew for some of its arguments, whose numbers LLVM can then work with."""

import ast
import copy
import types
from typing import Any

from verify.engines.native.codegen.buffers import Struct
from verify.engines.native.codegen.kernel import Kernel, P, R


def unrolled(general: Kernel[P, R], **fixed: Struct | int) -> Kernel[P, R]:
    """It reads the `fixed` parameters now, and spells out each loop whose range they give.

    So do the kernels to which it passes such a struct. No such loop has `break` or `continue`.
    """
    scope = dict(general.function.__globals__)
    function = types.FunctionType(general.function.__code__, scope)
    function.__annotations__ = general.function.__annotations__
    special: Kernel[P, R] = Kernel(function)
    special.body = _Folder(fixed, scope).fold(general.body)
    return special


class _Folder(ast.NodeTransformer):
    def __init__(self, known: dict[str, Any], scope: dict[str, Any]) -> None:
        self.known, self.scope = known, scope

    def fold(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        folded: ast.Module = self.visit(ast.Module(copy.deepcopy(statements), []))
        return folded.body

    def visit(self, node: ast.AST) -> Any:
        if isinstance(number := self.value(node), int):
            return ast.Constant(number)
        match node:
            case ast.For(ast.Name(counter), ast.Call(ast.Name("range"), [stop]), body):
                if (times := self.value(stop)) is not None:
                    each = (_Folder(self.known | {counter: at}, self.scope) for at in range(times))
                    return [statement for one in each for statement in one.fold(body)]
            case ast.Call(ast.Name(name), arguments) if isinstance(self.scope.get(name), Kernel):
                given = zip(self.scope[name].parameters, map(self.value, arguments), strict=True)
                if structs := {key: one for key, one in given if isinstance(one, Struct)}:
                    node.func = ast.Name(f"{name}.{len(self.scope)}")
                    self.scope[node.func.id] = unrolled(self.scope[name], **structs)
        return self.generic_visit(node)

    def value(self, node: ast.AST) -> Any:
        """None unless it is known."""
        match node:
            case ast.Name(name):
                return self.known.get(name)
            case ast.Attribute(owner, name) if (struct := self.value(owner)) is not None:
                return getattr(struct, name)
            case ast.Subscript(buffer, index):
                items, at = self.value(buffer), self.value(index)
                return None if items is None or at is None else items[at]
        return None
