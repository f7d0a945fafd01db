"""Running an IR function on terms, down every path at once."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from verify.compiler.ir import nodes as ir
from verify.compiler.ir.nodes import Operator
from verify.compiler.ir.ops import MEANING
from verify.engines.smt import logic
from verify.engines.smt.grouping import fixes, regroup
from verify.engines.smt.logic import both, choose, either, every, implies, negate
from verify.engines.smt.spreading import reached_from
from verify.engines.smt.terms import (
    TRUE,
    ZERO,
    Kind,
    Term,
    add,
    constant,
    spread,
    subtract,
    weighted,
)
from verify.language.faults import FaultKind


def _gap(a: Term, b: Term) -> Term:
    return regroup(subtract(a, b))


_OPERATORS: dict[Operator, Callable[..., Term]] = {
    Operator.ADD: add,
    Operator.SUB: subtract,
    Operator.MUL: logic.multiply,
    Operator.DIV: logic.divide,
    Operator.MOD: logic.remainder,
    Operator.MIN: logic.least,
    Operator.MAX: logic.greatest,
    Operator.EQ: lambda a, b: logic.equal(_gap(a, b), ZERO),
    Operator.LT: lambda a, b: logic.less(_gap(a, b), ZERO),
    Operator.LE: lambda a, b: logic.at_most(_gap(a, b), ZERO),
    Operator.AND: both,
    Operator.OR: either,
    Operator.NOT: negate,
    Operator.SELECT: choose,
}


Naming = Callable[[ir.CellArray | None, int, Term], Term]
"""Takes an array, which of its indexes this is, and that; or no array, and a branch's test."""


class Hazard(NamedTuple):
    """`avoided` says that the check passes, or is not reached."""

    avoided: Term
    check: ir.Check


class Visit(NamedTuple):
    """A mark is reached, with this value."""

    reached: Term
    value: Term
    mark: ir.Mark


class Said(NamedTuple):
    reached: Term
    codes: tuple[Term, ...]
    hears: tuple[Term, ...]
    say: ir.Say


@dataclass
class Execution:
    """`results` and `writes` mean something only where the run is `safe`."""

    results: list[Term] = field(default_factory=list)
    writes: dict[int, Term] = field(default_factory=dict)
    hazards: list[Hazard] = field(default_factory=list)
    trusted: list[Term] = field(default_factory=list)
    """What holds by the construction of rows."""
    visits: list[Visit] = field(default_factory=list)
    said: list[Said] = field(default_factory=list)
    reached: set[tuple[ir.CellArray, tuple[Term, ...]]] = field(default_factory=set)
    """The arrays that are read or written, with the indexes."""

    @cached_property
    def safe(self) -> Term:
        return every(hazard.avoided for hazard in self.hazards)

    @cached_property
    def holds(self) -> Term:
        return both(self.safe, self.results[0])

    def avoids(self, kind: FaultKind) -> Term:
        """The run does not stop with a fault of this kind."""
        others, avoided = TRUE, []
        waiting: list[Term] = []
        for hazard in self.hazards:
            if hazard.check.kind is not kind:
                waiting.append(hazard.avoided)
                continue
            if waiting:
                others, waiting = both(others, *waiting), []
            avoided.append(implies(others, hazard.avoided))
        return every(avoided)


def execute(
    function: ir.Function,
    state: Sequence[Term],
    config: Sequence[Term],
    arguments: Sequence[Term] = (),
    before: Sequence[Term] = (),
    name: Naming = lambda array, depth, index: index,
) -> Execution:
    """`name` may put a variable for an index or a test."""
    machine = _Machine(state, config, before)
    machine.name = name
    for parameter, argument in zip(function.parameters, arguments, strict=True):
        machine.assign(parameter, argument)
    machine.body(function.body)
    machine.run.results = [machine.value(result) for result in function.results]
    machine.run.writes = {at: new for at, new in machine.changed.items() if isinstance(at, int)}
    return machine.run


_NOWHERE = ir.Local("", 0, 0)
Cell = int | tuple[ir.CellArray, int]
"""Of the state, or of a scratch array."""
Changes = dict[Cell | ir.Local, Term]
Path = tuple[Term, ...]


class _Machine:
    name: Naming

    def __init__(self, state: Sequence[Term], config: Sequence[Term], before: Sequence[Term]):
        self.state, self.config, self.before = state, config, before
        self.run = Execution()
        self.fixed: dict[ir.Local, Term] = {}
        self.changed: Changes = {}
        """Cells and joined variables: all that can differ between two paths."""
        self.path: Path = ()
        self.settled: dict[Term, Path] = {}
        self.exits: list[tuple[ir.Block, Path, Changes]] = []

    def value(self, expression: ir.Expr) -> Term:
        if isinstance(expression, ir.Local):
            return self.changed[expression] if expression.joined else self.fixed[expression]
        if isinstance(expression, ir.Const):
            return constant(expression.value)
        operands = [self.value(operand) for operand in expression.operands]
        operator = expression.operator
        if operator in (Operator.DIV, Operator.MOD) or any(one.support for one in operands):
            return _OPERATORS[operator](*operands)
        return constant(MEANING[operator](*[one.low for one in operands]))

    def indexes(self, array: ir.CellArray, indexes: Sequence[ir.Expr]) -> list[Term]:
        return [self.name(array, depth, self.value(one)) for depth, one in enumerate(indexes)]

    def assign(self, local: ir.Local, value: Term) -> None:
        if local.joined:
            self.changed[local] = value
        else:
            self.fixed[local] = value

    def body(self, statements: list[ir.Stmt]) -> bool:
        """Returns whether some path runs off the end."""
        return all(self.statement(statement) for statement in statements)

    def statement(self, statement: ir.Stmt) -> bool:
        match statement:
            case ir.Assign():
                self.assign(statement.target, self.value(statement.value))
            case ir.Load():
                indexes = self.indexes(statement.array, statement.indexes)
                self.touch(statement.array, indexes)
                self.assign(statement.target, self.load(statement, indexes, []))
            case ir.Store(array, indexes, value):
                self.store(array, self.indexes(array, indexes), self.value(value))
            case ir.Spread(marks, passable, start, neighbours):
                cells = tuple(self.held(passable, at) for at in range(len(neighbours)))
                for at, truth in reached_from(self.value(start), cells, neighbours).items():
                    self.changed[marks, at] = truth
            case ir.Check(condition):
                if (avoided := self.on_path(self.value(condition))) is not TRUE:
                    self.run.hazards.append(Hazard(avoided, statement))
            case ir.Assume(condition):
                so_far = every(hazard.avoided for hazard in self.run.hazards)
                self.run.trusted.append(implies(so_far, self.on_path(self.value(condition))))
            case ir.Mark(value, _, when):
                reached = every([*self.path, *map(self.value, when)])
                self.run.visits.append(Visit(reached, self.value(value), statement))
            case ir.Say(codes, _, hears):
                values, seats = (tuple(map(self.value, one)) for one in (codes or (), hears))
                self.run.said.append(Said(every(self.path), values, seats, statement))
            case ir.If(condition, then, otherwise):
                return self.branch(self.value(condition), then, otherwise)
            case ir.For():
                return self.loop(statement)
            case ir.Block():
                return self.block(statement)
            case ir.Exit(block):
                self.exits.append((block, self.path, self.changed))
                return False
        return True

    def on_path(self, condition: Term) -> Term:
        """The path implies it. Parts that were checked or assumed on the way are left out."""
        left = []
        for part in condition.parts if condition.kind is Kind.AND else (condition,):
            way = self.settled.get(part)
            if part is not TRUE and (way is None or way != self.path[: len(way)]):
                self.settled[part] = self.path
                left.append(part)
        return implies(every(self.path), every(left)) if left else TRUE

    def branch(self, test: Term, then: list[ir.Stmt], otherwise: list[ir.Stmt]) -> bool:
        test = self.name(None, 0, logic.truth(test))
        if test.kind is Kind.CONSTANT:
            return self.body(then if test is TRUE else otherwise)
        path, changed, exits = self.path, self.changed, len(self.exits)
        arrivals = []
        for condition, statements in ((test, then), (negate(test), otherwise)):
            self.path, self.changed = (*path, condition), dict(changed)
            if self.body(statements):
                arrivals.append((self.path, self.changed))
        return self.meet(path, arrivals, len(self.exits) > exits, test)

    def loop(self, loop: ir.For) -> bool:
        rounds, entry = self.value(loop.times), dict(self.changed)
        for count in range(min(loop.times.high, rounds.high)):
            self.assign(loop.counter, constant(count))
            if not self.branch(logic.less(constant(count), rounds), loop.body, []):
                return False
        for key, value in self.changed.items():
            if isinstance(key, ir.Local) and value is not entry.get(key):
                self.changed[key] = regroup(value)
        return True

    def block(self, block: ir.Block) -> bool:
        path, earlier = self.path, len(self.exits)
        runs_off = self.body(block.body)
        exits = self.exits[earlier:]
        self.exits[earlier:] = [one for one in exits if one[0] is not block]
        arrivals = [(way, changed) for target, way, changed in exits if target is block]
        arrivals += [(self.path, self.changed)] * runs_off
        return self.meet(path, arrivals, len(self.exits) > earlier)

    def meet(
        self,
        path: Path,
        arrivals: list[tuple[Path, Changes]],
        some_left: bool,
        test: Term | None = None,
    ) -> bool:
        """Join the paths that parted after `path`. `test` tells two of them apart, if given."""
        if not arrivals:
            return False
        ways = [every(way[len(path) :]) for way, _ in arrivals]
        self.path = (*path, logic.some(ways)) if some_left else path
        merged = self.changed = arrivals[-1][1]
        for way, (_, changed) in reversed(list(zip(ways, arrivals[:-1], strict=False))):
            for key in changed | merged:
                ours, theirs = changed.get(key), merged.get(key)
                if ours is not theirs:
                    # A variable that one path leaves unset is not read after that path.
                    old = self.state[key] if isinstance(key, int) else ours or theirs
                    assert old
                    merged[key] = choose(test or way, ours or old, theirs or old)
        return True

    def load(self, load: ir.Load, indexes: list[Term], chosen: list[int]) -> Term:
        array = load.array
        if len(chosen) < len(indexes):
            index = indexes[len(chosen)]
            reach = _reach(index, array.shape[len(chosen)])
            options = [self.load(load, indexes, [*chosen, at]) for at in reach]
            return logic.pick(index, options[:1] * reach[0] + options) if reach[1:] else options[0]
        at = array.position(chosen)
        if array.space in (ir.Space.CONFIG, ir.Space.TABLE):
            return self.config[at] if array.space is ir.Space.CONFIG else constant(array.values[at])
        return self.before[at] if load.before else self.held(array, at)

    def held(self, array: ir.CellArray, at: int) -> Term:
        if array.space is ir.Space.STATE:
            return self.changed.get(at, self.state[at])
        return self.changed.get((array, at)) or constant(min(max(0, array.low), array.high))

    def touch(self, array: ir.CellArray, indexes: list[Term]) -> None:
        if array.space is not ir.Space.SCRATCH:
            self.run.reached.add((array, (*indexes,)))

    def store(self, array: ir.CellArray, indexes: list[Term], value: Term) -> None:
        self.touch(array, indexes)
        ways = [list(_hits(*pair)) for pair in zip(indexes, array.shape, strict=True)]
        old = self.load(ir.Load(_NOWHERE, array, ()), indexes, [])
        for way in itertools.product(*ways):
            chosen = [at for at, _ in way]
            at, hit = array.position(chosen), every(hit for _, hit in way)
            known = dict(zip(indexes, chosen, strict=True)) | dict(fixes(one) for _, one in way)
            new = value if hit is TRUE else _knowing(value, known)
            cell = self.held(array, at)
            if old.kind is Kind.PICK and new.kind is Kind.SUM and old in new.parts:
                new = add(cell, subtract(new, old))  # An index from a table hides behind its own.
            key = at if array.space is ir.Space.STATE else (array, at)
            self.changed[key] = choose(hit, new, cell)


def _reach(index: Term, length: int) -> range:
    """Never empty: an index that is out of range has failed a check, so any cell will do."""
    first, last = (max(0, min(end, length - 1)) for end in (index.low, index.high))
    return range(first, last + 1)


def _hits(index: Term, length: int) -> Iterator[tuple[int, Term]]:
    return ((at, logic.has_value(index, at)) for at in _reach(index, length))


def _knowing(value: Term, indexes: dict[Term, int]) -> Term:
    """The value where the indexes are as given, so that `x[i] += 1` adds to each cell itself."""
    factors, offset = spread(((value, 1),))
    parts = []
    for part, factor in factors.items():
        if part.kind is Kind.PICK and part.parts[0] in indexes:
            options = part.parts[1:]
            part = _knowing(options[min(indexes[part.parts[0]], len(options) - 1)], indexes)
        parts.append((part, factor))
    return weighted(parts, offset)
