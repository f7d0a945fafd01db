"""`while` loops. A bound is certain, or else stated by a `Limit`, which CPython counts too."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Const, Expr, Local
from verify.compiler.lowering.context import MOST_ROUNDS, Context
from verify.compiler.lowering.loops import assigned, jump_unless, repeated
from verify.compiler.lowering.operators import number
from verify.compiler.lowering.values import Allowance, Value, as_scalar, truth_value
from verify.language.faults import FaultKind
from verify.language.limits import PASSED

_STATE_IT = "state one: `limit = Limit(50)`, and then `while limit.allows(condition):`."
_SIZE_STEPS = {"pop": -1, "remove": -1, "remove_last": -1, "append": 1, "add": 1}


class _Bound(NamedTuple):
    rounds: int
    read: frozenset[ir.CellArray] = frozenset()
    """What the counter is read from."""
    stores: int = 0
    """How many stores to these the counter's step accounts for."""


class _Varies(Exception):
    pass


def new_limit(context: Context, rounds: Value) -> Value:
    most = ops.most(number(context, rounds), ops.ZERO)
    left = Local("left", 0, max(most.high, 1), joined=True)
    context.emit(ir.Assign(left, most))
    return Allowance(left, context.comprehensions)


def allows(context: Context, limit: Allowance, condition: Expr) -> Value:
    if context.comprehensions and context.comprehensions[-1] not in limit.made_within:
        context.refuse("a comprehension cannot use a limit from outside it", "make it inside.")
    with context.when(condition := context.named(condition)):
        context.check(ops.lt(ops.ZERO, limit.left), FaultKind.RANGE, PASSED)
        context.emit(ir.Assign(limit.left, ops.sub(limit.left, ops.ONE)))
    return truth_value(condition)


def while_loop(context: Context, loop: ast.While) -> None:
    def begin(_: Expr) -> None:
        jump_unless(context, context.test(loop.test), context.frame.breaks)

    bounds = [one for part in _conjuncts(loop.test) for one in _bounds(context, loop, part)]
    variables, returns = context.frame.variables, context.frame.returns
    arrivals = returns.arrivals if returns else []
    for bound in sorted(bounds, key=lambda one: one.rounds):
        if bound.rounds >= MOST_ROUNDS:
            break
        earlier, context.frame.variables = len(arrivals), dict(variables)
        with context.into([]) as code:
            # In the round after the last, the condition is false or a limit is passed.
            repeated(context, Const(max(bound.rounds, 0) + 1), begin, loop.body, set())
        stored = [one.array for one in ir.walk(code) if isinstance(one, ir.Store)]
        if sum(array in bound.read for array in stored) <= bound.stores:
            context.body += code
            return
        del arrivals[earlier:]
    context.frame.variables = variables
    context.attempt(lambda: context.test(loop.test))  # What is wrong with it comes first.
    context.refuse(f"no bound below {MOST_ROUNDS:,} rounds is certain for this loop", _STATE_IT)


def _conjuncts(test: ast.expr) -> Iterator[ast.expr]:
    match test:
        case ast.BoolOp(ast.And(), parts):
            for part in parts:
                yield from _conjuncts(part)
        case ast.Compare(left, operators, rights):
            for a, operator, b in zip([left, *rights], operators, rights, strict=False):
                yield ast.Compare(a, [operator], [b])
        case _:
            yield test


def _bounds(context: Context, loop: ast.While, part: ast.expr) -> Iterator[_Bound]:
    with suppress(_Varies):
        match part:
            case ast.Call(ast.Attribute(ast.Name() as name, "allows")):
                if isinstance(limit := _aside(context, loop, name)[1], Allowance):
                    yield _Bound(limit.left.high)
            case ast.Compare(a, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE() as operator], [b]):
                low, high = (a, b) if isinstance(operator, ast.Lt | ast.LtE) else (b, a)
                slack = int(isinstance(operator, ast.LtE | ast.GtE))
                yield from _approach(context, loop, low, high, 1, slack)
                yield from _approach(context, loop, high, low, -1, slack)
            case (
                ast.Name()
                | ast.Attribute()
                | ast.Subscript()
                | ast.Compare(_, [ast.NotEq()], [ast.Constant(0)])
            ):
                counter = part.left if isinstance(part, ast.Compare) else part
                yield from _approach(context, loop, counter, None, -1, 0)


def _approach(
    context: Context,
    loop: ast.While,
    counter: ast.expr,
    goal: ast.expr | None,
    sign: int,
    slack: int,
) -> Iterator[_Bound]:
    """If each round takes the counter a step towards the goal. Without one it must hit 0."""
    match counter:
        case ast.Call(ast.Name("len") as name, [sized], []) if not _is_rebound(context, name):
            counter = sized
    step = next((n for one in _always_run(loop.body) if (n := _step(one, counter)) * sign > 0), 0)
    if not step:
        return
    is_variable = isinstance(counter, ast.Name) and counter.id in assigned(loop.body)
    if is_variable and _assignments(loop.body, counter) > 1:
        return
    code, value = _aside(context, None if is_variable else loop, counter)
    if (one := as_scalar(value)) is None:
        if is_variable:
            return
        with context.into(code):
            start = context.length(value)
    else:
        start = one.code
    end = as_scalar(_aside(context, loop, goal)[1]) if goal else None
    if goal and end:
        rounds = end.code.high - start.low if sign > 0 else start.high - end.code.low
    elif not goal and start.low >= 0 and step == -1:
        rounds = start.high
    else:
        return
    read = frozenset(it.array for it in ir.walk(code) if isinstance(it, ir.Load))
    yield _Bound(rounds + slack, read, stores=int(not is_variable))


def _aside(context: Context, loop: ast.While | None, node: ast.expr) -> tuple[list[ir.Stmt], Value]:
    """An expression before the loop, if it uses no variable that the loop sets."""
    names = {one.id for one in ast.walk(node) if isinstance(one, ast.Name)}
    if loop and names & assigned(loop.body):
        raise _Varies
    return context.attempt(lambda: context.evaluate(node))


def _is_rebound(context: Context, name: ast.Name) -> bool:
    return name.id in context.frame.variables or name.id in context.frame.namespace


def _always_run(body: list[ast.stmt]) -> Iterator[ast.AST]:
    """Statements and calls that each round runs, unless it is the last."""
    for statement in body:
        if any(isinstance(one, ast.Continue) for one in ast.walk(statement)):
            return
        yield statement
        if isinstance(statement, ast.Expr | ast.Assign | ast.AugAssign):
            waiting: list[ast.AST] = [statement.value]
            for node in waiting:
                yield node
                if isinstance(node, ast.Call | ast.Attribute | ast.BinOp | ast.Tuple):
                    waiting += ast.iter_child_nodes(node)


def _step(node: ast.AST, counter: ast.expr) -> int:
    """By how much this changes the counter, or its size."""
    match node:
        case ast.AugAssign(target, ast.Add() | ast.Sub() as operator, ast.Constant(int(step))):
            step = step if isinstance(operator, ast.Add) else -step
        case ast.Call(ast.Attribute(target, name), [] | [_], []) if name in _SIZE_STEPS:
            step = _SIZE_STEPS[name]
        case _:
            return 0
    return step if ast.unparse(target) == ast.unparse(counter) else 0


def _assignments(body: list[ast.stmt], name: ast.expr) -> int:
    """A compound statement that sets it counts as several."""
    setting = [one for one in body if ast.unparse(name) in assigned([one])]
    return sum(1 if _step(one, name) else 2 for one in setting)
