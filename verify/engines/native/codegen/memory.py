"""Where the IR's cells lie in the words that machine code reads."""

import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify.compiler.ir.nodes import CellArray
from verify.compiler.ir.program import Program

CONSULTED, OVERFLOWED, FIRST_SETTING = range(3)
"""The words of a config: a bit for each array that was read, a flag, and then the IR's cells."""


class CellAddress(NamedTuple):
    first_byte: int
    cell_bytes: int


class Memory:
    """A state begins with two 32-bit cells, its outcome and its step, for kernels to read.

    Each other cell takes 1, 2 or 4 bytes. All hold their distance from their array's `low`, so a
    packed state is just the low bits of each cell.
    """

    def __init__(self, program: Program) -> None:
        self.layout = layout = program.layout
        has_steps = any(code.during is not None for code in program.moves.values())
        self.step = program.step if has_steps else None
        self.spots = {layout.outcome: CellAddress(0, 4)} | (
            {self.step: CellAddress(4, 4)} if self.step else {}
        )
        end = 8
        for array in sorted(layout.state, key=cell_bytes, reverse=True):
            if array not in self.spots:
                self.spots[array] = CellAddress(end, cell_bytes(array))
                end += array.size * cell_bytes(array)
        self.words = -(-end // 8)

    def encode(self, cells: Sequence[int]) -> NDArray[np.int64]:
        state = np.zeros(self.words, np.int64)
        for array in self.spots:
            own = cells[array.offset : array.offset + array.size]
            self._cells(state, array)[:] = [cell - array.low for cell in own]
        return state

    def decode(self, state: bytes | memoryview) -> list[int]:
        firsts, masks, lows = self._decoding
        # Reads a word at every byte, and keeps those bytes that belong to the cell.
        words = np.ndarray(8 * self.words, np.int64, bytes(state) + bytes(8), strides=1)
        cells: list[int] = ((words[firsts] & masks) + lows).tolist()
        return cells

    def bits_of(self, arrays: Iterable[CellArray]) -> NDArray[np.int64]:
        """A state in which each bit is set that these arrays can set."""
        state = np.zeros(self.words, np.int64)
        for array in arrays:
            self._cells(state, array)[:] = 2 ** (array.high - array.low).bit_length() - 1
        return state

    def config_bit(self, array: CellArray) -> int:
        """Past 63 arrays some share a bit, which costs time but hides nothing."""
        return 1 << self.layout.config.index(array) % 63

    @functools.cached_property
    def _decoding(self) -> list[NDArray[np.int64]]:
        spots = ((array, *self.spots[array]) for array in self.layout.state)
        cells = [
            (first + at * size, 256**size - 1 if size < 8 else -1, array.low)
            for array, first, size in spots
            for at in range(array.size)
        ]
        return list(np.array(cells, np.int64).T.copy())

    def _cells(self, state: NDArray[np.int64], array: CellArray) -> NDArray[np.unsignedinteger]:
        first, size = self.spots[array]
        return state.view(np.uint8)[first : first + size * array.size].view(f"u{size}")


def cell_bytes(array: CellArray) -> int:
    return next(size for size in (1, 2, 4, 8) if array.high - array.low < 256**size)


memory_of = functools.lru_cache(maxsize=64)(Memory)
