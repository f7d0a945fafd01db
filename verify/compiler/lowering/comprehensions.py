"""What takes items one by one, in Python's order: list comprehensions, `sorted`, and a `key`."""

import ast
from collections.abc import Callable

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Expr, Local
from verify.compiler.lowering import folds
from verify.compiler.lowering.context import Context
from verify.compiler.lowering.iteration import (
    Counted,
    Listed,
    bind,
    card_by_card,
    rounds,
    rounds_of,
)
from verify.compiler.lowering.lists import ListCode, new_list
from verify.compiler.lowering.operators import branch, less, settled
from verify.compiler.lowering.values import Group, Value, as_scalar
from verify.language.faults import FaultKind

Take = Callable[[Value], object]
Key = Callable[[Value], Value]


def each_of(context: Context, items: Value, take: Take) -> None:
    _each_round(context, rounds_of(context, items, in_order=False), take)


def each(context: Context, node: ast.expr, take: Take) -> None:
    """Of a comprehension or a collection."""
    if isinstance(node, ast.GeneratorExp):
        _comprehend(context, node, take)
    else:
        _each_round(context, rounds(context, node, in_order=False), take)


def listed(context: Context, node: ast.expr) -> ListCode:
    """`list(node)`."""
    with new_list(context, "items") as (made, push):
        each(context, node, push)
    return made


def comprehended(context: Context, node: ast.ListComp) -> Value:
    with new_list(context) as (made, push):
        _comprehend(context, node, push)
    return made.pointer


def sort(context: Context, items: ListCode, key: Key, is_reversed: Expr) -> None:
    """Each item goes to its rank: the number of items before it. Equal ones keep their order."""
    if (size := items.size()).high == 0:
        return
    with new_list(context, "unsorted") as (unsorted, push):
        each_of(context, items.pointer, push)
    outer, context.sorting = context.sorting, items.heap
    with new_list(context, "keys") as (keys, push):
        each_of(context, unsorted.pointer, lambda item: push(_ordered(context, key(item))))
    context.sorting = outer
    rank = Local("rank", 0, size.high, joined=True)
    with context.repeat(size) as at:
        ours = keys.get(at)
        context.emit(ir.Assign(rank, ops.ZERO))
        with context.repeat(size) as other:
            theirs = keys.get(other)
            below, above = less(context, theirs, ours, False), less(context, ours, theirs, False)
            is_tie = ops.negate(ops.either(below, above))
            is_earlier = context.mark(ops.both(is_tie, ops.lt(other, at)))
            is_before = context.mark(ops.select(is_reversed, above, below))
            context.emit(ir.Assign(rank, ops.add(rank, ops.either(is_before, is_earlier))))
        items.put(context.named(rank, 0, size.high - 1), unsorted.get(at))


def extreme_by(
    context: Context,
    source: Callable[[Take], None],
    key: Key,
    is_max: bool,
    default: Value | None,
) -> Value:
    """Of several that are as good, the first."""
    with new_list(context, "best") as (best, _):
        best.family.longest_made = 1
    found = Local("found", 0, 1, joined=True)
    context.emit(ir.Assign(found, ops.FALSE))

    def part(at: int) -> Value:
        pair = best.get(ops.ZERO)
        assert isinstance(pair, Group)
        return pair.items[at]

    def take(item: Value) -> None:
        rating = _ordered(context, key(item))
        best.admit(pair := Group((rating, item)))
        low, high = (part(0), rating) if is_max else (rating, part(0))
        is_better = ops.either(ops.negate(found), less(context, low, high, False))
        context.mark(ops.both(found, ops.negate(less(context, high, low, False))))
        with context.when(context.mark(context.named(is_better))):
            best.put(ops.ZERO, pair)
        context.emit(ir.Assign(found, ops.TRUE))

    source(take)
    if default is None:
        context.check(found, FaultKind.RANGE, "min or max of nothing")
        return part(1)
    is_found = context.mark(found) if best.family.form else ops.FALSE
    return branch(context, is_found, lambda: part(1), lambda: default)


def _ordered(context: Context, key: Value) -> Value:
    if not isinstance(key, Group) and not ((one := as_scalar(key)) and one.of in (int, bool)):
        fix = "give a key of numbers, or of tuples of them, as in key=lambda card: card.value."
        context.refuse("these have no order", fix)
    if (one := as_scalar(key)) and one.optional:
        context.refuse("None has no order", "use -1 for None.")
    return settled(context, folds.orderable(context, key))


def _comprehend(context: Context, node: ast.ListComp | ast.GeneratorExp, take: Take) -> None:
    folds.refuse_odd_scopes(context, node.generators)
    outer = context.frame.variables

    def visit(generators: list[ast.comprehension], tests: list[ast.expr]) -> None:
        if tests:
            if (test := context.test(tests[0])) != ops.FALSE:
                with context.when(test):
                    visit(generators, tests[1:])
        elif generators:
            first, *others = generators

            def one_round(item: Value) -> None:
                bind(context, first.target, item)
                visit(others, first.ifs)

            _each_round(context, rounds(context, first.iter, in_order=False), one_round)
        else:
            item = settled(context, context.evaluate(node.elt))
            own, context.frame.variables = context.frame.variables, dict(outer)
            take(item)  # A key does not see the comprehension's variables.
            context.frame.variables = own

    with context.comprehension(node):
        visit(node.generators, [])


def _each_round(context: Context, source: Counted | Listed, take: Take) -> None:
    """A bag gives its cards kind by kind."""
    source = card_by_card(source)
    if isinstance(source, list):
        for item, is_there in source:
            with context.when(is_there):
                take(item)
    elif source.times.high > 0:
        with context.repeat(source.times) as n:
            copies = source.copies(n) if source.copies else ops.ONE
            with context.repeat(copies) if copies.high > 1 else context.when(copies):
                take(settled(context, source.item(n)))
