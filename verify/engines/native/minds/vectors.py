"""Operations on many numbers at once. A network's have 16 bits, so that its sums are exact."""

# mypy: disable-error-code="empty-body"

import numpy as np
from numpy.typing import NDArray

from verify.engines.native.codegen.buffers import Bytes, Words
from verify.engines.native.codegen.kernel import intrinsic, kernel

_CHUNK_BITS = 6
CHUNK = 1 << _CHUNK_BITS
"""Bytes that are compared at once."""
UNITS = 64
"""Of a network's hidden layer."""
ROW_WORDS = UNITS // 4
LEAK_BITS = 3
"""A unit passes on an eighth of a negative sum. With none, most units would die in training."""
ONE, WEIGHT_BITS = 1 << 16, 11
"""The value 1.0 as kernels hold it, and the bits of a weight that follow the point."""
_BYTES, _ROW, _WIDE = f"<{CHUNK} x i8>", f"<{UNITS} x i16>", f"<{UNITS} x i32>"


def quantised(weights: NDArray[np.float32]) -> Words:
    """They start at a cache line, so that a row takes up as few as it can."""
    whole = np.clip(np.rint(weights * 2**WEIGHT_BITS), -(2**15), 2**15 - 1).astype(np.int16)
    room = Words.zeros(whole.size // 4 + 8)
    aligned = room[-room.address % 64 // 8 :]
    aligned.array[: whole.size // 4] = whole.ravel().view(np.int64)
    return aligned


def _loads(kind: str, *names: str) -> str:
    return "".join(
        f"%at_{it} = inttoptr i64 %{it} to ptr\n%of_{it} = load {kind}, ptr %at_{it}, align 1\n"
        for it in names
    )


@intrinsic("ret i64 %words")
def as_bytes(words: Words) -> Bytes: ...


@intrinsic(f"""{_loads(_BYTES, "a", "b")}
    %each = icmp ne {_BYTES} %of_a, %of_b
    %bits = bitcast <{CHUNK} x i1> %each to i{CHUNK}
    ret i64 %bits""")
def _unequal(a: Bytes, b: Bytes) -> int:
    """A bit for each byte in which two chunks differ."""


@intrinsic("%place = call i64 @llvm.cttz.i64(i64 %bits, i1 true)\nret i64 %place")
def _lowest_bit(bits: int) -> int: ...


@kernel
def differences(a: Words, b: Words, size: int, places: Words) -> int:
    """Write down where two runs of whole chunks of bytes differ, and give the number of places."""
    found, masks, dirty = 0, places[size:], 0
    for chunk in range(size >> _CHUNK_BITS):
        # No branch, since which chunks differ cannot be foreseen.
        first = chunk << _CHUNK_BITS
        bits = _unequal(as_bytes(a)[first:], as_bytes(b)[first:])
        masks[dirty], masks[dirty + 1], dirty = bits, first, dirty + 2 * (bits != 0)
    for at in range(dirty >> 1):
        bits, first = masks[2 * at], masks[2 * at + 1]
        while bits:
            places[found], bits, found = first + _lowest_bit(bits), bits & bits - 1, found + 1
    return found


def room_for_differences(size: int) -> Words:
    return Words.zeros(2 * size)


@intrinsic(f"""{_loads(_ROW, "sums", "gone", "come")}
    %change = sub {_ROW} %of_come, %of_gone
    %result = add {_ROW} %of_sums, %change
    store {_ROW} %result, ptr %at_sums, align 1
    ret i64 0""")
def exchange(sums: Words, gone: Words, come: Words) -> None: ...


@intrinsic(f"""{_loads(_ROW, "sums", "weights")}
    %leaking = ashr {_ROW} %of_sums, splat (i16 {LEAK_BITS})
    %passed = call {_ROW} @llvm.smax.v{UNITS}i16({_ROW} %of_sums, {_ROW} %leaking)
    %a = sext {_ROW} %passed to {_WIDE}
    %b = sext {_ROW} %of_weights to {_WIDE}
    %each = mul {_WIDE} %a, %b
    %sum = call i32 @llvm.vector.reduce.add.v{UNITS}i32({_WIDE} %each)
    %whole = sext i32 %sum to i64
    %result = sdiv i64 %whole, {4**WEIGHT_BITS // ONE}
    ret i64 %result""")
def output(sums: Words, weights: Words) -> int:
    """The weighted sum of what the units pass on, in units of `ONE`."""
