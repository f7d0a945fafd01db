"""Bounding work by counting it, so that a result never depends on the machine or its load."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from verify.engines.smt.smtlib import Answer, solve
from verify.engines.smt.terms import Term

Values = dict[Term, int]
PER_QUESTION, PER_TERM = 30_000, 150
"""What our own work is charged, so that the budget bounds it too."""


class OutOfBudget(Exception):
    pass


@dataclass
class SolverBudget:
    """In Z3's `rlimit` units, which count steps and not time."""

    left: int

    def charge(self, units: int) -> None:
        self.left -= units
        if self.left <= 0:
            raise OutOfBudget

    @contextmanager
    def share(self, one_in: int) -> Iterator["SolverBudget"]:
        """A part of what is left, for work that is given up if it takes more."""
        part = SolverBudget(self.left // one_in)
        self.left -= part.left
        with suppress(OutOfBudget):
            yield part
        self.left += part.left

    def solve(
        self,
        facts: Sequence[Term],
        most: int | None = None,
        opaque: Sequence[Term] = (),
        wants_values: bool = True,
    ) -> Answer:
        self.charge(PER_QUESTION)
        answer = solve(facts, min(self.left, most or self.left), opaque, wants_values)
        self.left -= answer.spent
        return answer

    def example(self, facts: Sequence[Term]) -> Values | None:
        """Values under which the facts hold, or None if there are none."""
        answer = self.solve(facts)
        if answer.values is None and not answer.impossible:
            raise OutOfBudget
        return answer.values
