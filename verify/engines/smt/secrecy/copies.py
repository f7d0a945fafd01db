"""Two states that look the same to a seat, as substitutions into terms about one state."""

import copy
import itertools
import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Self

from verify.engines.smt.logic import at_most, both, has_value
from verify.engines.smt.secrecy.sight import Copy, Sight, agree
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.system import System
from verify.engines.smt.terms import ZERO, Kind, Term, constant, spread, subtract, total, variable
from verify.model.structure import RowOf

MOST_CASES = 64


def twin(system: System, term: Term) -> Term:
    """The second copy's variable."""
    if not term.support:
        return term
    return variable(system.first_unused + term.numbers[0], term.low, term.high, term.is_count)


def steps_of(sight: Sight) -> list[int | None]:
    """The values of `step`, or just None if the seat may not see it."""
    step = sight.system.step
    is_open = step.support and not any(step in sight.cells[spot] for spot in sight.covered)
    return [*range(step.low, step.high + 1)] if is_open else [None]


class Copies:
    """What the seat sees is one term in both, so that most goals hold by their form alone."""

    def __init__(self, sight: Sight, step: int | None, known: Collection[str]) -> None:
        system = self.system = sight.system
        apart = [spot for spot in sight.covered if spot.name not in known]
        self._fixed = {system.outcome: ZERO} | (
            {} if step is None else {system.step: constant(step)}
        )
        self._hidden: dict[Term, Term] = {}
        self.facts: list[Term] = []
        for spot in apart:
            cells = sight.cells[spot][isinstance(spot.part, RowOf) :]  # A length is public.
            self._hidden |= {cell: twin(system, cell) for cell in cells}
            for *others, last in sight.by_back(spot):
                # The last count makes up the size, so that sizes cancel.
                rest = subtract(
                    total([*others, last]), total(map(self._hidden.__getitem__, others))
                )
                self.facts += (at_most(ZERO, rest), at_most(rest, constant(last.high)))
                self._hidden[last] = rest
        self.first, self.second = Substitution(self._fixed), self.with_own(())
        self.facts += (sight.alike(spot, self.first, self.second) for spot in apart)
        self.facts.append(agree(sight.is_seen.values(), self.first, self.second))
        self.facts += (agree(sight.knowable[name], self.first, self.second) for name in known)
        self.facts += map(self.in_both, system.trusted)

    def in_both(self, term: Term) -> Term:
        return both(self.first(term), self.second(term))

    def with_own(
        self, arguments: Iterable[Term], unified: Copy = lambda term: term
    ) -> Substitution:
        """The second copy, where its move may have other arguments."""
        own = self._hidden | {code: twin(self.system, code) for code in arguments}
        return Substitution(self._fixed | {old: unified(new) for old, new in own.items()})

    def cases(self, selectors: Sequence[Term]) -> Iterator[Self]:
        """One for each value of some variables that both share."""
        free = [one for one in selectors if one not in self._fixed]
        while math.prod(one.high - one.low + 1 for one in free) > MOST_CASES:
            free.remove(max(free, key=lambda one: one.high - one.low))
        for values in itertools.product(*(range(one.low, one.high + 1) for one in free)):
            case, chosen = copy.copy(self), dict(zip(free, values, strict=True))
            case.facts = [*self.facts, *itertools.starmap(has_value, chosen.items())]
            case._fixed = self._fixed | {one: constant(value) for one, value in chosen.items()}
            case.first, case.second = Substitution(case._fixed), case.with_own(())
            yield case


def unifier(equalities: Iterable[tuple[Term, Term]]) -> Substitution:
    """Puts our term for theirs, so that what is worked out from a revealed value is one term."""
    found = {}
    for ours, theirs in equalities:
        factors, offset = spread(((ours, 1), (theirs, -1)))
        if not offset and sorted(factors.values()) == [-1, 1]:
            theirs, ours = sorted(factors, key=factors.__getitem__)
        is_plain = theirs.kind is not Kind.SUM and theirs.is_truth == ours.is_truth
        if is_plain and theirs.low <= ours.low and ours.high <= theirs.high:
            found[theirs] = ours
    return Substitution(found)
