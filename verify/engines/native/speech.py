"""Sorting many moves at once by what the seats can observe of them."""

import functools

import numpy as np
from numpy.typing import NDArray

from verify.compiler.ir.nodes import Function
from verify.compiler.ir.program import Program
from verify.compiler.ir.speech_digests import automatic_digest, move_digest, view_digest
from verify.compiler.lowering.observations import lower_observations
from verify.engines.native.batches import evaluate
from verify.engines.native.codegen.buffers import Halves, PointerArray, Routine, Struct, Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.kernels.packing import hash_of, unpack
from verify.engines.native.kernels.structs import Runner
from verify.engines.native.kernels.words import mixed
from verify.engines.native.machine import Machine, Packed, slices
from verify.language.moves import MoveKind


class Speech:
    def __init__(self, machine: Machine) -> None:
        self.machine, actions_of = machine, machine.shape.actions_of
        self._views, moves, automatic = _digests(machine.program)
        routines = dict(zip(actions_of, map(machine.routine, moves), strict=True))
        actions = machine.shape.actions
        self._job = _SpeechJob(
            run=machine.run(),
            routines=PointerArray(routines[action.move] for action in actions),
            numbers=Words.of([one.number - actions_of[one.move][0].number for one in actions]),
            automatic=machine.routine(automatic),
            state=machine.state(),
            out=Words.zeros(3),
        )

    def views(self, states: Packed) -> NDArray[np.int64]:
        """For each state and seat, a digest of its view; or UNDEFINED."""
        return evaluate(self.machine, states, self._views)

    def keys(
        self, states: Packed, parent: NDArray[np.int32], action: NDArray[np.int32]
    ) -> NDArray[np.int64]:
        """Moves with one key show and tell each seat the same, automatic steps included."""
        rows, keys = self.machine.rows(states), Words.zeros(len(parent))
        for first, stop in slices(len(parent)):
            _find_keys(self._job, rows, Halves(parent), Halves(action), keys, first, stop)
        return keys.array


@functools.lru_cache(maxsize=16)
def _digests(program: Program) -> tuple[list[Function], list[Function], Function]:
    seen = lower_observations(program)
    automatic = [move for move in program.moves if move.kind is MoveKind.AUTOMATIC]
    steps = automatic_digest(program, seen, automatic)
    views = [view_digest(program, seen, seat) for seat in range(program.shape.players)]
    return views, [steps if m in automatic else move_digest(seen, m) for m in program.moves], steps


class _SpeechJob(Struct):
    run: Runner
    routines: PointerArray[Routine]
    numbers: Words
    """By action, its position within its move."""
    automatic: Routine
    state: Words
    out: Words


@kernel
def _find_keys(
    job: _SpeechJob, rows: Words, parent: Halves, action: Halves, keys: Words, first: int, stop: int
) -> None:
    rules = job.run.rules
    for at in range(first, stop):
        row = rows[parent[at] * rules.packed_words :]
        unpack(rules, row, job.state)
        # What cannot be followed may depend on anything in the state.
        said = _what_is_said(job, action[at]) or hash_of(row, rules.packed_words)
        keys[at] = mixed(said) + action[at]


@kernel
def _what_is_said(job: _SpeechJob, action: int) -> int:
    """0 if it cannot be followed."""
    run, state, out = job.run, job.state, job.out
    if job.routines[action](state, run.config, run.before, job.numbers[action], out):
        return 0
    said = 1
    while out[1]:
        said = mixed(said) + out[0]
        if job.automatic(state, run.config, run.before, 0, out):
            return 0
        if not out[2]:
            return said
    return 0
