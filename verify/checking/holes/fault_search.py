"""Guided search for the places where a model could break down, and random play does not go."""

import functools
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from enum import Enum

from verify.checking.holes.games import Example
from verify.checking.holes.study import Study
from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.program import MoveCode, Program
from verify.engines.native.codegen.faults import code_of
from verify.engines.native.machine import Machine
from verify.engines.reference.engine import Engine
from verify.graph.explore import Origin
from verify.language.faults import FaultKind
from verify.model.assumptions import moves_during, step_ids
from verify.model.model import Model
from verify.model.setup import Setup
from verify.model.source import guard_calls
from verify.search.branch_distance import FAR
from verify.search.distance import Distances
from verify.search.guided import SLICE, Climber

FIRST_ROUND = 30_000
"""The moves of each search. Those that came nearer then get twice as many, and so on."""
PATIENCE = 2
"""The rounds in a row in which a search may come no nearer."""
MOST_OPERATIONS = 50_000
"""To measure, in one state, how near a step is to having no move."""
_WORTH_A_SEARCH = ("would leave its range", "would hold more", "division by zero", "of nothing")


def guided_faults(study: Study, setup: Setup, known: Collection[int]) -> dict[int, Example]:
    """Games that run into a fault, by its code."""
    model = study.mended
    machine, origin = Machine(model, setup), Origin(Engine(model, setup))
    climbers: dict[int, Climber] = {}
    for code, distance in (*_dead_ends(machine), *_checks(machine.program)):
        if code not in known and code not in climbers:
            climbers[code] = Climber(origin, distance, seed=study.seed, stream=len(climbers))
            climbers[code].job.fault = code
    idle, moves, left = dict.fromkeys(climbers.values(), 0), FIRST_ROUND, study.moves
    with ThreadPoolExecutor(study.threads) as pool:
        while idle and (moves := min(moves, left // len(idle))):
            costs = {one: one.job.best.cost for one in idle}
            for done in range(0, moves, SLICE):
                list(
                    pool.map(
                        functools.partial(Climber.advance, moves=min(SLICE, moves - done)), idle
                    )
                )
                study.progress("Searching for breakdowns", study.moves - left, study.moves)
            left, moves = left - moves * len(idle), 2 * moves
            idle = {one: (n + 1) * (one.job.best.cost == costs[one]) for one, n in idle.items()}
            idle = {one: n for one, n in idle.items() if n < PATIENCE and not one.is_hit}
    return {code: Example.of(setup, one.actions) for code, one in climbers.items() if one.is_hit}


def _dead_ends(machine: Machine) -> Iterator[tuple[int, ir.Function]]:
    program = machine.program
    for at, step in enumerate(step_ids(machine.model).values()):
        codes = [program.moves[move] for move in moves_during(machine.model, step)]
        sizes = (
            len(machine.shape.actions_of[one.move]) * ir.operations(one.guard.body) for one in codes
        )
        if sum(sizes) <= MOST_OPERATIONS and not any(one.guard.results[0].low > 0 for one in codes):
            yield machine.rules.phases[at].stuck, _to_dead_end(program, step and at, codes)


def _to_dead_end(program: Program, step: Enum | int | None, codes: list[MoveCode]) -> ir.Function:
    """Each move must be made illegal, so an empty pile is as far away as the pile has cards."""
    code, total = Distances(program), ir.Local("total", 0, FAR.value, joined=True)
    top = code.body
    top.append(ir.Assign(total, ops.ZERO))
    for one in codes:
        arguments = []
        for parameter in one.guard.parameters:
            last = parameter.high - parameter.low
            code.body.append(loop := ir.For(ir.Local("argument", 0, last), ir.Const(last + 1), []))
            code.body = loop.body
            arguments.append(ops.add(loop.counter, ir.Const(parameter.low)))
        away = code.result(one.guard, arguments, False)
        code.body.append(ir.Assign(total, ops.least(FAR, ops.add(total, away))))
        code.body = top
    if not isinstance(step, int) or not program.step:
        return code.function(total)

    def enters(one: ir.Stmt) -> ir.Expr | None:
        is_store = isinstance(one, ir.Store) and one.array is program.step
        return ops.TRUE if is_store and one.value == ir.Const(step) else None  # type: ignore[union-attr]

    top.append(
        ir.Load(now := ir.Local("step", program.step.low, program.step.high), program.step, ())
    )
    to_step = ops.ONE if codes else ops.add(ops.ONE, code.site(enters))
    return code.function(ops.add(total, ops.select(ops.eq(now, ir.Const(step)), ops.ZERO, to_step)))


def _checks(program: Program) -> Iterator[tuple[int, ir.Function]]:
    """Not the many for an index or a None, nor those that a box or a guard rules out."""
    model = program.shape.model
    functions = (it for one in program.moves.values() for it in (one.guard, one.effect))
    checks = (one for it in functions for one in ir.walk(it.body) if isinstance(one, ir.Check))
    guards = _guard_lines(model)
    for kind, message, where in dict.fromkeys((it.kind, it.message, it.where) for it in checks):
        if kind is FaultKind.RANGE:
            is_boxed = message.endswith("of a kind") and bool(model.properties)
            if is_boxed or not any(words in message for words in _WORTH_A_SEARCH):
                continue
        elif where in guards or (kind is FaultKind.TWO_ENDINGS and len(model.outcomes) < 2):
            continue

        def fails(one: ir.Stmt, it: object = (kind, message, where)) -> ir.Expr | None:
            is_it = isinstance(one, ir.Check) and (one.kind, one.message, one.where) == it
            return ops.negate(one.condition) if is_it else None  # type: ignore[union-attr]

        code = Distances(program)
        yield code_of(kind, message, where), code.function(code.site(fails))


def _guard_lines(model: Model) -> set[object]:
    sources = (move.source for move in model.moves.values())
    return {one.at(call) for one in sources for _, call in guard_calls(one, one.tree)}
