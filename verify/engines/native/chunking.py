"""The chunks of one search: each has a runner of its own, and all share their inner loops."""

import functools
from collections.abc import Sequence

from verify.engines.native.codegen.buffers import Bytes, Halves, Hook, Words
from verify.engines.native.codegen.unrolling import unrolled
from verify.engines.native.kernels.breadth_first import LOOK_AHEAD, number_rows
from verify.engines.native.kernels.chunks import (
    FAULT_SORTS,
    Chunk,
    Findings,
    InnerLoops,
    put_down,
)
from verify.engines.native.kernels.packing import unpack
from verify.engines.native.kernels.structs import Rules
from verify.engines.native.machine import Machine
from verify.engines.native.watches import Watch
from verify.language.policies import Policy

_MOST_UNROLLED_WORDS = 256
"""Beyond that, compiling takes longer than it is likely to save."""


class ChunkMaker:
    def __init__(
        self,
        machine: Machine,
        watch: Sequence[Watch],
        policies: Sequence[Policy],
        from_set_up: bool,
        edges: bool,
    ) -> None:
        self._machine, self._edges = machine, edges
        self._new_run = functools.partial(machine.run, watch, policies, from_set_up, not edges)
        self._inner = InnerLoops(
            unpack=Hook(unpack.compiled[0]),
            put_down=Hook(put_down.compiled[0]),
            number_rows=Hook(number_rows.compiled[0]),
        )
        self.row_bytes = 8 * machine.rules.packed_words + 20 + 9 * edges

    def findings(self) -> Findings:
        run, faults, places = self._new_run(), Words.zeros(FAULT_SORTS), Words.zeros(FAULT_SORTS)
        run.keeps_watching = self._edges
        moves, watchers = len(run.fired.array), len(run.watchers.items)
        return Findings(run=run, moves=moves, watchers=watchers, faults=faults, fault_places=places)

    def chunk(self, rows: int) -> Chunk:
        machine, words = self._machine, self._machine.rules.packed_words
        room, sources = rows + len(machine.shape.actions), rows // 2 + 1
        edges = room if self._edges else 0
        return Chunk(
            inner=self._inner,
            findings=self.findings(),
            keeps_edges=self._edges,
            here=machine.state(),
            there=machine.state(),
            sources=Words.zeros(sources, words),
            most_sources=sources,
            enough=rows,
            states=Words.zeros(room, words),
            hashes=Words.zeros(room + 2 * LOOK_AHEAD),
            parents=Halves.zeros(room),
            outcomes=Halves.zeros(room),
            targets=Halves.zeros(room),
            actions=Halves.zeros(edges),
            weights=Halves.zeros(edges),
            triggered=Bytes.zeros(edges),
        )

    def unroll(self) -> None:
        """Speed up all chunks. Both forms of a loop do the same, so threads need not pause."""
        if self._machine.rules.words <= _MOST_UNROLLED_WORDS:
            inner = self._inner
            inner.unpack, inner.put_down, inner.number_rows = _unrolled_loops(self._machine.rules)


@functools.lru_cache(maxsize=16)
def _unrolled_loops(rules: Rules) -> tuple[Hook, Hook, Hook]:
    return (
        Hook(unrolled(unpack, rules=rules).compiled[0]),
        Hook(unrolled(put_down, rules=rules).compiled[0]),
        Hook(unrolled(number_rows, words=rules.packed_words).compiled[0]),
    )
