"""The chunks of one search: each has a runner of its own, and all share their inner loops."""

import functools
from collections.abc import Sequence

from verify.engines.native.codegen.buffers import Bytes, Halves, Hook, Words
from verify.engines.native.codegen.fitting import fitted
from verify.engines.native.kernels.breadth_first import LOOK_AHEAD, number_rows
from verify.engines.native.kernels.chunks import (
    FAULT_SORTS,
    Chunk,
    Findings,
    InnerLoops,
    expand_rows,
)
from verify.engines.native.kernels.store import StateStore
from verify.engines.native.kernels.structs import Rules, Runner
from verify.engines.native.machine import Machine
from verify.engines.native.rules import plain_runs
from verify.engines.native.watches import Watch
from verify.language.policies import Policy

_SIZES = "words", "packed_words", "used_bits", "bit_counts"
_MOST_INLINED = 60_000
"""Characters of the rules. More would take longer to compile than it is likely to save."""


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
        self._is_watched = bool(watch)
        self._whole: Hook | None = None
        self._inner = InnerLoops(
            expand_rows=Hook(expand_rows.compiled[0]), number_rows=Hook(number_rows.compiled[0])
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

    def fit(self, is_long: bool) -> None:
        """Speed up all chunks. Every form of a loop does the same, so threads need not pause."""
        inner, rules = self._inner, self._machine.rules
        inner.number_rows = _numbering(rules.packed_words) or inner.number_rows
        self._whole = self._whole or _with_moves(rules, self._is_watched, is_long)
        inner.expand_rows = self._whole or _with_sizes(rules) or inner.expand_rows


@functools.lru_cache(maxsize=16)
def _with_moves(rules: Rules, is_watched: bool, is_long: bool) -> Hook | None:
    """Only a long search earns back the time that it takes to compile the moves into its loop."""
    runs = {"rules": rules, "minds": None} if is_watched else plain_runs(rules)
    return fitted(expand_rows, {Runner: runs}, if_cached=not is_long, most_inlined=_MOST_INLINED)


@functools.lru_cache(maxsize=16)
def _with_sizes(rules: Rules) -> Hook | None:
    return fitted(expand_rows, {Rules: {name: getattr(rules, name) for name in _SIZES}})


@functools.lru_cache(maxsize=16)
def _numbering(words: int) -> Hook | None:
    return fitted(number_rows, {StateStore: {"words": words}})
