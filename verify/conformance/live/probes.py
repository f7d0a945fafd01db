"""The rules with probes: cells of the state that the code sets as it runs, to show what it did.

A *branch* is a condition of the model's source with one of its two truths; a move that has
several steps in its `during` has a condition for each. A *detail* is finer:
a truth in one of the places that use it, the boundary of a comparison, the kind of a card that is
looked at, or a value that a move stores.
"""

import ast
import copy
import functools
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.nodes import CellArray, Const, Expr, Function, Stmt
from verify.compiler.ir.program import MoveCode, Program
from verify.compiler.ir.tidy import tidy, without
from verify.compiler.lowering.lower import lower
from verify.engines.native.codegen.memory import memory_of
from verify.engines.native.machine import Machine
from verify.engines.native.rules import compiled_rules
from verify.model.model import Model
from verify.model.setup import Setup
from verify.model.structure import BagOf
from verify.support.errors import Location

MARGIN = 40
"""Unused cells at both ends, so that kernels can read and clear the probes four words at a time."""
MOST_VALUES, MOST_COPIES = 128, 9
"""That are told apart: of a number, and of one kind in a zone."""
MOST_A_SITE, MOST_DETAILS = 512, 24_000


class Branch(NamedTuple):
    where: Location
    column: int
    condition: str
    truth: bool

    @property
    def opposite(self) -> "Branch":
        return self._replace(truth=not self.truth)


class Probes:
    """The cells are a margin, the branches, the details and a margin."""

    def __init__(self, plain: Program) -> None:
        rows, cells = plain.layout.rows.values(), plain.layout.cells.items()
        self._counts = {row.counts for row in rows} | {
            a for it, a in cells if isinstance(it, BagOf)
        }
        self._slots = {row.slots for row in rows}
        self._openings = {it.effect: _step_marks(plain, it) for it in plain.moves.values()}
        marks = (one for it in _functions(plain) for one in ir.walk(self._draft(it)))
        found = (_branch(one, truth) for one in marks for truth in (False, True))
        self.cells = {one: n for n, one in enumerate(dict.fromkeys(filter(None, found)), MARGIN)}
        self.first_detail = MARGIN + len(self.cells)
        self._weave(plain, 0)  # Only to count the cells.
        self.program = self._weave(plain, self._size + MARGIN)

    def cell_of(self, statement: Stmt) -> int | None:
        """The branch's cell that a statement sets, if any."""
        if isinstance(statement, ir.Store) and statement.array is self.array:
            [at] = statement.indexes
            if isinstance(at, Const) and at.value < self.first_detail:
                return at.value
        return None

    def _weave(self, plain: Program, size: int) -> Program:
        layout = copy.copy(plain.layout)
        offset = layout.state[-1].offset + layout.state[-1].size
        self.array = CellArray("(probes)", ir.Space.STATE, (size,), 0, 1, (0,) * size, offset)
        layout.state = [*layout.state, self.array]
        self._size = self.first_detail
        self.spans: dict[object, range] = {}
        """The cells of each site of details. Most sites have the same key at each player count."""
        moves = {
            move: replace(code, guard=self._probed(code.guard), effect=self._probed(code.effect))
            for move, code in plain.moves.items()
        }
        hooks = {name: self._probed(getattr(plain, name)) for name in ("set_up", "score", "wins")}
        return replace(plain, layout=layout, moves=moves, **hooks)  # type: ignore[arg-type]

    def _draft(self, function: Function) -> list[Stmt]:
        own = function.draft.body if function.draft else function.body
        return self._openings.get(function, []) + own

    def _probed(self, function: Function) -> Function:
        body = without(ir.Say, self._draft(function), {})
        for inner in [body, *(it for one in ir.walk(body) for it in ir.bodies(one))]:
            inner[:] = [
                new for statement in inner for new in self._with_probes(function, statement)
            ]
        return tidy(Function(function.name, function.parameters, body, function.results))

    def _with_probes(self, function: Function, statement: Stmt) -> list[Stmt]:
        match statement:
            case ir.Mark(value, where, when):
                is_truth = (value.low, value.high) == (0, 1)
                site: object = (
                    statement if is_truth else (function.name, where, value.low, value.high)
                )
                probes = self._detail(site, value, value.low, value.high)
                if (yes := _branch(statement, True)) and (no := _branch(statement, False)):
                    arms = ([self._set(Const(self.cells[one]))] for one in (yes, no))
                    probes.append(ir.If(value, *arms))
                return [ir.If(functools.reduce(ops.both, when), probes, [])] if when else probes
            case ir.Store(array, indexes, value) if array.space is ir.Space.STATE:
                site = function.name, array.name, array.low
                if array in self._counts:
                    place, high = [(indexes[-1], array.shape[-1])], min(array.high, MOST_COPIES)
                else:
                    place, high = list(zip(indexes, array.shape, strict=True)), array.high
                    if array in self._slots or array.size * (high - array.low + 1) > MOST_A_SITE:
                        place = []
                return [statement, *self._detail(site, value, array.low, high, place)]
        return [statement]

    def _detail(
        self, site: object, value: Expr, low: int, high: int, place: Sequence[tuple[Expr, int]] = ()
    ) -> list[Stmt]:
        """A cell for each value and place. Values far from 0 share those at the ends."""
        low = min(max(low, -MOST_VALUES // 2), high)
        high = min(high, low + MOST_VALUES - 1)
        at, size = (
            ops.sub(ops.most(ops.least(value, Const(high)), Const(low)), Const(low)),
            high - low + 1,
        )
        for index, length in place:
            at, size = ops.add(ops.mul(index, Const(size)), at), size * length
        if (site := (site, size)) not in self.spans:
            if self._size + size > self.first_detail + MOST_DETAILS:
                return []
            self.spans[site] = range(self._size, self._size + size)
            self._size += size
        return [self._set(ops.add(Const(self.spans[site].start), at))]

    def _set(self, cell: Expr) -> Stmt:
        return ir.Store(self.array, (cell,), ops.TRUE)


_probes_of = functools.lru_cache(maxsize=16)(Probes)


class ProbedMachine(Machine):
    def __init__(self, model: Model, setup: Setup) -> None:
        self.model, self.setup, self.shape, self.quick = model, setup, model.shape(setup), False
        self.probes = _probes_of(lower(self.shape))
        self.program = self.probes.program
        self.memory, self.rules = memory_of(self.program), compiled_rules(self.program, False)


def _functions(program: Program) -> list[Function]:
    of_moves = (one for code in program.moves.values() for one in (code.guard, code.effect))
    return [program.set_up, *of_moves, program.score, program.wins]


def _step_marks(program: Program, code: MoveCode) -> list[Stmt]:
    if not program.step or len(code.move.during or ()) < 2:
        return []
    step = ir.Local("step", program.step.low, program.step.high)
    marks: list[Stmt] = [ir.Load(step, program.step, ())]
    for one in code.move.during or ():
        is_now = ops.eq(step, Const(list(type(one)).index(one)))
        test = ast.parse(f"self.step is {type(one).__name__}.{one.name}", mode="eval").body
        marks.append(ir.Mark(is_now, code.move.where, test=test))
    return marks


def _branch(statement: Stmt, truth: bool) -> Branch | None:
    if not isinstance(statement, ir.Mark) or not isinstance(statement.test, ast.expr | ast.pattern):
        return None
    column = getattr(statement.test, "col_offset", 0)
    return Branch(statement.where, column, _text(statement.test), truth)


@functools.lru_cache(maxsize=4096)
def _text(test: ast.AST) -> str:
    """The names that the toolkit makes up stand in brackets."""
    made_up = {one.id for one in ast.walk(test) if isinstance(one, ast.Name) and one.id[0] == "("}
    return functools.reduce(lambda text, id: text.replace(id, id[1:-1]), made_up, ast.unparse(test))
