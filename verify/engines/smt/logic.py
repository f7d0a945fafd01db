"""Building truths, comparisons and choices, each in its simplest form."""

import math
from collections.abc import Callable, Iterable, Sequence

from verify.engines.smt.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Factors,
    Kind,
    Term,
    add,
    by_rank,
    constant,
    gather,
    node,
    scale,
    spread,
    subtract,
    support_of,
    weighted,
)

SMALL = 64
"""Up to this many cases, a comparison or a product is taken case by case."""


def truth(a: Term) -> Term:
    return a if a.is_truth else negate(equal(a, ZERO))


def negate(a: Term) -> Term:
    if a.kind is Kind.NOT:
        return a.parts[0]
    if a.kind is Kind.CONSTANT:
        return FALSE if a.low else TRUE
    return node(Kind.NOT, (a,)) if a.is_truth else equal(a, ZERO)


def every(terms: Iterable[Term]) -> Term:
    parts: set[Term] = set()
    for term in map(truth, terms):
        if term is FALSE:
            return FALSE
        if term.kind is Kind.AND:
            parts.update(term.parts)
        elif term is not TRUE:
            parts.add(term)
    if len(parts) < 2:
        return parts.pop() if parts else TRUE
    for part in parts:
        if part.kind is Kind.NOT:
            denied = part.parts[0]
            if denied in parts or (denied.kind is Kind.AND and parts.issuperset(denied.parts)):
                return FALSE
    return node(Kind.AND, tuple(sorted(parts, key=by_rank)))


def some(terms: Iterable[Term]) -> Term:
    return negate(every(map(negate, terms)))


def both(*terms: Term) -> Term:
    return every(terms)


def either(*terms: Term) -> Term:
    return some(terms)


def implies(condition: Term, claim: Term) -> Term:
    return truth(claim) if condition is TRUE else negate(both(condition, negate(claim)))


def at_most(a: Term, b: Term, margin: int = 0) -> Term:
    """a + margin <= b."""
    if a.high + margin <= b.low or a.low + margin > b.high:
        return constant(a.high + margin <= b.low)
    factors, offset = spread(((a, 1), (b, -1)), margin)
    if not factors:
        return constant(offset <= 0)
    form, unit = _reduced(factors)
    if unit > 0:
        return _at_most(form, -offset // unit)
    return negate(_at_most(form, (offset - 1) // -unit))


def less(a: Term, b: Term) -> Term:
    return at_most(a, b, 1)


def equal(a: Term, b: Term) -> Term:
    if a is b or a.high < b.low or b.high < a.low:
        return constant(a is b)
    factors, offset = spread(((a, 1), (b, -1)))
    if not factors:
        return constant(offset == 0)
    form, unit = _reduced(factors)
    value, rest = divmod(-offset, unit)
    if rest or not form.low <= value <= form.high:
        return FALSE
    if value in (form.low, form.high):
        return _at_most(form, value) if value == form.low else negate(_at_most(form, value - 1))
    if form.outcomes <= SMALL and form.parts:
        return _by_cases(form, lambda part: equal(part, constant(value)))
    return node(Kind.EQUAL, (form,), (value,))


def has_value(a: Term, value: int) -> Term:
    return equal(a, constant(value))


def precedes(first: Sequence[Term], second: Sequence[Term]) -> Term:
    """As Python compares tuples of one length with <."""
    result = FALSE
    for a, b in reversed(list(zip(first, second, strict=True))):
        result = either(less(a, b), both(at_most(a, b), result))
    return result


def _reduced(factors: Factors) -> tuple[Term, int]:
    """The sum as a multiple of one whose factors share no divisor, the first being positive."""
    unit = math.gcd(*factors.values()) * (1 if factors[min(factors, key=by_rank)] > 0 else -1)
    return gather({part: factor // unit for part, factor in factors.items()}), unit


def _at_most(form: Term, limit: int) -> Term:
    if not form.low <= limit < form.high:
        return constant(form.high <= limit)
    if form.is_truth:
        return negate(form)
    if form.outcomes <= SMALL and form.parts:
        return _by_cases(form, lambda part: at_most(part, constant(limit)))
    return node(Kind.AT_MOST, (form,), (limit,))


def _by_cases(choice: Term, test: Callable[[Term], Term]) -> Term:
    selector, *options = choice.parts
    if choice.kind is Kind.IF:
        return choose(selector, test(options[0]), test(options[1]))
    tests = [test(option) for option in options]
    if all(one is tests[0] for one in tests):
        return tests[0]
    picks = [at_most(selector, ZERO), *(has_value(selector, n) for n in range(1, len(tests) - 1))]
    picks.append(at_most(constant(len(tests) - 1), selector))
    if tests.count(TRUE) > tests.count(FALSE):
        return every(map(implies, picks, tests))
    return some(map(both, picks, tests))


def choose(test: Term, a: Term, b: Term) -> Term:
    """`a if test else b`. What the two share stays outside, where it can cancel in a sum."""
    test = truth(test)
    if a is b or test.kind is Kind.CONSTANT:
        return b if test is FALSE else a
    if a.is_truth and b.is_truth:
        return _choose_truth(test, a, b)
    if a.is_count or b.is_count:
        if test.kind is Kind.NOT:
            test, a, b = negate(test), b, a
        return add(b, _only_if(test, subtract(a, b)))
    (ours, our_offset), (theirs, their_offset) = spread(((a, 1),)), spread(((b, 1),))
    shared = {part: factor for part, factor in ours.items() if theirs.get(part) == factor}
    for part in shared:
        del ours[part], theirs[part]
    if not ours and (theirs or test.kind is Kind.NOT):
        test, ours, theirs = negate(test), theirs, ours
        our_offset, their_offset = their_offset, our_offset
    rest = gather(shared, their_offset)
    a, b = gather(ours, our_offset - their_offset), gather(theirs)
    if b is ZERO:
        return add(rest, _only_if(test, a))
    return add(rest, node(Kind.IF, (test, a, b), (), min(a.low, b.low), max(a.high, b.high)))


def _only_if(test: Term, a: Term) -> Term:
    factors, offset = spread(((a, 1),))
    if not factors:
        return scale(test, offset)
    a, unit = (a, 1) if offset else _reduced(factors)
    if a.is_truth:
        return scale(both(test, a), unit)
    if a.kind is Kind.IF and a.parts[2] is ZERO:
        test, a = both(test, a.parts[0]), a.parts[1]
    if test is FALSE:
        return ZERO
    return scale(node(Kind.IF, (test, a, ZERO), (), min(a.low, 0), max(a.high, 0)), unit)


def _choose_truth(test: Term, a: Term, b: Term) -> Term:
    if not (a.support and b.support):
        if TRUE in (a, b):
            return either(test, b) if a is TRUE else implies(test, a)
        return both(test, a) if b is FALSE else both(negate(test), b)
    for sign in (truth, negate):
        ours, theirs = conjuncts(sign(a)), conjuncts(sign(b))
        if shared := ours & theirs:
            return sign(both(*shared, choose(test, every(ours - shared), every(theirs - shared))))
    return both(implies(test, a), either(test, b))


def conjuncts(a: Term) -> set[Term]:
    return set(a.parts) if a.kind is Kind.AND else {a}


def pick(index: Term, options: Sequence[Term]) -> Term:
    if index.kind is Kind.NOT:
        return pick(index.parts[0], options[1::-1])
    if index.kind is Kind.PICK and not support_of(index.parts[1:]):
        return pick(index.parts[0], [pick(entry, options) for entry in index.parts[1:]])
    if index.is_truth and index.support and all(option.is_truth for option in options[:2]):
        return choose(index, options[:2][-1], options[0])
    first, last = (max(0, min(end, len(options) - 1)) for end in (index.low, index.high))
    if first == last:
        return options[first]
    options = [options[max(first, at)] for at in range(last + 1)]
    if all(option is options[0] for option in options):
        return options[0]
    low, high = min(option.low for option in options), max(option.high for option in options)
    return node(Kind.PICK, (index, *options), (), low, high)


def greatest(a: Term, b: Term) -> Term:
    gap = subtract(a, b)
    if gap.low >= 0 or gap.high <= 0:
        return a if gap.low >= 0 else b
    parts = tuple(sorted((a, b), key=by_rank))
    return node(Kind.MAX, parts, (), max(a.low, b.low), max(a.high, b.high))


def least(a: Term, b: Term) -> Term:
    return scale(greatest(scale(a, -1), scale(b, -1)), -1)


def multiply(a: Term, b: Term) -> Term:
    a, b = sorted((a, b), key=lambda one: (one.high - one.low, not one.is_truth, one.rank))
    if a.is_truth:
        return choose(a, b, ZERO)
    if a.high - a.low < SMALL:
        return _for_each_value(a, lambda value: scale(b, value))
    corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
    return node(Kind.PRODUCT, (a, b), (), min(corners), max(corners))


def divide(a: Term, b: Term) -> Term:
    """Python's `//`, and 0 for a divisor of 0."""
    if b.kind is not Kind.CONSTANT and b.high - b.low < SMALL:
        return _for_each_value(b, lambda value: divide(a, constant(value)))
    if b is ZERO or b is ONE:
        return ZERO if b is ZERO else a
    if b.high < 0:
        return divide(scale(a, -1), scale(b, -1))
    if b.low <= 0:
        up, down = (divide(scale(a, sign), greatest(scale(b, sign), ONE)) for sign in (1, -1))
        return choose(less(ZERO, b), up, choose(less(b, ZERO), down, ZERO))
    corners = [x // y for x in (a.low, a.high) for y in (b.low, b.high)]
    low, high = min(corners), max(corners)
    if b.kind is Kind.CONSTANT and high == low + 1:
        return weighted(((at_most(constant(high * b.low), a), 1),), low)
    return node(Kind.QUOTIENT, (a, b), (), low, high)


def remainder(a: Term, b: Term) -> Term:
    if b.kind is not Kind.CONSTANT and b.high - b.low < SMALL:
        return _for_each_value(b, lambda value: remainder(a, constant(value)))
    if b.kind is Kind.CONSTANT and b.low > 0 and a.low >= 0 and b.low <= a.high <= SMALL:
        return _for_each_value(a, lambda value: constant(value % b.low))
    return subtract(a, multiply(b, divide(a, b)))


def _for_each_value(a: Term, result: Callable[[int], Term]) -> Term:
    return pick(subtract(a, constant(a.low)), [result(n) for n in range(a.low, a.high + 1)])
