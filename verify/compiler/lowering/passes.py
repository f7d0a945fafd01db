"""Lowering a function to its end: past what is refused, and again until its lists have settled."""

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from verify.compiler.ir import nodes as ir
from verify.compiler.lowering.context import MOST_ROUNDS, Context, Target
from verify.compiler.lowering.heaps import Families
from verify.compiler.lowering.loops import assigned
from verify.compiler.lowering.values import REFUSED, Value
from verify.support.errors import ModelError, raise_together

MOST_PASSES = 16
_GROWS = (
    "make it at its full size, as in `seen = [False] * n`, and assign its items; "
    "or keep one list to work off, under `while limit.allows(todo):`."
)


def in_passes(context: Context, lower: Callable[[], Value]) -> Value:
    """Raises all that the last pass has refused."""
    families = context.families = Families()
    statements = context.statements
    while True:
        families.begin_pass()
        known, value = families.facts(), list[Value]()
        context.refusals, context.statements = [], statements
        with context.into([]) as body, _going_on(context):
            value.append(lower())
        families.end_pass(body)
        for family in families.by_place.values():
            if family.lists * family.capacity > MOST_ROUNDS:
                reason = f"the lists that are made here could grow past {MOST_ROUNDS:,} items"
                raise_together([*context.refusals, ModelError(family.where, reason, _GROWS)])
        learnt = [one for one, facts in families.facts().items() if facts != known.get(one)]
        if learnt and families.passes == MOST_PASSES:
            reason = "no capacity can be inferred for this list, which feeds on itself"
            context.refusals.append(ModelError(learnt[0].where, reason, _GROWS))
        elif learnt:
            continue
        raise_together(context.refusals)
        context.body += body
        return value[0]


def past_refusals(context: Context, node: ast.stmt, lower: Callable[[], None]) -> None:
    """If a statement is refused, so is in silence what uses its variables. The rest is read."""
    variables = dict(context.frame.variables)
    with _going_on(context):
        return lower()
    frame = context.frame
    variables |= dict.fromkeys(assigned([node]), REFUSED)
    jumps = frame.breaks, frame.continues
    for part in (node, *getattr(node, "cases", ()), *getattr(node, "handlers", ())):
        for name in () if isinstance(part, ast.FunctionDef | ast.ClassDef) else ("body", "orelse"):
            frame.breaks = frame.continues = Target(ir.Block([]))
            frame.variables, context.alive = dict(variables), True
            with context.into([]):
                context.run(getattr(part, name, ()))
    frame.breaks, frame.continues = jumps
    frame.variables, context.alive = variables, True
    return None


@contextmanager
def _going_on(context: Context) -> Iterator[None]:
    """Notes a refusal, and puts back what the code that it interrupted would have."""
    frames, frame, emitted = context.frames[:], context.frame, len(context.body)
    names = ("where", "path", "loops", "frozen", "comprehensions", "sorting", "alive")
    outer = {name: vars(context)[name] for name in names}
    jumps, variables = (frame.breaks, frame.continues), dict(frame.variables)
    try:
        yield
    except ModelError as error:
        if context.is_too_large:
            raise
        context.refusals.append(error)
        del context.body[emitted:]
        vars(context).update(outer, frames=frames)
        (frame.breaks, frame.continues), frame.variables = jumps, variables
