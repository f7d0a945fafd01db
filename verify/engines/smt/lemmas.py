"""Closing a failed induction with guessed lemmas that prove each other.

This is Houdini (Flanagan and Leino, 2001), run lazily: a guess joins only when it rules out the
state from which a step went wrong, and leaves for good when no guess can save it.
"""

from collections.abc import Iterator, Sequence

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
    members: dict[Claim, str] = {claim: ""}
    dropped: set[Term] = set()
    culprit, waiting = claim, [claim]
    for _ in range(MOST_ROUNDS):
        if budget.left <= 0:
            break
        if guess := _rescue(induction, culprit, failure, guesser, dropped):
            members[new := Claim(invariant=guess.invariant)] = guess.text
            waiting.append(new)
        elif culprit is claim:
            return None
        else:
            # The proofs so far may have assumed it.
            dropped.add(culprit.invariant)
            del members[culprit]
            waiting = list(members)
        alongside = [member.invariant for member in members]
        while waiting and not (found := induction.failure(waiting[-1], budget, alongside)):
            waiting.pop()
        if not waiting:
            return [text for text in members.values() if text]
        assert found
        culprit, failure = waiting[-1], found
    return None


def _rescue(
    induction: Induction,
    culprit: Claim,
    failure: FailedInduction,
    guesser: Guesser,
    dropped: set[Term],
) -> Guess | None:
    """A guess that is false of the state before the step."""
    system, step = induction.system, failure.transition
    if step is None or failure.values is None:
        return None
    value = system.valuation(failure.values)
    state = [value(step.before(cell)).low for cell in system.state]
    config = [value(cell).low for cell in system.config]
    near = support_of(failure.goals)
    wider = near | support_of([culprit.invariant, step.before(system.enabled(step.move))])
    guesses = ruling_out(guesser, state, config, (near, wider))
    return next((one for one in guesses if one.invariant not in dropped), None)


def ruling_out(
    guesser: Guesser, state: Sequence[int], config: Sequence[int], rings: Sequence[int]
) -> Iterator[Guess]:
    system = guesser.system
    value = Substitution.of_values([*system.state, *system.config], [*state, *config])
    return (one for one in guesser.against(state, rings) if value(one.invariant) is FALSE)


def is_invariant(
    induction: Induction, guess: Guess, guesser: Guesser, budget: SolverBudget
) -> bool:
    """By itself, or together with further guesses."""
    if (failure := induction.failure(claim := Claim(invariant=guess.invariant), budget)) is None:
        return True
    return strengthen(induction, claim, failure, guesser, budget) is not None
