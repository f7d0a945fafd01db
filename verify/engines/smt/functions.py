"""A term about the state as an IR function, for the native engine to look out for."""

import functools
from collections.abc import Callable
from itertools import product

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Const, Expr, Local
from verify.engines.smt.system import System, cells_of
from verify.engines.smt.terms import Kind, Term, below


def as_function(system: System, root: Term) -> ir.Function:
    """The term's only variables are cells of `system.state`."""
    places = {
        cell: (array, tuple(map(Const, at)))
        for array in system.layout.state
        for cell, at in zip(
            cells_of(array, system.state), product(*map(range, array.shape)), strict=True
        )
    }
    body: list[ir.Stmt] = []
    values: dict[Term, Expr] = {}

    def named(value: Expr) -> Expr:
        body.append(ir.Assign(local := Local("t", value.low, value.high), value))
        return local

    for term in below([root]):
        parts = [values[part] for part in term.parts]
        if term.kind is Kind.CONSTANT:
            values[term] = Const(term.low)
        elif term.kind is Kind.VARIABLE:
            body.append(ir.Load(local := Local("cell", term.low, term.high), *places[term]))
            values[term] = local
        elif term.kind in (Kind.SUM, Kind.AND, Kind.PICK):
            values[term] = _folded(term, parts, named)
        else:
            values[term] = named(_SINGLE[term.kind](*parts, *map(Const, term.numbers)))
    return ir.Function("term", (), body, (values[root],))


def _folded(term: Term, parts: list[Expr], named: Callable[[Expr], Expr]) -> Expr:
    if term.kind is Kind.AND:
        return functools.reduce(lambda a, b: named(ops.both(a, b)), parts)
    if term.kind is Kind.SUM:
        products = map(ops.mul, parts, map(Const, term.numbers[1:]))
        return functools.reduce(
            lambda a, b: named(ops.add(a, b)), [*products, Const(term.numbers[0])]
        )
    index, *options, chosen = parts
    for at, option in reversed(list(enumerate(options))):
        chosen = named(ops.select(ops.le(index, Const(at)), option, chosen))
    return chosen


_SINGLE: dict[Kind, Callable[..., Expr]] = {
    Kind.IF: ops.select,
    Kind.MAX: ops.most,
    Kind.PRODUCT: ops.mul,
    Kind.QUOTIENT: ops.div,
    Kind.AT_MOST: ops.le,
    Kind.EQUAL: ops.eq,
    Kind.NOT: ops.negate,
}
