"""Putting terms in the place of variables, and simplifying what that touches."""

from collections.abc import Callable, Iterable, Mapping

from verify.engines.smt import logic
from verify.engines.smt.grouping import regroup
from verify.engines.smt.terms import Kind, Term, constant, support_of, weighted

_REBUILD: dict[Kind, Callable[[tuple[Term, ...], tuple[int, ...]], Term]] = {
    Kind.SUM: lambda parts, numbers: regroup(
        weighted(zip(parts, numbers[1:], strict=True), numbers[0])
    ),
    Kind.IF: lambda parts, _: logic.choose(*parts),
    Kind.PICK: lambda parts, _: logic.pick(parts[0], parts[1:]),
    Kind.MAX: lambda parts, _: logic.greatest(*parts),
    Kind.PRODUCT: lambda parts, _: logic.multiply(*parts),
    Kind.QUOTIENT: lambda parts, _: logic.divide(*parts),
    Kind.AT_MOST: lambda parts, numbers: logic.at_most(parts[0], constant(numbers[0])),
    Kind.EQUAL: lambda parts, numbers: logic.has_value(parts[0], numbers[0]),
    Kind.NOT: lambda parts, _: logic.negate(parts[0]),
    Kind.AND: lambda parts, _: logic.every(parts),
}


class Substitution:
    """All at once. The result is right wherever each new term is within its variable's bounds."""

    def __init__(self, pairs: Mapping[Term, Term] | Iterable[tuple[Term, Term]]) -> None:
        self._done = {
            old: new for old, new in dict(pairs).items() if old is not new and old.support
        }
        self._given, self.changes = len(self._done), support_of(self._done)

    @property
    def work(self) -> int:
        """The terms that it has rebuilt so far."""
        return len(self._done) - self._given

    @classmethod
    def of_values(cls, variables: Iterable[Term], values: Iterable[int]) -> "Substitution":
        return cls(zip(variables, map(constant, values), strict=True))

    def __call__(self, root: Term) -> Term:
        done, changes = self._done, self.changes
        stack = [root] if root.support & changes else []
        while stack:
            term = stack[-1]
            if term in done:
                stack.pop()
                continue
            parts = self._needed(term) if term.kind in (Kind.IF, Kind.PICK) else term.parts
            if missing := [part for part in parts if part.support & changes and part not in done]:
                stack += missing
            elif parts is term.parts:
                new = tuple([done.get(part, part) for part in parts])
                done[term] = term if new == parts else _REBUILD[term.kind](new, term.numbers)
            else:
                done[term] = done.get(parts[0], parts[0])
        return done.get(root, root)

    def _needed(self, choice: Term) -> tuple[Term, ...]:
        """First the selector; then, if it is constant, only the option that it picks."""
        selector = choice.parts[0]
        if selector.support & self.changes and selector not in self._done:
            return (selector,)
        selector = self._done.get(selector, selector)
        if selector.kind is not Kind.CONSTANT:
            return choice.parts
        if choice.kind is Kind.IF:
            return (choice.parts[1 if selector.low else 2],)
        return (choice.parts[1 + max(0, min(selector.low, len(choice.parts) - 2))],)
