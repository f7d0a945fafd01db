"""From a failed proof to the states of a single game that are worth a closer look."""

from collections.abc import Iterator
from typing import NamedTuple

from verify.engines.smt.logic import both, has_value, negate, some
from verify.engines.smt.secrecy.copies import twin
from verify.engines.smt.secrecy.proof import Counterexample, valuation
from verify.engines.smt.secrecy.sight import Copy
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.system import System
from verify.engines.smt.terms import TRUE, Kind, Term, below, constant
from verify.model.actions import Action
from verify.model.setup import Setup

MOST_ACTIONS = 32
"""A move with more keeps the arguments of the counterexample."""


class Suspect(NamedTuple):
    """Its terms are about the state alone."""

    seat: int
    setup: Setup
    conditions: tuple[tuple[Action, Term], ...]
    guide: Term
    """Also takes the branches that lead to the secret, which shows a search the way."""


def suspects(system: System, failure: Counterexample, pinned: Term) -> Iterator[Suspect]:
    """States in which the step would leak, if the other game were as in the counterexample.

    What is rare may be in either copy. The counterexample's sizes may matter, or be out of reach.
    """
    one = failure.obligation
    codes = [[*map(copy, system.arguments[one.move])] for copy in one.copies]
    terms = [failure.goal, *one.situations, *one.facts, *(code for own in codes for code in own)]
    value = valuation(failure.values, terms)
    branches = list(_branches(failure.goal, value, system.first_unused))
    read = both(failure.goal, *one.situations, pinned).support
    readings = system.config[: len(system.layout.readings)]
    # Other options may stop the game before it gets there.
    setup = system.setup_in(
        {c: n for c, n in failure.values.items() if c.support & read or c not in readings}
    )
    for copy, situation, arguments in zip(one.copies, one.situations, codes, strict=True):
        own = {cell: copy(cell) for cell in system.state}
        fixed = [has_value(cell, new.low) for cell, new in own.items() if not new.support]
        free = {new: cell for cell, new in own.items() if new in (cell, twin(system, cell))}
        chosen = tuple(value(code).low for code in arguments)
        actions = system.shape.actions_of[one.move]
        actions = [it for it in actions if len(actions) <= MOST_ACTIONS or it.codes == chosen]
        for facts in (one.facts, ()):
            term = both(negate(failure.goal), situation, *facts)
            given = {it: value(it) for it in below([term]) if it.kind is Kind.VARIABLE} | free
            views = [
                Substitution(given | dict(zip(arguments, map(constant, action.codes), strict=True)))
                for action in actions
            ]
            conditions = (both(view(term), *fixed) for view in views)
            guide = both(some(view(both(term, *branches)) for view in views), *fixed)
            yield Suspect(one.seat, setup, tuple(zip(actions, conditions, strict=True)), guide)


def _branches(goal: Term, value: Copy, first_twin: int) -> Iterator[Term]:
    """The tests by which the counterexample takes an arm that reads a hidden variable."""
    for term in below([goal]):
        if term.kind is Kind.IF:
            test, arm = term.parts[0], term.parts[1 if value(term.parts[0]) is TRUE else 2]
            if arm.support >> first_twin and not test.support >> first_twin:
                yield test if value(test) is TRUE else negate(test)
