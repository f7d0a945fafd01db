"""Compiling a model's rules, and laying them out for the kernels."""

import functools
from itertools import groupby

import numpy as np

from verify.compiler.ir.nodes import walk
from verify.compiler.ir.program import Program
from verify.engines.native.codegen.buffers import PointerArray, Routine, Words
from verify.engines.native.codegen.faults import code_of
from verify.engines.native.codegen.memory import memory_of
from verify.engines.native.codegen.offers import has_weights, offer_words, weighing
from verify.engines.native.codegen.routines import first_passed, routine
from verify.engines.native.kernels.structs import CompiledMove, Phase, Rules
from verify.engines.reference.engine import MOST_AUTOMATIC_STEPS, MOST_WEIGHT
from verify.language.faults import FaultKind
from verify.language.moves import MoveKind
from verify.language.names import words
from verify.model.members import Move
from verify.model.structure import Cell

_MOST_COPIED = 200
"""The statements that the copies of one guard in the trials of several steps may come to."""


@functools.lru_cache(maxsize=64)
def compiled_rules(program: Program, quick: bool) -> Rules:
    """Moves are numbered from 1 in the model's order, and `set_up` is 0."""
    memory, shape, model = memory_of(program), program.shape, program.shape.model
    moves = {move: _move(program, move, n, quick) for n, move in enumerate(program.moves, 1)}
    words_of_offers = 0
    for move in moves.values():
        move.offer_at, words_of_offers = words_of_offers, words_of_offers + move.offer_words
    setting_up = routine(memory, program.set_up, quick)
    set_up = CompiledMove(number=0, effect=setting_up, weighing=setting_up, actor=setting_up)
    steps = range(memory.step.low, memory.step.high + 1) if memory.step else [None]
    used_bits = memory.bits_of(program.layout.state)
    bit_counts = np.bitwise_count(used_bits.view(np.uint64))
    no_winner = code_of(FaultKind.NO_WINNER, "the ending has no winner", model.where)
    return Rules(
        set_up=set_up,
        moves=PointerArray([set_up, *moves.values()]),
        move_of=PointerArray(moves[action.move] for action in shape.actions),
        phases=PointerArray(_phase(program, step, moves, quick) for step in steps),
        offer_words=words_of_offers,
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


def plain_runs(rules: Rules) -> dict[str, object]:
    """What a kernel may be fitted to, if its runs have no watchers and no minds."""
    return {"rules": rules, "needs_before": False, "minds": None, "watchers": PointerArray([])}


def _move(program: Program, move: Move, number: int, quick: bool) -> CompiledMove:
    memory, code = memory_of(program), program.moves[move]
    first_action = program.shape.actions_of[move][0].number
    effect: Routine = routine(memory, code.effect, quick)
    is_decision, is_automatic = move.kind is MoveKind.DECISION, move.kind is MoveKind.AUTOMATIC
    bad_weights = f"a weight is negative, or they add up to more than {MOST_WEIGHT:,}"
    two_movers = f"{move.id} and another move are both legal, but not for one mover"
    endless_steps = f"automatic steps go on past the limit of {MOST_AUTOMATIC_STEPS}"
    return CompiledMove(
        number=number,
        first_action=first_action,
        effect=effect,
        weighing=effect if is_automatic else weighing(memory, code.guard, quick),
        offer_words=0 if is_automatic else offer_words(code.guard),
        has_weights=has_weights(code.guard),
        actor=routine(memory, code.actor, quick) if is_decision and code.actor else effect,
        is_decision=is_decision,
        bad_weights=code_of(FaultKind.RANGE, bad_weights, move.where),
        two_movers=code_of(FaultKind.TWO_MOVERS, two_movers, move.where),
        endless_steps=code_of(FaultKind.ENDLESS_STEPS, endless_steps, move.where),
    )


def _phase(
    program: Program, step: int | None, codes: dict[Move, CompiledMove], quick: bool
) -> Phase:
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
    trials = []
    automatic = (move for move in fitting if move not in others)
    for _, group in groupby(automatic, lambda move: _is_tried_alone(program, move) and move):
        guards = tuple((codes[move].number, program.moves[move].guard) for move in group)
        trials.append(first_passed(memory_of(program), guards, quick))
    return Phase(
        automatic=PointerArray(trials),
        others=PointerArray(codes[move] for move in others),
        stuck=stuck,
    )


def _is_tried_alone(program: Program, move: Move) -> bool:
    """Whether it takes too long to compile its guard anew for each step."""
    code, step = program.moves[move], memory_of(program).step
    steps = len(code.during) if code.during is not None else step.high - step.low + 1 if step else 1
    return steps > 1 and (steps - 1) * len(list(walk(code.guard.body))) > _MOST_COPIED
