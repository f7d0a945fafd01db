"""Running the IR directly: slow and plain, for holding the lowering against CPython."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from verify.compiler.ir import nodes as ir
from verify.compiler.ir.ops import MEANING
from verify.compiler.ir.spreading import spelled_out
from verify.language.faults import Fault


def interpret(
    function: ir.Function,
    state: list[int],
    config: Sequence[int],
    arguments: Sequence[int] = (),
    before: Sequence[int] = (),
) -> tuple[int, ...]:
    """The function's results. It changes `state` in place, and asserts what the IR promises."""
    run = _Run(state, config, before)
    for parameter, argument in zip(function.parameters, arguments, strict=True):
        run.assign(parameter, argument)
    run.body(function.body)
    return tuple(map(run.value, function.results))


def _is_within(value: int, holder: ir.Local | ir.CellArray) -> bool:
    return holder.low <= max(-ir.UNBOUNDED, min(value, ir.UNBOUNDED)) <= holder.high


@dataclass
class _Run:
    state: list[int]
    config: Sequence[int]
    before: Sequence[int]
    variables: dict[ir.Local, int] = field(default_factory=dict)
    scratch: dict[tuple[ir.CellArray, int], int] = field(default_factory=dict)

    def value(self, expression: ir.Expr) -> int:
        if isinstance(expression, ir.Op):
            return MEANING[expression.operator](*map(self.value, expression.operands))
        return expression.value if isinstance(expression, ir.Const) else self.variables[expression]

    def assign(self, local: ir.Local, value: int) -> None:
        assert _is_within(value, local), local
        self.variables[local] = value

    def position(self, array: ir.CellArray, indexes: tuple[ir.Expr, ...]) -> int:
        values = [self.value(index) for index in indexes]
        assert all(0 <= at < length for at, length in zip(values, array.shape, strict=True)), array
        return array.position(values)

    def body(self, statements: list[ir.Stmt]) -> ir.Block | None:
        """Returns the block that is being left, if any."""
        for statement in statements:
            if leaving := self.statement(statement):
                return leaving
        return None

    def statement(self, statement: ir.Stmt) -> ir.Block | None:
        match statement:
            case ir.Assign(target, value):
                self.assign(target, self.value(value))
            case ir.Load(target, array, indexes) if array.space is ir.Space.SCRATCH:
                cell = array, self.position(array, indexes)
                self.assign(target, self.scratch.get(cell, min(max(0, array.low), array.high)))
            case ir.Load(target, array, indexes, before):
                state = self.before if before else self.state
                spaces = {ir.Space.STATE: state, ir.Space.CONFIG: self.config}
                cells = spaces.get(array.space, array.values)
                self.assign(target, cells[self.position(array, indexes)])
            case ir.Store(array, indexes, value):
                at, number = self.position(array, indexes), self.value(value)
                assert _is_within(number, array), array
                if array.space is ir.Space.SCRATCH:
                    self.scratch[array, at] = number
                else:
                    self.state[at] = number
            case ir.Spread():
                self.body(spelled_out(statement))
            case ir.Check(condition, kind, message, where) if not self.value(condition):
                raise Fault(kind, message, where)
            case ir.Assume(condition):
                assert self.value(condition), "a trusted fact about rows is false"
            case ir.If(condition, then, otherwise):
                return self.body(then if self.value(condition) else otherwise)
            case ir.For(counter, times, body):
                for count in range(self.value(times)):
                    self.assign(counter, count)
                    if leaving := self.body(body):
                        return leaving
            case ir.Block(body):
                leaving = self.body(body)
                return None if leaving is statement else leaving
            case ir.Exit(block):
                return block
        return None
