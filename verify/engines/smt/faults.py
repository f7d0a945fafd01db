"""The properties that every game gets, as claims: the reference engine raises no such fault."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from verify.engines.reference.engine import MOST_WEIGHT
from verify.engines.smt.claims import Claim
from verify.engines.smt.execute import Execution
from verify.engines.smt.logic import (
    at_most,
    both,
    choose,
    equal,
    every,
    has_value,
    implies,
    negate,
    some,
)
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.system import System
from verify.engines.smt.terms import FALSE, TRUE, ZERO, Term, constant, total
from verify.language.faults import FaultKind
from verify.language.moves import MoveKind
from verify.model.members import Move


def claim_against(system: System, kind: FaultKind) -> Claim:
    """Not for `ENDLESS_STEPS`, which speaks of many steps at once."""
    calls = list(calls_of(system, scores_when=TRUE))
    demands = [implies(call.when, call.run.avoids(kind)) for call in calls]
    trusted = [fact for call in calls for fact in call.run.trusted]
    if kind is FaultKind.RANGE:
        demands += _weights_fit(system)
    elif kind in (FaultKind.NO_MOVE, FaultKind.EMPTY_ZONE):
        demands += _something_is_legal(system, by_chance=kind is FaultKind.EMPTY_ZONE)
    elif kind is FaultKind.TWO_MOVERS:
        demands += _one_mover(system)
    elif kind is FaultKind.NO_WINNER:
        wins = [system.run(system.program.wins, [seat]) for seat in _seats(system)]
        lost = [has_value(system.outcome, outcome) for outcome in system.model.lost]
        has_winner = some(implies(run.safe, run.results[0]) for run in wins)
        demands.append(implies(system.ended, some([has_winner, *lost])))
    return Claim(
        invariant=every(demands),
        set_up=system.set_up.avoids(kind),
        effects={move: system.effect(move).avoids(kind) for move in system.program.moves},
        trusted=trusted,
    )


def _seats(system: System) -> list[Term]:
    return [constant(seat) for seat in range(system.shape.players)]


def _choices(system: System) -> list[Move]:
    return [move for move in system.program.moves if move.kind is not MoveKind.AUTOMATIC]


def _probe(system: System, move: Move) -> Execution:
    return system.run(system.program.moves[move].guard, system.probes[move])


class Call(NamedTuple):
    when: Term
    run: Execution
    gives_chances: bool = False
    decides_play: bool = True
    """The seat of a chance move or an automatic step does not."""


def calls_of(system: System, scores_when: Term) -> Iterator[Call]:
    """The model's code that is run on a state, to find its moves, mover and result."""
    for move, code in system.program.moves.items():
        guard = _probe(system, move)
        yield Call(system.is_asked(move), guard, move.kind is MoveKind.CHANCE)
        if code.actor:
            when, decides = both(system.is_asked(move), guard.holds), move.kind is MoveKind.DECISION
            yield Call(when, system.run(code.actor), decides_play=decides)
    for seat in _seats(system):
        yield Call(scores_when, system.run(system.program.score, [seat]))
        yield Call(system.ended, system.run(system.program.wins, [seat]))


def total_weight(system: System, moves: Iterable[Move]) -> Term:
    return total(
        choose(both(system.is_asked(move), guard.safe), guard.results[0], ZERO)
        for move in moves
        for guard in _each_guard(system, move)
    )


def _each_guard(system: System, move: Move) -> Iterator[Execution]:
    """One run for each action. Its terms are those of a lemma that asks whether that is legal."""
    for action in system.shape.actions_of[move]:
        yield system.run(system.program.moves[move].guard, list(map(constant, action.codes)))


def _weights_fit(system: System) -> Iterator[Term]:
    most = 0
    for move in _choices(system):
        probe = _probe(system, move)
        yield implies(both(system.is_asked(move), probe.safe), at_most(ZERO, probe.results[0]))
        most += max(probe.results[0].high, 0) * len(system.shape.actions_of[move])
    if most > MOST_WEIGHT:
        yield at_most(total_weight(system, _choices(system)), constant(MOST_WEIGHT))


def _something_is_legal(system: System, by_chance: bool) -> Iterator[Term]:
    """A dead end counts as an empty draw where all the moves of its step are chance."""
    for step in range(system.step.low, system.step.high + 1):
        here = Substitution({system.step: constant(step), system.outcome: ZERO})
        moves = [move for move in _choices(system) if here(system.fits(move)) is not FALSE]
        if by_chance == (bool(moves) and all(move.kind is MoveKind.CHANCE for move in moves)):
            waits = both(system.goes_on, equal(system.step, constant(step)), here(system.at_rest))
            if waits is not FALSE:
                guards = (guard for move in moves for guard in _each_guard(system, move))
                legal = (here(implies(guard.safe, guard.results[0])) for guard in guards)
                yield implies(waits, some(legal))


def _one_mover(system: System) -> Iterator[Term]:
    movers, legal = {}, {}
    for move in _choices(system):
        legal[move] = both(system.is_asked(move), _probe(system, move).holds)
        if move.kind is MoveKind.DECISION and (actor := system.program.moves[move].actor):
            run = system.run(actor)
            movers[move], legal[move] = run.results[0], both(legal[move], run.safe)
        else:
            movers[move] = constant(-1)
    for first, second in itertools.combinations(legal, 2):
        ours, theirs = (system.program.moves[move].during for move in (first, second))
        if ours is None or theirs is None or ours & theirs:
            differ = negate(equal(movers[first], movers[second]))
            yield negate(both(legal[first], legal[second], differ))
