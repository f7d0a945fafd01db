"""Flattened code as vector instructions, which LLVM fits to the processor at hand."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from verify.compiler.ir import nodes as ir
from verify.compiler.ir.nodes import Const, Expr, Local, Operator
from verify.compiler.ir.ops import MEANING
from verify.engines.native.codegen.flattening import Cell, Flattener, Variety
from verify.engines.native.codegen.runs import Run, padded
from verify.engines.native.codegen.scalars import ARITHMETIC, COMPARISONS, CONNECTIVES, ScalarWriter

_INSTRUCTIONS = ARITHMETIC | {Operator.DIV: "udiv", Operator.MOD: "urem"}
_WIDEST_SHUFFLE = 64
"""Cells that lie further apart are loaded one by one."""


class _Vector(NamedTuple):
    name: str
    bits: int


def bits_for(*values: int) -> int:
    return next(n for n in (8, 16, 32, 64) if all(-(2**n) <= 2 * one < 2**n for one in values))


class Lanes:
    """Works out `results`, given each lane's values of the flattener's lane variables.

    A vector's `width` is a power of two. The lanes past `count` hold anything.
    """

    def __init__(
        self,
        writer: ScalarWriter,
        flat: Flattener,
        given: Mapping[Local, Sequence[int]],
        results: Iterable[Expr],
        least_width: int = 0,
    ) -> None:
        self.writer, self.flat, self.let = writer, flat, writer.code.let
        self.count = len(next(iter(given.values())))
        self.width = max(least_width, padded(self.count))
        self._known = dict(given)
        self._vectors: dict[Local, _Vector] = {}
        for step in flat.needed(results)[0]:
            variety = flat.variety(step.target)
            if variety is Variety.SAME:
                writer.statement(step)
            elif variety is Variety.KNOWN:
                self._known[step.target] = self._folded(step)
            elif isinstance(step, ir.Load):
                self._vectors[step.target] = self._load(Cell(step.array, step.indexes, step.before))
            else:
                assert isinstance(step.value, ir.Op)
                self._vectors[step.target] = self._operation(step.value)

    def kind(self, bits: int) -> str:
        return f"<{self.width} x i{bits}>"

    def vector(self, value: Expr, bits: int) -> str:
        """One bit a lane is for truths."""
        let, kind = self.let, self.kind(bits)
        if isinstance(value, Const) or value in self._known:
            numbers = self._each(value)
            return self._constant(
                [int(one != 0) for one in numbers] if bits == 1 else numbers, bits
            )
        assert isinstance(value, Local)
        if value not in self._vectors:
            return self.writer.code.splat(self.writer.value(value), bits, self.width)
        name, own = self._vectors[value]
        if bits == 1 and own > 1:
            return let(f"icmp ne {self.kind(own)} {name}, zeroinitializer")
        how = "trunc" if bits < own else "zext" if own == 1 or value.low >= 0 else "sext"
        return self.writer.cast(how, self.kind(own), name, kind)

    def mask(self, truth: Expr) -> str:
        """A number of `width` bits, one for each lane."""
        bits = self.let(f"bitcast {self.kind(1)} {self.vector(truth, 1)} to i{self.width}")
        return self.let(f"and i{self.width} {bits}, {2**self.count - 1}")

    def filled(self, value: Expr, bits: int, filler: int) -> str:
        """A vector that has `filler` in the lanes past `count`."""
        used, kind = self._constant([1] * self.count, 1), self.kind(bits)
        vector, fillers = self.vector(value, bits), self._constant([filler] * self.width, bits)
        return self.let(f"select {self.kind(1)} {used}, {kind} {vector}, {kind} {fillers}")

    def reduced(self, operator: Operator, value: Expr) -> str:
        """All lanes, joined by an operator to one word."""
        let, cast, own = self.let, self.writer.cast, bits_for(value.low, value.high)
        if operator in CONNECTIVES:
            test, full = ("ne", 0) if operator is Operator.OR else ("eq", 2**self.count - 1)
            truth = let(f"icmp {test} i{self.width} {self.mask(value)}, {full}")
            return cast("zext", "i1", truth, "i64")
        widen, bits = "zext" if value.low >= 0 else "sext", own
        if operator is Operator.ADD:
            # Processors have one instruction to add up bytes, which LLVM finds at 32 bits.
            bits = max(32, bits_for(value.low * self.count, value.high * self.count))
            name, vector = "add", self.filled(value, own, 0)
        else:
            name = f"s{operator.value}"
            vector = self.filled(value, own, value.high if operator is Operator.MIN else value.low)
        vector = cast(widen, self.kind(own), vector, self.kind(bits))
        function = f"@llvm.vector.reduce.{name}.v{self.width}i{bits}"
        joined = let(f"call i{bits} {function}({self.kind(bits)} {vector})")
        return cast(widen, f"i{bits}", joined, "i64")

    def store(self, cell: Cell, value: Expr) -> None:
        """To cells in a row, one for each lane."""
        array = cell.array
        kind, pointer, region = self.writer.cell(array, (*cell.indexes[:-1], Const(0)), "%state")
        own = int(kind[1:])
        bits = max(own, bits_for(value.low, value.high, array.low))
        distances = self._plus(self.vector(value, bits), -array.low, bits)
        distances = self.writer.cast("trunc", self.kind(bits), distances, self.kind(own))
        Run(self.writer.code, pointer, region, self.count, own).store(distances)

    def _constant(self, numbers: Sequence[int], bits: int) -> str:
        each = [*numbers, *[0] * (self.width - len(numbers))]
        if len(set(each)) == 1:
            return f"splat (i{bits} {each[0]})"
        return f"<{', '.join(f'i{bits} {one}' for one in each)}>"

    def _each(self, value: Expr) -> Sequence[int]:
        if isinstance(value, Const):
            return [value.value] * self.width
        assert isinstance(value, Local)
        # The last lane is repeated, so that no lane divides by 0.
        known = self._known[value]
        return [*known, *[known[-1]] * (self.width - len(known))]

    def _folded(self, step: ir.Assign | ir.Load) -> list[int]:
        if isinstance(step, ir.Load):
            indexes = zip(*map(self._each, step.indexes), strict=True)
            return [step.array.values[step.array.position(one)] for one in indexes]
        assert isinstance(step.value, ir.Op)
        return list(map(MEANING[step.value.operator], *map(self._each, step.value.operands)))

    def _plus(self, vector: str, number: int, bits: int) -> str:
        if not number:
            return vector
        return self.let(f"add {self.kind(bits)} {vector}, splat (i{bits} {number})")

    def _operation(self, operation: ir.Op) -> _Vector:
        let, operator, operands = self.let, operation.operator, operation.operands
        if operator is Operator.NOT:
            truths = self.vector(operands[0], 1)
            return _Vector(let(f"xor {self.kind(1)} {truths}, splat (i1 true)"), 1)
        bounds = [end for one in (operation, *operands[-2:]) for end in (one.low, one.high)]
        takes_truths = operator is Operator.SELECT and set(bounds) <= {0, 1}
        bits = 1 if takes_truths or operator in CONNECTIVES else bits_for(*bounds)
        kind, (a, b) = self.kind(bits), (self.vector(one, bits) for one in operands[-2:])
        if operator in COMPARISONS:
            return _Vector(let(f"icmp {COMPARISONS[operator]} {kind} {a}, {b}"), 1)
        if operator is Operator.SELECT:
            text = f"select {self.kind(1)} {self.vector(operands[0], 1)}, {kind} {a}, {kind} {b}"
        elif operator in (Operator.MIN, Operator.MAX):
            function = f"@llvm.s{operator.value}.v{self.width}i{bits}"
            text = f"call {kind} {function}({kind} {a}, {kind} {b})"
        else:
            if operator in (Operator.DIV, Operator.MOD):
                b = self.filled(operands[1], bits, 1)
            text = f"{(_INSTRUCTIONS | CONNECTIVES)[operator]} {kind} {a}, {b}"
        return _Vector(let(text), bits)

    def _load(self, cell: Cell) -> _Vector:
        """Each index is either the same in all lanes, or known for each."""
        let, array = self.let, cell.array
        shared, offsets = [], [0] * self.count
        for axis, index in enumerate(cell.indexes):
            stride, differs = math.prod(array.shape[axis + 1 :]), self.flat.variety(index)
            shared.append(Const(0) if differs else index)
            if differs:
                offsets = [
                    n + stride * at for n, at in zip(offsets, self._each(index), strict=False)
                ]
        state = "%other" if cell.before else "%state"
        kind, base, region = self.writer.cell(array, tuple(shared), state)
        own, first, span = int(kind[1:]), min(offsets), max(offsets) - min(offsets) + 1

        def pointer(offset: int) -> str:
            return "ptr " + let(f"getelementptr inbounds {kind}, {base}, i64 {offset}")

        if span > max(_WIDEST_SHUFFLE, self.count):
            cells = "zeroinitializer"
            for lane, offset in enumerate(offsets):
                one = let(f"load {kind}, {pointer(offset)}")
                cells = let(f"insertelement {self.kind(own)} {cells}, {kind} {one}, i32 {lane}")
        else:
            window = Run(self.writer.code, pointer(first), region, span, own).load()
            # The lanes past `count` stay where they are, which takes no instruction.
            rest = (min(lane, padded(span)) for lane in range(self.count, self.width))
            picks = [*(at - first for at in offsets), *rest]
            cells = self.writer.code.shuffled(window, padded(span), own, picks)
        bits = max(own, bits_for(array.low, array.high))
        cells = self.writer.cast("zext", self.kind(own), cells, self.kind(bits))
        return _Vector(self._plus(cells, array.low, bits), bits)
