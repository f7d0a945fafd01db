"""Proving a model's properties at one shape, for all readings and unknowns."""

import copy
import itertools
import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from verify.compiler.lowering.lower import lower_property
from verify.engines.reference.playout import Dice
from verify.engines.smt.attempt import Attempt, Reason
from verify.engines.smt.budget import OutOfBudget, SolverBudget
from verify.engines.smt.candidate_lemmas import Guesser
from verify.engines.smt.claims import Claim, claim_of
from verify.engines.smt.explanation import explain, lemma_to_paste
from verify.engines.smt.faults import claim_against
from verify.engines.smt.induction import Induction
from verify.engines.smt.lemmas import missing, strengthen
from verify.engines.smt.logic import both
from verify.engines.smt.secrecy.proof import SecrecyProof
from verify.engines.smt.system import system_of
from verify.engines.smt.termination import prove_ending, prove_stopping
from verify.engines.smt.terms import TRUE, Term
from verify.language.built_in import NO_LOOP, SECRECY
from verify.language.claims import ClaimKind, Evidence
from verify.language.faults import FaultKind
from verify.language.sheet import Question
from verify.model.members import Property
from verify.model.model import Shape
from verify.support.errors import look_up

__all__ = ["DEFAULT", "Attempt", "Prover", "Reason", "prove"]

DEFAULT = 100_000_000
"""What one property may cost, in Z3's `rlimit` units."""
SAMPLED_GAMES = 200


def prove(
    shape: Shape,
    wanted: Collection[str] | None = None,
    budget: int = DEFAULT,
    *,
    readings: Mapping[str, str] | None = None,
    unknowns: Mapping[str, Sequence[int]] | None = None,
    is_refuted: Callable[[str], bool] = lambda _: False,
) -> dict[str, Attempt]:
    """By id: the wanted properties and those that they use; by default all that must hold.

    The given readings and unknowns are fixed. The proofs cover every value of the others.
    `is_refuted` may save the longer tries at a property about hidden information.
    """
    prover = Prover(shape, budget, readings, unknowns)
    prover.is_refuted = is_refuted
    for name in prover.provable if wanted is None else wanted:
        prover.attempt(name)
    tried = (name for name in (*prover.provable, *SECRECY, NO_LOOP) if name in prover.attempts)
    return {name: prover.attempts[name] for name in tried}


class Prover:
    """Tries each property at most once, and only when asked."""

    def __init__(
        self,
        shape: Shape,
        budget: int = DEFAULT,
        readings: Mapping[str, str] | None = None,
        unknowns: Mapping[str, Sequence[int]] | None = None,
    ) -> None:
        self.system, self.budget = system_of(shape), budget
        self.readings, self.unknowns = readings or {}, unknowns or {}
        self.pinned = self.system.under(self.readings, self.unknowns)
        self.properties = {id: one for id, one in shape.model.properties.items() if not one.is_goal}
        self.provable: dict[str, Property | FaultKind] = {**self.properties}
        self.provable |= {kind.value: kind for kind in FaultKind}
        self.attempts: dict[str, Attempt] = {}
        self.is_refuted: Callable[[str], bool] = lambda _: False
        self._starts: dict[Term, bool] = {}
        self._guessers: dict[tuple[Question, ...], Guesser] = {}

    def attempt(self, name: str) -> Attempt:
        if name == NO_LOOP and name not in self.attempts:
            self.attempts[name] = self._no_loop()
        elif name in SECRECY and name not in self.attempts:
            self.attempts[name] = self._secrecy(name)
        elif name not in self.attempts:
            one = look_up("property", name, self.provable)
            lemmas = self.proved(_used(one) if isinstance(one, Property) else self.assumable)
            began = time.process_time()
            try:
                if isinstance(one, Property):
                    attempt = self._property(one, lemmas)
                else:
                    attempt = self._built_in(one, lemmas)
            except OutOfBudget:
                attempt = Attempt(False, reason=Reason.BUDGET)
            self.attempts[name] = replace(attempt, seconds=time.process_time() - began)
        return self.attempts[name]

    def holds(self, one: Property, proved: Collection[str]) -> bool:
        """Whether any property can be proved, from those of the model that are known to be."""
        lemmas = [lemma for id, lemma in self.properties.items() if id in proved]
        claim = claim_of(self.system, one)
        try:
            return self._establish(one, claim, self.induction(claim.scope, lemmas), True).proved
        except OutOfBudget:
            return False

    @property
    def assumable(self) -> list[Property]:
        """The properties that are meant to be proved, and so are worth trying as lemmas."""
        return [one for one in self.properties.values() if one.needs is Evidence.PROVED]

    def proved(self, properties: Iterable[Property]) -> list[Property]:
        return [one for one in properties if self.attempt(one.id).proved]

    def induction(self, scope: Term, lemmas: Iterable[Property]) -> Induction:
        claims = [claim_of(self.system, one) for one in lemmas]
        return Induction(self.system, both(scope, self.pinned), claims)

    def _property(self, one: Property, lemmas: list[Property]) -> Attempt:
        claim = claim_of(self.system, one)
        if not self._can_start(claim.scope):
            return Attempt(False, reason=Reason.NO_START)
        unproved = [used.id for used in _used(one) if used not in lemmas]
        # The box cannot name its lemmas, nor a property the box, so they come before any guess.
        unnamed = (it.is_lemma if one.is_built_in else it.is_built_in for it in self.assumable)
        has_lemmas = any(unnamed)
        may_guess = not (unproved or has_lemmas)
        attempt = self._establish(one, claim, self.induction(claim.scope, lemmas), may_guess)
        may_help = attempt.reason is Reason.INDUCTION and not unproved
        may_help = may_help and ((one.is_built_in and has_lemmas) or not self._is_broken(one))
        more = [it for it in self._helpers(one) if it not in lemmas] if may_help else []
        if more or (may_help and has_lemmas):
            again = self._establish(one, claim, self.induction(claim.scope, [*lemmas, *more]), True)
            attempt = attempt if again.reason is Reason.BUDGET else again
            if more and has_lemmas and again.reason is Reason.BUDGET and not one.is_built_in:
                # The box makes each question larger, so guesses may get further without it.
                last = self._establish(one, claim, self.induction(claim.scope, lemmas), True)
                attempt = last if last.proved else attempt
        if unproved and not attempt.proved and not attempt.is_counterexample:
            hint = f"not proved: {', '.join(unproved)}"
            return replace(attempt, reason=Reason.LEMMA, step=None, hint=hint)
        return attempt

    def _helpers(self, one: Property) -> list[Property]:
        """What a proof may assume unasked: the box's conservation, and the lemmas above it.

        The box comes first, and so gets those lemmas that can be proved without it.
        """
        if one.is_built_in:
            apart = copy.copy(self)
            apart.attempts = {id: it for id, it in self.attempts.items() if it.proved}
            apart.attempts[one.id] = Attempt(False)
            lemmas = apart.proved(it for it in self.assumable if it.is_lemma and not it.unless)
            self.attempts |= {it.id: apart.attempts[it.id] for it in lemmas}
            return lemmas
        above = itertools.takewhile(lambda it: it is not one, self.properties.values())
        fitting = (it for it in above if set(it.unless) <= set(one.unless))
        return self.proved(it for it in fitting if it.is_lemma or it.is_built_in)

    def _is_broken(self, one: Property) -> bool:
        return self._guesser(one.unless).has_seen_broken(one)

    def _built_in(self, kind: FaultKind, lemmas: list[Property]) -> Attempt:
        induction = self.induction(TRUE, lemmas)
        if kind is not FaultKind.ENDLESS_STEPS:
            return self._establish(kind, claim_against(self.system, kind), induction, True)
        measured = (one for one in lemmas if one.kind is ClaimKind.TERMINATES)
        runs = (self.system.run(lower_property(self.system.program, one)) for one in measured)
        measures = [number for run in runs for number in run.results]
        return prove_stopping(induction, measures, SolverBudget(self.budget))

    def _no_loop(self) -> Attempt:
        induction, began = self.induction(TRUE, self.proved(self.assumable)), time.process_time()
        attempt = prove_ending(induction, SolverBudget(self.budget // 8))
        return replace(attempt, seconds=time.process_time() - began)

    def _secrecy(self, id: str) -> Attempt:
        """Most need no lemma, so none is proved for them until one may help."""
        began, budget = time.process_time(), SolverBudget(self.budget)
        attempt = SecrecyProof(self.induction(TRUE, ()), budget).attempt(id)
        seconds = time.process_time() - began
        if attempt.reason is Reason.INDUCTION and not self.is_refuted(id):
            induction, began = (
                self.induction(TRUE, self.proved(self.assumable)),
                time.process_time(),
            )
            proof = SecrecyProof(induction, SolverBudget(budget.left // 2), self._guesser(()))
            again = proof.attempt(id)
            attempt = attempt if again.reason is Reason.BUDGET else again
            seconds += time.process_time() - began
        return replace(attempt, seconds=seconds)

    def _establish(
        self, one: Property | FaultKind, claim: Claim, induction: Induction, may_guess: bool
    ) -> Attempt:
        budget = SolverBudget(self.budget)
        if (failure := induction.failure(claim, budget)) is None:
            return Attempt(True)
        advice = ""
        if may_guess and failure.transition and failure.values is not None:
            guesser = self._guesser(one.unless if isinstance(one, Property) else ())
            if not guesser.has_seen_broken(one):
                share = SolverBudget(budget.left // (2 if isinstance(one, FaultKind) else 8))
                if (found := strengthen(induction, claim, failure, guesser, share)) is not None:
                    return Attempt(True, lemmas=tuple(found))
                advice = lemma_to_paste(
                    self.system, one, missing(induction, claim, failure, guesser)
                )
        attempt = explain(self.system, claim, failure, isinstance(one, FaultKind))
        return replace(attempt, hint="\n".join(filter(None, [attempt.hint, advice])))

    def _guesser(self, unless: tuple[Question, ...]) -> Guesser:
        if unless not in self._guessers:
            shape, scope = self.system.shape, (self.readings, self.unknowns, unless)
            drawn = (shape.draw_setup(Dice(1, n).between, *scope) for n in range(SAMPLED_GAMES))
            self._guessers[unless] = Guesser(self.system, filter(shape.allows, drawn))
        return self._guessers[unless]

    def _can_start(self, scope: Term) -> bool:
        """Whether any game in the scope exists. If none did, anything could be proved."""
        if scope not in self._starts:
            facts = [*self.system.allowed, scope, self.pinned, self.system.set_up.safe]
            self._starts[scope] = SolverBudget(self.budget).example(facts) is not None
        return self._starts[scope]


def _used(one: Property) -> list[Property]:
    """Its lemmas, theirs too."""
    found = list(one.using)
    for used in found:
        found += [other for other in used.using if other not in found]
    return found
