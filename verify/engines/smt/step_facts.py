"""What holds whenever a turn is at a given step: a field at rest, an empty zone, a card to draw.

Sampled games suggest the facts, and those that some step could break are struck out until the rest
prove each other. That is Houdini again, but on all guesses at once, since these are small.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, starmap

import numpy as np
from numpy.typing import NDArray

from verify.engines.smt.amounts import Amount
from verify.engines.smt.budget import SolverBudget
from verify.engines.smt.candidate_lemmas import Guesser
from verify.engines.smt.claims import Claim
from verify.engines.smt.decide import NARROW, open_goals, split
from verify.engines.smt.induction import Induction
from verify.engines.smt.logic import at_most, both, equal, every, has_value, implies, negate
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.system import Transition
from verify.engines.smt.terms import FALSE, TRUE, Kind, Term, constant, support_of

MOST_REASONS = 3
"""A field with more values is no flag, but a card or a number."""


def step_facts(induction: Induction, guesser: Guesser, budget: SolverBudget) -> Claim | None:
    """The facts as one proved claim, if there are any and the budget is enough."""
    system, checked = induction.system, dict[Transition, list[Term]]()
    facts = [one for one in _suggested(guesser) if system.at_start(one) is TRUE]
    with budget.share(1) as share:
        count = -1
        while count != (count := len(facts)):
            for step in system.transitions:
                while checked.get(step) != (known := split(map(step.before, facts))):
                    checked[step] = known
                    given = [*induction.before(step), *step.completes, *known]
                    while broken := _broken(step, facts, given, share):
                        facts = [one for one in facts if one not in broken]
        if facts and induction.failure(claim := Claim(invariant=every(facts)), share) is None:
            return claim
    return None


def _broken(
    step: Transition, facts: Sequence[Term], known: Sequence[Term], budget: SolverBudget
) -> set[Term]:
    """Some of the facts that can be false after the step, if any can."""
    changed = [one for one in facts if step.after(one) is not step.before(one)]
    if not (goals := open_goals(every(map(step.after, changed)), known)):
        return set()
    support = support_of(goals)
    near = [it for it in known if it.support & support or it.support.bit_count() <= NARROW]
    if (values := budget.example([*near, negate(every(goals))])) is None:
        return set()
    value = Substitution.of_values(values, values.values())
    return {one for one in changed if value(step.after(one)) is FALSE}


def _suggested(guesser: Guesser) -> Iterator[Term]:
    system, seen, amounts = guesser.system, guesser.seen, guesser.amounts
    # The size of a zone of many kinds is a long sum, which would slow every question down.
    long_sums = support_of(cell for spot in system.of_many_kinds for cell in amounts.cells(spot))
    small = [it for it in amounts.singles() if not it.term.support & long_sums]
    fields = [it for it in small if it.term.kind is Kind.VARIABLE and "[" not in it.code]
    seats = [it.term for it in fields if it.sort and it.sort.is_seat]
    terms = [*(it.term for it in small), *starmap(equal, combinations(seats, 2))]
    for field, value in _situations(fields, system.step):
        at = both(system.goes_on, has_value(field, value))
        if (states := seen(at) != 0).any():
            for term in (it for it in terms if not it.support & field.support):
                yield from (implies(at, one) for one in _bounds(term, seen(term)[states]))


def _situations(fields: Sequence[Amount], step: Term) -> Iterator[tuple[Term, int]]:
    """Each step, each flag that is set, and each reason that an optional field can name."""
    yield from ((step, value) for value in range(step.low, step.high + 1))
    for term, _, sort in fields:
        if sort and (sort.of is bool or sort.optional) and len(sort.codes) <= MOST_REASONS:
            yield from ((term, value) for value in sort.codes[1:])


def _bounds(amount: Term, seen: NDArray[np.int64]) -> Iterator[Term]:
    if seen.min() == seen.max():
        yield has_value(amount, int(seen[0]))
    if seen.min() > 0 == amount.low and not amount.is_truth:
        yield at_most(constant(1), amount)
