"""Two variants of a game's rules: one for imagined states, and one that notes what is revealed."""

import copy
import functools
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.nodes import CellArray, Const, Expr, Function, Space
from verify.compiler.ir.program import Program
from verify.compiler.ir.tidy import Rewrite, rewritten, tidy
from verify.compiler.lowering.observations import lower_observations
from verify.engines.native.codegen.memory import memory_of
from verify.language.moves import MoveKind
from verify.model.members import Move
from verify.model.structure import BagOf

MOST_REVEALED, MOST_KEYED = 32, 128
"""The numbers of one reveal that are kept; and of one that is kept apart for each argument."""


@functools.lru_cache(maxsize=16)
def lenient(program: Program) -> Program:
    """A bag that lacks a card, or has too many, is no fault: the seat only imagined it wrongly."""
    bags = {array for part, array in program.layout.cells.items() if isinstance(part, BagOf)}

    def overflows(one: ir.Stmt | None) -> bool:
        if not (isinstance(one, ir.Store) and one.array in bags):
            return False
        return one.value.low < 0 or one.value.high > one.array.high

    def rewrite(one: ir.Stmt, following: ir.Stmt | None) -> list[ir.Stmt]:
        if isinstance(one, ir.Store) and overflows(one):
            return [replace(one, value=_clamped(one.value, 0, one.array.high))]
        return [] if isinstance(one, ir.Check) and overflows(following) else [one]

    moves = program.moves.items()
    return replace(
        program, moves={m: replace(it, effect=_rewritten(it.effect, rewrite)) for m, it in moves}
    )


class Listening(NamedTuple):
    program: Program
    """After its state come the latest values that each seat was shown, as 2 + their codes."""
    first_byte: int
    highs: list[int]
    """The most that each of one seat's bytes can hold."""


@functools.lru_cache(maxsize=16)
def listening(program: Program) -> Listening:
    shape, effects = program.shape, lower_observations(program).moves
    places: dict[object, int] = {}
    highs: list[int] = []
    for move, say in _reveals(program):
        key, keys = _key(program, move, say)
        if key not in places:
            places[key] = len(highs)
            highs += [1] * keys * len(say.codes or ())
        for at, code in enumerate((say.codes or ()) * keys, places[key]):
            highs[at] = max(highs[at], _noted(code).high)
    if not highs:
        return Listening(program, 0, [])
    layout = copy.copy(program.layout)
    zeros, offset = (0,) * shape.players * len(highs), len(layout.blank)
    heard = CellArray("(heard)", Space.STATE, (shape.players, len(highs)), 0, 255, zeros, offset)
    # Bytes come last in memory, so no other cell moves. The gap keeps the last word as it is.
    gap = replace(heard, name="(gap)", shape=(8,), values=(0,) * 8, offset=offset + heard.size)
    layout.state = [*layout.state, gap, heard]

    def rewrite(move: Move, one: ir.Stmt, _: ir.Stmt | None) -> list[ir.Stmt]:
        if not isinstance(one, ir.Say):
            return [one]
        key, keys = _key(program, move, one)
        if not (_is_kept(one) and one.codes):
            return []
        position = _position(effects[move].effect) if keys > 1 else ops.ZERO
        first = ops.add(Const(places[key]), ops.mul(position, Const(len(one.codes))))
        noted = [(ops.add(first, Const(at)), _noted(code)) for at, code in enumerate(one.codes)]
        return [
            ir.If(hears, [ir.Store(heard, (Const(seat), at), code) for at, code in noted], [])
            for seat, hears in enumerate(one.hears)
        ]

    moves = {
        move: replace(it, effect=_rewritten(effects[move].effect, functools.partial(rewrite, move)))
        for move, it in program.moves.items()
    }
    program = replace(program, layout=layout, moves=moves)
    return Listening(program, memory_of(program).spots[heard].first_byte, highs)


def _reveals(program: Program) -> Iterator[tuple[Move, ir.Say]]:
    for move, observed in lower_observations(program).moves.items():
        said = (one for one in ir.walk(observed.effect.body) if isinstance(one, ir.Say))
        yield from ((move, one) for one in said if _is_kept(one))


def _is_kept(say: ir.Say) -> bool:
    return bool(say.hears and say.codes) and len(say.codes or ()) <= MOST_REVEALED


def _key(program: Program, move: Move, say: ir.Say) -> tuple[object, int]:
    """A reveal is known by its line. A look at one of a few places is kept for each of them."""
    shape, size = program.shape, len(say.codes or ())
    is_open = not (move.can_go_unnoticed or any(one.secret for one in shape.parameters[move]))
    keys = len(shape.actions_of[move])
    if move.kind is not MoveKind.AUTOMATIC and is_open and keys * size <= MOST_KEYED:
        return (say.where, size, move), keys
    return (say.where, size), 1


def _position(effect: Function) -> Expr:
    """Of the action among those of its move."""
    position: Expr = ops.ZERO
    for one in effect.parameters:
        earlier = ops.mul(position, Const(one.high - one.low + 1))
        position = ops.add(earlier, ops.sub(one, Const(one.low)))
    return position


def _noted(code: Expr) -> Expr:
    return ops.add(_clamped(code, -1, 253), Const(2))


def _clamped(value: Expr, low: int, high: int) -> Expr:
    return ops.least(ops.most(value, Const(low)), Const(high))


def _rewritten(function: Function, rewrite: Rewrite) -> Function:
    return tidy(replace(function, body=rewritten(function.body, rewrite)))
