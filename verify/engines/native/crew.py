"""The threads of a search. They expand chunks of its queue ahead of the one that stores them."""

import time
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor

from verify.engines.native.chunking import ChunkMaker
from verify.engines.native.kernels.breadth_first import Frontier, load_chunk
from verify.engines.native.kernels.chunks import Chunk, expand_chunk

CHUNK_SECONDS = 0.002
"""Long beside the time that it takes to hand a chunk over."""
_CHUNK_BYTES, _FIRST_SIZE = 1_200_000, 64
_FILL = 0.75
"""The share of a chunk's rows that its states are expected to need."""
_MOST_JOBS = 16
"""The one thread that stores could not keep up with more."""


class Crew:
    """`jobs` threads in all, since the caller's own takes on any work that it would wait for."""

    def __init__(self, frontier: Frontier, maker: ChunkMaker, jobs: int) -> None:
        self._frontier, self._maker, self._jobs = frontier, maker, min(jobs, _MOST_JOBS)
        self._most_rows = max(_CHUNK_BYTES // maker.row_bytes, 2 * _FIRST_SIZE)
        self._size, self._rows = _FIRST_SIZE, 2 * _FIRST_SIZE
        """The states of the next chunks, and the rows at which they are cut short."""
        self._free: list[Chunk] = []
        self._chunks: deque[Chunk] = deque()
        """Those that are loaded, in their order."""
        self._tasks: dict[Chunk, Future[float]] = {}
        self._pool = ThreadPoolExecutor(self._jobs - 1, "search")

    def next_chunk(self) -> Chunk | None:
        """The next to store, expanded. None if too few states wait for threads to be of use."""
        self._recycle()
        self._hand_out()
        if not self._chunks:
            return None
        chunk = self._chunks[0]
        for other in self._chunks:
            if self._tasks[chunk].done():
                break
            if self._tasks[other].cancel():
                self._expand_here(other)
        self._resize(chunk, self._tasks[chunk].result())
        return chunk

    def dismiss(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _recycle(self) -> None:
        """The first chunk has been stored. It stays if it ran out of rows before its last state."""
        if not self._chunks:
            return
        if (chunk := self._chunks[0]).reached < chunk.stop:
            chunk.enough = self._rows
            load_chunk(self._frontier, chunk, chunk.reached, chunk.stop)
            self._expand_here(chunk)
        else:
            self._free.append(self._chunks.popleft())

    def _hand_out(self) -> None:
        count, expanded = self._frontier.store.count, self._frontier.expanded
        if count - expanded < self._size:
            return
        size = min(self._size, (count - expanded) // (2 * self._jobs) + 1)
        first = self._chunks[-1].stop if self._chunks else expanded
        while len(self._chunks) < 2 * self._jobs + 2 and first + size <= count:
            chunk = self._free.pop() if self._free else self._maker.chunk(self._most_rows)
            chunk.enough = self._rows
            load_chunk(self._frontier, chunk, first, first := first + size)
            self._chunks.append(chunk)
            self._tasks[chunk] = self._pool.submit(_timed_expansion, chunk)

    def _expand_here(self, chunk: Chunk) -> None:
        self._tasks[chunk] = Future()
        self._tasks[chunk].set_result(_timed_expansion(chunk))

    def _resize(self, chunk: Chunk, seconds: float) -> None:
        """So that chunks like this one take CHUNK_SECONDS, if they have the room."""
        scale = min(CHUNK_SECONDS / max(seconds, 1e-6), _FILL * self._most_rows / (chunk.rows + 1))
        size = int((chunk.reached - chunk.first) * scale)
        self._size = max(1, min(size, 4 * self._size, chunk.most_sources))
        self._rows = min(max(int(4 * chunk.rows * scale), 4 * self._size), self._most_rows)


def _timed_expansion(chunk: Chunk) -> float:
    began = time.thread_time()
    expand_chunk(chunk)
    return time.thread_time() - began
