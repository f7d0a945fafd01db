"""Statements without their branches: all paths are worked out, and selections choose among them.

What comes out cannot fault or reach outside an array, even on a path that is not taken. So it can
run for many values of a variable at once, each in a *lane* of a vector.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Const, Expr, Local, Operator

BUILD: dict[Operator, Callable[..., Expr]] = {
    **{Operator.ADD: ops.add, Operator.SUB: ops.sub, Operator.MUL: ops.mul},
    **{Operator.DIV: ops.div, Operator.MOD: ops.mod},
    **{Operator.MIN: ops.least, Operator.MAX: ops.most},
    **{Operator.EQ: ops.eq, Operator.LT: ops.lt, Operator.LE: ops.le},
    **{Operator.AND: ops.both, Operator.OR: ops.either, Operator.NOT: ops.negate},
    Operator.SELECT: ops.select,
}
_LIMIT = 2**31
"""A lane has 32 bits at most."""


class Unfit(Exception):
    """This code needs its branches."""


class Variety(IntEnum):
    """How a value differs from lane to lane."""

    SAME = 0
    KNOWN = 1
    """It follows from the lane alone, whatever the state."""
    ANY = 2


class Cell(NamedTuple):
    array: ir.CellArray
    indexes: tuple[Expr, ...]
    before: bool = False


@dataclass
class Path:
    reached: Expr = ops.TRUE
    values: dict[Local | Cell, Expr] = field(default_factory=dict)
    """What was assigned or stored on the way."""
    bounds: dict[Local, tuple[int, int]] = field(default_factory=dict)
    """These hold only where the path is reached, so they decide tests and bound no index."""


class Flattener:
    """`budget` counts statements. `written` are the arrays that may be stored to, a cell a lane."""

    def __init__(
        self, budget: int, lanes: Sequence[Local] = (), written: Iterable[ir.CellArray] = ()
    ) -> None:
        self.budget, self.lanes = budget, lanes
        self.steps: dict[Local, ir.Assign | ir.Load] = {}
        self.varieties = dict.fromkeys(lanes, Variety.KNOWN)
        self.failures: list[tuple[Expr, ir.Check]] = []
        """Each check that remains, after the truth that it is reached and fails."""
        self.given_up: list[Expr] | None = None
        """If it is a list, a path ends at an unfit statement, and is noted here."""
        self._written: dict[ir.CellArray, Cell | None] = dict.fromkeys(written)
        self._made: dict[object, Local] = {}
        self._exits: dict[ir.Block, list[Path]] = {}

    def run(self, body: list[ir.Stmt], path: Path | None) -> Path | None:
        """The path at the end, unless none gets there."""
        for statement in body:
            if path is None:
                break
            try:
                following = self._statement(statement, path)
            except Unfit:
                if self.given_up is None:
                    raise
                self.given_up.append(path.reached)
                return None
            path = following
        return path

    def needed(self, results: Iterable[Expr]) -> tuple[list[ir.Assign | ir.Load], set[Local]]:
        """The steps that lead to some results, and the variables from outside that they read."""
        waiting, seen = list(results), set()
        while waiting:
            for local in ir.locals_in(waiting.pop()):
                if local not in seen:
                    seen.add(local)
                    waiting += ir.reads(self.steps[local]) if local in self.steps else ()
        return [step for one, step in self.steps.items() if one in seen], seen - self.steps.keys()

    def variety(self, value: Expr) -> Variety:
        return self.varieties.get(value, Variety.SAME) if type(value) is Local else Variety.SAME

    def read(self, expression: Expr, path: Path) -> Expr:
        if isinstance(expression, ir.Op):
            operands = [self.read(one, path) for one in expression.operands]
            if any(one in path.bounds for one in operands):
                narrowed = BUILD[expression.operator](*(_narrowed(one, path) for one in operands))
                if isinstance(narrowed, Const):
                    return narrowed
            value = self.make(expression.operator, *operands)
        elif isinstance(expression, Local):
            value = path.values.get(expression, expression)
        else:
            value = expression
        if not -_LIMIT <= value.low <= value.high < _LIMIT:
            raise Unfit
        return known if isinstance(known := _narrowed(value, path), Const) else value

    def make(self, operator: Operator, *operands: Expr) -> Expr:
        """Equal operations give one variable."""
        if (key := (operator, operands)) in self._made:
            return self._made[key]
        if not isinstance(value := BUILD[operator](*operands), ir.Op):
            return value
        variety = self._joint_variety(operands)
        if operator in (Operator.DIV, Operator.MOD):
            dividend, divisor = operands
            if divisor.low <= 0 or (dividend.low < 0 and variety is Variety.ANY):
                raise Unfit
        return self._add(key, ir.Assign(Local("t", value.low, value.high), value), variety)

    def any_of(self, truths: Iterable[Expr]) -> Expr:
        found: Expr = ops.FALSE
        for truth in truths:
            found = self.make(Operator.OR, found, truth)
        return found

    def _joint_variety(self, operands: Iterable[Expr]) -> Variety:
        found = {self.variety(one) for one in operands if not isinstance(one, Const)}
        return Variety.ANY if len(found) > 1 else max(found, default=Variety.SAME)

    def _add(self, key: object, step: ir.Assign | ir.Load, variety: Variety) -> Local:
        local = self._made[key] = step.target
        self.steps[local], self.varieties[local] = step, variety
        return local

    def _statement(self, statement: ir.Stmt, path: Path) -> Path | None:
        self.budget -= 1
        if self.budget < 0:
            raise Unfit
        match statement:
            case ir.Assign(target, value):
                path.values[target] = self.read(value, path)
            case ir.Load(target, array, indexes, before):
                cell = self._cell(array, indexes, before, path)
                path.values[target] = path.values.get(cell) or self._load(cell)
            case ir.Store(array, indexes, value) if array in self._written:
                path.values[self._cell(array, indexes, False, path)] = self.read(value, path)
            case ir.Check(condition):
                holds = self._truth(condition, path)
                if (fails := self._taken(path, holds, False).reached) != ops.FALSE:
                    self.failures.append((fails, statement))
                self._learn(holds, True, path)
            case ir.If(condition, then, otherwise):
                return self._branch(self._truth(condition, path), then, otherwise, path)
            case ir.For(counter, Const(times), body) if times * len(body) <= self.budget:
                end: Path | None = path
                for count in range(times):
                    if end:
                        end.values[counter] = Const(count)
                        end = self.run(body, end)
                return end
            case ir.Block(body):
                self._exits[statement], gone = [], self._gone()
                end = self.run(body, self._taken(path, ops.TRUE, True))
                ends = [*self._exits.pop(statement), *([end] if end else [])]
                return self._merged(path, [(one.reached, one) for one in ends], gone)
            case ir.Exit(block) if block in self._exits:
                self._exits[block].append(path)
                return None
            case ir.Assume() | ir.Mark() | ir.Say():
                self.budget += 1
            case _:
                raise Unfit
        return path

    def _branch(
        self, test: Expr, then: list[ir.Stmt], otherwise: list[ir.Stmt], path: Path
    ) -> Path | None:
        if isinstance(test, Const):
            return self.run(then if test.value else otherwise, path)
        gone, arms = self._gone(), ((then, True), (otherwise, False))
        ends = [self.run(body, self._taken(path, test, truth)) for body, truth in arms]
        return self._merged(path, [(test, end) for end in ends if end], gone)

    def _gone(self) -> int:
        """How many paths have ended, or wait at the end of a block."""
        return sum(map(len, self._exits.values())) + len(self.given_up or ())

    def _merged(self, start: Path, ends: list[tuple[Expr, Path]], gone: int) -> Path | None:
        """Each end has a test that tells it from those after it."""
        if len(ends) < 2:
            return ends[0][1] if ends else None
        values = ends[-1][1].values
        for test, end in ends[-2::-1]:
            for key in end.values | values:
                ours, theirs = end.values.get(key), values.get(key)
                if ours is not theirs:
                    ours = ours or self._at_first(key) or theirs
                    theirs = theirs or self._at_first(key) or ours
                    assert ours and theirs
                    values[key] = self._select(test, ours, theirs)
        is_whole = gone == self._gone()
        reached = start.reached if is_whole else self.any_of(end.reached for _, end in ends)
        return Path(reached, values, start.bounds)

    def _at_first(self, key: Local | Cell) -> Expr | None:
        if isinstance(key, Cell):
            return self._load(key)
        return key if key.joined else None

    def _select(self, test: Expr, a: Expr, b: Expr) -> Expr:
        if a != b and min(a.low, b.low) >= 0 and max(a.high, b.high) <= 1:
            if isinstance(a, Const):
                test, a, b = self.make(Operator.NOT, test), b, a
            if b == ops.FALSE:
                return self.make(Operator.AND, test, a)
            if b == ops.TRUE:
                return self.make(Operator.OR, self.make(Operator.NOT, test), a)
        return self.make(Operator.SELECT, test, a, b)

    def _truth(self, condition: Expr, path: Path) -> Expr:
        value = self.read(condition, path)
        if value.low >= 0 and value.high <= 1:
            return value
        return self.make(Operator.NOT, self.make(Operator.EQ, value, ops.ZERO))

    def _taken(self, path: Path, test: Expr, truth: bool) -> Path:
        passes = test if truth else self.make(Operator.NOT, test)
        reached = self.make(Operator.AND, path.reached, passes)
        self._learn(test, truth, taken := Path(reached, dict(path.values), dict(path.bounds)))
        return taken

    def _learn(self, test: Expr, truth: bool, path: Path) -> None:
        if not isinstance(test, Local) or test in path.bounds:
            return
        path.bounds[test] = int(truth), int(truth)
        match self.steps.get(test):
            case ir.Assign(_, ir.Op(Operator.NOT, (a,))):
                self._learn(a, not truth, path)
            case ir.Assign(_, ir.Op(joint, both)) if joint is (Operator.OR, Operator.AND)[truth]:
                for one in both:
                    self._learn(one, truth, path)
            case ir.Assign(_, ir.Op(Operator.LT | Operator.LE as comparison, (a, b))):
                less, more = (a, b) if truth else (b, a)
                gap = (comparison is Operator.LT) == truth
                below, above = _narrowed(less, path), _narrowed(more, path)
                if isinstance(less, Local):
                    path.bounds[less] = below.low, max(below.low, min(below.high, above.high - gap))
                if isinstance(more, Local):
                    path.bounds[more] = min(above.high, max(above.low, below.low + gap)), above.high

    def _cell(
        self, array: ir.CellArray, indexes: tuple[Expr, ...], before: bool, path: Path
    ) -> Cell:
        inside = []
        for index, length in zip(indexes, array.shape, strict=True):
            if (at := self.read(index, path)).low < 0:
                at = self.make(Operator.MAX, at, ops.ZERO)
            inside.append(
                self.make(Operator.MIN, at, Const(length - 1)) if at.high >= length else at
            )
        cell, varieties = Cell(array, tuple(inside), before), list(map(self.variety, inside))
        is_in_memory = array.space in (ir.Space.STATE, ir.Space.TABLE)
        if Variety.ANY in varieties or (any(varieties) and not is_in_memory):
            raise Unfit
        if 0 in array.shape:
            raise Unfit
        if array in self._written:
            # No lane may see what another stores.
            is_own = inside[-1:] == list(self.lanes) and not any(varieties[:-1])
            if not is_own or self._written[array] not in (None, cell):
                raise Unfit
            self._written[array] = cell
        return cell

    def _load(self, cell: Cell) -> Expr:
        if cell in self._made:
            return self._made[cell]
        array, variety = cell.array, self._joint_variety(cell.indexes)
        if not -_LIMIT <= array.low <= array.high < _LIMIT:
            raise Unfit
        if array.space is not ir.Space.TABLE:
            variety = Variety.ANY if variety else Variety.SAME
        elif all(isinstance(one, Const) for one in cell.indexes):
            return Const(array.values[array.position([one.low for one in cell.indexes])])
        return self._add(cell, ir.Load(Local("t", array.low, array.high), *cell), variety)


def _narrowed(value: Expr, path: Path) -> Expr:
    if not isinstance(value, Local) or value not in path.bounds:
        return value
    low, high = path.bounds[value]
    return Const(low) if low == high else Local("t", low, high)
