"""`match` statements."""

import ast
import functools
import itertools
import math

from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Const, Expr
from verify.compiler.lowering.context import Context
from verify.compiler.lowering.expressions import compare
from verify.compiler.lowering.joins import choose, codes_of, combine
from verify.compiler.lowering.loops import jump, jump_target, jump_unless, meet
from verify.compiler.lowering.operators import conjunction, settled, usable
from verify.compiler.lowering.pieces import is_instance
from verify.compiler.lowering.values import NOTHING, Group, Static, Value, same

Captures = dict[str, Value]
MOST_SUBJECTS = 256
"""Up to this many values, it is worked out whether the cases cover them all."""


def match_statement(context: Context, node: ast.Match) -> None:
    subject = usable(context, settled(context, context.evaluate(node.subject)))
    unmatched = _values(subject)
    with jump_target(context, "matched") as matched:
        for case in node.cases:
            if not context.alive:
                break
            with jump_target(context, "next_case") as next_case:
                fits, captures = _fit(context, case.pattern, subject)
                if unmatched and not case.guard:
                    unmatched = [one for one in unmatched if not _must_fit(context, case, one)]
                    fits = fits if unmatched else ops.TRUE
                fits = context.mark_test(context.named(fits), case.pattern)
                jump_unless(context, fits, next_case)
                # Python sets the names before it asks the guard, and they stay set.
                context.frame.variables |= captures
                if case.guard and context.alive:
                    jump_unless(context, context.test(case.guard), next_case)
                context.run(case.body)
                if context.alive:
                    jump(context, matched)
            meet(context, next_case.arrivals)
    meet(context, matched.arrivals)


def _values(subject: Value) -> list[Value]:
    """All that it can be; none if those are too many."""
    codes = list(dict.fromkeys(codes_of(subject)))
    if math.prod(code.high - code.low + 1 for code in codes) > MOST_SUBJECTS:
        return []

    def with_codes(numbers: tuple[int, ...]) -> Value:
        given = dict(zip(codes, map(Const, numbers), strict=True))
        return combine([subject], lambda own: given.get(own[0], own[0]))

    ranges = (range(code.low, code.high + 1) for code in codes)
    return list(map(with_codes, itertools.product(*ranges)))


def _must_fit(context: Context, case: ast.match_case, subject: Value) -> bool:
    with context.into([]):
        return _fit(context, case.pattern, subject)[0] == ops.TRUE


def _fit(context: Context, pattern: ast.pattern, subject: Value) -> tuple[Expr, Captures]:
    match pattern:
        case ast.MatchValue(value):
            return context.mark(compare(context, ast.Eq(), subject, context.evaluate(value))), {}
        case ast.MatchSingleton(constant):
            return context.mark(compare(context, ast.Is(), subject, Static(constant))), {}
        case ast.MatchAs(inner, name):
            fits, captures = _fit(context, inner, subject) if inner else (ops.TRUE, {})
            return fits, captures | ({name: subject} if name else {})
        case ast.MatchOr(alternatives):
            ways = [_fit(context, one, subject) for one in alternatives]
            return functools.reduce(functools.partial(_first_of, context), ways)
        case ast.MatchClass(of, [], []):
            if same(subject, NOTHING):
                return ops.FALSE, {}
            return context.truth(is_instance(context, subject, context.evaluate(of))), {}
        case ast.MatchSequence(parts) if not any(isinstance(it, ast.MatchStar) for it in parts):
            if not isinstance(subject, Group):
                context.refuse("this pattern needs a tuple", "match a tuple, as in `match a, b:`.")
            if len(parts) != len(subject.items):
                return ops.FALSE, {}
            ways = [_fit(context, *pair) for pair in zip(parts, subject.items, strict=True)]
            captures = {name: value for _, own in ways for name, value in own.items()}
            return conjunction(context, [fits for fits, _ in ways]), captures
    fix = "match values or tuples, and test the rest in a guard: `case card if card.value > 1:`."
    context.refuse(f"the pattern `{ast.unparse(pattern)[:60]}` is outside the rules language", fix)
    return None


def _first_of(
    context: Context, first: tuple[Expr, Captures], second: tuple[Expr, Captures]
) -> tuple[Expr, Captures]:
    if ops.FALSE in (first[0], second[0]):
        return second if first[0] == ops.FALSE else first
    fits = context.named(first[0])
    captures = {name: choose(fits, value, second[1][name]) for name, value in first[1].items()}
    return ops.either(fits, second[0]), captures
