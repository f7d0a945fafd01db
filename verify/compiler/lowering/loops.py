"""Loops, and the variables that one round hands to the next."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.nodes import UNBOUNDED, Expr, Local
from verify.compiler.lowering.context import Arrival, Context, Target
from verify.compiler.lowering.iteration import Counted, Listed, bind
from verify.compiler.lowering.joins import combine, join_variables, outline
from verify.compiler.lowering.values import NOTHING, REFUSED, Group, Text, Unusable, Value


def unrolled_loop(context: Context, items: Listed, target: ast.expr, body: list[ast.stmt]) -> None:
    with jump_target(context, "breaks") as breaks:
        for item, _ in items:
            if context.alive:
                with jump_target(context, "continues") as continues:
                    bind(context, target, item)
                    context.run(body)
                meet(context, continues.arrivals)
    meet(context, breaks.arrivals)


def counted_loop(context: Context, source: Counted, target: ast.expr, body: list[ast.stmt]) -> None:
    def begin(n: Expr) -> None:
        if source.copies:
            jump_unless(context, source.copies(n), context.frame.continues)
        bind(context, target, source.item(n))

    if source.times.high > 0:
        code = repeated(context, source.times, begin, body, assigned([target]))
        _refuse_changes(context, source, code)


def repeated(
    context: Context,
    times: Expr,
    begin: Callable[[Expr], None],
    body: list[ast.stmt],
    own: set[str],
) -> list[ir.Stmt]:
    """Lower the body with a guess of what each variable can hold, and widen it until it fits."""
    frame, refusals = context.frame, len(context.refusals)
    entry = dict(frame.variables)
    changed = assigned(body) - own
    heads = {name: _head([value], False) for name, value in entry.items() if name in changed}
    returns = frame.returns.arrivals if frame.returns else []
    earlier_returns = len(returns)
    for attempt in range(100):
        del returns[earlier_returns:]
        with context.into([]) as code, jump_target(context, "breaks") as breaks:
            with (
                context.repeat(times) as counter,
                jump_target(context, "continues") as continues,
            ):
                frame.variables = entry | {n: _copy(context, head) for n, head in heads.items()}
                begin(counter)
                context.run(body)
            context.alive = False
        context.alive = True
        arrivals = continues.arrivals + breaks.arrivals
        wider = {
            name: _head([head, *(one.variables[name] for one in arrivals)], attempt > 1)
            for name, head in heads.items()
        }
        if all(outline(wider[name]) == outline(head) for name, head in heads.items()):
            break
        heads = wider
    else:
        context.refuse("the variables of this loop do not settle on a type", "keep each to one.")
    for name, head in heads.items():
        _hand_over(context.body, head, entry[name])
        for one in arrivals:
            _hand_over(one.tail, head, one.variables[name])
    context.body += code
    lost = Unusable("a variable of a loop is read after it", "set another one before the loop.")
    lost = REFUSED if context.refusals[refusals:] else lost
    frame.variables = entry | dict.fromkeys(own | changed, lost) | heads
    return code


def jump(context: Context, target: Target | None, value: Value = NOTHING) -> None:
    assert target is not None
    variables = dict(context.frame.variables)
    target.arrivals.append(Arrival(context.placeholder(), value, variables, context.loops))
    context.emit(ir.Exit(target.block))
    context.alive = False


def jump_unless(context: Context, condition: Expr, target: Target | None) -> None:
    if condition != ops.TRUE:
        with context.when(ops.negate(condition)):
            jump(context, target)
        context.alive = condition != ops.FALSE


@contextmanager
def jump_target(context: Context, kind: str) -> Iterator[Target]:
    """A block that a jump leaves. Running off its end arrives there too."""
    frame, target = context.frame, Target(ir.Block([]))
    outer = getattr(frame, kind)
    setattr(frame, kind, target)
    context.emit(target.block)
    with context.into(target.block.body):
        yield target
        if context.alive:
            tail = context.placeholder()
            target.arrivals.append(Arrival(tail, NOTHING, dict(frame.variables), context.loops))
    setattr(frame, kind, outer)


def meet(context: Context, arrivals: list[Arrival]) -> None:
    tails, scopes = [one.tail for one in arrivals], [one.variables for one in arrivals]
    context.frame.variables, context.alive = join_variables(tails, scopes), bool(arrivals)


def assigned(nodes: Sequence[ast.AST]) -> set[str]:
    """The variables that these nodes set. Those of a comprehension are its own."""
    names: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.GeneratorExp | ast.ListComp):
            if isinstance(node, ast.MatchAs | ast.MatchStar | ast.FunctionDef) and node.name:
                names.add(node.name)
            names |= assigned(list(ast.iter_child_nodes(node)))
    return names


def _head(values: list[Value], unbounded: bool) -> Value:
    """Variables that can hold any of the values. The first is the guess so far."""

    def variable(codes: list[Expr]) -> Expr:
        low, high = min(code.low for code in codes), max(code.high for code in codes)
        if unbounded:
            low = low if low >= min(codes[0].low, -1) else -UNBOUNDED
            high = high if high == codes[0].high else UNBOUNDED
        return ir.Const(low) if low == high else Local("carried", low, high, joined=True)

    return _without_codes(combine(values, variable))


def _without_codes(head: Value) -> Value:
    """A text may grow with each round."""
    if isinstance(head, Group):
        return Group(tuple(map(_without_codes, head.items)))
    return Text() if isinstance(head, Text) else head


def _copy(context: Context, head: Value) -> Value:
    """A round reads copies, so that handing over one variable cannot disturb another."""

    def copied(codes: list[Expr]) -> Expr:
        local = Local("t", codes[0].low, codes[0].high)
        context.emit(ir.Assign(local, codes[0]))
        return local

    return combine([head], copied)


def _hand_over(tail: list[ir.Stmt], head: Value, value: Value) -> None:
    def assign(codes: list[Expr]) -> Expr:
        if isinstance(codes[0], Local):
            tail.append(ir.Assign(codes[0], codes[1]))
        return codes[0]

    combine([head, value], assign)


def _refuse_changes(context: Context, source: Counted, code: list[ir.Stmt]) -> None:
    stored = {one.array for one in ir.walk(code) if isinstance(one, ir.Store)}
    for name in (name for array, name in source.steady if array in stored):
        fix = "loop over a copy, as in `for item in list(items)`, or change it after the loop."
        context.refuse(f"{name} is changed inside a loop over it", fix)
