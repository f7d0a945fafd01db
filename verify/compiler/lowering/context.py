"""The function that is being built, and the ways to add to it."""

import ast
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import CodeType
from typing import Any, NoReturn

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.layout import Layout
from verify.compiler.ir.nodes import Const, Expr, Local, Stmt
from verify.compiler.lowering.heaps import Families, Heap
from verify.compiler.lowering.values import Value
from verify.language.faults import FaultKind
from verify.model.source import Source, source_of
from verify.support.errors import Location, ModelError

Position = tuple[Location, ast.AST | None, tuple[ast.AST, ...]]
MOST_STATEMENTS = 400_000
MOST_ROUNDS = 20_000
COMPREHENSION = "a comprehension"
_HARMLESS = frozenset({ir.Assign, ir.Load, ir.Mark, ir.If, ir.Block})


@dataclass
class Arrival:
    """One way into a point where paths meet. `tail` takes the assignments that join them."""

    tail: list[Stmt]
    value: Value
    variables: dict[str, Value]
    loops: tuple[int, ...]


@dataclass
class Target:
    """Where a `return`, `break` or `continue` leads."""

    block: ir.Block
    arrivals: list[Arrival] = field(default_factory=list)


@dataclass
class Frame:
    """One inlined call."""

    namespace: Mapping[str, Any]
    variables: dict[str, Value]
    source: Source | None = None
    returns: Target | None = None
    breaks: Target | None = None
    continues: Target | None = None
    matched: Target | None = None
    next_case: Target | None = None


class Context(ABC):
    def __init__(self, layout: Layout, where: Location) -> None:
        self.layout = layout
        self.where = where
        self.node: ast.AST | None = None
        self.body: list[Stmt] = []
        self.frames: list[Frame] = []
        self.alive = True
        """False once the path that is being lowered has returned or jumped."""
        self.loops: tuple[int, ...] = ()
        """The most rounds of each loop around this point."""
        self.path: tuple[ast.AST, ...] = ()
        """The nodes around this point, through all calls."""
        self.comprehensions: tuple[ast.AST, ...] = ()
        self.families = Families()
        self.sorting: Heap | None = None
        """Of the list whose key is being lowered."""
        self.refusals: list[ModelError] = []
        self.frozen = ""
        """Names the code that is being lowered, if it must not change the state."""
        self.step: ir.Block | None = None
        """Around a move's effect. A point without a rule leaves it."""
        self.inlined: set[CodeType] = set()
        self.statements = 0
        self._tables: dict[tuple[int, ...], ir.CellArray] = {}
        self._sources: dict[object, Source] = {}

    @abstractmethod
    def evaluate(self, node: ast.expr) -> Value: ...

    @abstractmethod
    def test(self, node: ast.expr) -> Expr:
        """The truth of an expression."""

    @abstractmethod
    def run(self, body: Sequence[ast.stmt]) -> None: ...

    @abstractmethod
    def length(self, value: Value) -> Expr: ...

    @abstractmethod
    def truth(self, value: Value) -> Expr: ...

    @abstractmethod
    def inline(
        self, source: Source, arguments: Sequence[Value], named: Mapping[str, Value]
    ) -> Value: ...

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    def enter(self, node: ast.stmt | ast.expr) -> Position:
        """Point errors and checks at a node; inside our own helpers, still at the model's call.

        Gives what `leave` takes. As a context manager, this took a seventh of all lowering.
        """
        outer = self.where, self.node, self.path
        self.path += (node,)
        if not (source := self.frames[-1].source):
            self.node = node
        elif file := source.users_file:
            # CPython puts an attribute, and a call of one, on the line of its name.
            part = node.func if type(node) is ast.Call else node
            line = (part.end_lineno if type(part) is ast.Attribute else None) or node.lineno
            if (file, line) != self.where:
                self.where = Location(file, line)
        return outer

    def leave(self, outer: Position) -> None:
        self.where, self.node, self.path = outer

    def source_of(self, function: Any) -> Source:
        if function not in self._sources:
            self._sources[function] = source_of(function)
        return self._sources[function]

    def refuse(self, reason: str, fix: str) -> NoReturn:
        error = ModelError(self.where, reason, fix)
        error.column = getattr(self.node, "col_offset", 0)
        raise error

    @property
    def is_too_large(self) -> bool:
        return self.statements > MOST_STATEMENTS

    def emit(self, statement: Stmt) -> None:
        self.statements += 1
        if self.is_too_large:
            self.refuse(
                "this code is too large once its helpers are inlined", "take smaller steps."
            )
        self.body.append(statement)

    def mark(self, value: Expr) -> Expr:
        """Have validation try each value that this can have here."""
        if not isinstance(value, Const):
            self.body.append(ir.Mark(value, self.where))
        return value

    def mark_test(self, truth: Expr, node: ast.AST | None = None) -> Expr:
        """Like `mark`, for a condition: by default the one that is being lowered."""
        if not isinstance(truth, Const):
            is_own = self.path and self.frame.source and self.frame.source.users_file
            test = (node or self.path[-1]) if is_own else None
            self.body.append(ir.Mark(truth, self.where, test=test))
        return truth

    def run_ahead(self, body: list[Stmt], condition: Expr) -> None:
        """Add harmless code that the model runs only under a condition."""
        for one in ir.walk(body):
            if isinstance(one, ir.Mark):
                one.when += (condition,)
        self.body += body

    @contextmanager
    def into(self, body: list[Stmt]) -> Iterator[list[Stmt]]:
        outer, self.body = self.body, body
        try:
            yield body
        finally:
            self.body = outer

    @contextmanager
    def unchanging(self, what: str) -> Iterator[None]:
        outer, self.frozen = self.frozen, self.frozen or what
        yield
        self.frozen = outer

    @contextmanager
    def comprehension(self, node: ast.AST) -> Iterator[None]:
        """Its variables are its own, and it changes nothing that is older than it."""
        variables, self.comprehensions = self.frame.variables, (*self.comprehensions, node)
        self.frame.variables = dict(variables)
        with self.unchanging(COMPREHENSION):
            yield
        self.frame.variables, self.comprehensions = variables, self.comprehensions[:-1]

    @contextmanager
    def when(self, condition: Expr) -> Iterator[None]:
        if condition == ops.TRUE:
            yield
            return
        with self.into([]) as body:
            yield
        if condition != ops.FALSE:
            self.emit(ir.If(condition, body, []))

    @contextmanager
    def repeat(self, times: Expr) -> Iterator[Expr]:
        if times.high > MOST_ROUNDS:
            fix = f"loop over a fixed range of at most {MOST_ROUNDS:,}, and skip with `if`."
            self.refuse("this loop has no small bound", fix)
        loop = ir.For(Local("i", 0, max(times.high - 1, 0)), times, [])
        self.emit(loop)
        self.loops += (max(times.high, 0),)
        with self.into(loop.body):
            yield loop.counter
        self.loops = self.loops[:-1]

    def rounds_since(self, loops: tuple[int, ...]) -> int:
        """How often this point is reached, at most, for each time that an outer one is."""
        return math.prod(self.loops[len(loops) :])

    def placeholder(self) -> list[Stmt]:
        """A spot here, for statements that are known only later."""
        block = ir.Block([])
        self.emit(block)
        return block.body

    def named(self, value: Expr, low: int | None = None, high: int | None = None) -> Expr:
        """A value in a variable, so that it is worked out once; narrowed, if a check allows."""
        low, high = value.low if low is None else low, value.high if high is None else high
        if value.high < low or high < value.low:
            return Const(low)  # The check always fails, so any value within the bounds will do.
        low, high = max(low, value.low), min(high, value.high)
        if low == high:
            return Const(low)
        if isinstance(value, Local) and (low, high) == (value.low, value.high):
            return value
        local = Local("t", low, high)
        self.emit(ir.Assign(local, value))
        return local

    def check(self, condition: Expr, kind: FaultKind, message: str) -> None:
        if condition != ops.TRUE:
            self.emit(ir.Check(condition, kind, message, self.where))

    def checked(self, value: Expr, low: int, high: int, kind: FaultKind, message: str) -> Expr:
        value = self.named(value)
        self.check(ops.within(value, low, high), kind, message)
        return self.named(value, low, high)

    def load(self, array: ir.CellArray, indexes: Sequence[Expr] = (), before: bool = False) -> Expr:
        local = Local(array.name, array.low, array.high)
        self.emit(ir.Load(local, array, tuple(indexes), before))
        return local

    def store(self, array: ir.CellArray, indexes: Sequence[Expr], value: Expr) -> None:
        if self.frozen:
            self.refuse(f"{self.frozen} must not change the state", "move the change into a move.")
        self.emit(ir.Store(array, tuple(indexes), value))

    def look_up(self, table: Sequence[int], index: Expr) -> Expr:
        """`table[index]`, for an index that is within it."""
        values = tuple(table)
        self.mark(index)
        if len(set(values[index.low : index.high + 1])) == 1:
            return Const(values[index.low])
        if values == tuple(range(values[0], values[0] + len(values))):
            return ops.add(index, Const(values[0]))
        array = ir.CellArray(
            "table", ir.Space.TABLE, (len(values),), min(values), max(values), values
        )
        return self.load(self._tables.setdefault(values, array), (index,))

    def attempt(self, lower: Callable[[], Any]) -> tuple[list[Stmt], Any]:
        """Lower something aside, to decide afterwards where its statements go."""
        with self.into([]) as body:
            return body, lower()


def is_harmless(body: list[Stmt]) -> bool:
    """Whether these statements are cheap, and may run even where the model would skip them."""
    return _HARMLESS.issuperset(map(type, ir.walk(body)))


def faults_in(body: list[Stmt]) -> set[FaultKind]:
    return {one.kind for one in ir.walk(body) if isinstance(one, ir.Check)}
