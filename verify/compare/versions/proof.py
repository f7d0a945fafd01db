"""Proving the obligations of two versions with Z3."""

import functools
from collections.abc import Sequence

from verify.compare.versions.obligations import Obligation, Sameness
from verify.engines.smt.budget import OutOfBudget, SolverBudget
from verify.engines.smt.candidate_lemmas import Guesser
from verify.engines.smt.induction import Induction
from verify.engines.smt.lemmas import strengthen
from verify.engines.smt.prover import SAMPLED_GAMES, Prover
from verify.language.claims import ClaimKind
from verify.model.members import Property
from verify.search.proofs import fewest

QUESTION, GUESSING = 8_000_000, 30_000_000
"""What one obligation may cost, in Z3's `rlimit` units."""


class Proof:
    """Our properties are first taken on trust. Only those that help are then proved."""

    def __init__(self, sameness: Sameness, effort: int) -> None:
        self.case, self.scope, self.effort = sameness.case, sameness.scope, effort
        readings, unknowns = self.case.fixed
        self.prover = Prover(sameness.ours.shape, readings=readings, unknowns=unknowns)
        self.hopes = [one for one in self.prover.assumable if one.kind is not ClaimKind.TERMINATES]
        """The properties that have not failed to be proved."""
        self.used: list[Property] = []
        self.guessed: list[str] = []

    @property
    def proved(self) -> list[Property]:
        """All that the proofs may rest on."""
        attempts = self.prover.attempts
        return [
            it
            for id, it in self.prover.properties.items()
            if id in attempts and attempts[id].proved
        ]

    def holds_in_any_state(self, one: Obligation) -> bool:
        return self._follows(one, ())

    def holds(self, one: Obligation) -> bool:
        follows = functools.partial(self._follows, one)
        while follows(self.hopes):
            needed = fewest(follows, [], self.hopes)
            unproved = (lemma for lemma in needed if not self.prover.attempt(lemma.id).proved)
            if not (failed := next(unproved, None)):
                self.used += [lemma for lemma in needed if lemma not in self.used]
                return True
            self.hopes.remove(failed)
        return self._holds_by_guesses(one)

    def _induction(self, lemmas: Sequence[Property]) -> Induction:
        return self.prover.induction(self.scope, lemmas)

    def _follows(self, one: Obligation, lemmas: Sequence[Property]) -> bool:
        budget = SolverBudget(QUESTION * self.effort)
        return self._induction(lemmas).failure(one.claim, budget) is None

    def _holds_by_guesses(self, one: Obligation) -> bool:
        induction, budget = self._induction(self.used), SolverBudget(GUESSING * self.effort)
        if not (failure := induction.failure(one.claim, budget)):
            return True
        if not failure.transition or failure.values is None:
            return False
        try:
            found = strengthen(induction, one.claim, failure, self._guesser, budget)
        except OutOfBudget:
            return False
        self.guessed += [text for text in found or () if text not in self.guessed]
        return found is not None

    @functools.cached_property
    def _guesser(self) -> Guesser:
        setups = [one.ours for one in self.case.drawn(1, SAMPLED_GAMES)] or [self.case.ours]
        return Guesser(self.prover.system, (setups * SAMPLED_GAMES)[:SAMPLED_GAMES])
