"""Proving a claim: it holds after `set_up`, and no single step breaks it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from verify.engines.smt.budget import OutOfBudget, SolverBudget, Values
from verify.engines.smt.claims import Claim
from verify.engines.smt.decide import (
    clauses,
    counterexample,
    open_goals,
    split,
    without_cases,
)
from verify.engines.smt.logic import both, every
from verify.engines.smt.sizes import without_sizes
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.symmetry import without_like_kinds
from verify.engines.smt.system import System, Transition
from verify.engines.smt.terms import TRUE, Term

SIEVINGS = 3


@dataclass
class FailedInduction:
    """Where a proof stops: in a step, or with none at the start. No `values`: out of budget."""

    transition: Transition | None
    goals: Sequence[Term] = ()
    values: Values | None = None

    @property
    def is_of_a_state(self) -> bool:
        """Whether it has a state from which a step goes wrong, which a lemma could rule out."""
        return self.transition is not None and self.values is not None


class Induction:
    """Proofs within one scope, which assume the lemmas. Those must have been proved."""

    def __init__(self, system: System, scope: Term, lemmas: Iterable[Claim]) -> None:
        self.system, self.scope = system, scope
        self.lemmas = [lemma.assumed_within(scope) for lemma in lemmas]
        self.assumed = tuple(lemma.id for lemma in self.lemmas if lemma.id)
        self.given = split([scope, *(lemma.start for lemma in self.lemmas)])
        self.invariants = [lemma.invariant for lemma in self.lemmas]
        self.trusted = [fact for lemma in self.lemmas for fact in lemma.trusted]
        self._before: dict[Transition, list[Term]] = {}

    def assuming(self, lemma: Claim) -> "Induction":
        return Induction(self.system, self.scope, [*self.lemmas, lemma])

    def before(self, step: Transition) -> list[Term]:
        """What is known when the step is taken."""
        if step not in self._before:
            known = [*split(map(step.before, self.invariants)), *map(step.before, self.trusted)]
            self._before[step] = [*step.begins, *self.given, *known]
        return self._before[step]

    def after(self, step: Transition) -> list[Term]:
        """What else is known once the step has completed."""
        return [*step.completes, *split(step.across(term) for term in self._of_steps(step))]

    def in_any_state(self) -> list[Term]:
        system = self.system
        return [
            *system.allowed,
            *system.trusted,
            *self.given,
            *self.trusted,
            *split(self.invariants),
        ]

    def failure(
        self, claim: Claim, budget: SolverBudget, alongside: Sequence[Term] = ()
    ) -> FailedInduction | None:
        """None if the claim is proved, given that the invariants `alongside` it are proved so too.

        Those are assumed only before a step, which is what lets them prove each other.
        """
        step = None
        try:
            open_part = self._beyond_lemmas(claim, budget)
            if failure := self._start(claim, open_part, budget):
                return failure
            for step in self.system.transitions:
                if failure := self._step(claim, open_part, step, budget, alongside):
                    return failure
        except OutOfBudget:
            return FailedInduction(step)
        return None

    def _beyond_lemmas(self, claim: Claim, budget: SolverBudget) -> Term:
        """The part of the invariant that needs induction, since it is no plain consequence."""
        facts = [*self.in_any_state(), *claim.trusted]
        goals, left = open_goals(claim.invariant, facts), list[Term]()
        with budget.share(2) as share:
            goals = without_sizes(self.system, goals, facts, share)
            for _ in range(SIEVINGS):
                if (values := counterexample(goals, facts, share)) is None:
                    return every(left)
                value = Substitution.of_values(values, values.values())
                left += [goal for goal in goals if value(goal) is not TRUE]
                goals = [goal for goal in goals if value(goal) is TRUE]
        return every([*left, *goals])

    def _start(self, claim: Claim, invariant: Term, budget: SolverBudget) -> FailedInduction | None:
        system = self.system
        facts = [*system.allowed, *clauses(self.scope), *system.set_up.trusted]
        holds = both(claim.start, system.at_start(invariant))
        completed = [*facts, *self.given, *clauses(system.set_up.safe)]
        return _failure(None, claim.set_up, facts, budget) or _failure(
            None, holds, completed, budget
        )

    def _step(
        self,
        claim: Claim,
        invariant: Term,
        step: Transition,
        budget: SolverBudget,
        alongside: Sequence[Term],
    ) -> FailedInduction | None:
        effect = step.before((claim.outlined_effects or claim.effects).get(step.move, TRUE))
        goal = step.across(claim.steps[step.move]) if step.move in claim.steps else TRUE
        if step.after(invariant) is not step.before(invariant):
            goal = both(goal, step.after(invariant))
        if effect is TRUE and goal is TRUE:
            return None
        facts = [*self.before(step), *split(map(step.before, [claim.invariant, *alongside]))]
        facts += [*clauses(step.before(invariant)), *map(step.before, claim.trusted)]
        if failure := _failure(step, effect, facts, budget):
            return failure
        facts += self.after(step)
        if not (goals := open_goals(goal, facts)):
            return None
        facts += map(step.after, claim.trusted)
        facts += map(step.across, claim.trusted_in_steps.get(step.move, ()))

        def afterwards() -> list[Term]:
            known = [*self.invariants, *self.system.trusted, *self.trusted]
            return [*step.definitions, *split(map(step.after, known))]

        goals = without_sizes(self.system, goals, facts, budget, step)
        goals = _narrowed(step, goals, facts, budget)
        values = counterexample(goals, facts, budget, afterwards)
        return None if values is None else FailedInduction(step, goals, values)

    def _of_steps(self, step: Transition) -> list[Term]:
        return [lemma.steps[step.move] for lemma in self.lemmas if step.move in lemma.steps]


def _failure(
    step: Transition | None, goal: Term, facts: Sequence[Term], budget: SolverBudget
) -> FailedInduction | None:
    goals = open_goals(goal, facts)
    goals = _narrowed(step, goals, facts, budget) if step else goals
    values = counterexample(goals, facts, budget, lambda: step.definitions if step else ())
    return None if values is None else FailedInduction(step, goals, values)


def _narrowed(
    step: Transition, goals: Sequence[Term], facts: Sequence[Term], budget: SolverBudget
) -> list[Term]:
    """The goals that are left after the shortcuts for games with many kinds or seats."""
    goals = without_like_kinds(step.system, goals, facts, budget, step.definitions)
    if step.selectors and goals:
        # Facts that count the cards of several zones would use up a quick try.
        zones = step.system.zones
        lean = [it for it in facts if sum(bool(it.support & zone) for zone in zones) < 2]
        goals = without_cases(step.selectors, goals, lean, budget)
        goals = without_cases(step.selectors, goals, [*lean, *step.definitions], budget)
    return goals
