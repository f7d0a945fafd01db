"""Regrouping a sum by the choices in it. This is what makes counting cheap.

Drawing a card takes `[card == k]` from the count of each kind k. Z3 would try every kind to see
that the size falls by one. Grouped by `card`, the sum is the same in each case, and so is a number.
"""

import functools
from collections import Counter
from collections.abc import Iterator

from verify.engines.smt.logic import choose, every, has_value, pick
from verify.engines.smt.terms import (
    ONE,
    ZERO,
    Kind,
    Term,
    constant,
    gather,
    spread,
    subtract,
    weighted,
)

MOST_VALUES, MOST_SIZE, MOST_FAILURES = 256, 6000, 3
"""Past these a sum stays as it is, since the work could grow exponentially."""


@functools.lru_cache(maxsize=50_000)
def regroup(term: Term, depth: int = 5) -> Term:
    """The same value, with the parts that hang on one selector merged into one choice."""
    if term.kind is not Kind.SUM or term.size > MOST_SIZE or not depth:
        return term
    if sum(part.kind > Kind.SUM for part in term.parts) < 2:
        return term
    factors, offset = spread(((term := _factored(term, depth), 1),))
    selectors = {part: _selectors(part) for part in factors}
    uses = Counter(selector for part in factors for selector in selectors[part])
    merged, failures = [], 0
    for selector in sorted(uses, key=lambda one: (-uses[one], one.rank)):
        group = [part for part in factors if selector in selectors[part]]
        if uses[selector] < 2 or failures == MOST_FAILURES:
            break
        if len(group) > 1:
            one = _merge(selector, [(part, factors[part]) for part in group], depth)
            counts_truths = selector.is_truth and all(part.is_truth for part in group)
            if one.outcomes == 1 or (not counts_truths and one.size <= sum(p.size for p in group)):
                merged.append((one, 1))
                factors = {part: factors[part] for part in factors if part not in group}
            else:
                failures += 1
    return weighted([*factors.items(), *merged], offset) if merged else term


def _factored(term: Term, depth: int) -> Term:
    """The sum with one part for each truth on which several values hang."""
    factors, offset = spread(((term, 1),))
    under: dict[Term, list[Term]] = {}
    for part in factors:
        if part.kind is Kind.IF and part.parts[2] is ZERO:
            under.setdefault(part.parts[0], []).append(part)
    merged = []
    for test, parts in under.items():
        if len(parts) > 1:
            value = weighted([(part.parts[1], factors.pop(part)) for part in parts])
            merged.append((choose(test, regroup(value, depth - 1), ZERO), 1))
    return weighted([*factors.items(), *merged], offset) if merged else term


def _merge(selector: Term, group: list[tuple[Term, int]], depth: int) -> Term:
    cases: dict[int, list[tuple[Term, int]]] = {}
    for part, factor in group:
        for value, rest in _cases(part, selector):
            cases.setdefault(value, []).append((rest, factor))
    sums = {value: regroup(weighted(parts), depth - 1) for value, parts in cases.items()}
    sums = {value: one for value, one in sums.items() if one is not ZERO}
    if selector.is_truth:
        return choose(selector, sums.get(1, ZERO), sums.get(0, ZERO))
    if len(sums) == 1:
        return next(choose(has_value(selector, value), one, ZERO) for value, one in sums.items())
    first = min(selector.low, 0)
    options = [sums.get(max(n, selector.low), ZERO) for n in range(first, selector.high + 1)]
    spreads = [spread(((option, 1),))[0] for option in options]
    shared = {p: f for p, f in spreads[0].items() if all(one.get(p) == f for one in spreads)}
    common = gather(shared)
    choice = pick(subtract(selector, constant(first)), [subtract(one, common) for one in options])
    return weighted(((common, 1), (choice, 1)))


def _gates(part: Term) -> tuple[tuple[Term, ...], Term]:
    """The part as a value that counts only where some truths all hold."""
    test, value = (part, ONE) if part.is_truth else (ONE, part)
    if part.kind is Kind.IF and part.parts[2] is ZERO:
        test, value = part.parts[:2]
    return (test.parts if test.kind is Kind.AND else () if test is ONE else (test,)), value


@functools.lru_cache(maxsize=50_000)
def fixes(test: Term) -> tuple[Term, int]:
    """The selector and the value that it has exactly where the truth holds."""
    holds = test.kind is not Kind.NOT
    atom = test if holds else test.parts[0]
    if atom.kind in (Kind.EQUAL, Kind.AT_MOST) and _is_narrow(form := atom.parts[0]):
        limit = atom.numbers[0]
        if holds and (atom.kind is Kind.EQUAL or limit == form.low):
            return form, limit
        if not holds and atom.kind is Kind.AT_MOST and limit == form.high - 1:
            return form, form.high
    return atom, holds


def _is_narrow(selector: Term) -> bool:
    return selector.high - min(selector.low, 0) < MOST_VALUES


def _selectors(part: Term) -> list[Term]:
    gates, value = _gates(part)
    found = [fixes(gate)[0] for gate in gates if part.kind is not Kind.VARIABLE]
    if value.kind is Kind.PICK and _is_narrow(value.parts[0]):
        found.append(value.parts[0])
    elif value.kind is Kind.IF:
        test = value.parts[0]
        found.append(test.parts[0] if test.kind is Kind.NOT else test)
    return list(dict.fromkeys(found))


def _cases(part: Term, selector: Term) -> Iterator[tuple[int, Term]]:
    """What the part is for each value of the selector. It is 0 for those left out."""
    gates, value = _gates(part)
    for gate in gates:
        if (fixed := fixes(gate))[0] is selector:
            yield int(fixed[1]), choose(every(g for g in gates if g is not gate), value, ZERO)
            return
    test, (index, *options) = every(gates), value.parts
    for number in range(selector.low, selector.high + 1):
        if value.kind is Kind.PICK:
            option = options[max(0, min(number, len(options) - 1))]
        else:
            option = options[1 - number if index is selector else number]
        yield number, choose(test, option, ZERO)
