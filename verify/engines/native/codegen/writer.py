"""The statements of the IR, with short loops and choices turned into code that has no branches.

Cards and dice make branches hard to predict, and a wrong guess costs as much as 50 instructions.
"""

import functools
import math
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from verify.compiler.ir import nodes as ir
from verify.compiler.ir.nodes import Const, Expr, Local, Operator
from verify.compiler.ir.ops import is_bounded
from verify.engines.native.codegen import faults
from verify.engines.native.codegen.flattening import Cell, Flattener, Path, Unfit
from verify.engines.native.codegen.lanes import Lanes
from verify.engines.native.codegen.runs import Run
from verify.engines.native.codegen.scalars import ScalarWriter
from verify.engines.native.codegen.tabulating import MOST_CELLS, looked_up
from verify.model.structure import BagOf

_LANES = range(6, 257)
"""The rounds of a loop that are worth a vector."""
_MOST_IN_LANES, _MOST_IN_SEARCH, _MOST_IN_CHOICE = 40, 80, 40
"""Statements."""
_KINDS = range(_LANES.start, 33)
"""Of a zone whose counts are stored together."""


class Writer(ScalarWriter):
    def statement(self, statement: ir.Stmt) -> None:
        """Nothing is written before it is known to fit."""
        try:
            match statement:
                case ir.For(_, Const(times)) if times in _LANES:
                    self._all_rounds_at_once(statement, times)
                case ir.Block() | ir.If() if _is_short_search(statement) or _is_choice(statement):
                    self._without_branches(statement)
                case ir.Store(array) if array in self._searched_boards:
                    self._store_with_others(statement, len(array.shape))
                case ir.Store(array) if array in self._counts and statement not in self._in_loops:
                    self._store_with_others(statement, 1)
                case _:
                    super().statement(statement)
        except Unfit:
            super().statement(statement)

    def _store_with_others(self, store: ir.Store, axes: int) -> None:
        """With all cells along the last so many axes, as they are loaded."""
        array, zeros = store.array, (Const(0),) * len(store.indexes)
        outer, inner = store.indexes[:-axes], store.indexes[-axes:]
        kind, pointer, region = self.cell(array, (*outer, *zeros[:axes]), "%state")
        cells = Run(self.code, pointer, region, math.prod(array.shape[-axes:]), int(kind[1:]))
        position = self.position(array, (*zeros[axes:], *inner))
        cells.replace(position, self.plus(self.value(store.value), -array.low))

    def _all_rounds_at_once(self, loop: ir.For, times: int) -> None:
        """For rounds that touch only their own cells, and share nothing but totals."""
        inside = list(ir.walk(loop.body))
        written = [one.array for one in inside if isinstance(one, ir.Store)]
        if len(inside) > _MOST_IN_LANES or any(it.space is not ir.Space.STATE for it in written):
            raise Unfit
        reads, counter = _reads([loop, *inside]), Local("lane", 0, times - 1)
        totals = _totals(inside, reads)
        flat, start = Flattener(_MOST_IN_LANES, [counter], written), Path()
        start.values = {total: _neutral(total, operator) for total, operator in totals.items()}
        start.values[loop.counter] = counter
        end = flat.run(loop.body, start)
        assert end
        own = {key for key in end.values if isinstance(key, Local) and key not in totals}
        kept = {key: value for key, value in end.values.items() if key not in own}
        failed = flat.any_of(fails for fails, _ in flat.failures)
        results = [*kept.values(), failed]
        results += (index for key in kept if isinstance(key, Cell) for index in key.indexes)
        if own & flat.needed(results)[1] or any(reads[it] != self._all_reads[it] for it in own):
            raise Unfit
        lanes = Lanes(self, flat, {counter: range(times)}, results)
        if flat.failures:
            self._first_fault(lanes, failed)
        for key, value in kept.items():
            if isinstance(key, Cell):
                lanes.store(key, value)
            else:
                part = Local("part", min(0, value.low) * times, max(0, value.high) * times)
                self.assign(part, lanes.reduced(totals[key], value))
                self.assign(key, self.value(ir.Op(totals[key], (key, part), key.low, key.high)))

    def _first_fault(self, lanes: Lanes, failed: Expr) -> None:
        """That of the earliest round, as if the rounds had taken turns."""
        code, let, kind = self.code, self.code.let, f"i{lanes.width}"
        rounds, find, done = lanes.mask(failed), code.label(), code.label()
        code.go_on_if(let(f"icmp eq {kind} {rounds}, 0"), find, True)
        code.jump(done)
        code.enter(find)
        earliest = let(f"and {kind} {rounds}, {let(f'sub {kind} 0, {rounds}')}")
        *others, (_, last) = lanes.flat.failures
        for fails, check in others:
            there = let(f"and {kind} {lanes.mask(fails)}, {earliest}")
            self.check(let(f"icmp eq {kind} {there}, 0"), _code_of(check))
        self.check("false", _code_of(last))
        code.enter(done)

    def _without_branches(self, block: ir.Block | ir.If) -> None:
        """For statements that only look."""
        flat = Flattener(_MOST_IN_SEARCH)
        end = flat.run([block], Path())
        if not end or flat.failures:
            raise Unfit
        reads = _reads(ir.walk([block]))
        assigned = {key: value for key, value in end.values.items() if isinstance(key, Local)}
        kept = {it: value for it, value in assigned.items() if reads[it] != self._all_reads[it]}
        # In a loop around the block, a value may be kept for the block itself.
        while more := flat.needed(kept.values())[1] & assigned.keys() - kept.keys():
            kept |= {it: value for it, value in assigned.items() if it in more}
        if len(kept) == 1 and _is_short_search(block):
            with suppress(Unfit):
                [(local, value)] = kept.items()
                self.assign(local, looked_up(self, flat, value))
                return
        self.body([*flat.needed(kept.values())[0]])
        for local, word in [(local, self.value(value)) for local, value in kept.items()]:
            self.assign(local, word)

    @functools.cached_property
    def _searched_boards(self) -> set[ir.CellArray]:
        searches = [one for one in ir.walk(self.function.body) if _is_short_search(one)]
        read = (one.array for one in ir.walk(searches) if isinstance(one, ir.Load))
        return {
            it
            for it in read
            if it.shape[1:] and 0 < it.size <= MOST_CELLS and it.space is ir.Space.STATE
        }

    @functools.cached_property
    def _counts(self) -> set[ir.CellArray]:
        layout = self.memory.layout
        bags = (counts for part, counts in layout.cells.items() if isinstance(part, BagOf))
        rows = (row.counts for row in layout.rows.values())
        return {counts for counts in (*bags, *rows) if counts.shape[-1] in _KINDS}

    @functools.cached_property
    def _in_loops(self) -> set[ir.Stmt]:
        return set(ir.walk([one for one in ir.walk(self.function.body) if isinstance(one, ir.For)]))

    @functools.cached_property
    def _all_reads(self) -> Counter[Local]:
        results = (local for one in self.function.results for local in ir.locals_in(one))
        return _reads(ir.walk(self.function.body)) + Counter(results)


def _is_short_search(statement: ir.Stmt) -> bool:
    match statement:
        case ir.Block([ir.For(_, Const(times)), *_]) if times < _LANES.start:
            return not any(isinstance(one, ir.Store) for one in ir.walk([statement]))
    return False


def _is_choice(statement: ir.Stmt) -> bool:
    """Whether it is short, and only chooses among values."""
    return all(
        count < _MOST_IN_CHOICE and not isinstance(one, ir.Store | ir.For | ir.Spread)
        for count, one in enumerate(ir.walk([statement]))
    )


def _code_of(check: ir.Check) -> int:
    return faults.code_of(check.kind, check.message, check.where)


def _reads(statements: Iterable[ir.Stmt]) -> Counter[Local]:
    expressions = (it for one in statements if type(one) is not ir.Assume for it in ir.reads(one))
    return Counter(local for expression in expressions for local in ir.locals_in(expression))


def _totals(statements: list[ir.Stmt], reads: Counter[Local]) -> dict[Local, Operator]:
    """The variables that are only ever joined with something, by one operator."""
    uses: dict[Local, list[Operator | None]] = {}
    for statement in statements:
        match statement:
            case ir.Assign(target, ir.Op(operator, (a, b))) if (
                target is a or target is b
            ) and operator in _JOINING:
                uses.setdefault(target, []).append(operator)
            case ir.Assign(target) | ir.Load(target) | ir.For(target):
                uses.setdefault(target, []).append(None)
    return {
        local: first
        for local, (first, *rest) in uses.items()
        if first and set(rest) <= {first} and reads[local] == 1 + len(rest) and is_bounded(local)
    }


_JOINING = (Operator.ADD, Operator.OR, Operator.AND, Operator.MIN, Operator.MAX)


def _neutral(total: Local, operator: Operator) -> Expr:
    neutral = {Operator.AND: 1, Operator.MIN: total.high, Operator.MAX: total.low}
    return Const(neutral.get(operator, 0))
