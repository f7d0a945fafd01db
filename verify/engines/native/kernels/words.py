"""Operations on words and runs of words."""

# mypy: disable-error-code="empty-body"

from verify.engines.native.codegen.buffers import Halves, Words
from verify.engines.native.codegen.jit import host_features
from verify.engines.native.codegen.kernel import intrinsic, kernel
from verify.engines.reference.playout import MIX_1, MIX_2

NEVER = -1
UNDEFINED = -(2**63)


def _with_bmi2(instruction: str) -> str:
    call = f"%bits = call i64 @llvm.x86.bmi.{instruction}.64(i64 %word, i64 %mask)\nret i64 %bits"
    return call if "+bmi2" in host_features() else ""


@intrinsic("""
    %to = inttoptr i64 %target to ptr
    %from = inttoptr i64 %source to ptr
    %bytes = shl i64 %words, 3
    call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 %bytes, i1 false)
    ret i64 0""")
def copy(target: Words, source: Words, words: int) -> None: ...


@intrinsic("""
    %at = inttoptr i64 %place to ptr
    call void @llvm.prefetch.p0(ptr %at, i32 0, i32 3, i32 1)
    ret i64 0""")
def prefetch(place: Words | Halves) -> None: ...


@intrinsic("ret i64 %words")
def as_halves(words: Words) -> Halves: ...


@intrinsic("""
    %a = zext i64 %fraction to i128
    %b = zext i64 %limit to i128
    %product = mul i128 %a, %b
    %high = lshr i128 %product, 64
    %result = trunc i128 %high to i64
    ret i64 %result""")
def scaled(fraction: int, limit: int) -> int:
    """`fraction * limit >> 64`, with both read as unsigned."""


@intrinsic("%ones = call i64 @llvm.ctpop.i64(i64 %word)\nret i64 %ones")
def ones_in(word: int) -> int: ...


@intrinsic("%place = call i64 @llvm.cttz.i64(i64 %word, i1 false)\nret i64 %place")
def lowest_one(word: int) -> int:
    """Its place."""


@intrinsic(_with_bmi2("pext"))
def gathered(word: int, mask: int) -> int:
    """The bits of a word that lie under a mask, side by side."""
    bits, place = 0, 1
    while mask:
        bits |= place if word & mask & -mask else 0
        mask, place = mask & mask - 1, place << 1
    return bits


@intrinsic(_with_bmi2("pdep"))
def scattered(word: int, mask: int) -> int:
    """The lowest bits of a word, spread out under a mask."""
    bits = 0
    while mask:
        bits |= mask & -mask if word & 1 else 0
        mask, word = mask & mask - 1, word >> 1
    return bits


@kernel
def equal(a: Words, b: Words, words: int) -> bool:
    at = 0
    while at < words and a[at] == b[at]:
        at += 1
    return at == words


@kernel
def mixed(word: int) -> int:
    word = (word ^ word >> 30) * MIX_1
    word = (word ^ word >> 27) * MIX_2
    return word ^ word >> 31
