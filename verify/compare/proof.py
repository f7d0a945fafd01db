"""Proving with Z3 that two options never part: no step of any game is different under them."""

from collections.abc import Collection

from verify.engines.reference.engine import MOST_WEIGHT
from verify.engines.smt.budget import SolverBudget
from verify.engines.smt.claims import Claim, claim_of
from verify.engines.smt.execute import Execution
from verify.engines.smt.faults import calls_of, total_weight
from verify.engines.smt.induction import Induction
from verify.engines.smt.logic import (
    at_most,
    both,
    either,
    equal,
    every,
    implies,
    less,
    multiply,
)
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.system import System, system_of
from verify.engines.smt.terms import FALSE, TRUE, ZERO, Term, constant
from verify.engines.validation.validate import validate_translation
from verify.language.faults import FaultKind
from verify.language.moves import MoveKind
from verify.language.sheet import Reading
from verify.model.model import Model
from verify.model.setup import Setup

BUDGET = 2_000_000
"""In Z3's `rlimit` units."""


def never_parts(
    model: Model,
    setup: Setup,
    option: Reading,
    open_unknowns: Collection[str],
    lemmas: Collection[str] = (),
) -> bool:
    """For every value of the open unknowns. The lemmas must be proved at this size.

    False says nothing: a step may differ only in states that no game reaches.
    """
    system = system_of(model.shape(setup))
    fixed = {name: values for name, values in setup.unknowns.items() if name not in open_unknowns}
    scope = system.under(setup.readings, fixed)
    assumed = [claim_of(system, one) for id, one in model.properties.items() if id in lemmas]
    induction = Induction(system, scope, assumed)
    if induction.failure(_sameness(system, setup, option), SolverBudget(BUDGET)):
        return False
    validate_translation(system.shape)
    return True


def _sameness(system: System, setup: Setup, option: Reading) -> Claim:
    ours, theirs = (_reading(system, one) for one in (setup, setup.reading(*option)))
    chance_moves = [move for move in system.program.moves if move.kind is MoveKind.CHANCE]

    def alike(term: Term) -> Term:
        return equal(ours(term), theirs(term))

    def same(run: Execution, or_else: Term = FALSE) -> Term:
        values = every(map(alike, [*run.results, *run.writes.values()]))
        faults = every(alike(run.avoids(kind)) for kind in FaultKind)
        return both(faults, implies(ours(run.safe), either(values, or_else)))

    def in_proportion(weight: Term) -> Term:
        if alike(weight) is TRUE:
            return FALSE
        whole = total_weight(system, chance_moves)
        is_valid = both(less(ZERO, weight), at_most(whole, constant(MOST_WEIGHT)))
        cross = multiply(ours(weight), theirs(whole)), multiply(theirs(weight), ours(whole))
        return every([ours(is_valid), theirs(is_valid), equal(*cross)])

    demands, trusted = [], []
    calls = (one for one in calls_of(system, scores_when=system.ended) if one.decides_play)
    for when, run, is_weight, _ in calls:
        or_else = in_proportion(run.results[0]) if is_weight else FALSE
        demands.append(implies(when, same(run, or_else)))
        trusted += run.trusted
    return Claim(
        invariant=every(demands),
        set_up=same(system.set_up),
        effects={move: same(system.effect(move)) for move in system.program.moves},
        trusted=trusted,
    )


def _reading(system: System, setup: Setup) -> Substitution:
    count = len(system.layout.readings)
    return Substitution.of_values(system.config[:count], system.layout.encode_setup(setup)[:count])
