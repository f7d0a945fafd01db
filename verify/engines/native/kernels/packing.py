"""States with only the bits that their declared ranges need. Nothing is lost."""

from verify.engines.native.codegen.buffers import Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.kernels.structs import Rules
from verify.engines.native.kernels.words import gathered, mixed, scattered
from verify.engines.reference.playout import GOLDEN


@kernel
def pack(rules: Rules, state: Words, packed: Words) -> None:
    word, filled = 0, 0
    for at in range(rules.words):
        bits, count = gathered(state[at], rules.used_bits[at]), rules.bit_counts[at]
        if filled + count > 64:
            packed[0] = word | bits << filled - 1 << 1
            packed, word, filled = packed[1:], bits >> 64 - filled, filled + count - 64
        else:
            word, filled = word | bits << (filled & 63), filled + count
    packed[0] = word


@kernel
def unpack(rules: Rules, packed: Words, state: Words) -> None:
    taken = 0
    for at in range(rules.words):
        bits, count = packed[0] >> (taken & 63), rules.bit_counts[at]
        if taken + count > 64:
            bits = packed[0] >> taken - 1 >> 1 | packed[1] << 64 - taken
            packed, taken = packed[1:], taken - 64
        state[at], taken = scattered(bits, rules.used_bits[at]), taken + count


@kernel
def hash_of(packed: Words, words: int) -> int:
    result = packed[0]
    for at in range(1, words):
        result = (result ^ result >> 29) * GOLDEN
        result = (result ^ result >> 32) + packed[at]
    return mixed(result)
