"""Shared terms over mathematical integers, and sums of them. A truth is 0 or 1.

Equal terms are one object, so much of a proof is settled by `is`, before Z3 sees it. A term's
form, bounds and order follow from its structure alone, never from what was built earlier.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from operator import attrgetter
from weakref import WeakValueDictionary


class Kind(IntEnum):
    CONSTANT = 0
    VARIABLE = 1
    SUM = 2
    """`numbers` are a constant, then a factor for each part."""
    IF = 3
    PICK = 4
    """The first part is an index into the others. Past either end it picks that end."""
    MAX = 5
    PRODUCT = 6
    QUOTIENT = 7
    """Rounded down. The divisor is positive."""
    AT_MOST = 8
    EQUAL = 9
    NOT = 10
    AND = 11


_COMPARISONS = Kind.AT_MOST, Kind.EQUAL


class Term:
    """`support` has a bit for each variable in it. `rank` is a hash that orders terms."""

    __slots__ = (
        *("kind", "parts", "numbers", "low", "high", "is_truth", "support", "rank", "outcomes"),
        *("is_count", "size", "name", "text", "__weakref__"),
    )

    def __init__(
        self, kind: Kind, parts: "tuple[Term, ...]", numbers: tuple[int, ...], low: int, high: int
    ) -> None:
        self.kind, self.parts, self.numbers, self.low, self.high = kind, parts, numbers, low, high
        self.is_truth = kind >= Kind.AT_MOST
        support, size, ranks = 0, 1, [int(kind)]
        for number in numbers:
            ranks.append(2 * number)  # Python gives -1 and -2 the same hash.
        for part in parts:
            support |= part.support
            size += part.size
            ranks.append(part.rank)
        if not parts:
            is_variable = kind is Kind.VARIABLE
            self.is_truth = low >= 0 and high <= 1 and not (is_variable and numbers[3])
            support, size = 1 << numbers[0] if is_variable else 0, int(is_variable)
        self.support: int = support
        self.size: int = 1 if kind in _COMPARISONS else size
        """The nodes of its tree, taking each comparison as one."""
        self.rank: int = hash(tuple(ranks))
        self.outcomes: float = _outcomes(self)
        """The size of this term as a decision tree with plain leaves, if it is one."""
        self.is_count: bool = _is_count(self)
        """Whether its value is made of counts of cards."""
        self.name = self.text = ""


def _outcomes(term: Term) -> float:
    if term.kind <= Kind.VARIABLE or term.is_truth:
        return 1
    if term.kind is Kind.PICK and any(part.support for part in term.parts[1:]):
        return sum([part.outcomes if part.is_truth else math.inf for part in term.parts[1:]])
    if term.kind in (Kind.IF, Kind.PICK):
        return sum([part.outcomes for part in term.parts[1:]])
    return term.parts[0].outcomes if term.kind is Kind.SUM and not term.parts[1:] else math.inf


def _is_count(term: Term) -> bool:
    if term.kind is Kind.VARIABLE:
        return bool(term.numbers[3])
    values = term.parts if term.kind is Kind.SUM else term.parts[1:]
    return term.kind <= Kind.PICK and any(part.is_count for part in values)


Factors = dict[Term, int]
by_rank = attrgetter("rank")
_shared: WeakValueDictionary[object, Term] = WeakValueDictionary()
_constants: dict[int, Term] = {}
_room: float = math.inf


class TooLarge(Exception):
    pass


@contextmanager
def limited(parts: int) -> Iterator[None]:
    """Raises `TooLarge` once terms with this many parts in all have been asked for."""
    global _room
    outer, _room = _room, parts
    try:
        yield
    finally:
        _room = outer


def node(
    kind: Kind, parts: tuple[Term, ...], numbers: tuple[int, ...] = (), low: int = 0, high: int = 1
) -> Term:
    global _room
    if (_room := _room - len(parts)) < 0:
        raise TooLarge
    if low == high:
        return constant(low)
    key = (kind, parts, numbers)
    if (term := _shared.get(key)) is None:
        term = _shared[key] = Term(kind, parts, numbers, low, high)
    return term


def constant(value: int) -> Term:
    if value not in _constants:
        value = int(value)
        _constants[value] = Term(Kind.CONSTANT, (), (value,), value, value)
    return _constants[value]


FALSE, TRUE = ZERO, ONE = constant(0), constant(1)


def variable(number: int, low: int, high: int, is_count: bool = False) -> Term:
    """A count stays a number even if it is at most 1, so that it cancels in sums."""
    return node(Kind.VARIABLE, (), (number, low, high, is_count), low, high)


def spread(terms: Iterable[tuple[Term, int]], offset: int = 0) -> tuple[Factors, int]:
    """A weighted sum as the factors of its parts, none of them 0, and a constant."""
    factors: Factors = {}
    for term, factor in terms:
        kind = term.kind
        if kind is Kind.CONSTANT:
            offset += factor * term.low
        elif kind is Kind.SUM:
            offset += factor * term.numbers[0]
            for part, inner in zip(term.parts, term.numbers[1:], strict=True):
                factors[part] = factors.get(part, 0) + factor * inner
        elif kind is Kind.NOT:
            offset += factor
            factors[term.parts[0]] = factors.get(term.parts[0], 0) - factor
        else:
            factors[term] = factors.get(term, 0) + factor
    return {part: factor for part, factor in factors.items() if factor}, offset


def gather(factors: Factors, offset: int = 0) -> Term:
    """The inverse of `spread`."""
    parts = tuple(sorted(factors, key=by_rank))
    if len(parts) == 1:
        if (factors[parts[0]], offset) == (1, 0):
            return parts[0]
        if (factors[parts[0]], offset) == (-1, 1) and parts[0].is_truth:
            return node(Kind.NOT, parts)
    low = high = offset
    for part, factor in factors.items():
        low += factor * (part.low if factor > 0 else part.high)
        high += factor * (part.high if factor > 0 else part.low)
    return node(Kind.SUM, parts, (offset, *[factors[part] for part in parts]), low, high)


def weighted(terms: Iterable[tuple[Term, int]], offset: int = 0) -> Term:
    return gather(*spread(terms, offset))


def total(terms: Iterable[Term]) -> Term:
    return weighted((term, 1) for term in terms)


def add(a: Term, b: Term) -> Term:
    return a if b is ZERO else b if a is ZERO else weighted(((a, 1), (b, 1)))


def subtract(a: Term, b: Term) -> Term:
    return a if b is ZERO else weighted(((a, 1), (b, -1)))


def scale(a: Term, factor: int) -> Term:
    return a if factor == 1 else weighted(((a, factor),))


def support_of(terms: Iterable[Term]) -> int:
    support = 0
    for term in terms:
        support |= term.support
    return support


def below(roots: Iterable[Term], leaves: Iterable[Term] = ()) -> Iterator[Term]:
    """Each term under the roots once, parts first. `leaves` are neither entered nor listed."""
    seen = set(leaves)
    stack = [(root, False) for root in roots][::-1]
    while stack:
        term, is_ready = stack.pop()
        if is_ready:
            yield term
        elif term not in seen:
            seen.add(term)
            stack.append((term, True))
            stack += [(part, False) for part in term.parts if part not in seen]
