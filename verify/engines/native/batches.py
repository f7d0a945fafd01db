"""Work on many packed states at once: their successors, and the values of functions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.compiler.ir.nodes import Function
from verify.engines.native.codegen.buffers import (
    Bytes,
    Halves,
    PointerArray,
    Routine,
    Struct,
    Words,
)
from verify.engines.native.codegen.faults import fault_of
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.kernels.engine import (
    action_of,
    apply,
    keep_preferred,
    list_legal,
    weight_of,
)
from verify.engines.native.kernels.monitor import outcome_of, reset_watchers
from verify.engines.native.kernels.packing import hash_of, pack, unpack
from verify.engines.native.kernels.structs import Runner
from verify.engines.native.kernels.words import NEVER, UNDEFINED, copy
from verify.engines.native.machine import Machine, Packed, refuse_memories, slices
from verify.engines.native.watches import Watch
from verify.language.faults import Fault
from verify.language.policies import Policy

__all__ = ["UNDEFINED", "Successors", "evaluate", "expand"]

_ROWS_AT_ONCE = 2048


@dataclass(frozen=True)
class Successors:
    """A row for each legal move that does not fault, by parent and then by action."""

    states: Packed
    parent: NDArray[np.int32]
    action: NDArray[np.int32]
    weight: NDArray[np.int32]
    outcome: NDArray[np.int32]
    hash: NDArray[np.uint64]
    values: NDArray[np.int64]
    triggered: NDArray[np.bool_]
    """For each watch, whether it triggered in the move or its automatic steps."""
    faults: list[tuple[int, int, Fault]]
    """The parent, and the action or NEVER if listing the moves faulted."""


def evaluate(machine: Machine, states: Packed, functions: Sequence[Function]) -> NDArray[np.int64]:
    """The first result of each function in each state, or UNDEFINED where it faults."""
    run, routines, rows = machine.run(), _routines(machine, functions), machine.rows(states)
    run.out = _room_for_results(run, functions)
    state, values = machine.state(), Words.zeros(len(states), len(functions))
    for first, stop in slices(len(states)):
        _evaluate_rows(run, routines, rows, state, values[first * len(functions) :], first, stop)
        machine.refuse_overflow(run)
    return values.array


def expand(
    machine: Machine,
    states: Packed,
    functions: Sequence[Function] = (),
    *,
    watch: Sequence[Watch] = (),
    policies: Sequence[Policy] = (),
) -> Successors:
    refuse_memories(policies)
    room = _ROWS_AT_ONCE + len(machine.shape.actions)
    job = _BatchJob(
        run=machine.run(watch, policies),
        routines=_routines(machine, functions),
        functions=len(functions),
        watches=len(watch),
        parents=machine.rows(states),
        parent_count=len(states),
        here=machine.state(),
        there=machine.state(),
        states=Words.zeros(room, machine.rules.packed_words),
        parent=Halves.zeros(room),
        action=Halves.zeros(room),
        weight=Halves.zeros(room),
        outcome=Halves.zeros(room),
        hash=Words.zeros(room),
        values=Words.zeros(room, len(functions)),
        triggered=Bytes.zeros(room, len(watch)),
        faults=Words.zeros(room),
    )
    job.run.out = _room_for_results(job.run, functions)
    names = ("states", "parent", "action", "weight", "outcome", "hash", "values", "triggered")
    parts: dict[str, list[NDArray[Any]]] = {name: [] for name in names}
    faults = []
    while not parts["states"] or job.next_parent < len(states):
        rows = _expand_some(job)
        machine.refuse_overflow(job.run)
        codes = job.faults.array[:rows]
        for row in np.flatnonzero(codes).tolist():
            faults.append((job.parent[row], job.action[row], fault_of(job.faults[row])))
        for name in names:
            parts[name].append(getattr(job, name).array[:rows][codes == 0])
    columns: dict[str, Any] = {name: np.concatenate(parts[name]) for name in names}
    for name, kind in (("states", np.uint64), ("hash", np.uint64), ("triggered", np.bool_)):
        columns[name] = columns[name].view(kind)
    return Successors(**columns, faults=faults)


def _routines(machine: Machine, functions: Sequence[Function]) -> PointerArray[Routine]:
    return PointerArray(map(machine.routine, functions))


def _room_for_results(run: Runner, functions: Sequence[Function]) -> Words:
    return Words.zeros(max([len(run.out.array), *(len(one.results) for one in functions)]))


class _BatchJob(Struct):
    run: Runner
    routines: PointerArray[Routine]
    functions: int
    watches: int
    parents: Words
    parent_count: int
    next_parent: int = 0
    here: Words
    there: Words
    states: Words
    parent: Halves
    action: Halves
    weight: Halves
    outcome: Halves
    hash: Words
    values: Words
    triggered: Bytes
    faults: Words


@kernel
def _evaluate(run: Runner, routines: PointerArray[Routine], state: Words, values: Words) -> Words:
    """Gives the place after the last value."""
    for routine in routines:
        values[0] = UNDEFINED if routine(state, run.config, run.before, 0, run.out) else run.out[0]
        values = values[1:]
    return values


@kernel
def _evaluate_rows(
    run: Runner,
    routines: PointerArray[Routine],
    rows: Words,
    state: Words,
    values: Words,
    first: int,
    stop: int,
) -> None:
    for row in range(first, stop):
        unpack(run.rules, rows[row * run.rules.packed_words :], state)
        values = _evaluate(run, routines, state, values)


@kernel
def _expand_some(job: _BatchJob) -> int:
    """Gives the number of rows that it wrote."""
    run, rules, row = job.run, job.run.rules, 0
    while job.next_parent < job.parent_count and row < _ROWS_AT_ONCE:
        parent = job.next_parent
        job.next_parent += 1
        unpack(rules, job.parents[parent * rules.packed_words :], job.here)
        if outcome_of(job.here):
            continue
        if fault := list_legal(run, job.here) or keep_preferred(run, job.here):
            job.parent[row], job.action[row], job.faults[row] = parent, NEVER, fault
            row += 1
            continue
        for at in range(run.count):
            job.parent[row] = parent
            _write_successor(job, row, run.choices[at])
            row += 1
    return row


@kernel
def _write_successor(job: _BatchJob, row: int, choice: int) -> None:
    run, rules = job.run, job.run.rules
    job.action[row], job.weight[row] = action_of(choice), weight_of(choice)
    copy(job.there, job.here, rules.words)
    reset_watchers(run)
    job.faults[row] = apply(run, job.there, action_of(choice))
    if not job.faults[row]:
        packed = job.states[row * rules.packed_words :]
        pack(rules, job.there, packed)
        job.outcome[row], job.hash[row] = outcome_of(job.there), hash_of(packed, rules.packed_words)
        _evaluate(run, job.routines, job.there, job.values[row * job.functions :])
        for at in range(job.watches):
            job.triggered[row * job.watches + at] = run.watchers[at].first != NEVER
