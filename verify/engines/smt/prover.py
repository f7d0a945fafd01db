"""Proving a model's properties at one shape, for all readings and unknowns."""

import copy
import functools
import itertools
import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import IntEnum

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
from verify.engines.smt.step_facts import step_facts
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
STEP_FACTS = "what holds at each step of a turn"


class _Aid(IntEnum):
    """What a failed induction may be mended with."""

    NONE = 0
    STEP_FACTS = 1
    GUESSES = 2


def prove(
    shape: Shape,
    wanted: Collection[str] | None = None,
    budget: int = DEFAULT,
    *,
    readings: Mapping[str, str] | None = None,
    unknowns: Mapping[str, Sequence[int]] | None = None,
    is_refuted: Callable[[str], bool] = lambda _: False,
    known: Collection[str] = (),
) -> dict[str, Attempt]:
    """By id: the wanted properties and those that they use; by default all that must hold.

    The given readings and unknowns are fixed. The proofs cover every value of the others.
    `is_refuted` may save the longer tries at a property about hidden information.
    What is `known` has been proved before, for at least these games.
    """
    prover = Prover(shape, budget, readings, unknowns, is_refuted)
    prover.attempts = dict.fromkeys(known, Attempt(True))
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
        is_refuted: Callable[[str], bool] = lambda _: False,
    ) -> None:
        self.system, self.budget, self.is_refuted = system_of(shape), budget, is_refuted
        self.readings, self.unknowns = readings or {}, unknowns or {}
        self.pinned = self.system.under(self.readings, self.unknowns)
        self.properties = {id: one for id, one in shape.model.properties.items() if not one.is_goal}
        self.provable: dict[str, Property | FaultKind] = {**self.properties}
        self.provable |= {kind.value: kind for kind in FaultKind}
        self.attempts: dict[str, Attempt] = {}
        self._seconds = 0.0
        self._starts: dict[Term, bool] = {}
        self._guessers: dict[tuple[Question, ...], Guesser] = {}

    def attempt(self, name: str) -> Attempt:
        """Its `seconds` leave out those of the lemmas that are proved for it."""
        if name not in self.attempts:
            began, earlier = time.process_time(), self._seconds
            try:
                attempt = self._attempt(name)
            except OutOfBudget:
                attempt = Attempt(False, reason=Reason.BUDGET)
            seconds = time.process_time() - began - (self._seconds - earlier)
            self.attempts[name] = replace(attempt, seconds=seconds)
            self._seconds += seconds
        return self.attempts[name]

    def holds(self, one: Property, proved: Collection[str]) -> bool:
        """Whether any property can be proved, from those of the model that are known to be."""
        lemmas = [lemma for id, lemma in self.properties.items() if id in proved]
        claim = claim_of(self.system, one)
        try:
            return self._establish(one, claim, self.induction(claim.scope, lemmas)).proved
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

    def _attempt(self, name: str) -> Attempt:
        if name == NO_LOOP:
            induction = self._with_all_lemmas()
            return _by(induction, prove_ending(induction, SolverBudget(self.budget // 8)))
        if name in SECRECY:
            return self._secrecy(name)
        one = look_up("property", name, self.provable)
        return self._property(one) if isinstance(one, Property) else self._built_in(one)

    def _property(self, one: Property) -> Attempt:
        claim, lemmas = claim_of(self.system, one), self.proved(_used(one))
        if not self._can_start(claim.scope):
            return Attempt(False, reason=Reason.NO_START)
        induction = self.induction(claim.scope, lemmas)
        if unproved := [used.id for used in _used(one) if used not in lemmas]:
            attempt = self._establish(one, claim, induction, _Aid.NONE)
            if attempt.proved or attempt.is_counterexample:
                return attempt
            hint = f"not proved: {', '.join(unproved)}"
            return replace(attempt, reason=Reason.LEMMA, step=None, hint=hint)
        # The box cannot name its lemmas, nor a property the box, so they come before any guess.
        waits = any(it.is_lemma if one.is_built_in else it.is_built_in for it in self.assumable)
        attempt = self._establish(one, claim, induction, _Aid.NONE if waits else _Aid.GUESSES)
        is_box_with_lemmas = one.is_built_in and waits
        if attempt.reason is Reason.INDUCTION and (is_box_with_lemmas or not self._is_broken(one)):
            more = [it for it in self._helpers(one) if it not in lemmas]
            if more or waits:
                induction = self.induction(claim.scope, [*lemmas, *more])
                return _better(attempt, self._establish(one, claim, induction))
        return attempt

    def _with_all_lemmas(self) -> Induction:
        return self.induction(TRUE, self.proved(self.assumable))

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
            self._seconds = apart._seconds
            return lemmas
        above = itertools.takewhile(lambda it: it is not one, self.properties.values())
        fitting = (it for it in above if set(it.unless) <= set(one.unless))
        return self.proved(it for it in fitting if it.is_lemma or it.is_built_in)

    def _is_broken(self, one: Property | FaultKind) -> bool:
        return self._guesser(one).has_seen_broken(one)

    def _built_in(self, kind: FaultKind) -> Attempt:
        """Few need a property of steps, and without those a proof outlasts more edits."""
        of_states = self.proved(it for it in self.assumable if it.kind is not ClaimKind.ACROSS)
        if any(it.kind is ClaimKind.ACROSS for it in self.assumable):
            with suppress(OutOfBudget):
                first = self._fault(kind, self.induction(TRUE, of_states), _Aid.STEP_FACTS)
                if first.proved:
                    return first
        return self._fault(kind, self._with_all_lemmas(), _Aid.GUESSES)

    def _fault(self, kind: FaultKind, induction: Induction, aid: _Aid) -> Attempt:
        if kind is not FaultKind.ENDLESS_STEPS:
            return self._establish(kind, claim_against(self.system, kind), induction, aid)
        lemmas = (self.properties[id] for id in induction.assumed)
        measured = (one for one in lemmas if one.kind is ClaimKind.TERMINATES)
        runs = (self.system.run(lower_property(self.system.program, one)) for one in measured)
        measures = [number for run in runs for number in run.results]
        return _by(induction, prove_stopping(induction, measures, SolverBudget(self.budget)))

    def _secrecy(self, id: str) -> Attempt:
        """Most need no lemma, so none is proved for them until one may help."""
        budget = SolverBudget(self.budget)
        attempt = SecrecyProof(self.induction(TRUE, ()), budget).attempt(id)
        if attempt.reason is not Reason.INDUCTION or self.is_refuted(id):
            return attempt
        rest = SolverBudget(budget.left // 2)
        proof = SecrecyProof(self._with_all_lemmas(), rest, self._guesser())
        return _better(attempt, _by(proof.induction, proof.attempt(id)))

    def _establish(
        self,
        one: Property | FaultKind,
        claim: Claim,
        induction: Induction,
        aid: _Aid = _Aid.GUESSES,
    ) -> Attempt:
        budget = SolverBudget(self.budget)
        if (failure := induction.failure(claim, budget)) is None:
            return _by(induction, Attempt(True))
        advice = ""
        is_mendable = aid and failure.is_of_a_state and not self._is_broken(one)
        if facts := self._step_facts if is_mendable else None:
            induction = induction.assuming(facts)
            if (failure := induction.failure(claim, budget)) is None:
                return _by(induction, Attempt(True, lemmas=(STEP_FACTS,)))
        if is_mendable and aid is _Aid.GUESSES:
            guesser = self._guesser(one)
            share = SolverBudget(budget.left // (2 if isinstance(one, FaultKind) else 8))
            if (found := strengthen(induction, claim, failure, guesser, share)) is not None:
                return _by(induction, Attempt(True, lemmas=(*[STEP_FACTS] * bool(facts), *found)))
            advice = lemma_to_paste(self.system, one, missing(induction, claim, failure, guesser))
        attempt = explain(self.system, claim, failure, isinstance(one, FaultKind))
        return replace(attempt, hint="\n".join(filter(None, [attempt.hint, advice])))

    @functools.cached_property
    def _step_facts(self) -> Claim | None:
        return step_facts(self.induction(TRUE, ()), self._guesser(), SolverBudget(self.budget))

    def _guesser(self, one: Property | FaultKind | None = None) -> Guesser:
        unless = one.unless if isinstance(one, Property) else ()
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


def _by(induction: Induction, attempt: Attempt) -> Attempt:
    return replace(attempt, assumed=induction.assumed)


def _better(first: Attempt, second: Attempt) -> Attempt:
    """A try that runs out of budget says less than the failure before it."""
    return first if second.reason is Reason.BUDGET else second


def _used(one: Property) -> list[Property]:
    """Its lemmas, theirs too."""
    found = list(one.using)
    for used in found:
        found += [other for other in used.using if other not in found]
    return found
