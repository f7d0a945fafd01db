"""Proving the properties about hidden information, by induction over pairs of games.

Both games start in one state. Each step keeps them looking the same to a seat, unless the move as
that seat sees it, or a reveal, tells them apart.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from verify.engines.smt.attempt import Attempt, Reason
from verify.engines.smt.budget import OutOfBudget, SolverBudget, Values
from verify.engines.smt.candidate_lemmas import Guess, Guesser
from verify.engines.smt.decide import counterexample, open_goals, split
from verify.engines.smt.induction import Induction
from verify.engines.smt.lemmas import is_invariant, ruling_out
from verify.engines.smt.logic import every
from verify.engines.smt.secrecy.carrying import of_single_steps
from verify.engines.smt.secrecy.copies import steps_of
from verify.engines.smt.secrecy.obligations import Obligation
from verify.engines.smt.secrecy.order import of_order
from verify.engines.smt.secrecy.pairs import Pairs
from verify.engines.smt.secrecy.sight import Sight
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.terms import FALSE, TRUE, Kind, Term, below, support_of
from verify.language.built_in import ANY_ORDER, FAIR_POLICIES, HIDDEN
from verify.results.trace import Step

MOST_GUESSES, TRIES = 24, 3
"""Lemmas that are tried in all, and against one state."""


@dataclass
class Counterexample:
    """States that break an obligation. No game need reach them."""

    obligation: Obligation
    reason: str
    goal: Term
    values: Values


class SecrecyProof:
    """With a `guesser` it also looks for lemmas, and for what a seat knows from earlier play."""

    def __init__(
        self, induction: Induction, budget: SolverBudget, guesser: Guesser | None = None
    ) -> None:
        self.system, self.induction, self.budget = induction.system, induction, budget
        self.guesser = guesser
        self._given = [*self.system.allowed, *induction.given]
        self._invariants = list(induction.invariants)
        self._guessed: dict[Guess, bool] = {}
        """Whether each guess that was tried is proved."""

    def attempt(self, id: str) -> Attempt:
        known: list[str] = []
        try:
            for sight in self.sights_of(id):
                size, failure = -1, None
                # A new lemma must itself hold in any order.
                while size != (size := len(self._invariants) * (id == ANY_ORDER)):
                    failure = next(self.counterexamples(self.obligations(id, sight)), None)
                if failure and self.guesser and id == HIDDEN and (more := self._infer(sight)):
                    known += more
                elif failure:
                    return _failed(id, failure)
        except OutOfBudget:
            return Attempt(False, reason=Reason.BUDGET)
        guessed = (one.text for one, is_proved in self._guessed.items() if is_proved)
        return Attempt(True, lemmas=(*guessed, *known))

    def sights_of(self, id: str) -> list[Sight]:
        seats = range(1 if id == ANY_ORDER else self.system.shape.players)
        return [Sight(self.system, seat) for seat in seats]

    def obligations(self, id: str, sight: Sight) -> Iterator[Obligation]:
        if id == ANY_ORDER:
            yield from of_order(self.system, self._invariants)
            return
        if id != FAIR_POLICIES:
            yield from of_single_steps(sight)
        for pair in (Pairs(sight, step, {}) for step in steps_of(sight)):
            yield from pair.of_policies() if id == FAIR_POLICIES else pair.of_secrecy()

    def counterexamples(self, obligations: Iterable[Obligation]) -> Iterator[Counterexample]:
        for one in obligations:
            if (values := self._refute(one, one.goals.values())) is not None:
                value = valuation(values, one.goals.values())
                reason, goal = next(it for it in one.goals.items() if value(it[1]) is FALSE)
                yield Counterexample(one, reason, goal, values)

    def _infer(self, sight: Sight) -> list[str] | None:
        """Houdini again: suppose that the seat knows everything, and drop what a step may break."""
        known = {step: dict.fromkeys(sight.knowable) for step in steps_of(sight)}
        if next(self.counterexamples(of_single_steps(sight)), None):
            return None
        size = -1
        while size != (size := sum(map(len, known.values()))):
            for step in known:
                for one in Pairs(sight, step, known).of_secrecy():
                    while (values := self._refute(one, one.kept.values(), False)) is not None:
                        value = valuation(values, one.kept.values())
                        for at, name in [k for k, it in one.kept.items() if value(it) is FALSE]:
                            del one.kept[at, name], known[at][name]
        pairs = (Pairs(sight, step, known) for step in known)
        if next(self.counterexamples(one for pair in pairs for one in pair.of_secrecy()), None):
            return None
        names = dict.fromkeys(name for own in known.values() for name in own)
        at_times = (name for name in names if any(name not in own for own in known.values()))
        when = dict.fromkeys(at_times, " in some steps")
        return [f"seat {sight.seat} knows {name}{when.get(name, '')}" for name in names]

    def _refute(
        self, one: Obligation, goals: Iterable[Term], may_guess: bool = True
    ) -> Values | None:
        if (goal := every(goals)) is TRUE:
            return None
        facts = split([*self._given, *one.situations, *one.facts])
        if not (left := open_goals(goal, facts)):
            return None

        def lemmas() -> Sequence[Term]:
            known = [*self._invariants, *self.induction.trusted]
            return split(copy(term) for copy in one.copies for term in known)

        while (values := counterexample(left, facts, self.budget, lemmas)) is not None:
            if not (may_guess and self._rule_out(one, left, values)):
                break
        return values

    def _rule_out(self, one: Obligation, goals: Sequence[Term], values: Values) -> bool:
        """Whether a new lemma is proved that says that no game gets to one of these states."""
        system, guesser = self.system, self.guesser
        if guesser is None:
            return False
        states = [[*map(copy, system.state)] for copy in one.copies]
        value = valuation(values, [*system.config, *itertools.chain(*states)])
        config = [value(cell).low for cell in system.config]
        actor = system.program.moves[one.move].actor
        movers = system.run(actor).results if actor else []
        near, wider = support_of(goals), support_of([*goals, *one.situations])
        near |= support_of(movers)
        rings = [
            bits | bits >> system.first_unused for bits in (near, near | wider)
        ]  # Twins count too.
        for state in states:
            guesses = ruling_out(guesser, [value(cell).low for cell in state], config, rings)
            for guess in itertools.islice((it for it in guesses if it not in self._guessed), TRIES):
                if len(self._guessed) >= MOST_GUESSES:
                    return False
                with self.budget.share(8) as share:
                    self._guessed[guess] = False
                    self._guessed[guess] = is_invariant(self.induction, guess, guesser, share)
                if self._guessed[guess]:
                    self._invariants.append(guess.invariant)
                    return True
        return False


def valuation(values: Values, terms: Iterable[Term]) -> Callable[[Term], Term]:
    free = {term: term.low for term in below(terms) if term.kind is Kind.VARIABLE} | values
    return Substitution.of_values(free, free.values())


def _failed(id: str, failure: Counterexample) -> Attempt:
    one = failure.obligation
    hint = failure.reason if id == ANY_ORDER else f"for seat {one.seat}, {failure.reason}"
    return Attempt(False, reason=Reason.INDUCTION, step=Step(one.move.id), hint=hint)
