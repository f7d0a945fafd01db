"""Closing a failed induction with guessed lemmas that prove each other.

This is Houdini (Flanagan and Leino, 2001), run lazily: a guess joins only when it rules out the
state from which a step went wrong, and leaves for good when no guess can save it.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from verify.engines.smt.budget import SolverBudget
from verify.engines.smt.candidate_lemmas import Guess, Guesser
from verify.engines.smt.claims import Claim
from verify.engines.smt.induction import FailedInduction, Induction
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.terms import FALSE, Term, support_of

MOST_ROUNDS = 120


def strengthen(
    induction: Induction,
    claim: Claim,
    failure: FailedInduction,
    guesser: Guesser,
    budget: SolverBudget,
) -> list[str] | None:
    """The guesses together with which the claim is inductive, if some are found."""
    proved = guesser.proved.setdefault(induction.scope, {})
    members: dict[Claim, Guess | None] = {claim: None}
    dropped: set[Term] = set()
    culprit, waiting = claim, [claim]
    for _ in range(MOST_ROUNDS):
        if budget.left <= 0:
            break
        guesses = missing(induction, culprit, failure, guesser)
        if guess := next((one for one in guesses if one.invariant not in dropped), None):
            members[new := Claim(invariant=guess.invariant)] = guess
            waiting += [new] * (guess not in proved)
        elif culprit is claim:
            return None
        else:
            # The proofs so far may have assumed it.
            dropped.add(culprit.invariant)
            del members[culprit]
            waiting = [one for one, guess in members.items() if guess not in proved]
        alongside = [member.invariant for member in members]
        while waiting and not (found := induction.failure(waiting[-1], budget, alongside)):
            waiting.pop()
        if not waiting:
            proved |= dict.fromkeys(filter(None, members.values()))
            return [one.text for one in members.values() if one]
        assert found
        culprit, failure = waiting[-1], found
    return None


def missing(
    induction: Induction, culprit: Claim, failure: FailedInduction, guesser: Guesser
) -> Iterator[Guess]:
    """Guesses that are false of the state before the step. Those that are proved come first."""
    system, step = induction.system, failure.transition
    if step is None or failure.values is None:
        return
    value = system.valuation(failure.values)
    state = [value(step.before(cell)).low for cell in system.state]
    config = [value(cell).low for cell in system.config]
    near = support_of(failure.goals)
    wider = near | support_of([culprit.invariant, step.before(system.enabled(step.move))])
    known = guesser.proved.get(induction.scope, ())
    yield from ruling_out(guesser, state, config, (near, wider), known)


def ruling_out(
    guesser: Guesser,
    state: Sequence[int],
    config: Sequence[int],
    rings: Sequence[int],
    known: Iterable[Guess] = (),
) -> Iterator[Guess]:
    system = guesser.system
    value = Substitution.of_values([*system.state, *system.config], [*state, *config])
    near = [one for one in known if one.invariant.support & rings[0]]
    guesses = itertools.chain(near, guesser.against(state, rings))
    return (one for one in guesses if value(one.invariant) is FALSE)


def is_invariant(
    induction: Induction, guess: Guess, guesser: Guesser, budget: SolverBudget
) -> bool:
    """By itself, or together with further guesses."""
    if (failure := induction.failure(claim := Claim(invariant=guess.invariant), budget)) is None:
        return True
    return strengthen(induction, claim, failure, guesser, budget) is not None
