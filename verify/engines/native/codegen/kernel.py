"""A compiler for kernels: typed Python functions over words, buffers and structs.

A kernel has assignments, `if`, `while`, `for` over a `range` or a `Table`, `return`, and calls of
kernels, routines, `min` and `max`. Arithmetic wraps at 64 bits, and `>>` shifts zeros in.
"""

import ast
import ctypes
import functools
import inspect
import textwrap
from collections.abc import Callable
from itertools import zip_longest
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar, cast, get_args, get_origin

from verify.engines.native.codegen import jit
from verify.engines.native.codegen.buffers import Hook, PointerArray, Routine, word_of
from verify.engines.native.codegen.text import BUFFERS, FunctionText, ModuleText

P = ParamSpec("P")
R = TypeVar("R")

_ARITHMETIC = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.LShift: "shl", ast.RShift: "lshr"},
    **{ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"},
}
_COMPARISONS = {
    **{ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "slt", ast.LtE: "sle"},
    **{ast.Gt: "sgt", ast.GtE: "sge"},
}


class Kernel(Generic[P, R]):
    """The first call from Python compiles it, with the kernels that it calls."""

    def __init__(self, function: Callable[P, R], assembly: str = "") -> None:
        self.function, self.assembly = function, assembly
        self.parameters = inspect.get_annotations(function)
        self.result = self.parameters.pop("return")

    def __call__(self, *arguments: P.args, **_: P.kwargs) -> R:
        _code, call = self.compiled
        return cast(R, call(*map(word_of, arguments)))

    @functools.cached_property
    def compiled(self) -> tuple[jit.Code, Callable[..., int]]:
        module = KernelModule()
        module.define(self)
        code = jit.load(str(module))
        words = [ctypes.c_int64] * len(self.parameters)
        return code, ctypes.CFUNCTYPE(ctypes.c_int64, *words)(code.address)

    @functools.cached_property
    def body(self) -> list[ast.stmt]:
        [tree] = ast.parse(textwrap.dedent(inspect.getsource(self.function))).body
        assert isinstance(tree, ast.FunctionDef)
        return tree.body[1:] if ast.get_docstring(tree) else tree.body


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    return Kernel(function)


def intrinsic(assembly: str) -> Callable[[Callable[P, R]], Kernel[P, R]]:
    """A kernel that is written in LLVM's own language. Without any, its Python body counts.

    `!buffer` marks a load or a store as one of a buffer.
    """
    return lambda function: Kernel(function, assembly)


class Value(NamedTuple):
    word: str
    kind: Any = int
    known: Any = None
    """What `fitting` knows about it."""


class Place(NamedTuple):
    pointer: str
    kind: Any
    bits: int = 64
    marks: str = ""
    known: Any = None


class KernelModule(ModuleText):
    """A kernel with those that it calls."""

    def __init__(self) -> None:
        super().__init__()
        self._names: dict[object, str] = {}

    def define(self, one: Kernel[..., Any], known: tuple[object, ...] = ()) -> str:
        """Once for each thing that is known about its arguments."""
        names, key = self._names, (one, known if set(known) - {None} else ())
        if key not in names:
            linkage = "internal " if names else ""
            names[key] = f"@{one.function.__name__}.{len(names)}" if names else f"@{jit.ENTRY}"
            code = FunctionText(self)
            if one.assembly:
                code.leave(one.assembly.replace("!buffer", self.region(BUFFERS)))
            else:
                compiler = self.compiler(one, code)
                for (name, kind), about in zip_longest(one.parameters.items(), known):
                    compiler.assign(ast.Name(name), Value(f"%{name}", kind, about))
                compiler.run(one.body)
            parameters = ", ".join(f"i64 %{parameter}" for parameter in one.parameters)
            code.finish(f"{linkage}i64 {names[key]}({parameters}) inlinehint")
        return names[key]

    def compiler(self, one: Kernel[..., Any], code: FunctionText) -> "Compiler":
        return Compiler(one, code, self)


class Compiler:
    def __init__(self, one: Kernel[..., Any], code: FunctionText, module: KernelModule) -> None:
        self.code, self.module, self.globals = code, module, one.function.__globals__
        self.variables: dict[str, Place] = {}
        self.loops: list[tuple[str, str]] = []

    def run(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self.statement(statement)

    def statement(self, node: ast.stmt) -> None:
        code = self.code
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                for target, result in zip(targets, list(map(self.value, values)), strict=True):
                    self.assign(target, result)
            case ast.Assign([target], value):
                self.assign(target, self.value(value))
            case ast.AugAssign(target, operator, value):
                self.assign(target, self.value(ast.BinOp(target, operator, value)))
            case ast.Expr(value):
                self.value(value)
            case ast.Return(returned):
                code.leave(f"ret i64 {self.value(returned).word if returned else 0}")
            case ast.If(test, body, otherwise):
                self.branch(test, lambda: self.run(body), lambda: self.run(otherwise))
            case ast.While(test, body, []):
                again, done = code.label(), code.label()
                code.enter(again)
                code.go_on_if(self.test(test), done)
                self.loop(body, again, done)
                code.do(f"br label %{again}, {code.module.plain_loop()}\n{done}:")
            case ast.For(target, ast.Call(ast.Name("range"), [*start, stop]), body, []):
                [first] = [self.value(one).word for one in start] or ["0"]
                with code.counting(first, self.value(stop).word) as (count, again, done):
                    self.assign(target, Value(count))
                    self.loop(body, again, done)
            case ast.For(target, items, body, []):
                self.each(target, self.value(items), body)
            case ast.Continue() | ast.Break():
                code.jump(self.loops[-1][isinstance(node, ast.Break)])
            case _:
                raise _refusal(node)

    def each(self, target: ast.expr, table: Value, body: list[ast.stmt]) -> None:
        with self.code.counting(0, 2**63 - 1, plain=True) as (count, again, done):
            self.assign(target, self.load(self.item(table, count)))
            self.code.go_on_if(self.test(target), done)
            self.loop(body, again, done)

    def loop(self, body: list[ast.stmt], again: str, done: str) -> None:
        self.loops.append((again, done))
        self.run(body)
        self.loops.pop()

    def branch(self, test: ast.expr, then: Callable[[], None], other: Callable[[], None]) -> None:
        otherwise, done = self.code.label(), self.code.label()
        self.code.go_on_if(self.test(test), otherwise)
        then()
        self.code.do(f"br label %{done}\n{otherwise}:")
        other()
        self.code.enter(done)

    def test(self, node: ast.expr) -> str:
        return self.code.let(f"icmp ne i64 {self.value(node).word}, 0")

    def value(self, node: ast.expr) -> Value:
        let = self.code.let
        match node:
            case ast.Constant(int(number)):
                return _constant(number)
            case ast.Name(name) if name not in self.variables:
                return _constant(self.globals[name])
            case ast.Subscript(buffer, ast.Slice(ast.expr() as start, None, None)):
                whole = self.value(buffer)
                pointer = self.item(whole, self.value(start).word).pointer
                return Value(let(f"ptrtoint ptr {pointer} to i64"), whole.kind)
            case ast.Name() | ast.Attribute() | ast.Subscript():
                return self.load(self.place(node))
            case ast.NamedExpr(target, value):
                self.assign(target, result := self.value(value))
                return result
            case ast.BinOp(left, operator, right):
                a, b = self.value(left).word, self.value(right).word
                if isinstance(operator, ast.FloorDiv | ast.Mod):
                    return Value(self.code.floor_division(a, b, isinstance(operator, ast.Mod)))
                return Value(let(f"{_ARITHMETIC[type(operator)]} i64 {a}, {b}"))
            case ast.Compare(left, [comparison], [right]):
                a, b = self.value(left).word, self.value(right).word
                test = let(f"icmp {_COMPARISONS[type(comparison)]} i64 {a}, {b}")
                return Value(let(f"zext i1 {test} to i64"))
            case ast.UnaryOp(ast.Not(), operand):
                return self.value(ast.Compare(operand, [ast.Eq()], [ast.Constant(0)]))
            case ast.UnaryOp(ast.USub(), operand):
                return self.value(ast.BinOp(ast.Constant(0), ast.Sub(), operand))
            case ast.UnaryOp(ast.Invert(), operand):
                return self.value(ast.BinOp(ast.Constant(-1), ast.BitXor(), operand))
            case ast.IfExp(condition, then, otherwise):
                chosen = ast.Name(self.code.label() + "?")
                self.statement(ast.If(condition, [_set(chosen, then)], [_set(chosen, otherwise)]))
                return self.value(chosen)
            case ast.BoolOp(joint, [first, *rest]):
                left = ast.Name(self.code.label() + "?")
                right = ast.BoolOp(joint, rest) if rest[1:] else rest[0]
                then, otherwise = (left, right) if isinstance(joint, ast.Or) else (right, left)
                return self.value(ast.IfExp(ast.NamedExpr(left, first), then, otherwise))
            case ast.Call(called, arguments, []):
                return self.call(called, list(map(self.value, arguments)))
        raise _refusal(node)

    def call(self, called: ast.expr, arguments: list[Value]) -> Value:
        if isinstance(called, ast.Name) and called.id not in self.variables:
            if called.id in ("min", "max"):
                return Value(self.code.let(f"call i64 @llvm.s{called.id}.i64({_words(arguments)})"))
            target = self.globals.get(called.id)
            if not isinstance(target, Kernel) or len(arguments) != len(target.parameters):
                raise _refusal(called)
            return self.call_kernel(target, arguments)
        if (routine := self.value(called)).kind not in (Routine, Hook, Hook | None):
            raise _refusal(called)
        return self.call_routine(routine, arguments)

    def call_kernel(self, target: Kernel[..., Any], arguments: list[Value]) -> Value:
        name = self.module.define(target, tuple(one.known for one in arguments))
        return Value(self.code.let(f"call i64 {name}({_words(arguments)})"), target.result)

    def call_routine(self, routine: Value, arguments: list[Value]) -> Value:
        return Value(self.code.let(f"call i64 {self.pointer(routine)}({_words(arguments)})"))

    def place(self, node: ast.expr) -> Place:
        match node:
            case ast.Name(name):
                return self.variables[name]
            case ast.Attribute(owner, name):
                return self.field(self.value(owner), name)
            case ast.Subscript(buffer, index):
                return self.item(self.value(buffer), self.value(index).word)
        raise _refusal(node)

    def field(self, struct: Value, name: str) -> Place:
        position, kind = struct.kind.fields[name]
        field = self.code.let(f"getelementptr i64, ptr {self.pointer(struct)}, i64 {position}")
        return Place(field, kind, 64, self.marks(f"{struct.kind.__name__}.{name}"))

    def item(self, buffer: Value, index: str) -> Place:
        is_table = get_origin(buffer.kind) is PointerArray
        kind, bits = (get_args(buffer.kind)[0], 64) if is_table else (int, buffer.kind.bits)
        pointer = self.code.let(f"getelementptr i{bits}, ptr {self.pointer(buffer)}, i64 {index}")
        return Place(pointer, kind, bits, self.marks("table" if is_table else BUFFERS))

    def pointer(self, value: Value) -> str:
        return self.code.let(f"inttoptr i64 {value.word} to ptr")

    def marks(self, region: str) -> str:
        return ", " + self.code.module.region(region)

    def load(self, place: Place) -> Value:
        word = self.code.let(f"load i{place.bits}, ptr {place.pointer}{place.marks}")
        if place.bits < 64:
            word = self.code.let(f"sext i{place.bits} {word} to i64")
        return Value(word, place.kind, place.known)

    def assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name) and target.id not in self.variables:
            self.variables[target.id] = Place(self.code.variable(), value.kind)
        place, word = self.place(target), value.word
        if place.bits < 64:
            word = self.code.let(f"trunc i64 {word} to i{place.bits}")
        self.code.do(f"store i{place.bits} {word}, ptr {place.pointer}{place.marks}")


def _words(values: list[Value]) -> str:
    return ", ".join(f"i64 {one.word}" for one in values)


def _constant(number: int) -> Value:
    return Value(str(ctypes.c_int64(number).value))


def _set(target: ast.expr, value: ast.expr) -> ast.stmt:
    return ast.Assign([target], value, lineno=0)


def _refusal(node: ast.AST) -> SyntaxError:
    return SyntaxError(f"a kernel cannot hold `{ast.unparse(node)}`")
