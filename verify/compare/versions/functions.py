"""From terms back to the IR, so that machine code can work out what a proof speaks of."""

import functools
import itertools
import math
from collections.abc import Sequence

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.engines.smt.system import System
from verify.engines.smt.terms import Kind, Term, below, support_of

_BINARY = {Kind.MAX: ops.most, Kind.PRODUCT: ops.mul, Kind.QUOTIENT: ops.div}


def function_of(system: System, terms: Sequence[Term]) -> ir.Function:
    """The terms speak of the state and the config alone."""
    writer = _Writer(system)
    results = writer.write(terms)
    return ir.Function("terms", (), writer.body, results)


def free_variables(system: System, term: Term) -> list[Term]:
    own = support_of([*system.state, *system.config])
    return [one for one in below([term]) if one.kind is Kind.VARIABLE and not one.support & own]


def cost(system: System, term: Term) -> int:
    """About how many operations `for_some` takes."""
    values = math.prod(one.high - one.low + 1 for one in free_variables(system, term))
    return values * sum(len(one.parts) for one in below([term]))


def for_some(system: System, condition: Term) -> ir.Function:
    """Whether it holds for any values of its free variables."""
    writer, found = _Writer(system), ir.Local("found", 0, 1, joined=True)
    whole = writer.body
    whole.append(ir.Assign(found, ops.FALSE))
    for one in free_variables(system, condition):
        values = one.high - one.low + 1
        loop = ir.For(ir.Local("value", 0, values - 1), ir.Const(values), [])
        writer.body.append(loop)
        writer.body = loop.body
        writer.values[one] = writer.named(ops.add(loop.counter, ir.Const(one.low)))
    [holds] = writer.write([condition])
    writer.body.append(ir.Assign(found, ops.either(found, holds)))
    return ir.Function("condition", (), whole, (found,))


class _Writer:
    def __init__(self, system: System) -> None:
        self.body: list[ir.Stmt] = []
        self.values: dict[Term, ir.Expr] = {}
        layout = system.layout
        self.places = {
            cells[array.position(at)]: (array, at)
            for arrays, cells in ((layout.state, system.state), (layout.config, system.config))
            for array in arrays
            for at in itertools.product(*map(range, array.shape))
        }

    def write(self, terms: Sequence[Term]) -> tuple[ir.Expr, ...]:
        for term in below(terms, list(self.values)):
            self.values[term] = self.named(self._value(term))
        return tuple(self.values[term] for term in terms)

    def named(self, value: ir.Expr) -> ir.Expr:
        if not isinstance(value, ir.Op):
            return value
        self.body.append(ir.Assign(local := ir.Local("t", value.low, value.high), value))
        return local

    def _value(self, term: Term) -> ir.Expr:
        parts, numbers = [self.values[one] for one in term.parts], map(ir.Const, term.numbers)
        match term.kind:
            case Kind.CONSTANT:
                return next(numbers)
            case Kind.VARIABLE:
                (array, at), local = self.places[term], ir.Local("cell", term.low, term.high)
                self.body.append(ir.Load(local, array, tuple(map(ir.Const, at))))
                return local
            case Kind.SUM:
                offset, *factors = numbers
                addends = [offset, *map(ops.mul, parts, factors)]
                return functools.reduce(lambda a, b: self.named(ops.add(a, b)), addends)
            case Kind.IF:
                return ops.select(*parts)
            case Kind.PICK:
                index, *options, value = parts
                for n, option in reversed(list(enumerate(options))):
                    value = self.named(ops.select(ops.le(index, ir.Const(n)), option, value))
                return value
            case Kind.AT_MOST:
                return ops.le(parts[0], next(numbers))
            case Kind.EQUAL:
                return ops.eq(parts[0], next(numbers))
            case Kind.NOT:
                return ops.negate(parts[0])
            case Kind.AND:
                return functools.reduce(lambda a, b: self.named(ops.both(a, b)), parts)
        return _BINARY[term.kind](*parts)
