"""The statements of the IR, one by one, in LLVM's text form."""

import math

from verify.compiler.ir import nodes as ir
from verify.compiler.ir.nodes import UNBOUNDED, Expr, Function, Operator
from verify.compiler.ir.ops import is_bounded
from verify.compiler.ir.spreading import spelled_out
from verify.engines.native.codegen import faults, jit
from verify.engines.native.codegen.buffers import Routine
from verify.engines.native.codegen.memory import (
    CONSULTED,
    FIRST_SETTING,
    OVERFLOWED,
    Memory,
    cell_bytes,
)
from verify.engines.native.codegen.text import BUFFERS, FunctionText, ModuleText

ARITHMETIC = {Operator.ADD: "add", Operator.SUB: "sub", Operator.MUL: "mul"}
COMPARISONS = {Operator.EQ: "eq", Operator.LT: "slt", Operator.LE: "sle"}
CONNECTIVES = {Operator.AND: "and", Operator.OR: "or"}
_TESTS = {*COMPARISONS, *CONNECTIVES, Operator.NOT}


def span(parameter: ir.Local) -> int:
    return parameter.high - parameter.low + 1


class ScalarWriter:
    def __init__(self, memory: Memory, function: Function) -> None:
        self.memory, self.function = memory, function
        self.code = FunctionText(ModuleText())
        self.names: dict[ir.Local, str] = {}
        """The value of each local, or the variable of one that is joined."""
        self.exits: dict[ir.Block, str] = {}
        self.faults: dict[int, str] = {}
        self.tables: dict[tuple[int, ...], str] = {}
        self.scratch: dict[ir.CellArray, str] = {}
        self.out_region = self.code.module.region(BUFFERS, "out")
        self.number = "%number"
        spans = [span(one) for one in function.parameters]
        self.strides = {one: math.prod(spans[at:]) for at, one in enumerate(function.parameters, 1)}
        """How many numbers in a row share the value of each parameter."""
        self.alike = ""
        """If kept, a variable with the least stride of the parameters that were read."""

    def argument(self, parameter: ir.Local) -> str:
        code, let, stride = self.code, self.code.let, self.strides[parameter]
        if self.alike:
            least = let(f"call i64 @llvm.umin.i64(i64 {code.get(self.alike)}, i64 {stride})")
            code.set(self.alike, least)
        digit = let(f"udiv i32 {let(f'trunc i64 {self.number} to i32')}, {stride}")
        if parameter is self.function.parameters[0]:
            code.do(f"call void @llvm.assume(i1 {let(f'icmp ult i32 {digit}, {span(parameter)}')})")
        else:
            digit = let(f"urem i32 {digit}, {span(parameter)}")
        digit = let(f"zext i32 {digit} to i64")
        return self.plus(digit, parameter.low)

    def finish(self, quick: bool) -> Routine:
        code = self.code
        code.leave("ret i64 0")
        # The codes stay out of the text, which therefore does not change when a model's lines move.
        code.module.parts.append(f"@{jit.CONSTANTS} = external constant [0 x i64]")
        for at, (fault, label) in enumerate(self.faults.items()):
            code.enter(label)
            if fault == faults.OVERFLOW:
                code.set(self.word("%config", OVERFLOWED), 1)
            code.leave(f"ret i64 {code.get(self.word('@' + jit.CONSTANTS, at))}")
        state = "ptr noalias align 8 %state"
        others = "ptr noalias %config, ptr noalias %other, i64 %number, ptr noalias %out"
        code.finish(f"i64 @{jit.ENTRY}({state}, {others})")
        return Routine(jit.load(str(code.module), tuple(self.faults), quick))

    def body(self, statements: list[ir.Stmt]) -> None:
        for statement in statements:
            self.statement(statement)

    def statement(self, statement: ir.Stmt) -> None:
        code = self.code
        match statement:
            case ir.Assign(target, value):
                self.assign(target, self.value(value))
            case ir.Load(target, array, indexes, before):
                self.assign(target, self.load(array, indexes, "%other" if before else "%state"))
            case ir.Spread():
                self.body(spelled_out(statement))
            case ir.Store(array, indexes, value) if array.space is ir.Space.SCRATCH:
                code.set(self.scratch_word(array, indexes), self.value(value))
            case ir.Store(array, indexes, value):
                kind, pointer, region = self.cell(array, indexes, "%state")
                distance = self.plus(self.value(value), -array.low)
                code.do(
                    f"store {kind} {self.cast('trunc', 'i64', distance, kind)}, {pointer}, {region}"
                )
            case ir.Check(condition, fault, message, where):
                self.check(self.test(condition), faults.code_of(fault, message, where))
            case ir.If(condition, then, otherwise):
                other, done = code.label(), code.label()
                code.go_on_if(self.test(condition), other)
                self.body(then)
                code.do(f"br label %{done}\n{other}:")
                self.body(otherwise)
                code.enter(done)
            case ir.For(counter, times, body):
                with code.counting(0, self.value(times), plain=True) as (count, _, _):
                    self.assign(counter, count)
                    self.body(body)
            case ir.Block(body):
                self.exits[statement] = code.label()
                self.body(body)
                code.enter(self.exits[statement])
            case ir.Exit(block):
                code.jump(self.exits[block])

    def assign(self, local: ir.Local, value: str) -> None:
        if local.joined:
            self.code.set(self.variable(local), value)
        else:
            self.names[local] = value

    def variable(self, local: ir.Local) -> str:
        if local not in self.names:
            # Flattened code may read it on a path that is not taken, where it must be in range too.
            self.names[local] = self.code.variable(first=min(max(0, local.low), local.high))
        return self.names[local]

    def check(self, test: str, fault: int) -> None:
        self.code.go_on_if(test, self.faults.setdefault(fault, self.code.label()), True)

    def word(self, base: str, index: str | int) -> str:
        return self.code.let(f"getelementptr inbounds i64, ptr {base}, i64 {index}")

    def scratch_word(self, array: ir.CellArray, indexes: tuple[Expr, ...]) -> str:
        if array not in self.scratch:
            self.scratch[array] = self.code.variable(math.prod(array.shape))
        return self.word(self.scratch[array], self.position(array, indexes))

    def plus(self, value: str, constant: int) -> str:
        return self.code.let(f"add nsw i64 {value}, {constant}") if constant else value

    def cast(self, how: str, old: str, value: str, new: str) -> str:
        return value if old == new else self.code.let(f"{how} {old} {value} to {new}")

    def load(self, array: ir.CellArray, indexes: tuple[Expr, ...], state: str) -> str:
        code = self.code
        if array.space is ir.Space.SCRATCH:
            # A word that was never stored may hold anything.
            word = code.let(f"freeze i64 {code.get(self.scratch_word(array, indexes))}")
            for limit, end in (("smax", array.low), ("smin", min(array.high, UNBOUNDED - 1))):
                word = code.let(f"call i64 @llvm.{limit}.i64(i64 {word}, i64 {end})")
            return word
        if array.space is ir.Space.CONFIG:
            consulted = self.word("%config", CONSULTED)
            bit = self.memory.config_bit(array)
            region = code.module.region(BUFFERS, "consulted")
            code.set(consulted, code.let(f"or i64 {code.get(consulted, region)}, {bit}"), region)
            position = self.plus(self.position(array, indexes), FIRST_SETTING + array.offset)
            return code.get(self.word("%config", position), code.module.region(BUFFERS, "config"))
        kind, pointer, marks = self.cell(array, indexes, state)
        if (values := array.high - array.low + 1) < 2 ** int(kind[1:]):
            marks += f", !range {code.module.metadata(f'{kind} 0, {kind} {values}')}"
        distance = code.let(f"load {kind}, {pointer}, {marks}")
        return self.plus(self.cast("zext", kind, distance, "i64"), array.low)

    def cell(
        self, array: ir.CellArray, indexes: tuple[Expr, ...], state: str
    ) -> tuple[str, str, str]:
        """The type of a cell, a pointer to it, and the region of memory that it is in."""
        let, module = self.code.let, self.code.module
        if array.space is ir.Space.TABLE:
            kind, region = f"i{8 * cell_bytes(array)}", "tables"
            if array.values not in self.tables:
                name = self.tables[array.values] = f"@table{len(self.tables)}"
                cells = ", ".join(f"{kind} {value - array.low}" for value in array.values)
                module.parts.append(f"{name} = private constant [{array.size} x {kind}] [{cells}]")
            base = self.tables[array.values]
        else:
            first, size = self.memory.spots[array]
            kind, region = f"i{8 * size}", f"byte {first}"
            base = let(f"getelementptr inbounds i8, ptr {state}, i64 {first}")
        if indexes:
            position = self.position(array, indexes)
            base = let(f"getelementptr inbounds {kind}, ptr {base}, i64 {position}")
        return kind, f"ptr {base}", module.region(BUFFERS, region)

    def position(self, array: ir.CellArray, indexes: tuple[Expr, ...]) -> str:
        flat = self.value(indexes[0]) if indexes else "0"
        for index, length in zip(indexes[1:], array.shape[1:], strict=True):
            rows = self.code.let(f"mul nuw nsw i64 {flat}, {length}")
            flat = self.code.let(f"add nuw nsw i64 {rows}, {self.value(index)}")
        return flat

    def test(self, expression: Expr) -> str:
        let = self.code.let
        if not isinstance(expression, ir.Op) or expression.operator not in _TESTS:
            return let(f"icmp ne i64 {self.value(expression)}, 0")
        operator, operands = expression.operator, expression.operands
        if operator is Operator.NOT:
            return let(f"xor i1 {self.test(operands[0])}, true")
        if operator in CONNECTIVES:
            return let(f"{CONNECTIVES[operator]} i1 {', '.join(map(self.test, operands))}")
        return let(f"icmp {COMPARISONS[operator]} i64 {', '.join(map(self.value, operands))}")

    def value(self, expression: Expr) -> str:
        let = self.code.let
        if isinstance(expression, ir.Const):
            if abs(expression.value) < UNBOUNDED:
                return str(expression.value)
            self.check("false", faults.OVERFLOW)
            return "1"
        if isinstance(expression, ir.Local):
            if expression in self.strides:
                return self.argument(expression)
            joined = expression.joined
            return self.code.get(self.variable(expression)) if joined else self.names[expression]
        operator, operands = expression.operator, expression.operands
        if operator in _TESTS:
            return let(f"zext i1 {self.test(expression)} to i64")
        a, b = map(self.value, operands[-2:])
        if operator is Operator.SELECT:
            no_branch = f"!unpredictable {self.code.module.metadata('')}"
            return let(f"select i1 {self.test(operands[0])}, i64 {a}, i64 {b}, {no_branch}")
        if operator in (Operator.MIN, Operator.MAX):
            return let(f"call i64 @llvm.s{operator.value}.i64(i64 {a}, i64 {b})")
        if operator not in ARITHMETIC:
            return self.division(expression, a, b)
        if is_bounded(expression):
            return let(f"{ARITHMETIC[operator]} nsw i64 {a}, {b}")
        checked = f"@llvm.s{ARITHMETIC[operator]}.with.overflow.i64"
        pair = f"extractvalue {{i64, i1}} {let(f'call {{i64, i1}} {checked}(i64 {a}, i64 {b})')}"
        self.check(let(f"xor i1 {let(f'{pair}, 1')}, true"), faults.OVERFLOW)
        return let(f"{pair}, 0")

    def division(self, expression: ir.Op, a: str, b: str) -> str:
        dividend, divisor = expression.operands
        remainder = expression.operator is Operator.MOD
        if dividend.low >= 0 and divisor.low >= 0:
            return self.code.let(f"{'urem' if remainder else 'udiv'} i64 {a}, {b}")
        if not is_bounded(dividend):
            # The processor traps on the least word divided by -1.
            self.check(self.code.let(f"icmp ne i64 {a}, {-UNBOUNDED}"), faults.OVERFLOW)
        return self.code.floor_division(a, b, remainder)
