"""The nodes of the IR.

Every value is a mathematical integer; a truth is 0 or 1. Expressions are pure and total: each
index is within its array and each divisor is not 0, because a `Check` before them says so.
An expression's value lies from its `low` to its `high`, where ±UNBOUNDED means no known bound.
Expressions are never changed. They are not frozen, since that makes them slow to build.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from types import CodeType
from typing import Any, TypeAlias

from verify.language.faults import FaultKind
from verify.model.reveals import RevealText
from verify.support.errors import Location

UNBOUNDED = 2**63


class Space(Enum):
    STATE = "state"
    CONFIG = "config"
    """Readings and unknowns: fixed during a game, and not known when it is lowered."""
    TABLE = "table"
    """Constants."""
    SCRATCH = "scratch"
    """A function's own lists. Until a cell is stored, it holds any value within its range."""


@dataclass(frozen=True, eq=False)
class CellArray:
    """Cells in row-major order, from `offset` in their space. A single number has the shape ()."""

    name: str
    space: Space
    shape: tuple[int, ...]
    low: int
    high: int
    values: tuple[int, ...] = field(repr=False)
    """A table's constants, or the state's cells before `set_up`."""
    offset: int = 0

    @property
    def size(self) -> int:
        return len(self.values)

    def position(self, indexes: "tuple[int, ...] | list[int]") -> int:
        flat = 0
        for index, length in zip(indexes, self.shape, strict=True):
            flat = flat * length + index
        return self.offset + flat


def scratch(shape: tuple[int, ...], low: int, high: int) -> CellArray:
    return CellArray("scratch", Space.SCRATCH, shape, low, high, ())


class Const:
    __slots__ = ("high", "low", "value")
    __match_args__ = ("value",)

    def __init__(self, value: int) -> None:
        self.value = self.low = self.high = value

    def __eq__(self, other: object) -> bool:
        return type(other) is Const and self.value == other.value

    def __hash__(self) -> int:
        return hash(self.value)

    def __repr__(self) -> str:
        return f"Const({self.value})"


@dataclass(eq=False, slots=True)
class Local:
    """A variable of one function. Each read comes after an assignment, on every path.

    Unless it is `joined`, one statement assigns it, and it is never read after a loop around that.
    """

    name: str
    low: int
    high: int
    joined: bool = False


class Operator(Enum):
    """Division and remainder round as Python's do. AND, OR, NOT and SELECT take truths."""

    ADD = "+"
    SUB = "-"
    MUL = "*"
    DIV = "//"
    MOD = "%"
    MIN = "min"
    MAX = "max"
    EQ = "=="
    LT = "<"
    LE = "<="
    AND = "and"
    OR = "or"
    NOT = "not"
    SELECT = "select"


@dataclass(eq=False, slots=True)
class Op:
    operator: Operator
    operands: "tuple[Expr, ...]"
    low: int
    high: int


Expr: TypeAlias = Const | Local | Op


@dataclass(eq=False, slots=True)
class Assign:
    target: Local
    value: Expr


@dataclass(eq=False, slots=True)
class Load:
    target: Local
    array: CellArray
    indexes: tuple[Expr, ...]
    before: bool = False
    """In a property of steps: read the state before the step."""


@dataclass(eq=False, slots=True)
class Store:
    """The value is within the array's range, by its bounds or by an earlier `Check`."""

    array: CellArray
    indexes: tuple[Expr, ...]
    value: Expr


@dataclass(eq=False, slots=True)
class Spread:
    """Sets each truth of `reached`: whether a path of `passable` cells leads there from `start`.

    The start is passable, and neighbours are mutual. As a loop over a queue, this would give a
    prover terms that are far too large.
    """

    reached: CellArray
    passable: CellArray
    start: Expr
    neighbours: tuple[tuple[int, ...], ...]


@dataclass(eq=False, slots=True)
class Check:
    """Unless the condition holds, the function stops with a fault."""

    condition: Expr
    kind: FaultKind
    message: str
    where: Location


@dataclass(eq=False, slots=True)
class Assume:
    """True by the construction of rows. A prover may use it; tests run it as an assertion."""

    condition: Expr


@dataclass(eq=False, slots=True)
class Mark:
    """Does nothing. Validation tries the code with each value of `value`, where `when` holds."""

    value: Expr
    where: Location
    when: tuple[Expr, ...] = ()
    """Code may run ahead of the conditions that stand before it in the model."""
    test: ast.AST | None = None
    """Set if the value is the truth of this condition, in the model's own code."""


@dataclass(eq=False)
class Say:
    """Seats learn something: a sentence that is told, or with a `form` what is revealed.

    Equal codes mean equal sentences. `codes` is None for a sentence that cannot be followed.
    """

    codes: tuple[Expr, ...] | None
    where: Location
    hears: tuple[Expr, ...] = ()
    """For a reveal, a truth for each seat."""
    form: Any = None
    """What the codes stand for: an `observations.Form`."""
    text: RevealText | None = None

    def __getstate__(self) -> object:
        return self.codes, self.where, self.hears  # A model's classes cannot be pickled.


@dataclass(eq=False, slots=True)
class If:
    condition: Expr
    then: "list[Stmt]"
    otherwise: "list[Stmt]"


@dataclass(eq=False, slots=True)
class For:
    """Counts from 0 to `times` - 1. `times` is read once, and has a small `high`."""

    counter: Local
    times: Expr
    body: "list[Stmt]"


@dataclass(eq=False, slots=True)
class Block:
    body: "list[Stmt]"


@dataclass(eq=False, slots=True)
class Exit:
    """Go on after a block around this statement: `return`, `break` and `continue` all are this."""

    block: Block = field(repr=False)


Stmt: TypeAlias = (
    Assign | Load | Store | Spread | Check | Assume | Mark | Say | If | For | Block | Exit
)
NESTING = frozenset({If, For, Block})


@dataclass(frozen=True, eq=False)
class Function:
    name: str
    parameters: tuple[Local, ...]
    body: list[Stmt]
    results: tuple[Expr, ...]
    """Read after the body has run."""
    draft: "Draft | None" = field(default=None, repr=False)


@dataclass(frozen=True, eq=False)
class Draft:
    """What validation needs of a function that was lowered from Python."""

    body: list[Stmt]
    """Before it was tidied, and with its marks and what it says."""
    inlined: frozenset[CodeType]


def bodies(statement: Stmt) -> tuple[list[Stmt], ...]:
    if type(statement) is If:
        return statement.then, statement.otherwise
    return (statement.body,) if type(statement) is Block or type(statement) is For else ()


def walk(body: list[Stmt]) -> Iterator[Stmt]:
    """Each statement, then those inside it. Nested generators would cost time at each level."""
    waiting = body[::-1]
    while waiting:
        yield (statement := waiting.pop())
        if type(statement) in NESTING:
            for inner in reversed(bodies(statement)):
                waiting += inner[::-1]


def operations(body: list[Stmt]) -> int:
    """How many statements run, at most."""
    return sum(
        1 + (one.times.high if isinstance(one, For) else 1) * sum(map(operations, bodies(one)))
        for one in body
    )


def reads(statement: Stmt) -> tuple[Expr, ...]:
    """The expressions of a statement itself, without those of the statements inside it."""
    match statement:
        case Assign():
            return (statement.value,)
        case Load():
            return statement.indexes
        case Store():
            return (*statement.indexes, statement.value)
        case Spread():
            return (statement.start,)
        case Check() | Assume() | If():
            return (statement.condition,)
        case For():
            return (statement.times,)
        case Say():
            return (*(statement.codes or ()), *statement.hears)
    return ()


def locals_in(expression: Expr) -> Iterator[Local]:
    waiting = [expression]
    while waiting:
        one = waiting.pop()
        if type(one) is Local:
            yield one
        elif type(one) is Op:
            waiting += one.operands
