"""Loading and storing cells in a row, as a vector whose length is a power of two.

Not a byte more is touched, since a load waits long for a recent store to a part of what it reads.
LLVM would take such a vector apart cell by cell, so it gets whole words and a rest.
"""

from dataclasses import dataclass

from verify.engines.native.codegen.text import FunctionText


def padded(count: int) -> int:
    return max(8, 1 << (count - 1).bit_length())


@dataclass(frozen=True)
class Run:
    code: FunctionText
    pointer: str
    region: str
    count: int
    bits: int

    @property
    def kind(self) -> str:
        return f"<{padded(self.count)} x i{self.bits}>"

    def load(self) -> str:
        """The lanes past `count` are 0."""
        let, (whole, rest, size) = self.code.let, self._words()
        words = "zeroinitializer"
        if whole:
            words = let(f"load <{whole} x i64>, {self._at(0)}")
            words = self.code.shuffled(words, whole, 64, [min(at, whole) for at in range(size)])
        if rest:
            last = let(f"zext i{rest} {let(f'load i{rest}, {self._at(whole)}')} to i64")
            words = let(f"insertelement <{size} x i64> {words}, i64 {last}, i32 {whole}")
        return let(f"bitcast <{size} x i64> {words} to {self.kind}")

    def store(self, cells: str) -> None:
        code, let, (whole, rest, size) = self.code, self.code.let, self._words()
        words = let(f"bitcast {self.kind} {cells} to <{size} x i64>")
        if whole:
            first = code.shuffled(words, size, 64, range(whole))
            code.do(f"store <{whole} x i64> {first}, {self._at(0)}")
        if rest:
            last = let(f"extractelement <{size} x i64> {words}, i32 {whole}")
            code.do(f"store i{rest} {let(f'trunc i64 {last} to i{rest}')}, {self._at(whole)}")

    def replace(self, position: str, cell: str) -> None:
        """Stores one cell by storing all, so that the next load of the run need not wait."""
        code, width = self.code, padded(self.count)
        places = ", ".join(f"i{self.bits} {at}" for at in range(width))
        is_there = code.let(
            f"icmp eq {self.kind} {code.splat(position, self.bits, width)}, <{places}>"
        )
        both = f"{self.kind} {code.splat(cell, self.bits, width)}, {self.kind} {self.load()}"
        self.store(code.let(f"select <{width} x i1> {is_there}, {both}"))

    def _words(self) -> tuple[int, int, int]:
        """The whole words, the bits after them, and the words of the vector."""
        return *divmod(self.count * self.bits, 64), padded(self.count) * self.bits // 64

    def _at(self, word: int) -> str:
        place = self.code.let(f"getelementptr inbounds i64, {self.pointer}, i64 {word}")
        return f"ptr {place}, align 1, {self.region}"
