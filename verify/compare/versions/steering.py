"""Looking for a game that breaks an obligation which could not be proved."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial

from verify.compare.versions.cases import Case
from verify.compare.versions.functions import cost, for_some, free_variables
from verify.compare.versions.obligations import Obligation, Sameness
from verify.compare.versions.parting import SideBySide, Witness
from verify.compiler.ir.nodes import Function
from verify.engines.native.watches import Truth
from verify.engines.smt.bounded import Games
from verify.engines.smt.budget import OutOfBudget, SolverBudget, Values
from verify.engines.smt.logic import every, has_value, negate
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.terms import TRUE, Kind, Term, below
from verify.graph.explore import Origin
from verify.results.engine_names import GUIDED
from verify.search.distance import Distances
from verify.search.effort import Effort
from verify.search.guided import Climber
from verify.search.schedule import CLIMBERS
from verify.support.errors import NumberTooLarge

QUESTIONS = 20_000_000
"""What Z3 may spend on one target, in `rlimit` units."""
MOST_WATCHED, MOST_STEERED = 100_000, 3_000
"""Operations for each step."""
SHRINKING_MOVES = 300_000
FALSE_HITS = 4
"""A step may differ in what the next one undoes. After so many such games a search gives up."""
MOST_UNROLLED = 60


class Target:
    def __init__(self, sameness: Sameness, obligation: Obligation) -> None:
        self.sameness, self.obligation = sameness, obligation
        self.case, self.system, self.broken = sameness.case, sameness.ours, obligation.broken
        self._climbers: dict[Case, list[Climber]] = {}
        self._streams, self._false_hits = itertools.count(), 0
        self._distance = cache(self._distance_under)

    @cached_property
    def watch(self) -> Truth | None:
        """None if it is too large."""
        if cost(self.system, self.broken) > MOST_WATCHED:
            return None
        return Truth(for_some(self.system, self.broken), every_step=True)

    @cached_property
    def nearest(self) -> Case | None:
        """The setup under which some state breaks it, with as much as can be left as usual."""
        system, usual, budget = self.system, self.case.ours, SolverBudget(QUESTIONS)
        facts = [self.broken, self.sameness.scope, *system.allowed]
        kept = [system.under({id: usual.readings[id]}, {}) for id in self.case.questions]
        kept += [system.under({}, {id: usual.unknowns[id]}) for id in self.case.unknowns]
        with suppress(OutOfBudget):
            if kept and budget.example([*facts, *kept]) is None:
                for one in kept:
                    is_idle = not one.support & self.broken.support
                    facts += [one] * (is_idle or budget.example([*facts, one]) is not None)
                values = budget.example(facts)
                return None if values is None else self.case.at(system.setup_in(values))
        return self.case.at(usual)

    def climb(self, case: Case, moves: int, seed: int, effort: Effort) -> Witness | None:
        """Go on with the guided search under one setup."""
        if not self.watch or self.obligation.is_of_set_up:
            return None
        both, until = SideBySide(case), effort.moves + moves
        climbers, origin = self._climbers.setdefault(case, []), Origin(both.ours)
        climber = partial(Climber, origin, self._distance(case), [self.watch], seed=seed)
        with suppress(NumberTooLarge):  # The terms take every branch, which the rules do not.
            while self._false_hits < FALSE_HITS and effort.moves < until:
                while len(climbers) < CLIMBERS:
                    climbers.append(climber(stream=next(self._streams), every_step=True))
                if not (hit := effort.climb(climbers, until - effort.moves, GUIDED)):
                    break
                climbers.remove(hit)
                hit.shrink(long := hit.actions, SHRINKING_MOVES)
                if found := both.follow(hit.actions, True) or both.follow(long, True):
                    return found
                self._false_hits += 1
        return None

    def unroll(self, budget: int) -> Witness | None:
        """Bounded model checking, under all setups of the case at once."""
        system, claim = self.system, self.obligation.claim
        games = Games(system, claim, system.pins(*self.case.fixed), SolverBudget(budget), bool)
        with suppress(OutOfBudget):
            for moves in range(MOST_UNROLLED):
                values = games.example(games.move_on() if moves else games.begin(None))
                if values is not None and (case := self.case.at(system.setup_in(values))):
                    return SideBySide(case).follow(games.actions(values), True)
                if not games.resting:
                    break
        return None

    def _distance_under(self, case: Case) -> Function | None:
        """From what has to be true for it to break, whatever step the game is at.

        The obligation itself would not do: two sums are equal, or not, with nothing in between.
        """
        system, budget = self.system, SolverBudget(QUESTIONS)
        pins = system.pins(case.ours.readings, case.ours.unknowns)
        broken = Substitution.of_values(pins, pins.values())(self.broken)
        try:
            if (values := budget.example([broken])) is None:
                return None
            fixed = [system.step] * (system.step in values)
            if cost(system, broken) > 10 * MOST_STEERED:
                fixed += free_variables(system, broken)
            broken = Substitution.of_values(fixed, map(values.__getitem__, fixed))(broken)
            needed = list(_necessary(broken, values, budget))
        except OutOfBudget:
            needed = [broken]
        goal = TRUE
        for one in sorted(needed, key=lambda one: cost(system, one)):
            if cost(system, wider := every([goal, one])) <= MOST_STEERED:
                goal = wider
        code = Distances(system.program)
        return code.function(code.result(for_some(system, goal), (), True))


def _necessary(condition: Term, example: Values, budget: SolverBudget) -> Iterator[Term]:
    """The truths within a condition, or their negations, that follow from it."""
    value = Substitution.of_values(example, example.values())
    truths = (one for one in below([condition]) if one.is_truth and one.support)
    left: Sequence[Term] = [
        has_value(one, value(one).low) for one in truths if one.kind is not Kind.NOT
    ]
    while (other := budget.example([condition, negate(every(left))])) is not None:
        value = Substitution.of_values(other, other.values())
        left = [one for one in left if value(one) is TRUE]
    return (one for one in left if one.kind is not Kind.AND)
