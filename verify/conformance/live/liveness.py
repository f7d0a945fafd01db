"""Which branches are left once the readings and unknowns are known."""

from collections.abc import Iterator, Sequence

from verify.compiler.ir import nodes as ir
from verify.compiler.ir.nodes import Const, Expr, Function, Local, Operator, Stmt
from verify.compiler.ir.ops import MEANING
from verify.conformance.live.probes import Branch, ProbedMachine


def open_branches(machine: ProbedMachine) -> list[Branch]:
    """Those of each condition that the setup does not settle, or keep from being asked.

    Some may still be out of reach.
    """
    program, probes = machine.program, machine.probes
    folding = _Folding(program.layout.encode_setup(machine.setup))
    live = [one for it in (program.set_up, program.score, program.wins) for one in folding.run(it)]
    for code in program.moves.values():
        live += folding.run(code.guard)
        if folding.value(code.guard.results[0]) != 0:
            live += folding.run(code.effect)
    cells = set(map(probes.cell_of, live))
    reached = {branch for branch, cell in probes.cells.items() if cell in cells}
    return [one for one in probes.cells if {one, one.opposite} <= reached]


class _Folding:
    """A variable is known while all assignments that can run give it the same constant."""

    def __init__(self, config: Sequence[int]) -> None:
        self._config = config
        self._known: dict[Local, int | None] = {}
        self._live: list[Stmt] = []
        self._left: set[ir.Block] = set()

    def run(self, function: Function) -> list[Stmt]:
        """The statements that can run."""
        self._known, self._live = {}, []
        self._goes_on(function.body)
        return self._live

    def value(self, expression: Expr) -> int | None:
        if isinstance(expression, Const):
            return expression.value
        if isinstance(expression, Local):
            return self._known.get(expression)
        operator, operands = expression.operator, [self.value(one) for one in expression.operands]
        if operator is Operator.SELECT and operands[0] is not None:
            return operands[1 if operands[0] else 2]
        if operator in (Operator.AND, Operator.OR) and (operator is Operator.OR) in operands:
            return int(operator is Operator.OR)
        if None in operands or (operator in (Operator.DIV, Operator.MOD) and not operands[1]):
            return None
        return MEANING[operator](*operands)

    def _goes_on(self, body: list[Stmt]) -> bool:
        return all(self._passes(statement) for statement in body)

    def _passes(self, statement: Stmt) -> bool:
        self._live.append(statement)
        match statement:
            case ir.Assign(target, value):
                self._assign(target, self.value(value))
            case ir.Load(target, array, indexes):
                at = [one for one in map(self.value, indexes) if one is not None]
                is_known = array.space is ir.Space.CONFIG and len(at) == len(indexes)
                is_known &= all(0 <= n < size for n, size in zip(at, array.shape, strict=False))
                self._assign(target, self._config[array.position(at)] if is_known else None)
            case ir.If(condition, then, otherwise):
                truth = self.value(condition)
                arms = [then, otherwise] if truth is None else [then if truth else otherwise]
                return True in [self._goes_on(arm) for arm in arms]
            case ir.For(_, _, body):
                self._known |= dict.fromkeys(_joined(body))
                self._goes_on(body)
            case ir.Block(body):
                return self._goes_on(body) or statement in self._left
            case ir.Exit(block):
                self._left.add(block)
                return False
        return True

    def _assign(self, target: Local, value: int | None) -> None:
        self._known[target] = value if self._known.get(target, value) == value else None


def _joined(body: list[Stmt]) -> Iterator[Local]:
    assigned = (one.target for one in ir.walk(body) if isinstance(one, ir.Assign | ir.Load))
    return (one for one in assigned if one.joined)
