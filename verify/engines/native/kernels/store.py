"""An exact set of packed states, numbered in the order of their arrival.

A slot of the hash table holds 1 + a state's number in its low bits, and a part of the state's hash
in the bits that are left. The hash only says where to look: states are compared whole.
"""

from verify.engines.native.codegen.buffers import Halves, Struct, Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.kernels.packing import hash_of
from verify.engines.native.kernels.words import NEVER, equal, prefetch

_SLOT_BITS = 2**32 - 1
_LOOK_AHEAD = 16


class StateStore(Struct):
    words: int
    states: Words
    parents: Halves
    count: int = 0
    room: int = 0
    """No more than half of the slots."""
    slots: Halves
    mask: int
    """The number of slots, less one."""


@kernel
def expect(store: StateStore, hashed: int) -> None:
    """Start fetching a state's slot from memory, well before `number_of` needs it."""
    prefetch(store.slots[hashed & store.mask :])


@kernel
def number_of(store: StateStore, state: Words, hashed: int, parent: int) -> int:
    """Adds the state if it is new. NEVER if there is no room for that."""
    mask, words = store.mask, store.words
    at, tag = hashed & mask, hashed >> 32 & ~mask
    while slot := store.slots[at] & _SLOT_BITS:
        number = (slot & mask) - 1
        if slot & ~mask == tag and equal(store.states[number * words :], state, words):
            return number
        at = at + 1 & mask
    if (number := store.count) == store.room:
        return NEVER
    for word in range(words):
        store.states[number * words + word] = state[word]
    store.slots[at], store.parents[number], store.count = tag | number + 1, parent, number + 1
    return number


@kernel
def index_states(store: StateStore, first: int, stop: int) -> None:
    """Enter states into slots that began empty."""
    mask, words = store.mask, store.words
    for number in range(first, stop):
        expect(store, hash_of(store.states[min(number + _LOOK_AHEAD, stop - 1) * words :], words))
        hashed = hash_of(store.states[number * words :], words)
        at = hashed & mask
        while store.slots[at]:
            at = at + 1 & mask
        store.slots[at] = hashed >> 32 & ~mask | number + 1
