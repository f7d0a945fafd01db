"""The kernels' small parts, against plain Python."""

import ctypes

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.engines.native.codegen.buffers import Struct, Words, word_of
from verify.engines.native.codegen.fitting import fitted
from verify.engines.native.codegen.kernel import Kernel, kernel
from verify.engines.native.kernels.packing import pack, unpack
from verify.engines.native.kernels.structs import Rules
from verify.engines.native.kernels.words import gathered, scattered

WORDS = st.integers(0, 2**64 - 1) | st.sampled_from([0, 2**64 - 1, 2**32 - 1])
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


@seeded
@given(st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=6))
def test_packing_keeps_exactly_the_used_bits(pairs):
    assert_packs(pairs, lambda general, _: general)


def test_fitted_packing_does_too():
    masks = [2**64 - 1, 0, 0x0F0F, 2**63 + 1, 2**64 - 1, 2**54 - 1, 2**64 - 2, 7]
    assert_packs([(0x9E3779B97F4A7C15 >> at, mask) for at, mask in enumerate(masks)], fitted_to)


def fitted_to(general, rules):
    known = {name: getattr(rules, name) for name in ("words", "used_bits", "bit_counts")}
    hook = fitted(general, {Rules: known})
    call = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 4)
    return lambda *buffers: call(hook.address)(*map(word_of, buffers))


def assert_packs(pairs, prepared):
    bits = [word >> at & 1 for word, mask in pairs for at in range(64) if mask >> at & 1]
    size = max(1, -(-len(bits) // 64))
    masks = [mask for _, mask in pairs]
    counts = Words.of([mask.bit_count() for mask in masks])
    rules = Rules(
        words=len(pairs), used_bits=Words.of(list(map(word_of, masks))), bit_counts=counts
    )
    state = Words.of([word_of(word & mask) for word, mask in pairs])
    packed, again = Words.zeros(size + 1), Words.zeros(len(pairs))
    prepared(pack, rules)(rules, state, packed)
    assert int.from_bytes(packed.array, "little") == sum(bit << at for at, bit in enumerate(bits))
    prepared(unpack, rules)(rules, packed, again)
    assert (again.array == state.array).all()


PORTABLE = {one: Kernel(one.function) for one in (gathered, scattered)}


@seeded
@given(WORDS, WORDS)
def test_processors_without_bit_instructions_get_the_same(word, mask):
    for own, portable in PORTABLE.items():
        assert own(word, mask) == portable(word, mask) == word_of(own.function(word, mask))


class Pair(Struct):
    a: int
    b: int = 5


@kernel
def medley(pair: Pair, numbers: Words) -> int:
    a, b = pair.b, pair.a
    for at in range(1, 4):
        if numbers[at] == a:
            continue
        if numbers[at] < b and not numbers[1:][at - 1] % 3:
            break
        a, b = b or ~a, (a and b - at) // -3
    return max(a, b) if a != b else min(a, -7)


@seeded
@given(st.integers(-9, 9), st.lists(st.integers(-9, 9), min_size=4, max_size=4))
def test_a_kernel_means_what_its_python_means(a, numbers):
    assert medley(Pair(a=a), Words.of(numbers)) == medley.function(Pair(a=a), Words.of(numbers))


def test_other_python_is_refused():
    @kernel
    def chained(a: int) -> int:
        return 0 < a < 2

    with pytest.raises(SyntaxError, match="0 < a < 2"):
        chained(1)
