"""Writing LLVM's text form, which is many times quicker than building it from objects."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

BUFFERS = "buffer"
"""The region of all memory that both kernels and routines touch."""


class ModuleText:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self._metadata: dict[str, str] = {}

    def metadata(self, content: str) -> str:
        return self._metadata.setdefault(content, f"!{len(self._metadata)}")

    def region(self, *names: str) -> str:
        """The mark for a load or a store within a region, or within a part of one.

        It touches no memory that is marked as another region, or as another part.
        """
        kind = self.metadata('!"memory"')
        for name in names:
            kind = self.metadata(f'!"{name}", {kind}, i64 0')
        return f"!tbaa {self.metadata(f'{kind}, {kind}, i64 0')}"

    def plain_loop(self) -> str:
        """Marks the jump that closes a loop of few rounds, which LLVM may only unroll whole."""
        hints = '!"llvm.loop.unroll.runtime.disable"', '!"llvm.loop.isvectorized", i32 1'
        listed = ", ".join(map(self.metadata, hints))
        return f"!llvm.loop {self.metadata(f'!{len(self._metadata)}, {listed}')}"

    def __str__(self) -> str:
        metadata = (f"{name} = !{{{content}}}" for content, name in self._metadata.items())
        return "\n".join([*self.parts, *metadata, ""])


class FunctionText:
    """Every number is an i64. A test is an i1."""

    def __init__(self, module: ModuleText) -> None:
        self.module = module
        self._variables: list[str] = []
        self._lines: list[str] = []
        self._numbers = itertools.count()

    def do(self, instruction: str) -> None:
        self._lines.append(instruction)

    def let(self, instruction: str) -> str:
        name = f"%v{next(self._numbers)}"
        self._lines.append(f"{name} = {instruction}")
        return name

    def variable(self, words: int = 1, first: int | None = None) -> str:
        name = f"%v{next(self._numbers)}"
        self._variables.append(f"{name} = alloca {'i64' if words == 1 else f'[{words} x i64]'}")
        if first is not None:
            self._variables.append(f"store i64 {first}, ptr {name}")
        return name

    def get(self, variable: str, region: str = "") -> str:
        return self.let(f"load i64, ptr {variable}{region and ', ' + region}")

    def set(self, variable: str, value: str | int, region: str = "") -> None:
        self.do(f"store i64 {value}, ptr {variable}{region and ', ' + region}")

    def label(self) -> str:
        return f"b{next(self._numbers)}"

    def enter(self, label: str) -> None:
        """Go on in a new block."""
        self.do(f"br label %{label}\n{label}:")

    def leave(self, terminator: str) -> None:
        """End the block. What follows is out of reach until a label is entered."""
        self.do(f"{terminator}\n{self.label()}:")

    def jump(self, label: str) -> None:
        self.leave(f"br label %{label}")

    def go_on_if(self, test: str, otherwise: str, nearly_always: bool = False) -> None:
        following, hint = self.label(), ""
        if nearly_always:
            hint = ", !prof " + self.module.metadata('!"branch_weights", i32 100000, i32 1')
        self.do(f"br i1 {test}, label %{following}, label %{otherwise}{hint}\n{following}:")

    @contextmanager
    def counting(
        self, start: str | int, stop: str | int, plain: bool = False
    ) -> Iterator[tuple[str, str, str]]:
        """A loop. Gives the count, and the labels of the next round and of what follows."""
        counter, head, again, done = self.variable(), self.label(), self.label(), self.label()
        self.set(counter, start)
        self.enter(head)
        count = self.get(counter)
        self.go_on_if(self.let(f"icmp slt i64 {count}, {stop}"), done)
        yield count, again, done
        self.enter(again)
        self.set(counter, self.let(f"add nsw i64 {self.get(counter)}, 1"))
        self.do(f"br label %{head}{', ' + self.module.plain_loop() if plain else ''}\n{done}:")

    def shuffled(self, vector: str, size: int, bits: int, picks: Sequence[int]) -> str:
        """Some of a vector's `size` lanes. The pick `size` is a 0."""
        kind, order = f"<{size} x i{bits}>", ", ".join(f"i32 {at}" for at in picks)
        return self.let(
            f"shufflevector {kind} {vector}, {kind} zeroinitializer, <{len(picks)} x i32> <{order}>"
        )

    def splat(self, word: str, bits: int, size: int) -> str:
        """A vector that has the low bits of a word in each lane."""
        low = word if bits == 64 else self.let(f"trunc i64 {word} to i{bits}")
        first = self.let(f"insertelement <1 x i{bits}> poison, i{bits} {low}, i32 0")
        return self.shuffled(first, 1, bits, [0] * size)

    def floor_division(self, a: str, b: str, remainder: bool) -> str:
        """`a // b` or `a % b`, rounded as in Python."""
        rest = self.let(f"srem i64 {a}, {b}")
        signs_differ = self.let(f"icmp slt i64 {self.let(f'xor i64 {rest}, {b}')}, 0")
        is_off = self.let(f"and i1 {signs_differ}, {self.let(f'icmp ne i64 {rest}, 0')}")
        result = rest if remainder else self.let(f"sdiv i64 {a}, {b}")
        correction = self.let(f"select i1 {is_off}, i64 {b if remainder else -1}, i64 0")
        return self.let(f"add i64 {result}, {correction}")

    def finish(self, header: str) -> None:
        """Add the function to its module. If it runs off its end, it returns 0."""
        lines = [f"define {header} nounwind {{", *self._variables, *self._lines, "ret i64 0", "}"]
        self.module.parts.append("\n".join(lines))
