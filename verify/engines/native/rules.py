"""Compiling a model's rules, and laying them out for the kernels."""

import functools

import numpy as np

from verify.compiler.ir.program import Program
from verify.engines.native.codegen.buffers import PointerArray, Routine, Words
from verify.engines.native.codegen.faults import code_of
from verify.engines.native.codegen.memory import memory_of
from verify.engines.native.codegen.routines import listing, routine
from verify.engines.native.kernels.structs import CompiledMove, Phase, Rules
from verify.engines.reference.engine import MOST_AUTOMATIC_STEPS, MOST_WEIGHT
from verify.language.faults import FaultKind
from verify.language.moves import MoveKind
from verify.language.names import words
from verify.model.members import Move
from verify.model.structure import Cell


@functools.lru_cache(maxsize=64)
def compiled_rules(program: Program, quick: bool) -> Rules:
    """Moves are numbered from 1 in the model's order, and `set_up` is 0."""
    memory, shape, model = memory_of(program), program.shape, program.shape.model
    moves = {move: _move(program, move, n, quick) for n, move in enumerate(program.moves, 1)}
    set_up = routine(memory, program.set_up, quick)
    steps = range(memory.step.low, memory.step.high + 1) if memory.step else [None]
    used_bits = memory.bits_of(program.layout.state)
    bit_counts = np.bitwise_count(used_bits.view(np.uint64))
    no_winner = code_of(FaultKind.NO_WINNER, "the ending has no winner", model.where)
    return Rules(
        set_up=CompiledMove(number=0, effect=set_up, listing=set_up, actor=set_up),
        move_of=PointerArray(moves[action.move] for action in shape.actions),
        phases=PointerArray(_phase(program, step, moves) for step in steps),
        score=routine(memory, program.score, quick),
        wins=routine(memory, program.wins, quick),
        players=shape.players,
        endings=len(model.endings),
        no_winner=Words.of(
            [no_winner * (n not in model.lost) for n in range(len(model.endings) + 1)]
        ),
        words=memory.words,
        blank=Words(memory.encode(program.layout.blank)),
        used_bits=Words(used_bits),
        bit_counts=Words.of(bit_counts),
        packed_words=-(-int(bit_counts.sum()) // 64),
    )


def _move(program: Program, move: Move, number: int, quick: bool) -> CompiledMove:
    memory, code = memory_of(program), program.moves[move]
    first_action = program.shape.actions_of[move][0].number
    effect: Routine = routine(memory, code.effect, quick)
    is_decision = move.kind is MoveKind.DECISION
    bad_weights = f"a weight is negative, or they add up to more than {MOST_WEIGHT:,}"
    two_movers = f"{move.id} and another move are both legal, but not for one mover"
    endless_steps = f"automatic steps go on past the limit of {MOST_AUTOMATIC_STEPS}"
    return CompiledMove(
        number=number,
        first_action=first_action,
        effect=effect,
        listing=listing(memory, code.guard, first_action, quick),
        actor=routine(memory, code.actor, quick) if is_decision and code.actor else effect,
        is_decision=is_decision,
        bad_weights=code_of(FaultKind.RANGE, bad_weights, move.where),
        two_movers=code_of(FaultKind.TWO_MOVERS, two_movers, move.where),
        endless_steps=code_of(FaultKind.ENDLESS_STEPS, endless_steps, move.where),
    )


def _phase(program: Program, step: int | None, codes: dict[Move, CompiledMove]) -> Phase:
    fitting = [m for m, code in program.moves.items() if code.during is None or step in code.during]
    others = [move for move in fitting if move.kind is not MoveKind.AUTOMATIC]
    where = others[0].where if others else program.shape.model.where
    if others and all(move.kind is MoveKind.CHANCE for move in others):
        stuck = code_of(FaultKind.EMPTY_ZONE, f"{others[0].id} has nothing to draw", where)
    else:
        cell, during = program.shape.structure.fields.get("step"), ""
        if step is not None and isinstance(cell, Cell):
            during = f" during {words(cell.sort.decode(step))}"
        stuck = code_of(FaultKind.NO_MOVE, f"no move is legal{during}, yet the game goes on", where)
    automatic = PointerArray(codes[move] for move in fitting if move not in others)
    return Phase(
        automatic=automatic, others=PointerArray(codes[move] for move in others), stuck=stuck
    )
