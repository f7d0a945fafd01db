"""Fitting a kernel to data that never changes, such as a model's rules.

The kernel's source stays as it is. What it reads of that data becomes constant, loops over the
data's tables and sizes are unrolled, and its routines are compiled into the kernel. A call that is
handed `table[index]` becomes a switch, with a copy of the called kernel for each item.
"""

import ast
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import takewhile
from typing import Any, NamedTuple, TypeAlias

from verify.engines.native.codegen import jit
from verify.engines.native.codegen.buffers import (
    Buffer,
    Hook,
    PointerArray,
    Routine,
    Struct,
    word_of,
)
from verify.engines.native.codegen.kernel import Compiler, Kernel, KernelModule, Place, Value
from verify.engines.native.codegen.text import FunctionText

Fixed: TypeAlias = Mapping[type[Struct], Mapping[str, object]]
"""The values that some fields have in each struct of a class that the kernel meets."""
_LONGEST_INLINED, _MOST_INLINED = 60_000, 1_000_000
"""Characters of one routine, and of all."""
_MOST_UNROLLED = 256
"""Rounds of a loop."""


def fitted(
    one: Kernel[..., Any], fixed: Fixed, if_cached: bool = False, most_inlined: int = _MOST_INLINED
) -> Hook | None:
    """None if it is too long to optimise."""
    module = _FittedModule(fixed, most_inlined)
    module.define(one)
    module.parts.append(f"@{jit.CONSTANTS} = external constant [0 x i64]")
    text = jit.NEXT_MODULE.join([str(module), *module.inlined])
    if len(text) > jit.MOST_OPTIMISED or (if_cached and not jit.is_cached(text)):
        return None
    return Hook(jit.load(text, tuple(module.constants)))


class _OneOf(NamedTuple):
    table: PointerArray[Any]
    position: str


class _FittedModule(KernelModule):
    def __init__(self, fixed: Fixed, most_inlined: int) -> None:
        super().__init__()
        self.fixed, self.most_inlined = fixed, most_inlined
        self.constants: list[int] = []
        """Addresses and the codes of faults stay out of the text, by which code is cached."""
        self.inlined: list[str] = []
        self._positions: dict[int, int] = {}
        self._routines: dict[jit.Code, str] = {}

    def compiler(self, one: Kernel[..., Any], code: FunctionText) -> Compiler:
        return _FittingCompiler(one, code, self)

    def constant(self, word: int) -> str:
        if word not in self._positions:
            self._positions[word] = len(self.constants)
            self.constants.append(word)
        return _constant_at(self._positions[word])

    def inline(self, code: jit.Code) -> str | None:
        """The name of a copy of a routine, unless it is too long."""
        room = min(_LONGEST_INLINED, self.most_inlined - sum(map(len, self.inlined)))
        if code not in self._routines and len(code.text) <= room:
            name = self._routines[code] = f"@routine{len(self._routines)}"
            text = code.text.replace(f"@{jit.ENTRY}(", f"{name}(")
            own = _constant_at(len(self.constants))
            self.inlined.append(text.replace(f"ptr @{jit.CONSTANTS},", f"ptr {own},"))
            self.constants += code.constants
            self.parts.append(f"declare i64 {name}(ptr, ptr, ptr, i64, ptr)")
        return self._routines.get(code)


def _constant_at(position: int) -> str:
    return f"getelementptr (i64, ptr @{jit.CONSTANTS}, i64 {position})"


class _FittingCompiler(Compiler):
    module: _FittedModule

    def __init__(self, one: Kernel[..., Any], code: FunctionText, module: _FittedModule) -> None:
        super().__init__(one, code, module)
        names = (it for top in one.body for it in ast.walk(top) if isinstance(it, ast.Name))
        self._assignments = Counter(it.id for it in names if isinstance(it.ctx, ast.Store))
        self._assignments.update(list(one.parameters))
        self._known: dict[str, object] = {}
        """About variables that are assigned in one place, until the statements around that end."""

    def run(self, statements: list[ast.stmt]) -> None:
        before = dict(self._known)
        super().run(statements)
        self._known = before

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.For(target, ast.Call(ast.Name("range"), [ast.Attribute() as size]), body, []):
                rounds = self.value(size).word
                if rounds.isdigit() and int(rounds) <= _MOST_UNROLLED:
                    self._unroll(target, range(int(rounds)), body)
                    return
        super().statement(node)

    def assign(self, target: ast.expr, value: Value) -> None:
        super().assign(target, value)
        if isinstance(target, ast.Name) and self._assignments[target.id] == 1:
            self._known[target.id] = value.known

    def place(self, node: ast.expr) -> Place:
        place = super().place(node)
        return place._replace(known=self._known.get(node.id)) if type(node) is ast.Name else place

    def load(self, place: Place) -> Value:
        if isinstance(place.known, int):
            return Value(str(place.known), place.kind, place.known)
        return super().load(place)

    def field(self, struct: Value, name: str) -> Place:
        kind = struct.kind.fields[name][1]
        if name in (fixed := self.module.fixed.get(struct.kind, {})):
            return self._holding(fixed[name], kind)
        if isinstance(struct.known, Struct):
            return self._holding(getattr(struct.known, name), kind)
        return super().field(struct, name)

    def item(self, buffer: Value, index: str) -> Place:
        if isinstance(buffer.known, Buffer) and index.isdigit():
            return self._holding(buffer.known[int(index)], int)
        place = super().item(buffer, index)
        if not isinstance(table := buffer.known, PointerArray):
            return place
        if not any(table):
            return self._holding(None, place.kind)
        return place._replace(known=_OneOf(table, index))

    def each(self, target: ast.expr, table: Value, body: list[ast.stmt]) -> None:
        if isinstance(table.known, PointerArray):
            self._unroll(target, takewhile(lambda it: it is not None, table.known), body)
        else:
            super().each(target, table, body)

    def _unroll(self, target: ast.expr, items: Iterable[object], body: list[ast.stmt]) -> None:
        done, before = self.code.label(), dict(self._known)
        for item in items:
            self.assign(target, self.load(self._holding(item, type(item))))
            self.loop(body, again := self.code.label(), done)
            self.code.enter(again)
        self.code.enter(done)
        self._known = before

    def call_kernel(self, target: Kernel[..., Any], arguments: list[Value]) -> Value:
        for at, (_, _, known) in enumerate(arguments):
            if isinstance(known, _OneOf):
                return self._switch(target, arguments, at, known)
        return super().call_kernel(target, arguments)

    def call_routine(self, routine: Value, arguments: list[Value]) -> Value:
        if not (
            type(routine.known) is Routine and (name := self.module.inline(routine.known.code))
        ):
            return super().call_routine(routine, arguments)
        state, config, other, number, out = arguments
        first = ", ".join(f"ptr {self.pointer(one)}" for one in (state, config, other))
        call = f"call i64 {name}({first}, i64 {number.word}, ptr {self.pointer(out)})"
        return Value(self.code.let(call))

    def _holding(self, value: object, kind: Any) -> Place:
        if kind in (int, bool) or value is None:
            return Place("", kind, known=word_of(value))
        known = value if isinstance(value, Struct | PointerArray | Routine | Buffer) else None
        return Place(self.module.constant(word_of(value)), kind, known=known)

    def _switch(
        self, target: Kernel[..., Any], arguments: list[Value], at: int, one_of: _OneOf
    ) -> Value:
        code, result, done = self.code, self.code.variable(), self.code.label()
        labels = {item: code.label() for item in one_of.table}
        cases = " ".join(f"i64 {n}, label %{labels[it]}" for n, it in enumerate(one_of.table))
        nowhere = code.label()
        code.do(f"switch i64 {one_of.position}, label %{nowhere} [{cases}]\n{nowhere}:")
        code.leave("unreachable")
        for item, label in labels.items():
            code.enter(label)
            chosen = self.load(self._holding(item, arguments[at].kind))
            own = [*arguments[:at], chosen, *arguments[at + 1 :]]
            code.set(result, self.call_kernel(target, own).word)
            code.jump(done)
        code.enter(done)
        return Value(code.get(result), target.result)
