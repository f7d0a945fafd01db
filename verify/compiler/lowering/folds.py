"""`sum`, `any`, `all`, `min`, `max` and `tuple` over a comprehension or a collection."""

import ast
from collections.abc import Callable
from dataclasses import dataclass

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Const, Expr, Local, Stmt
from verify.compiler.lowering.context import Context, faults_in, is_harmless
from verify.compiler.lowering.iteration import Counted, bind, card_by_card, rounds
from verify.compiler.lowering.joins import choose, codes_of, combine
from verify.compiler.lowering.operators import less, number, settled, usable
from verify.compiler.lowering.values import Group, Scalar, Value, as_scalar, scalar, truth_value
from verify.language.faults import FaultKind

LowerElement = Callable[[ast.expr], Value]
_ITEM = "(item)"


@dataclass
class Element:
    """One place where an element is ready. `tail` takes the code that folds it in."""

    tail: list[Stmt]
    value: Value
    passes: Expr
    """The filters that were not turned into branches."""
    copies: Expr
    most_rounds: int

    @property
    def there(self) -> Expr:
        return ops.both(self.passes, ops.lt(ops.ZERO, self.copies))


def total(context: Context, node: ast.expr) -> Value:
    body, terms = _terms(context, node, lambda one: scalar(number(context, context.evaluate(one))))
    amounts = [
        ops.select(term.passes, ops.mul(term.copies, number(context, term.value)), ops.ZERO)
        for term in terms
    ]
    pairs = list(zip(terms, amounts, strict=True))
    low = sum(min(amount.low, 0) * term.most_rounds for term, amount in pairs)
    high = sum(max(amount.high, 0) * term.most_rounds for term, amount in pairs)
    if not _branches(body):
        context.body += body
        result: Expr = ops.ZERO
        for amount in amounts:
            result = context.named(ops.add(result, amount))
        return scalar(result)
    running = Local("sum", *ops.clamped(low, high), joined=True)
    for term, amount in pairs:
        term.tail.append(ir.Assign(running, ops.add(running, amount)))
    context.body += [ir.Assign(running, ops.ZERO), *body]
    return scalar(running)


def quantified(context: Context, node: ast.expr, is_all: bool) -> Value:
    def decides(one: ast.expr) -> Value:
        truth = context.test(one)
        return truth_value(ops.negate(truth) if is_all else truth)

    body, terms = _terms(context, node, decides)
    # Python stops at the first element that decides. That shows only if a later one would fault.
    if stops_early := bool(faults_in(body)):
        body, terms = _terms(context, node, decides, rows_in_order=True)
    decided, block = Local("all" if is_all else "any", 0, 1, joined=True), ir.Block(body)
    for term in terms:
        hit = ops.both(term.there, number(context, term.value))
        if stops_early:
            term.tail.append(ir.If(hit, [ir.Assign(decided, ops.TRUE), ir.Exit(block)], []))
        else:
            term.tail.append(ir.Assign(decided, ops.either(decided, hit)))
    context.body += [ir.Assign(decided, ops.FALSE), block]
    return truth_value(ops.negate(decided) if is_all else decided)


def extreme(context: Context, node: ast.expr, is_max: bool, default: Value | None) -> Value:
    body, terms = _terms(context, node, lambda one: orderable(context, context.evaluate(one)))
    if not terms:
        return default or context.refuse("this is always empty", "give `default=`.")
    starts: list[Stmt] = []

    def variable(codes: list[Expr]) -> Expr:
        low, high = min(code.low for code in codes), max(code.high for code in codes)
        local = Local("best", low, high + (low == high), joined=True)
        starts.append(ir.Assign(local, Const(min(max(0, low), high))))
        return local

    best = usable(context, combine([term.value for term in terms], variable))
    found = Local("found", 0, 1, joined=True)
    for term in terms:
        with context.into(term.tail):
            pair = (best, term.value) if is_max else (term.value, best)
            better = ops.either(ops.negate(found), less(context, *pair, or_equal=False))
            takes = context.named(ops.both(term.there, better))
            new = choose(takes, term.value, best)
            for local, code in zip(codes_of(best), _codes_like(best, new), strict=True):
                assert isinstance(local, Local)
                context.emit(ir.Assign(local, code))
            context.emit(ir.Assign(found, ops.either(found, term.there)))
    context.body += [*starts, ir.Assign(found, ops.FALSE), *body]
    if default:
        return usable(context, choose(found, best, default))
    if not _never_empty(body, terms):
        context.check(found, FaultKind.RANGE, "min or max of nothing")
    return best


def orderable(context: Context, value: Value) -> Value:
    if isinstance(value, Group):
        if any(one and one.optional for one in map(as_scalar, value.items)):
            context.refuse("tuples with None in them have no order", "use -1 for None.")
        return Group(tuple(orderable(context, item) for item in value.items))
    one = as_scalar(value)
    return scalar(context.named(number(context, value)), bool if one and one.of is bool else int)


def collected(context: Context, node: ast.expr) -> Value:
    """A tuple has a fixed length, so its loops are unrolled."""
    element, generators = _parts(context, node)
    items: list[Value] = []

    def visit(depth: int) -> None:
        if depth == len(generators):
            items.append(settled(context, context.evaluate(element)))
            return
        generator = generators[depth]
        source = rounds(context, generator.iter, in_order=True)
        if isinstance(source, Counted):
            if not isinstance(source.times, Const):
                context.refuse("this tuple has no fixed length", "use a list.")
            source = [(source.item(Const(n)), ops.TRUE) for n in range(source.times.value)]
        for item, _ in source:
            bind(context, generator.target, item)
            tests = [context.test(test) for test in generator.ifs]
            if not all(isinstance(test, Const) for test in tests):
                context.refuse("this tuple has no fixed length", "use a list.")
            if ops.FALSE not in tests:
                visit(depth + 1)

    with context.comprehension(node):
        visit(0)
    return Group(tuple(items))


def _branches(body: list[Stmt]) -> bool:
    return any(isinstance(one, ir.If | ir.For) for one in ir.walk(body))


def _codes_like(form: Value, value: Value) -> list[Expr]:
    """The codes of `value` at the places where `form` has one."""
    if isinstance(form, Group) and isinstance(value, Group):
        pairs = zip(form.items, value.items, strict=True)
        return [code for one, other in pairs for code in _codes_like(one, other)]
    one = as_scalar(value)
    return [one.code] if one and isinstance(form, Scalar) else []


def _never_empty(body: list[Stmt], terms: list[Element]) -> bool:
    certain = {id(term.tail) for term in terms if term.there == ops.TRUE}

    def reaches(statements: list[Stmt]) -> bool:
        return id(statements) in certain or any(
            reaches(one.body)
            for one in statements
            if isinstance(one, ir.Block) or (isinstance(one, ir.For) and one.times.low > 0)
        )

    return reaches(body)


def _parts(context: Context, node: ast.expr) -> tuple[ast.expr, list[ast.comprehension]]:
    if isinstance(node, ast.GeneratorExp):
        refuse_odd_scopes(context, node.generators)
        return node.elt, node.generators
    item = ast.copy_location(ast.Name(_ITEM, ast.Load()), node)
    return item, [ast.comprehension(item, node, [], 0)]


def refuse_odd_scopes(context: Context, generators: list[ast.comprehension]) -> None:
    """Past its first source, a name that a comprehension sets never means the one outside."""

    def names(*nodes: ast.AST) -> set[str]:
        return {one.id for node in nodes for one in ast.walk(node) if isinstance(one, ast.Name)}

    for at, generator in enumerate(generators):
        if generator.is_async:
            context.refuse("async is outside the rules language", "drop it.")
        targets = [one.target for one in generators]
        unset = names(*targets[at + 1 :]) - names(*targets[: at + 1])
        for name in unset & names(*generator.ifs, *(one.iter for one in generators[at + 1 :][:1])):
            context.refuse(f"{name} is read before it is set", "give the two their own names.")


def _terms(
    context: Context, node: ast.expr, element: LowerElement, rows_in_order: bool = False
) -> tuple[list[Stmt], list[Element]]:
    """Lower the loops and filters of a comprehension aside, and list where its elements arrive."""
    last, generators = _parts(context, node)
    terms: list[Element] = []
    where = context.where

    def only_if(test: Expr, rest: Callable[[], None], is_implied: bool = False) -> None:
        if test == ops.FALSE:
            return
        first, test = len(terms), context.named(test)
        body, _ = context.attempt(rest)
        if test == ops.TRUE or is_harmless(body):
            context.run_ahead(body, test)
            for term in () if is_implied else terms[first:]:
                term.passes = ops.both(test, term.passes)
        else:
            context.emit(ir.If(test, body, []))

    def filtered(depth: int, tests: list[ast.expr], copies: Expr, most: int) -> None:
        if tests:
            only_if(context.test(tests[0]), lambda: filtered(depth, tests[1:], copies, most))
        else:
            visit(depth + 1, copies, most)

    def one_round(depth: int, item: Value, count: Expr, copies: Expr, most: int) -> None:
        bind(context, generators[depth].target, item)
        tests, copies = generators[depth].ifs, ops.mul(copies, count)
        only_if(ops.lt(ops.ZERO, count), lambda: filtered(depth, tests, copies, most), True)

    def visit(depth: int, copies: Expr, most: int) -> None:
        if depth == len(generators):
            value = settled(context, element(last))
            terms.append(Element(context.placeholder(), value, ops.TRUE, copies, most))
            return
        source = rounds(context, generators[depth].iter, in_order=False)
        source = card_by_card(source) if rows_in_order else source
        if isinstance(source, list):
            for item, there in source:
                one_round(depth, item, there, copies, most)
        elif source.times.high > 0:
            with context.repeat(source.times) as n:
                count = source.copies(n) if source.copies else ops.ONE
                one_round(depth, source.item(n), count, copies, most * source.times.high)

    with context.comprehension(node):
        body, _ = context.attempt(lambda: visit(0, ops.ONE, 1))
    context.where = where
    if len(faults_in(body)) > 1 and not rows_in_order:
        # Which fault comes first then depends on the order of a row.
        return _terms(context, node, element, rows_in_order=True)
    return body, terms
