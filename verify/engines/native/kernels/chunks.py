"""Making every move in a run of states. A thread that does so writes to its own chunk alone."""

from verify.engines.native.codegen.buffers import Bytes, Halves, Hook, Struct, Words
from verify.engines.native.codegen.faults import KIND_BITS
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.codegen.memory import OVERFLOWED
from verify.engines.native.codegen.routines import ACTION_BITS
from verify.engines.native.kernels.engine import (
    action_of,
    apply,
    begin,
    find_scores,
    keep_preferred,
    list_legal,
    weight_of,
)
from verify.engines.native.kernels.monitor import outcome_of
from verify.engines.native.kernels.packing import hash_of, pack, unpack
from verify.engines.native.kernels.structs import Rules, Runner
from verify.engines.native.kernels.words import NEVER, copy

NO_ACTION = 2**ACTION_BITS - 1
FAULT_SORTS = 2 * (KIND_BITS + 1)


class Findings(Struct):
    """What was met on the way, each with the `place` where it was met first."""

    run: Runner
    """It has the watchers, the moves that fired, and whether a number overflowed."""
    moves: int
    watchers: int
    """The lengths of `run.fired` and `run.watchers`."""
    faults: Words
    """For each kind, the first in a move and then the first in a state at rest."""
    fault_places: Words


class InnerLoops(Struct):
    """The kernels of these names, as they are or fitted to one model."""

    expand_rows: Hook
    number_rows: Hook


class Chunk(Struct):
    inner: InnerLoops
    findings: Findings
    keeps_edges: bool
    here: Words
    there: Words
    """The state after the latest move."""
    sources: Words
    """A copy of the states from `first` to `stop`, since the store moves as it grows."""
    most_sources: int
    first: int = 0
    stop: int = 0
    reached: int = 0
    """The states before this one are expanded."""
    enough: int
    """No state is begun once there are this many rows. There is room for one state's more."""
    rows: int = 0
    """One for each move. The fields below are their columns."""
    stored: int = 0
    states: Words
    hashes: Words
    parents: Halves
    outcomes: Halves
    """NEVER if the move faults."""
    targets: Halves
    actions: Halves
    """This and the rest are empty unless it keeps edges."""
    weights: Halves
    triggered: Bytes


@kernel
def place(source: int, action: int) -> int:
    """A move from a state, as one number that is not negative. The start has the source NEVER."""
    return source + 1 << ACTION_BITS | action


@kernel
def write_start(chunk: Chunk, findings: Findings, start: Words) -> None:
    """The start is the one row of a chunk without states, unless the set-up faults."""
    run = findings.run
    run.clock = place(NEVER, NO_ACTION)
    if fault := begin(run, chunk.there, start):
        _note_fault(findings, fault, run.clock)
    else:
        chunk.parents[0], chunk.outcomes[0], chunk.rows = NEVER, outcome_of(chunk.there), 1
        _finish_row(chunk, run.rules, 0)


@kernel
def expand_chunk(chunk: Chunk) -> None:
    chunk.inner.expand_rows(chunk)


@kernel
def expand_rows(chunk: Chunk) -> None:
    source, rows = chunk.first, 0
    while source < chunk.stop and rows < chunk.enough:
        source, rows = source + 1, _expand(chunk, source, rows)
    _finish_row(chunk, chunk.findings.run.rules, max(rows - 1, 0))
    chunk.reached, chunk.rows, chunk.stored = source, rows, 0


@kernel
def copy_findings(target: Findings, source: Findings) -> None:
    copy(target.faults, source.faults, FAULT_SORTS)
    copy(target.fault_places, source.fault_places, FAULT_SORTS)
    copy(target.run.fired, source.run.fired, source.moves)
    target.run.config[OVERFLOWED] = source.run.config[OVERFLOWED]
    for at in range(source.watchers):
        watcher, other = target.run.watchers[at], source.run.watchers[at]
        watcher.first, watcher.peak = other.first, other.peak


@kernel
def add_findings(earlier: Findings, later: Findings) -> None:
    for at in range(FAULT_SORTS):
        if later.faults[at]:
            _note_fault(earlier, later.faults[at], later.fault_places[at])
    for at in range(earlier.moves):
        earlier.run.fired[at] = max(earlier.run.fired[at], later.run.fired[at])
    earlier.run.config[OVERFLOWED] |= later.run.config[OVERFLOWED]
    for at in range(earlier.watchers):
        watcher, other = earlier.run.watchers[at], later.run.watchers[at]
        if watcher.first == NEVER or other.peak > watcher.peak:
            watcher.first, watcher.peak = other.first, other.peak


@kernel
def _expand(chunk: Chunk, source: int, row: int) -> int:
    """Gives the row after its last, which stays unfinished until the next move is due."""
    findings, here, there = chunk.findings, chunk.here, chunk.there
    run, rules, words = findings.run, findings.run.rules, findings.run.rules.packed_words
    unpack(rules, chunk.sources[(source - chunk.first) * words :], here)
    if outcome_of(here):
        fault = find_scores(run, here)
    else:
        fault = list_legal(run, here) or keep_preferred(run, here)
    if fault:
        _note_fault(findings, fault, place(source, NO_ACTION))
    if fault or outcome_of(here):
        return row
    for at in range(run.count):
        _finish_row(chunk, rules, max(row - 1, 0))
        action = action_of(run.choices[at])
        run.clock, chunk.parents[row] = place(source, action), source
        if fault := apply(run, there, action):
            _note_fault(findings, fault, run.clock)
        chunk.outcomes[row] = NEVER if fault else outcome_of(there)
        if chunk.keeps_edges:
            chunk.actions[row], chunk.weights[row] = action, weight_of(run.choices[at])
            chunk.triggered[row] = run.last_trigger == run.clock
        row += 1
    return row


@kernel
def _finish_row(chunk: Chunk, rules: Rules, row: int) -> None:
    """Pack the state after one move, and make ready for the next."""
    pack(rules, chunk.there, packed := chunk.states[row * rules.packed_words :])
    copy(chunk.there, chunk.here, rules.words)
    chunk.hashes[row] = hash_of(packed, rules.packed_words)


@kernel
def _note_fault(findings: Findings, fault: int, where: int) -> None:
    at = 2 * (fault & KIND_BITS) + (action_of(where) == NO_ACTION)
    if not findings.faults[at]:
        findings.faults[at], findings.fault_places[at] = fault, where
