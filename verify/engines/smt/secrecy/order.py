"""Choices that are made at once give the same result in any order."""

from collections.abc import Iterator, Sequence

from verify.compiler.lowering.observations import lower_observations, lower_out_of_turn
from verify.engines.smt.logic import both, equal, every, implies, negate, pick, some, truth
from verify.engines.smt.secrecy.copies import twin
from verify.engines.smt.secrecy.obligations import Obligation
from verify.engines.smt.secrecy.sight import agree, same
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.system import System
from verify.engines.smt.terms import Term
from verify.model.members import Move


def of_order(system: System, invariants: Sequence[Term]) -> Iterator[Obligation]:
    """Any two choices can be swapped, in any state in which the invariants hold.

    Other orders lead through states that the engines never reach, so each choice must keep them.
    """
    for move in (move for move in system.program.moves if move.is_simultaneous):
        ours = system.arguments[move]
        yield _swappable(system, move, ours, [twin(system, code) for code in ours], invariants)


def _swappable(
    system: System, move: Move, ours: list[Term], theirs: list[Term], invariants: Sequence[Term]
) -> Obligation:
    waits, guard = lower_out_of_turn(system.program, move)
    effects = [system.run(system.program.moves[move].effect, codes) for codes in (ours, theirs)]
    first, second = (
        Substitution((system.state[at], new) for at, new in effect.writes.items())
        for effect in effects
    )
    is_due = [both(system.is_asked(move), system.run(waits, it[:1]).holds) for it in (ours, theirs)]
    guards = [system.run(guard, codes) for codes in (ours, theirs)]
    is_legal = truth(guards[1].holds)
    completes = first(both(is_legal, effects[1].safe))
    cells = agree(system.state, lambda cell: first(second(cell)), lambda cell: second(first(cell)))
    is_same = both(effects[1].safe, second(effects[0].safe), cells)
    aloud = system.run(lower_observations(system.program).moves[move].effect, ours).said
    is_told = some(both(it.reached, pick(theirs[0], it.hears)) for it in aloud if it.hears)
    goals = {
        "something may be revealed to a seat that has yet to choose": negate(is_told),
        "one choice may end another seat's turn": first(is_due[1]),
        "one choice may change which others are legal": same(is_legal, first(is_legal)),
        "the result may depend on the order": implies(completes, is_same),
        "a property may not hold in another order": first(every(invariants)),
    }
    situation = both(*is_due, negate(equal(ours[0], theirs[0])), guards[0].holds)
    facts = [effects[0].safe, *(fact for run in (*effects, *guards) for fact in run.trusted)]
    return Obligation(0, move, goals, (lambda term: term,), (situation,), facts)
