"""How far a state is from making a condition true, as an IR function.

Both arms of a branch are run, so that a later condition counts before an earlier one holds. An
ending or a flag is as far away as the conditions in front of the code that sets it. A distance
only steers a search, and no answer rests on it.
"""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Const, Expr, Local, Operator, Stmt
from verify.compiler.ir.program import MoveCode, Program
from verify.compiler.ir.tidy import tidy
from verify.model.structure import Cell
from verify.search.branch_distance import FAR, LOGIC, BranchDistance, at_most, chosen, plain
from verify.search.exits import without_exits

MOST_ARGUMENTS, MOST_OPERATIONS = 32, 2000
"""A move is tried with as many arguments as these allow. Other parameters stay at their lowest."""

Site = Callable[[Stmt], Expr | None]
"""Whether a statement is what is sought: None if it never is, else a truth."""


class Distances:
    """Collects the code of one function, which reads the state and cannot fault."""

    def __init__(self, program: Program, depth: int = 2) -> None:
        """`depth` is how many stores it looks behind: an ending, then a flag that brings it."""
        self.program, self.layout, self.depth = program, program.layout, depth
        self.body: list[Stmt] = []
        self._to_stores: dict[tuple[ir.CellArray, int], Expr] = {}
        self._start: list[Stmt] = []
        self._locals: dict[Local, BranchDistance] = {}
        self._taken: Expr = ops.TRUE
        """Whether the game would run the code at hand. Only then may it change a list."""
        self._sources: dict[Expr, ir.CellArray] = {}
        sorts = {a: part.sort for part, a in self.layout.cells.items() if isinstance(part, Cell)}
        self._flags = {a for a, sort in sorts.items() if sort.of is bool and not sort.optional}
        self._unordered = {a for a, sort in sorts.items() if sort.of is not int or sort.is_seat}
        self._unordered |= {row.slots for row in self.layout.rows.values()}

    def function(self, distance: Expr) -> ir.Function:
        return tidy(ir.Function("distance", (), self._start + self.body, (distance,)))

    def nearest(self, move: MoveCode, measure: Callable[[list[Expr]], Expr]) -> Expr:
        """The least of `measure(arguments)` over the arguments of a move."""
        least, outer = Local("nearest", 0, FAR.value, joined=True), self.body
        self.body.append(ir.Assign(least, FAR))
        arguments: list[Expr] = []
        room = min(MOST_ARGUMENTS, MOST_OPERATIONS // (1 + ir.operations(move.guard.body)))
        for parameter in move.guard.parameters:
            values = parameter.high - parameter.low + 1
            if values > room:
                arguments.append(Const(parameter.low))
                continue
            room //= values
            loop = ir.For(Local("argument", 0, values - 1), Const(values), [])
            self.body.append(loop)
            self.body = loop.body
            arguments.append(ops.add(loop.counter, Const(parameter.low)))
        distance = measure(arguments)
        self.body.append(ir.Assign(least, ops.least(least, distance)))
        self.body = outer
        return least

    def result(self, function: ir.Function, arguments: Sequence[Expr], truth: bool) -> Expr:
        """How far a function is from giving a positive number; or with `truth` false, 0."""
        self._call(function, arguments, function.body)
        result = self._measured(function.results[0])
        return self._named(result.to_true if truth else result.to_false)

    def site(self, site: Site) -> Expr:
        """How far the nearest move is from running a statement, whatever step the game is at."""

        def has_site(function: ir.Function) -> bool:
            return any(site(one) is not None for one in ir.walk(function.body))

        def of_move(move: MoveCode, arguments: list[Expr]) -> Expr:
            if has_site(move.guard):
                return self._site_in(move.guard, arguments, site)
            legal = self.result(move.guard, arguments, True)
            return ops.add(legal, self._site_in(move.effect, arguments, site))

        distances = [
            self.nearest(move, functools.partial(of_move, move))
            for move in self.program.moves.values()
            if has_site(move.guard) or has_site(move.effect)
        ]
        return self._named(functools.reduce(ops.least, distances or [FAR]))

    def _to_store(self, array: ir.CellArray, value: int) -> Expr:
        """How far a move is from storing a value. Worked out once, at the function's start."""

        def stores(one: Stmt) -> Expr | None:
            if not isinstance(one, ir.Store) or one.array is not array:
                return None
            return None if (fits := ops.eq(one.value, Const(value))) == ops.FALSE else fits

        if self.depth and (array, value) not in self._to_stores:
            aside = Distances(self.program, self.depth - 1)
            self._to_stores[array, value] = aside.site(stores)
            self._start += aside._start + aside.body
        return self._to_stores.get((array, value), ops.ZERO)

    def _site_in(self, function: ir.Function, arguments: Sequence[Expr], site: Site) -> Expr:
        """The function's stores are left out, so its conditions read the state as it is now."""
        reached = Local("reached", 0, 1, joined=True)

        def marked(body: list[Stmt]) -> list[Stmt]:
            result: list[Stmt] = []
            for statement in body:
                result.append(statement)
                if (mark := site(statement)) is not None:
                    result.append(ir.Assign(reached, ops.either(reached, mark)))
            return result

        self._call(function, arguments, [ir.Assign(reached, ops.FALSE), *function.body], marked)
        return self._named(self._locals[reached].to_true)

    def _call(
        self,
        function: ir.Function,
        arguments: Sequence[Expr],
        body: list[Stmt],
        rewrite: Callable[[list[Stmt]], list[Stmt]] = list,
    ) -> None:
        self._locals = dict(zip(function.parameters, map(plain, arguments), strict=True))
        self._run(without_exits(body, {}, rewrite))

    def _run(self, body: list[Stmt]) -> None:
        for statement in body:
            match statement:
                case ir.Assign(target, value):
                    self._assign(target, self._measured(value))
                case ir.Load(target, array, indexes):
                    loaded = Local(target.name, target.low, target.high)
                    self.body.append(ir.Load(loaded, array, self._inside(array, indexes)))
                    self._sources[loaded] = array
                    self._assign(target, self._flag(loaded, array))
                case ir.Store(array, indexes, value) if array.space is ir.Space.SCRATCH:
                    stored = _clamp(self._measured(value).value, array.low, array.high)
                    store = ir.Store(array, self._inside(array, indexes), stored)
                    self.body.append(ir.If(self._taken, [store], []))
                case ir.Spread(reached, _, start):
                    spread = replace(statement, start=self._inside(reached, (start,))[0])
                    self.body.append(ir.If(self._taken, [spread], []))
                case ir.If(condition, then, otherwise):
                    self._both_arms(condition, then, otherwise)
                case ir.For(counter, times, inner):
                    loop = ir.For(Local("i", 0, counter.high), self._measured(times).value, [])
                    self._locals[counter] = plain(loop.counter)
                    self.body.append(loop)
                    outer, self.body = self.body, loop.body
                    self._run(inner)
                    self.body = outer

    def _inside(self, array: ir.CellArray, indexes: Sequence[Expr]) -> tuple[Expr, ...]:
        pairs = zip(indexes, array.shape, strict=True)
        return tuple(_clamp(self._measured(at).value, 0, size - 1) for at, size in pairs)

    def _flag(self, loaded: Local, array: ir.CellArray) -> BranchDistance:
        if array not in self._flags:
            return plain(loaded)
        away = ops.select(loaded, ops.ZERO, ops.add(ops.ONE, self._to_store(array, 1)))
        return BranchDistance(loaded, away, loaded)

    def _both_arms(self, condition: Expr, then: list[Stmt], otherwise: list[Stmt]) -> None:
        test = self._kept(self._measured(condition))
        assigned = (one.target for one in ir.walk(then + otherwise) if isinstance(one, ir.Assign))
        changed = [local for local in dict.fromkeys(assigned) if local.joined]
        before = [self._kept(self._variable(local)) for local in changed]
        self._run_arm(then, test.value)
        taken = [self._kept(self._variable(local)) for local in changed]
        for local, old in zip(changed, before, strict=True):
            self._assign(local, old)
        self._run_arm(otherwise, ops.negate(test.value))
        for local, one in zip(changed, taken, strict=True):
            self._assign(local, chosen(test, one, self._variable(local)))

    def _run_arm(self, body: list[Stmt], condition: Expr) -> None:
        outer, self._taken = self._taken, self._named(ops.both(self._taken, condition))
        self._run(body)
        self._taken = outer

    def _assign(self, target: Local, new: BranchDistance) -> None:
        new = self._kept(new._replace(value=_clamp(new.value, target.low, target.high)))
        if not target.joined:
            self._locals[target] = new
            return
        for local, value in zip(self._variable(target), new, strict=True):
            assert isinstance(local, Local)
            self.body.append(ir.Assign(local, value))

    def _variable(self, local: Local) -> BranchDistance:
        if local not in self._locals:
            value = Local(local.name, local.low, local.high, joined=True)
            away = [Local("away", 0, FAR.value, joined=True) for _ in range(2)]
            self._start.append(ir.Assign(value, Const(min(max(0, local.low), local.high))))
            self._start += (ir.Assign(one, FAR) for one in away)
            self._locals[local] = BranchDistance(value, *away)
        return self._locals[local]

    def _kept(self, one: BranchDistance) -> BranchDistance:
        """In variables that no later assignment changes."""
        parts = (one.value, _clamp(one.to_true, 0, FAR.value), _clamp(one.to_false, 0, FAR.value))
        return BranchDistance(*map(self._named, parts))

    def _named(self, value: Expr) -> Expr:
        if isinstance(value, Const) or (isinstance(value, Local) and not value.joined):
            return value
        local = Local("t", value.low, value.high)
        self.body.append(ir.Assign(local, value))
        return local

    def _measured(self, expression: Expr) -> BranchDistance:
        if isinstance(expression, Const):
            return plain(expression)
        if isinstance(expression, Local):
            return self._variable(expression) if expression.joined else self._locals[expression]
        operands = [self._kept(self._measured(one)) for one in expression.operands]
        if expression.operator in LOGIC:
            return LOGIC[expression.operator](*operands)
        a, b = (one.value for one in operands)
        if expression.operator in (Operator.DIV, Operator.MOD) and b.low <= 0 <= b.high:
            b = ops.select(ops.eq(b, ops.ZERO), ops.ONE, b)
        value = self._named(_ARITHMETIC[expression.operator](a, b))
        if isinstance(value, Const):
            return plain(value)
        match expression.operator:
            case Operator.EQ if (
                b == ops.ONE and (a.low, a.high) == (0, 1) and a not in self._sources
            ):
                return operands[0]._replace(value=value)
            case Operator.EQ:
                return BranchDistance(value, ops.select(value, ops.ZERO, self._gap(a, b)), value)
            case Operator.LT if a == ops.ZERO and b.low >= 0:
                return operands[1]._replace(value=value)
            case Operator.LT:
                return at_most(value, ops.add(a, ops.ONE), b)
            case Operator.LE:
                return at_most(value, a, b)
        return plain(value)

    def _gap(self, a: Expr, b: Expr) -> Expr:
        """How far apart two unequal values are."""
        array = self._sources.get(a) or self._sources.get(b)
        if array is self.layout.outcome and isinstance(b, Const) and b.value > 0:
            return ops.add(ops.ONE, self._to_store(self.layout.outcome, b.value))
        if array in self.layout.readings.values():
            return FAR
        if array in self._unordered:
            return ops.ONE
        return ops.most(ops.sub(a, b), ops.sub(b, a))


_ARITHMETIC = {
    Operator.ADD: ops.add,
    Operator.SUB: ops.sub,
    Operator.MUL: ops.mul,
    Operator.DIV: ops.div,
    Operator.MOD: ops.mod,
    Operator.MIN: ops.least,
    Operator.MAX: ops.most,
    Operator.EQ: ops.eq,
    Operator.LT: ops.lt,
    Operator.LE: ops.le,
}


def _clamp(value: Expr, low: int, high: int) -> Expr:
    """An arm that the game would not take may compute anything."""
    if value.low < low:
        value = ops.most(value, Const(low))
    return ops.least(value, Const(high)) if value.high > high else value
