"""Derived properties that say that something never arises. A game that breaks one shows it."""

import ast
import copy
from dataclasses import replace
from typing import Any

from verify.language.claims import ClaimKind
from verify.model.members import Move, Property
from verify.model.source import Source, compiled, source_of


def never_made(move: Move) -> Property:
    return Property(move.id, "", ClaimKind.ACROSS, source_of(_not_this_step), moves=(move,))


def never_applies(claim: Property) -> Property:
    """Broken where the claim gets past its conditions, to the part that it really claims.

    That is the last part of an `or`, the items of an `all`, and what an `if` leads to.
    """
    tree = copy.deepcopy(claim.source.tree)
    tree.decorator_list, tree.returns = [], None
    tree.args = ast.arguments([], [ast.arg(a.arg) for a in tree.args.args], None, [], [], None, [])
    tree = (conditions := _Conditions(claim.source)).visit(tree)
    if not conditions.is_understood:
        tree.body = [ast.Return(ast.Constant(False))]
    ast.fix_missing_locations(tree)
    function = compiled(Source(tree, claim.function))
    return replace(claim, source=Source(tree, function), using=())


def _not_this_step(before: object, after: object) -> bool:
    return False


class _Conditions(ast.NodeTransformer):
    def __init__(self, source: Source) -> None:
        self.source = source
        self.is_understood = True
        """False if it can end in a `return False` that no `if` leads straight to."""
        self._refusals: list[ast.stmt] = []

    def visit_Return(self, node: ast.Return) -> ast.Return:
        applies = self._applies(node.value or ast.Constant(None), True)
        self.is_understood &= node in self._refusals or not _is_constant(node.value, False)
        return ast.copy_location(ast.Return(_not(applies)), node)

    def visit_If(self, node: ast.If) -> Any:
        """`if a and b: return False` claims `not b` where `a` holds."""
        if isinstance(last := node.body[-1], ast.Return) and _is_constant(last.value, False):
            node.test, node.body = self._applies(node.test, False), [last]
            self._refusals.append(last)
        return self.generic_visit(node)

    def _applies(self, node: ast.expr, wanted: bool) -> ast.expr:
        """Whether the expression, which should have the truth `wanted`, gets to its claim."""
        match node:
            case ast.Constant(value):
                return ast.Constant(bool(value) != wanted)
            case ast.UnaryOp(ast.Not(), operand):
                return self._applies(operand, not wanted)
            case ast.Call(name, [operand], []) if self.source.resolve(name) is bool:
                return self._applies(operand, wanted)
            case ast.IfExp(test, a, b) if not any(_is_constant(it, not wanted) for it in (a, b)):
                return ast.IfExp(test, self._applies(a, wanted), self._applies(b, wanted))
            case ast.BoolOp(_, [*_, last]) if _is_constant(last, not wanted):
                pass
            case ast.BoolOp(operator, parts) if isinstance(operator, ast.Or) == wanted:
                conditions = [_not(one if wanted else _not(one)) for one in parts[:-1]]
                # Alternatives in parentheses of their own are one claim.
                is_group = isinstance(parts[-1], ast.BoolOp) and type(parts[-1].op) is type(
                    operator
                )
                claim = ast.Constant(True) if is_group else self._applies(parts[-1], wanted)
                return ast.BoolOp(ast.And(), [*conditions, claim])
            case ast.BoolOp(_, parts):
                return ast.BoolOp(ast.Or(), [self._applies(one, wanted) for one in parts])
            case ast.Call(name, [ast.GeneratorExp(item, sources)], []) if not _is_constant(
                item, not wanted
            ):
                if self.source.resolve(name) is (all if wanted else any):
                    flip = _not if wanted else lambda same: same
                    items = ast.GeneratorExp(flip(self._applies(item, wanted)), sources)
                    return flip(ast.Call(name, [items], []))
        return ast.Constant(True)


def _is_constant(node: ast.expr | None, truth: bool) -> bool:
    return isinstance(node, ast.Constant) and bool(node.value) == truth


def _not(node: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.Not(), node)
