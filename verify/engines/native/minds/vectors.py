"""Operations on many numbers at once. A network's have 16 bits, so that its sums are exact."""

# mypy: disable-error-code="empty-body"

import numpy as np
from numpy.typing import NDArray

from verify.engines.native.codegen.buffers import Bytes, Halves, Words
from verify.engines.native.codegen.kernel import intrinsic, kernel
from verify.engines.native.kernels.words import lowest_one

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
    whole = np.clip(np.rint(weights * 2**WEIGHT_BITS), -(2**15), 2**15 - 1).astype(np.int16)
    return Words.of(whole.ravel().view(np.int64))


def _loads(kind: str, *names: str) -> str:
    return "".join(
        f"%at_{it} = inttoptr i64 %{it} to ptr\n"
        f"%of_{it} = load {kind}, ptr %at_{it}, align 1, !buffer\n"
        for it in names
    )


def _row_of_pair(name: str, side: int) -> str:
    return f"""
    %{name}_at = getelementptr [2 x i32], ptr %first, i64 %at, i64 {side}
    %{name}_number = load i32, ptr %{name}_at, !buffer
    %{name}_row = getelementptr [{UNITS} x i16], ptr %rows, i32 %{name}_number
    %{name} = load {_ROW}, ptr %{name}_row, align 1, !buffer"""


@intrinsic("ret i64 %words")
def as_bytes(words: Words) -> Bytes: ...


@intrinsic(f"""{_loads(_BYTES, "a", "b")}
    %each = icmp ne {_BYTES} %of_a, %of_b
    %bits = bitcast <{CHUNK} x i1> %each to i{CHUNK}
    ret i64 %bits""")
def unequal(a: Bytes, b: Bytes) -> int:
    """A bit for each byte in which two chunks differ."""


@intrinsic(f"""{_loads(_BYTES, "a", "b", "limits", "bars")}
    %sums = add {_BYTES} %of_a, %of_b
    %below = icmp ult {_BYTES} %sums, %of_limits
    %free = icmp eq {_BYTES} %of_bars, zeroinitializer
    %each = and <{CHUNK} x i1> %below, %free
    %bits = bitcast <{CHUNK} x i1> %each to i{CHUNK}
    ret i64 %bits""")
def room_in(a: Bytes, b: Bytes, limits: Bytes, bars: Bytes) -> int:
    """A bit for each byte where the sum of two chunks is below the limit, and the bar is 0."""


# LLVM would take a plain cast of the bits apart, one by one.
@intrinsic(f"""{_loads(_BYTES, "chunk")}
    %eights = bitcast i64 %bits to <8 x i8>
    %spread = shufflevector <8 x i8> %eights, <8 x i8> poison,
        <{CHUNK} x i32> <{", ".join(f"i32 {at // 8}" for at in range(CHUNK))}>
    %own = and {_BYTES} %spread, <{", ".join(f"i8 {1 << at % 8}" for at in range(CHUNK))}>
    %ones = call {_BYTES} @llvm.umin.v{CHUNK}i8({_BYTES} %own, {_BYTES} splat (i8 1))
    %result = add {_BYTES} %of_chunk, %ones
    store {_BYTES} %result, ptr %at_chunk, align 1, !buffer
    ret i64 0""")
def count_up(chunk: Bytes, bits: int) -> None:
    """Add 1 to the byte of each bit."""


@kernel
def differences(a: Words, b: Words, size: int, places: Words) -> int:
    """Write down where two runs of whole chunks of bytes differ, and give the number of places."""
    found, masks, chunks = 0, places[size:], size >> _CHUNK_BITS
    for group in range(chunks + 63 >> 6):
        # No branch and no place of a store hangs on what differs, so the comparisons overlap.
        start, dirty = group << 6 << _CHUNK_BITS, 0
        for chunk in range(min(chunks - (group << 6), 64)):
            first = start + (chunk << _CHUNK_BITS)
            masks[chunk] = (bits := unequal(as_bytes(a)[first:], as_bytes(b)[first:]))
            dirty |= (bits != 0) << chunk
        while dirty:
            bits, first = masks[lowest_one(dirty)], start + (lowest_one(dirty) << _CHUNK_BITS)
            while bits:
                places[found], bits, found = first + lowest_one(bits), bits & bits - 1, found + 1
            dirty &= dirty - 1
    return found


def room_for_differences(size: int) -> Words:
    return Words.zeros(2 * size)


@intrinsic(f"""br label %start
start:
    {_loads(_ROW, "sums")}
    %rows = inttoptr i64 %weights to ptr
    %first = inttoptr i64 %pairs to ptr
    br label %test
test:
    %at = phi i64 [0, %start], [%next, %add]
    %so_far = phi {_ROW} [%of_sums, %start], [%result, %add]
    %goes_on = icmp slt i64 %at, %count
    br i1 %goes_on, label %add, label %done
add:
    {_row_of_pair("gone", 0)}{_row_of_pair("come", 1)}
    %change = sub {_ROW} %come, %gone
    %result = add {_ROW} %so_far, %change
    %next = add i64 %at, 1
    br label %test
done:
    store {_ROW} %so_far, ptr %at_sums, align 1, !buffer
    ret i64 0""")
def exchange(sums: Words, weights: Words, pairs: Halves, count: int) -> None:
    """For each pair, take away the row with the first number and add that with the second."""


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
