"""Buffers that get longer. Linux moves their pages, so they are not held twice while they grow."""

import contextlib
import errno
import math
import mmap
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

_HUGE_PAGE = 2 << 20


class Growing:
    """To a kernel it is a `Buffer`. A struct must be given it anew after it has grown."""

    def __init__(self, bits: int, *row: int) -> None:
        self._kind, self._row = f"int{bits}", row
        self._row_bytes = bits // 8 * math.prod(row)
        self._pages = pages(self._row_bytes)

    @property
    def array(self) -> NDArray[Any]:
        rows = len(self._pages) // self._row_bytes
        whole = np.frombuffer(self._pages, self._kind, rows * math.prod(self._row))
        return whole.reshape(rows, *self._row)

    @property
    def address(self) -> int:
        return self.array.ctypes.data

    def grow(self, rows: int) -> None:
        """To at least this length. After a MemoryError it is as it was."""
        if (size := rows * self._row_bytes) <= len(self._pages):
            return
        if is_large := size > _HUGE_PAGE:
            size += -size % _HUGE_PAGE
        if sys.platform == "linux":
            # Pages that an array still shows cannot move.
            with contextlib.suppress(BufferError), _as_memory_error():
                self._pages.resize(size)
            if is_large:
                with contextlib.suppress(OSError):  # Not every kernel has huge pages.
                    self._pages.madvise(mmap.MADV_HUGEPAGE)
        if size > len(self._pages):
            longer = pages(size)
            longer.write(self._pages)
            self._pages = longer


def pages(size: int) -> mmap.mmap:
    """Zeros, which the system lends only as they are touched."""
    with _as_memory_error():
        if sys.platform == "win32":
            return mmap.mmap(-1, size)
        return mmap.mmap(-1, size, mmap.MAP_PRIVATE)


@contextlib.contextmanager
def _as_memory_error() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno == errno.ENOMEM:
            raise MemoryError from error
        raise
