"""What each kind of property asks of the start, of every state and of every step."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from verify.compiler.lowering.lower import lower_property
from verify.engines.smt.execute import Execution
from verify.engines.smt.logic import at_most, both, every, implies, negate, precedes
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.system import System
from verify.engines.smt.terms import TRUE, ZERO, Term
from verify.language.claims import ClaimKind
from verify.model.members import Move, Property


@dataclass(frozen=True, eq=False)
class Claim:
    """All that it says holds in each game whose readings and unknowns satisfy `scope`."""

    scope: Term = TRUE
    start: Term = TRUE
    """Of the readings and unknowns, if `set_up` completes."""
    invariant: Term = TRUE
    steps: Mapping[Move, Term] = field(default_factory=dict)
    """Of `state`, the move's arguments and `next_state`, if the step completes."""
    set_up: Term = TRUE
    effects: Mapping[Move, Term] = field(default_factory=dict)
    """These two hold even if `set_up` or the step then stops with a fault."""
    outlined_effects: Mapping[Move, Term] = field(default_factory=dict)
    """The same as `effects`, in the terms of `System.outlined`."""
    trusted: Sequence[Term] = ()
    """Facts about the rows that `invariant` reads."""
    trusted_in_steps: Mapping[Move, Sequence[Term]] = field(default_factory=dict)
    id: str = ""
    """Of the property that it stands for, if any."""

    def assumed_within(self, scope: Term) -> "Claim":
        """What a proof with that scope may take from this claim."""
        if both(scope, self.scope) is scope:
            return self
        return replace(
            self,
            start=implies(self.scope, self.start),
            invariant=implies(self.scope, self.invariant),
            steps={move: implies(self.scope, step) for move, step in self.steps.items()},
        )


@functools.lru_cache(maxsize=256)
def claim_of(system: System, one: Property) -> Claim:
    """The property never triggers: one that must hold is never broken, a goal never reached."""
    return replace(_claim(system, one), id=one.id)


def _claim(system: System, one: Property) -> Claim:
    scope = system.scope(one.unless)
    if one.moves:
        runs = {
            move: system.execution(
                lower_property(system.program, one, move), tuple(system.arguments[move]), True
            )
            for move in (one.moves if one.arguments else one.moves[:1])
        }
        runs = {move: runs.get(move, runs[one.moves[0]]) for move in one.moves}
        steps = {move: _kept(one, run) for move, run in runs.items()}
        return Claim(scope, steps=steps, trusted_in_steps={m: r.trusted for m, r in runs.items()})
    run = system.run(lower_property(system.program, one))
    if one.kind is ClaimKind.FACT:
        return Claim(scope, start=system.at_start(run.holds))
    if one.kind is ClaimKind.TERMINATES:
        is_measured = both(run.safe, every(at_most(ZERO, number) for number in run.results))
        later = Substitution(zip(system.state, system.next_state, strict=True))
        falls = precedes([later(number) for number in run.results], run.results)
        steps = dict.fromkeys(system.program.moves, implies(later(system.goes_on), falls))
        invariant = implies(system.goes_on, is_measured)
        return Claim(scope, invariant=invariant, steps=steps, trusted=run.trusted)
    when = system.ended if one.kind is ClaimKind.AT_END else TRUE
    if one.kind in (ClaimKind.AT_REST, ClaimKind.CAN_LOOP):
        when = system.at_rest
    return Claim(scope, invariant=implies(when, _kept(one, run)), trusted=run.trusted)


def _kept(one: Property, run: Execution) -> Term:
    return negate(run.holds) if one.is_goal else run.holds
