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
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar, cast, get_args, get_origin

from verify.engines.native.codegen import jit
from verify.engines.native.codegen.buffers import Hook, PointerArray, Routine, word_of
from verify.engines.native.codegen.text import FunctionText, ModuleText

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
        module = ModuleText()
        _define(self, module, {})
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
    """A kernel that is written in LLVM's own language. Without any, its Python body counts."""
    return lambda function: Kernel(function, assembly)


def _define(one: Kernel[..., Any], module: ModuleText, names: dict[object, str]) -> str:
    if one not in names:
        linkage = "internal " if names else ""
        name = names[one] = f"@{one.function.__name__}.{len(names)}" if names else f"@{jit.ENTRY}"
        code = FunctionText(module)
        if one.assembly:
            code.leave(one.assembly)
        else:
            _Compiler(one, code, names).run(one.body)
        parameters = ", ".join(f"i64 %{parameter}" for parameter in one.parameters)
        code.finish(f"{linkage}i64 {name}({parameters}) inlinehint")
    return names[one]


class _Value(NamedTuple):
    word: str
    kind: Any = int


class _Place(NamedTuple):
    pointer: str
    kind: Any
    bits: int = 64
    marks: str = ""


class _Compiler:
    def __init__(self, one: Kernel[..., Any], code: FunctionText, names: dict[object, str]) -> None:
        self.code, self.names, self.globals = code, names, one.function.__globals__
        self.variables: dict[str, _Place] = {}
        self.loops: list[tuple[str, str]] = []
        for name, kind in one.parameters.items():
            self.assign(ast.Name(name), _Value(f"%{name}", kind))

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
                code.do(f"br label %{again}\n{done}:")
            case ast.For(target, ast.Call(ast.Name("range"), [*start, stop]), body, []):
                [first] = [self.value(one).word for one in start] or ["0"]
                with code.counting(first, self.value(stop).word) as (count, again, done):
                    self.assign(target, _Value(count))
                    self.loop(body, again, done)
            case ast.For(target, items, body, []):
                table = self.value(items)
                with code.counting(0, 2**63 - 1) as (count, again, done):
                    self.assign(target, self.load(self.item(table, count)))
                    code.go_on_if(self.test(target), done)
                    self.loop(body, again, done)
            case ast.Continue() | ast.Break():
                code.jump(self.loops[-1][isinstance(node, ast.Break)])
            case _:
                raise _refusal(node)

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

    def value(self, node: ast.expr) -> _Value:
        let = self.code.let
        match node:
            case ast.Constant(int(number)):
                return _constant(number)
            case ast.Name(name) if name not in self.variables:
                return _constant(self.globals[name])
            case ast.Subscript(buffer, ast.Slice(ast.expr() as start, None, None)):
                whole = self.value(buffer)
                pointer = self.item(whole, self.value(start).word).pointer
                return _Value(let(f"ptrtoint ptr {pointer} to i64"), whole.kind)
            case ast.Name() | ast.Attribute() | ast.Subscript():
                return self.load(self.place(node))
            case ast.NamedExpr(target, value):
                self.assign(target, result := self.value(value))
                return result
            case ast.BinOp(left, operator, right):
                a, b = self.value(left).word, self.value(right).word
                if isinstance(operator, ast.FloorDiv | ast.Mod):
                    return _Value(self.code.floor_division(a, b, isinstance(operator, ast.Mod)))
                return _Value(let(f"{_ARITHMETIC[type(operator)]} i64 {a}, {b}"))
            case ast.Compare(left, [comparison], [right]):
                a, b = self.value(left).word, self.value(right).word
                test = let(f"icmp {_COMPARISONS[type(comparison)]} i64 {a}, {b}")
                return _Value(let(f"zext i1 {test} to i64"))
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
                return self.call(called, [self.value(one).word for one in arguments])
        raise _refusal(node)

    def call(self, called: ast.expr, words: list[str]) -> _Value:
        let, arguments = self.code.let, ", ".join(f"i64 {word}" for word in words)
        if isinstance(called, ast.Name) and called.id not in self.variables:
            if called.id in ("min", "max"):
                return _Value(let(f"call i64 @llvm.s{called.id}.i64({arguments})"))
            target = self.globals.get(called.id)
            if not isinstance(target, Kernel) or len(words) != len(target.parameters):
                raise _refusal(called)
            name = _define(target, self.code.module, self.names)
            return _Value(let(f"call i64 {name}({arguments})"), target.result)
        if (routine := self.value(called)).kind not in (Routine, Hook):
            raise _refusal(called)
        return _Value(let(f"call i64 {self.pointer(routine)}({arguments})"))

    def place(self, node: ast.expr) -> _Place:
        match node:
            case ast.Name(name):
                return self.variables[name]
            case ast.Attribute(owner, name):
                struct = self.value(owner)
                position, kind = struct.kind.fields[name]
                field = self.code.let(
                    f"getelementptr i64, ptr {self.pointer(struct)}, i64 {position}"
                )
                return _Place(field, kind, 64, self.marks(f"{struct.kind.__name__}.{name}"))
            case ast.Subscript(buffer, index):
                return self.item(self.value(buffer), self.value(index).word)
        raise _refusal(node)

    def item(self, buffer: _Value, index: str) -> _Place:
        is_table = get_origin(buffer.kind) is PointerArray
        kind, bits = (get_args(buffer.kind)[0], 64) if is_table else (int, buffer.kind.bits)
        pointer = self.code.let(f"getelementptr i{bits}, ptr {self.pointer(buffer)}, i64 {index}")
        return _Place(pointer, kind, bits, self.marks("table" if is_table else "buffer"))

    def pointer(self, value: _Value) -> str:
        return self.code.let(f"inttoptr i64 {value.word} to ptr")

    def marks(self, region: str) -> str:
        return ", " + self.code.module.region(region)

    def load(self, place: _Place) -> _Value:
        word = self.code.let(f"load i{place.bits}, ptr {place.pointer}{place.marks}")
        if place.bits < 64:
            word = self.code.let(f"sext i{place.bits} {word} to i64")
        return _Value(word, place.kind)

    def assign(self, target: ast.expr, value: _Value) -> None:
        if isinstance(target, ast.Name) and target.id not in self.variables:
            self.variables[target.id] = _Place(self.code.variable(), value.kind)
        place, word = self.place(target), value.word
        if place.bits < 64:
            word = self.code.let(f"trunc i64 {word} to i{place.bits}")
        self.code.do(f"store i{place.bits} {word}, ptr {place.pointer}{place.marks}")


def _constant(number: int) -> _Value:
    return _Value(str(ctypes.c_int64(number).value))


def _set(target: ast.expr, value: ast.expr) -> ast.stmt:
    return ast.Assign([target], value, lineno=0)


def _refusal(node: ast.AST) -> SyntaxError:
    return SyntaxError(f"a kernel cannot hold `{ast.unparse(node)}`")
