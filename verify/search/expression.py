"""A user's expression over the state. It runs as Python only once it has been lowered."""

import ast
import functools
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any, NoReturn

from verify.compiler.ir import nodes as ir
from verify.compiler.lowering.context import MOST_ROUNDS, Frame
from verify.compiler.lowering.lower import Results, as_number, as_truth, finish, lower
from verify.compiler.lowering.operators import usable
from verify.compiler.lowering.statements import Lowerer
from verify.compiler.lowering.values import (
    Group,
    Place,
    Scalar,
    Span,
    Static,
    Value,
    as_scalar,
    is_text,
    scalar,
)
from verify.engines.reference.engine import locating_faults
from verify.language.claims import ClaimKind
from verify.language.faults import Fault
from verify.language.game import Game
from verify.language.names import words
from verify.model.members import Property
from verify.model.model import Shape
from verify.model.source import Source
from verify.search.names import GAME, Qualifier, module_names
from verify.support.errors import Location, ModelError, VerifyError

MOST_CHARACTERS = 1000
MOST_DEPTH = 40
MOST_ITEMS = 1000
"""In one tuple."""
MOST_PARTS = 50_000
"""Once helpers are inlined and tuples are unrolled."""
MOST_OPERATIONS = 1_000_000
"""For one state, with every loop at its longest."""
_WHERE = Location("expression", 1)


class ExpressionError(VerifyError):
    def __init__(self, text: str, column: int, reason: str, fix: str) -> None:
        super().__init__(text, column, reason, fix)
        self.text, self.column, self.reason, self.fix = text, column, reason, fix

    def __str__(self) -> str:
        first = max(self.column - 50, 0)
        shown = "…" * bool(first) + self.text[first : first + 100]
        caret = " " * (self.column - first + bool(first)) + "^"
        return f"{self.reason}\n  {shown}\n  {caret}\nFix: {self.fix}"


class Expression:
    """An expression of the rules language, in which the game's names stand on their own."""

    def __init__(
        self,
        shape: Shape,
        text: str,
        names: Mapping[str, Any] | None = None,
        is_generated: bool = False,
    ) -> None:
        """`names` are further constants, which hide the game's names."""
        if len(text) > MOST_CHARACTERS and not is_generated:
            limit = f"The limit is {MOST_CHARACTERS:,}: put the rest into a helper of the model."
            raise VerifyError(f"The expression has {len(text):,} characters. {limit}")
        self.shape, self.text = shape, " ".join(text.split())
        self.layout = lower(shape).layout
        public = {**module_names(shape.model), **(names or {})}
        self.namespace = {**public, "__name__": "", "__file__": _WHERE.file}
        qualifier = Qualifier(shape, public, self._refuse)
        qualifier.bound += names or ()
        self.tree: ast.expr = qualifier.visit(self._parse())

    @functools.cached_property
    def number(self) -> ir.Function:
        return self._lowered(as_number)

    @functools.cached_property
    def claim(self) -> Property:
        """The expression as a `possible` property, which every engine can watch."""
        self._lowered(_as_condition)
        return self._property(ClaimKind.POSSIBLE, "not not _")

    @functools.cached_property
    def measure(self) -> Property:
        """The number as a property, for validation."""
        assert self.number
        return self._property(ClaimKind.TERMINATES, "+_")

    def value(self, state: Game) -> int | None:
        """The number at a state of the reference engine; None where it has no value."""
        try:
            with locating_faults():
                return int(self.measure.function(state))
        except Fault:
            return None

    def labels(self) -> "Labels":
        """The expression as one value or a tuple of them, to sort states by."""
        parts: list[Scalar] = []

        def codes(lowerer: Lowerer, value: Value) -> list[ir.Expr]:
            for item in _flat(usable(lowerer, value)):
                if (one := as_scalar(item)) is None:
                    fix = "use numbers, truths, enums or cards; for a zone, try len(…)."
                    lowerer.refuse("states cannot be grouped by this", fix)
                parts.append(one)
            return [part.code for part in parts]

        return Labels(self._lowered(codes), parts)

    def _property(self, kind: ClaimKind, frame: str) -> Property:
        """`frame` is an expression with `_` in the place of this one."""
        module: Any = ast.parse(f"def expression({GAME}): return {frame}")
        operator = next(one for one in reversed([*ast.walk(module)]) if hasattr(one, "operand"))
        operator.operand = self.tree
        scope = {**self.namespace, "__builtins__": {}}
        exec(compile(module, _WHERE.file, "exec"), scope, defined := dict[str, Any]())
        source = Source(module.body[0], defined["expression"])
        return Property("expression", self.text, kind, source)

    def _parse(self) -> ast.expr:
        if (comment := self.text.find("#")) >= 0:
            raise ExpressionError(self.text, comment, "a comment would hide the rest", "drop it.")
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self.text, mode="eval").body
        except SyntaxError as error:
            column = error.offset - 1 if error.offset else len(self.text)
            is_assignment = self.text[column : column + 1] == "="
            fix = "compare with ==." if is_assignment else "write it like `max(scores) >= 40`."
            reason = f"this is not an expression: {error.msg}"
            raise ExpressionError(self.text, column, reason, fix) from None
        except (ValueError, RecursionError, MemoryError) as error:
            reason = f"this cannot be read: {error or 'it nests too deeply'}"
            raise ExpressionError(self.text, 0, reason, "simplify it.") from None
        level: list[ast.AST] = [tree]
        for _ in range(MOST_DEPTH):
            level = [child for node in level for child in ast.iter_child_nodes(node)]
        if any(isinstance(node, ast.expr) for node in level):
            self._refuse(tree, f"this nests more than {MOST_DEPTH} deep", "simplify it.")
        return tree

    def _lowered(self, results: Results) -> ir.Function:
        lowerer = _Limited(self.layout, _WHERE)
        lowerer.frozen = "an expression"
        lowerer.frames.append(Frame(self.namespace, {GAME: Place(self.shape.structure)}))
        try:
            value = lowerer.as_a_whole(lambda: lowerer.evaluate(self.tree))
            function = finish(lowerer, "value", [], results(lowerer, value))
        except ModelError as error:
            inside = "" if error.where in (None, _WHERE) else f" (in {error.where})"
            self._refuse(lowerer.node or self.tree, error.reason + inside, error.fix)
        if failing := next(_certain_faults(function.body), None):
            fix = "check its numbers. Seats count from 0, and --players sets how many there are."
            self._refuse(self.tree, f"this never has a value: {failing.message}", fix)
        if ir.operations(function.body) > MOST_OPERATIONS:
            reason = f"this can take more than {MOST_OPERATIONS:,} operations for each state"
            self._refuse(self.tree, reason, "use fewer or shorter loops.")
        return function

    def _refuse(self, node: ast.AST, reason: str, fix: str) -> NoReturn:
        assert isinstance(node, ast.expr)
        at = node.func if isinstance(node, ast.Call) else node
        offset = at.col_offset
        if isinstance(at, ast.Attribute) and at.end_col_offset:
            offset = at.end_col_offset - len(at.attr.encode())
        column = len(self.text.encode()[:offset].decode(errors="ignore"))
        raise ExpressionError(self.text, column, reason, fix) from None


@dataclass(frozen=True)
class Labels:
    function: ir.Function
    parts: Sequence[Scalar]

    def name(self, codes: Sequence[int]) -> str:
        pairs = zip(codes, self.parts, strict=True)
        values: list[Any] = [
            scalar(ir.Const(int(code)), one.of, one.optional) for code, one in pairs
        ]
        return ", ".join(words(one.value) for one in values)


class _Limited(Lowerer):
    """Stops early where a short expression would unroll into something huge."""

    parts = 0

    def evaluate(self, node: ast.expr) -> Value:
        self.parts += 1
        if self.parts > MOST_PARTS:
            self.refuse(f"this unrolls into more than {MOST_PARTS:,} parts", "simplify it.")
        value = super().evaluate(node)
        is_typed = not self.frame.source
        if is_typed and isinstance(value, Static) and isinstance(value.value, ModuleType):
            self.refuse("this is a module", "name what is in it without the module.")
        if isinstance(value, Span) and value.times.low > MOST_ROUNDS:
            self.refuse(f"a range has more than {MOST_ROUNDS:,} items", "compare with <=.")
        if (size := sum(1 for _ in _flat(value))) > MOST_ITEMS and is_typed:
            self.refuse(f"a tuple has more than {MOST_ITEMS:,} items", "use sum, any or all.")
        self.parts += size // 8
        return value


def _as_condition(lowerer: Lowerer, value: Value) -> list[ir.Expr]:
    """Python would take any text or tuple for true, which nobody means."""
    if is_text(value):
        lowerer.refuse("this is a text, and not a condition", "leave out the inner quotes.")
    if isinstance(value, Group):
        fix = "join conditions with `and`, or compare one number, as in max(scores) > 0."
        lowerer.refuse("this is a tuple, and not a condition", fix)
    return as_truth(lowerer, value)


def _certain_faults(body: list[ir.Stmt]) -> Iterator[ir.Check]:
    """The checks that fail in every state, up to the first branch that may skip them."""
    for one in body:
        if isinstance(one, ir.Check) and one.condition.high == 0:
            yield one
        elif isinstance(one, ir.Block) or (isinstance(one, ir.For) and one.times.low > 0):
            yield from _certain_faults(one.body)
        if any(isinstance(inner, ir.Exit) for inner in ir.walk([one])):
            return


def _flat(value: Value) -> Iterator[Value]:
    if isinstance(value, Group):
        for item in value.items:
            yield from _flat(item)
    else:
        yield value
