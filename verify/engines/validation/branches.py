"""Finding inputs that take each branch of a function, each entry of a table, and each fault."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from verify.compiler.ir import nodes as ir
from verify.engines.smt.budget import PER_TERM, OutOfBudget, SolverBudget
from verify.engines.smt.evaluate import Evaluation
from verify.engines.smt.execute import Execution
from verify.engines.smt.logic import at_most, both, every, negate, some
from verify.engines.smt.terms import FALSE, ONE, Term, below, constant, support_of
from verify.engines.validation.points import Inputs, Points
from verify.support.errors import Location

QUESTION, WHERE_TRUE, FUNCTION = 500_000, 400_000, 5_000_000
"""What one question, the first try of a property, and one function may cost, in `rlimit` units."""
ANY_POINTS = 4
"""Taken whatever they reach, since a wrong translation may lack a branch."""


@dataclass
class Site:
    """A mark or a check. In a loop it is reached several times, each with a value."""

    where: Location
    visits: list[tuple[Term, Term]]
    example: Points | None = None

    def __post_init__(self) -> None:
        self.missing = {n for _, value in self.visits for n in range(value.low, value.high + 1)}

    def gives_more(self) -> Term:
        runs = itertools.groupby(enumerate(sorted(self.missing)), lambda pair: pair[1] - pair[0])
        spans = [(constant(run[0][1]), constant(run[-1][1])) for run in (list(r) for _, r in runs)]

        def is_missing(value: Term) -> Term:
            return some(both(at_most(low, value), at_most(value, high)) for low, high in spans)

        return some(both(reached, is_missing(value)) for reached, value in self.visits)


class Branches:
    """Played and random inputs take most branches. Z3 finds the rest, or shows that none does."""

    def __init__(self, inputs: Inputs, run: Execution, given: Term, is_claim: bool) -> None:
        self.inputs, self.trusted = inputs, run.trusted
        self.taken = 0
        self._batches = [Evaluation(one, inputs.columns) for one in (inputs.played, inputs.random)]
        self._points = [p for b in self._batches for p in b.points[b(given) != 0][:ANY_POINTS]]
        marks, budget = _marks(run), SolverBudget(FUNCTION)
        # A proof rests on where a property is true, so that is where it is tried first.
        if is_claim:
            self._cover(marks, both(given, run.holds), SolverBudget(WHERE_TRUE))
        undecided = self._cover(marks, both(given, run.safe), budget)
        undecided += self._cover(list(_checks(run)), given, budget)
        self.undecided = sorted({site.where for site in undecided})

    @property
    def points(self) -> Points:
        shaped = np.array(self._points, np.int64).reshape(-1, len(self.inputs.columns))
        return shaped[sorted({row.tobytes(): at for at, row in enumerate(shaped)}.values())]

    def _cover(self, sites: Sequence[Site], given: Term, budget: SolverBudget) -> list[Site]:
        """Gives the sites on which Z3 gave up."""
        for batch in self._batches:
            self._take(batch, sites, given)
        self._vary(sites, given)
        undecided, waiting = list[Site](), [(sites, False)]
        while waiting:
            group, is_exact = waiting.pop()
            group = [site for site in group if site.missing]
            question = both(given, some(site.gives_more() for site in group))
            if question is FALSE:
                continue
            if budget.left <= 0:
                undecided += group
                continue
            facts = [question, *self.trusted]
            facts += self.inputs.facts(support_of(facts), is_exact)
            try:
                budget.charge(PER_TERM * sum(1 for _ in below(facts)) // 8)
                answer = budget.solve(facts, QUESTION)
            except OutOfBudget:
                undecided += group
                continue
            if answer.values is not None:
                batch = self._around(self.inputs.points(answer.values, len(self._points)))
                if is_new := self._take(batch, sites, given):
                    self._vary(sites, given)
                if is_new or not is_exact:
                    waiting.append((group, not is_new))
                    continue
            if not answer.impossible and len(group) > 1:
                waiting += [(group[::2], False), (group[1::2], False)]
            elif not answer.impossible:
                undecided += group
        return undecided

    def _vary(self, sites: Sequence[Site], given: Term) -> None:
        """An input that takes one entry of a table is near those that take the others."""
        while True:
            tables = [site for site in sites if len(site.missing) > 1]
            examples = [site.example for site in tables if site.example is not None]
            if not examples or not self._take(self._around(examples), sites, given):
                return

    def _around(self, points: Sequence[Points]) -> Evaluation:
        return Evaluation(self.inputs.around(points, len(self._points)), self.inputs.columns)

    def _take(self, batch: Evaluation, sites: Sequence[Site], given: Term) -> bool:
        """Keep the first point for each value that was missing, and say if there was any."""
        before = self.taken
        if (fits := batch(given)).any():
            for site in sites:
                for reached, value in site.visits:
                    if site.missing and len(rows := np.flatnonzero(fits & batch(reached))):
                        values, firsts = np.unique(batch(value)[rows], return_index=True)
                        for number, row in zip(values.tolist(), rows[firsts], strict=True):
                            if number in site.missing:
                                site.missing.remove(number)
                                site.example = batch.points[row].copy()
                                self._points.append(site.example)
                                self.taken += 1
        return self.taken > before


def _marks(run: Execution) -> list[Site]:
    visits: dict[ir.Mark, dict[tuple[Term, Term], None]] = {}
    for reached, value, mark in run.visits:
        if reached is not FALSE:
            visits.setdefault(mark, {})[reached, value] = None
    sites = {tuple(ways): mark.where for mark, ways in reversed(visits.items())}
    return [Site(where, list(ways)) for ways, where in sites.items()]


def _checks(run: Execution) -> Iterator[Site]:
    """Each check as the first that fails."""
    for check in dict.fromkeys(hazard.check for hazard in run.hazards):
        earlier = itertools.takewhile(lambda one: one.check is not check, run.hazards)  # noqa: B023
        fails = negate(every(one.avoided for one in run.hazards if one.check is check))
        yield Site(check.where, [(both(fails, *(one.avoided for one in earlier)), ONE)])
