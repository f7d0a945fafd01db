"""Proving with Z3 that no game reaches a goal, or that a number stays below a bound.

The model's properties are first taken on trust, to see which of them would help. Only those are
then proved, so a question that Z3 cannot settle costs little.
"""

import functools
from collections.abc import Callable, Sequence

from verify.compiler.ir.nodes import Function
from verify.engines.reference.engine import Engine
from verify.engines.reference.narration import listed
from verify.engines.smt.bounded import Bounded, bounded
from verify.engines.smt.budget import OutOfBudget, SolverBudget
from verify.engines.smt.claims import Claim, claim_of
from verify.engines.smt.decide import counterexample, open_goals
from verify.engines.smt.logic import at_most, implies
from verify.engines.smt.prover import DEFAULT, Prover
from verify.engines.smt.terms import TRUE, constant
from verify.engines.validation.validate import validate_translation
from verify.graph.explore import Origin
from verify.language.claims import ClaimKind
from verify.model.members import Property
from verify.search.effort import Effort

QUESTION = 3_000_000
"""What one question may cost, in Z3's `rlimit` units."""
UNITS_PER_SECOND = 2_000_000
"""A rough rate, to keep one proof from running far past a time-out."""
UNROLLING = 8_000_000
"""For bounded model checking."""
HIGHEST_BOUND = 2**31

Test = Callable[[Sequence[Property]], bool]


def unrolled(origin: Origin, goal: Property, most_moves: int, effort: Effort) -> Bounded:
    """A shortest game of at most so many moves, or how many moves are too few."""
    setup = origin.engine.setup
    if not goal.covers(setup.readings):
        return Bounded(-1)  # Z3 would look only within the property's scope, and so at no game.
    effort.progress("Solving", 0, None)
    return bounded(
        origin.engine.shape,
        goal,
        most_moves,
        readings=setup.readings,
        unknowns=setup.unknowns,
        start=origin.state,
        budget=UNROLLING * (1 if len(effort.budget.engines) > 1 else 10),
        stop=lambda: not effort.has_time(),
    )


class Proofs:
    """Within one setup. Each method gives the evidence in words, if it succeeds."""

    def __init__(self, engine: Engine, effort: Effort) -> None:
        setup, self.effort = engine.setup, effort
        left = effort.seconds_left
        units = DEFAULT if left is None else min(DEFAULT, int(left * UNITS_PER_SECOND))
        self.prover = Prover(engine.shape, units, setup.readings, setup.unknowns)
        self.system = self.prover.system
        self.hopes = [
            one
            for one in self.prover.assumable
            if one.covers(setup.readings) and one.kind is not ClaimKind.TERMINATES
        ]
        """The properties that have not failed to be proved."""

    def never(self, goal: Property) -> str | None:
        """That a `possible` property has no witness, or that another has no violation."""
        self.effort.progress("Proving", 0, None)
        if not goal.is_goal:
            return (
                f"Z3 proves {goal.id}" if goal in self.hopes and self._are_proved([goal]) else None
            )
        if reason := self._prove(claim_of(self.system, goal)):
            validate_translation(self.system.shape, [goal])
        return reason

    def bound(self, number: Function, lowest: int) -> tuple[int, str] | None:
        """A bound on the number in all states, as near to `lowest` as can be proved."""
        self.effort.progress("Proving", 0, None)
        run = self.system.run(number)
        [value] = run.results

        def within(bound: int) -> Claim:
            invariant = implies(run.safe, at_most(value, constant(bound)))
            return Claim(invariant=invariant, trusted=run.trusted)

        def is_likely(bound: int) -> bool:
            return self._follows(within(bound), self.hopes)

        low, high = lowest, min(value.high, HIGHEST_BOUND)
        if self._is_inductive(within(lowest), self.hopes):
            high = lowest
        elif high <= lowest or not is_likely(high - 1):
            low = high
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if is_likely(middle) else (middle + 1, high)
        if high < value.high and (reason := self._prove(within(high))):
            return high, reason
        return (value.high, "the declared ranges allow no more") if value.high < 2**62 else None

    def _prove(self, claim: Claim) -> str | None:
        for method in (self._follows, self._is_inductive):
            holds: Test = functools.partial(method, claim)
            while holds(self.hopes):
                needed = fewest(holds, [], self.hopes)
                if self._are_proved(needed):
                    ids = listed(one.id for one in needed)
                    return "Z3 proves it" + (f" from {ids}, proved first" if needed else "")
        return None

    def _are_proved(self, lemmas: Sequence[Property]) -> bool:
        for lemma in lemmas:
            if not self.effort.has_time() or not self.prover.attempt(lemma.id).proved:
                self.hopes.remove(lemma)
                return False
        proved = [
            self.prover.properties[id] for id, it in self.prover.attempts.items() if it.proved
        ]
        validate_translation(self.system.shape, proved)
        return True

    def _follows(self, claim: Claim, lemmas: Sequence[Property]) -> bool:
        """Whether the lemmas imply it in any state, with no look at the moves."""
        if claim.steps or not self.effort.has_time():
            return False
        facts = [*self.prover.induction(TRUE, lemmas).in_any_state(), *claim.trusted]
        try:
            goals = open_goals(claim.invariant, facts)
            return counterexample(goals, facts, SolverBudget(QUESTION)) is None
        except OutOfBudget:
            return False

    def _is_inductive(self, claim: Claim, lemmas: Sequence[Property]) -> bool:
        if not self.effort.has_time():
            return False
        return self.prover.induction(TRUE, lemmas).failure(claim, SolverBudget(QUESTION)) is None


def fewest(holds: Test, kept: list[Property], others: Sequence[Property]) -> list[Property]:
    """Some of `others` with which, beside `kept`, the test passes. It does with all of them."""
    if not others or holds(kept):
        return []
    if len(others) == 1:
        return list(others)
    early, late = others[: len(others) // 2], others[len(others) // 2 :]
    of_late = fewest(holds, [*kept, *early], late)
    return fewest(holds, [*kept, *of_late], early) + of_late
