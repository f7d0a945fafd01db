"""Proving goals that speak only of how many cards lie in each zone, without the kinds."""

import functools
from collections.abc import Sequence

from verify.engines.smt.amounts import Amounts
from verify.engines.smt.budget import SolverBudget
from verify.engines.smt.decide import counterexample, without_cases
from verify.engines.smt.grouping import regroup
from verify.engines.smt.logic import at_most
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.system import System, Transition
from verify.engines.smt.terms import ZERO, Term, subtract, support_of, total, variable

SIZE_VARIABLES = 4
"""Their numbers start at this multiple of `first_unused`, past all others."""


class _Sizes:
    """Writes a zone's last count as its size less the others, so that a sum of all is the size."""

    def __init__(self, system: System) -> None:
        counted = list(map(Amounts(system).cells, system.of_many_kinds))
        self.sums, self.counts = list(map(total, counted)), support_of(map(total, counted))
        self.last = {
            counts[-1]: subtract(
                variable(SIZE_VARIABLES * system.first_unused + n, 0, whole.high, True),
                total(counts[:-1]),
            )
            for n, (counts, whole) in enumerate(zip(counted, self.sums, strict=True))
        }


_sizes_of = functools.lru_cache(maxsize=4)(_Sizes)


def without_sizes(
    system: System,
    goals: Sequence[Term],
    facts: Sequence[Term],
    budget: SolverBudget,
    step: Transition | None = None,
) -> list[Term]:
    """The goals that are left. With a `step`, they speak of the state after it has completed."""
    sizes = _sizes_of(system)
    if not support_of(goals) & support_of(sizes.last):
        return list(goals)
    by_size = Substitution(sizes.last)
    plain = {goal: it for goal in goals if not (it := by_size(goal)).support & sizes.counts}
    if not plain:
        return list(goals)
    later = [at_most(ZERO, regroup(step.after(one))) for one in sizes.sums] if step else []
    known = [it for it in map(by_size, [*facts, *later]) if not it.support & sizes.counts]
    with budget.share(4) as share:
        left = without_cases(step.selectors if step else (), list(plain.values()), known, share)
        if counterexample(left, known, share) is None:
            return [goal for goal in goals if goal not in plain]
    return list(goals)
