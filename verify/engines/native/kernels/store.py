"""An exact set of packed states, numbered in the order of their arrival.

A slot of the hash table holds 1 + a state's number in its low bits, and the state's hash in the
bits that are left. The hash only says where to look: states are compared whole.

Slots come in buckets, which fill from the front and overflow into the next. A look-up tests a
bucket at once, and takes the same branches for a new state as for a known one, because the
processor cannot guess which comes next.
"""

# mypy: disable-error-code="empty-body"

from verify.engines.native.codegen.buffers import Halves, Struct, Words
from verify.engines.native.codegen.kernel import intrinsic, kernel
from verify.engines.native.kernels.packing import hash_of
from verify.engines.native.kernels.words import NEVER, copy, equal, lowest_one, prefetch

BUCKET = 8


class StateStore(Struct):
    words: int
    states: Words
    parents: Halves
    """This and `states` have one row more than `room`."""
    count: int = 0
    room: int = 0
    """No more than half of the slots."""
    slots: Halves
    mask: int
    """The number of slots, less one."""
    was_full: bool = False
    """Of the bucket that was split last."""


@kernel
def expect(store: StateStore, hashed: int) -> None:
    """Start fetching a state's bucket from memory, well before it is needed."""
    prefetch(store.slots[hashed & store.mask :])


@kernel
def expect_state(store: StateStore, hashed: int) -> None:
    """Once the bucket is there, start fetching the state that `number_of` will compare."""
    bucket = store.slots[hashed & store.mask & -BUCKET :]
    slot = bucket[lowest_one(_empty_or_tagged(bucket, hashed, ~store.mask) | 1 << BUCKET - 1)]
    _expect_entry(store, slot & store.mask)


@kernel
def number_of(store: StateStore, state: Words, hashed: int, parent: int) -> int:
    """Adds the state if it is new. NEVER if there is no room for that."""
    mask, count, words = store.mask, store.count, store.words
    spare, store.parents[count] = store.states[count * words :], parent
    copy(spare, state, words)
    at = hashed & mask & -BUCKET
    candidates = _empty_or_tagged(store.slots[at:], hashed, ~mask)
    while True:
        while not candidates:
            at = at + BUCKET & mask
            candidates = _empty_or_tagged(store.slots[at:], hashed, ~mask)
        slot = store.slots[at + lowest_one(candidates) :]
        is_new = slot[0] == 0
        number = (slot[0] & mask | count + 1 & -is_new) - 1
        if equal(store.states[number * words :], state, words):
            break
        candidates &= candidates - 1
    if count + is_new > store.room:
        return NEVER
    slot[0], store.count = hashed & ~mask | number + 1, count + is_new
    return number


@kernel
def first_to_split(store: StateStore) -> int:
    """A bucket that nothing overflows into."""
    number = 0
    while store.slots[number * BUCKET - 1 & store.mask]:
        number += 1
    return number


@kernel
def split_buckets(store: StateStore, first: int, stop: int) -> None:
    """The slots have doubled. Move each entry of the old buckets that the next bit sends up.

    All must be split in their order, round the old table, from `first_to_split` on.
    """
    half = store.mask + 1 >> 1
    for number in range(first, stop):
        at = number * BUCKET & half - 1
        may_hold_strays, store.was_full = store.was_full, store.slots[at + BUCKET - 1] != 0
        if may_hold_strays:
            _enter_anew(store, store.slots[at:])
            continue
        low, high = at, at + half
        for slot in range(BUCKET):
            entry, store.slots[at + slot] = store.slots[at + slot], 0
            goes_up = entry & half != 0
            store.slots[low + (high - low & -goes_up)] = entry & ~half
            low, high = low + 1 - goes_up, high + goes_up


@kernel
def _enter_anew(store: StateStore, bucket: Halves) -> None:
    """No entry lands beyond its old place, or that place's twin in the new half."""
    mask, words = store.mask, store.words
    for slot in range(BUCKET):
        _expect_entry(store, bucket[slot] & mask >> 1)
    for slot in range(BUCKET):
        number, bucket[slot] = (bucket[slot] & mask >> 1) - 1, 0
        if number == NEVER:
            return
        hashed = hash_of(store.states[number * words :], words)
        at = hashed & mask & -BUCKET
        while not (empty := _empty_or_tagged(store.slots[at:], 0, -1)):
            at = at + BUCKET & mask
        store.slots[at + lowest_one(empty)] = hashed & ~mask | number + 1


@kernel
def _expect_entry(store: StateStore, entry: int) -> None:
    # Even to prefetch from outside the table would cost a walk through the page tables.
    prefetch(store.states[max(entry - 1, 0) * store.words :])


def _in_each_lane(name: str) -> str:
    return f"""
    %{name}.half = trunc i64 %{name} to i32
    %{name}.one = insertelement <1 x i32> poison, i32 %{name}.half, i64 0
    %{name}.all = shufflevector <1 x i32> %{name}.one, <1 x i32> poison,
                                <8 x i32> zeroinitializer"""


@intrinsic(f"""{_in_each_lane("hashed")}{_in_each_lane("tag_bits")}
    %at = inttoptr i64 %bucket to ptr
    %slots = load <8 x i32>, ptr %at, align 4
    %unlike = xor <8 x i32> %slots, %hashed.all
    %tags = and <8 x i32> %unlike, %tag_bits.all
    %least = call <8 x i32> @llvm.umin.v8i32(<8 x i32> %tags, <8 x i32> %slots)
    %either = icmp eq <8 x i32> %least, zeroinitializer
    %bits = bitcast <8 x i1> %either to i8
    %word = zext i8 %bits to i64
    ret i64 %word""")
def _empty_or_tagged(bucket: Halves, hashed: int, tag_bits: int) -> int:
    """A bit for each slot that is empty, or agrees with the hash in these bits."""
