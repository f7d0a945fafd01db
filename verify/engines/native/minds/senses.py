"""The bytes of a mind's state, and what each seat sees of them.

After the game's own bytes come the latest reveals, a record of the others' moves, one of the seat's
own, the number of unknown cards in each stack, a record of the move that is tried, and the marks.
A record has the latest move, and the latest value of each parameter of each move. Where nothing is
hidden the state says all, and there are only the marks.
"""

import functools
from collections.abc import Iterator
from typing import NamedTuple

from verify.compiler.ir.nodes import CellArray
from verify.compiler.ir.observations import backs
from verify.compiler.ir.program import Program
from verify.engines.native.codegen.memory import memory_of
from verify.engines.native.minds.programs import Listening, listening
from verify.engines.native.minds.structs import MARKS
from verify.engines.native.minds.vectors import CHUNK
from verify.model.actions import Parameter
from verify.model.members import Move
from verify.model.spots import Spot
from verify.model.structure import Cell, RowOf

MOST_VALUES = 255
"""What a byte tells apart, beside 0."""


class StackOf(NamedTuple):
    spot: Spot
    codes: list[int]
    """Of the kinds that have one back."""


class Senses:
    def __init__(self, program: Program) -> None:
        self.program, self.shape, self.memory = program, program.shape, memory_of(program)
        has_secrets = self.shape.has_secrets
        self.listening = listening(program) if has_secrets else Listening(program, 0, [])
        self.followed = [spot for spot in self.shape.hidden if self._fits_into_bytes(spot)]
        """Any other hidden spot is imagined as blank."""
        self.stacks = [stack for spot in self.followed for stack in _stacks_of(spot)]
        self.arguments: list[tuple[Move, Parameter]] = [
            (move, one)
            for move, parameters in self.shape.parameters.items()
            for one in parameters
            if has_secrets and not one.is_subset and len(one.sort.codes) <= MOST_VALUES
        ]
        self.heard = 8 * self.memory.words
        record = has_secrets + len(self.arguments)
        self.their_moves = self.heard + len(self.listening.highs)
        self.own_moves = self.their_moves + record
        self.unknowns = self.own_moves + record
        self.this_move = self.unknowns + len(self.stacks)
        self.marks = self.this_move + record
        self.size = whole_chunks(self.marks + MARKS)

    def places(self, spot: Spot, array: CellArray) -> range:
        """Of the first byte of each of the spot's cells in one of its arrays."""
        first, size = self.memory.spots[array]
        inner = array.shape[len(spot.at) :]
        start = first + size * (array.position((*spot.at, *(0 for _ in inner))) - array.offset)
        return range(start, start + size * (inner[0] if inner else 1), size)

    def bytes_of(self, spot: Spot, array: CellArray) -> range:
        places = self.places(spot, array)
        return range(places.start, places.stop)

    def contents(self, spot: Spot) -> range:
        """The bytes of a cell, or of a zone's counts."""
        return self.bytes_of(spot, self.program.layout.arrays(spot.part)[-1])

    def unseen(self, seat: int) -> list[Spot]:
        """Those that the seat does not see at all times."""
        hidden = self.shape.hidden
        return [it for it in hidden if not (it.part.audience.is_fixed and it.is_seen(None, seat))]

    def _fits_into_bytes(self, spot: Spot) -> bool:
        arrays = self.program.layout.arrays(spot.part)
        return isinstance(spot.part, Cell) or all(self.memory.spots[it][1] == 1 for it in arrays)


senses_of = functools.lru_cache(maxsize=16)(Senses)


def whole_chunks(size: int) -> int:
    return -(-size // CHUNK) * CHUNK


def slots_of(senses: Senses, spot: Spot) -> range:
    is_row = isinstance(spot.part, RowOf)
    return senses.bytes_of(spot, senses.program.layout.arrays(spot.part)[1]) if is_row else range(0)


def _stacks_of(spot: Spot) -> Iterator[StackOf]:
    if not isinstance(spot.part, Cell):
        own = backs(spot.part)
        looks = [own[code % len(own)] for code in spot.part.sort.codes]
        for look in dict.fromkeys(looks):
            yield StackOf(spot, [code for code, one in enumerate(looks) if one == look])
