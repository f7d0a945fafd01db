"""What the kernels know of a seat's mind. A place is the position of a byte in a state.

A mind's states are longer than the game's: `senses.py` says what follows the game's own bytes.
"""

from verify.engines.native.codegen.buffers import (
    Bytes,
    Halves,
    PointerArray,
    Routine,
    Struct,
    Words,
)
from verify.engines.native.kernels.structs import Runner

AHEAD, BEHIND, RESULT, ZERO, MARKS = range(5)
"""The last bytes of a mind's state: its lead in points, how the move turned out, and always 0."""
BROKE, LOST, WON = 1, 2, 3
ANCHOR, STRIDE, FIRST_INPUT, NEXT_WIRE, WIRE = range(5)
"""The numbers of a wire. Its anchor is another place, on which the meaning of its own depends: its
input is `inputs[first_input + stride * the anchor's value + its place's value]`."""


class Stack(Struct):
    """The cards with one back in a zone that is hidden from someone. Their number is public."""

    number: int
    places: Halves
    """Of the counts of its kinds."""
    codes: Halves
    kinds: int
    first: int
    span: int
    limits: Bytes
    """The zone's counts take so many places from the first on. A limit is 0 for another back."""
    size: int = 0
    change: int = 0
    """Of the size, in the move that is being followed."""
    is_touched: bool = False


class Heap(Struct):
    """What one seat knows of a stack that it does not see."""

    stack: Stack
    held: int
    """The first place of the counts in the seat's own hand, or 0."""
    known: int = 0


class HiddenRow(Struct):
    length: int
    slots: int
    stacks: PointerArray[Stack]
    """By kind."""


class HiddenCell(Struct):
    place: int
    stand_ins: Bytes
    """For each value, the first that looks the same face down."""


class Window(Struct):
    """A spot that a seat sees only at times."""

    seen: Routine
    places: Halves
    size: int


class Network(Struct):
    weights: Words
    """A row for each input. Row 0 stands for none."""
    outputs: Words
    lead_shift: int
    minds_own_points: bool
    """Whether its lead is just its score, whatever the others have."""
    point: int
    """What a lead of `ONE` points is worth. The network gives only what is still to come."""
    tolerance: int
    """A move that is worth this much less than the best is as good."""


class Mind(Struct):
    seat: int
    network: Network
    run: Runner
    """It plays the lenient rules."""
    size: int
    """Of its states, in bytes."""
    heard: int
    their_moves: int
    own_moves: int
    unknowns: int
    this_move: int
    marks: int

    visible: Words
    remembered: Bytes
    """Whether `known` keeps a place."""
    heap_at: PointerArray[Heap]
    heap_of: PointerArray[Heap]
    heaps: PointerArray[Heap]
    """By place, by stack, and all of them."""
    rows: PointerArray[HiddenRow]
    cells: PointerArray[HiddenCell]
    windows: PointerArray[Window]
    at_first: Words
    known: Words
    filler: Words
    """Stand-ins for the cards that it does not know."""
    imagined: Words
    after: Words
    blank: Words

    bias: int
    wires: Halves
    """Each gives a place one input. A place's first wire has the place's own number."""
    wire_count: int
    inputs: Halves
    anchored: PointerArray[Halves]
    """For an anchor, the first place of each chunk that has wires to it, and then NEVER."""

    places: Words
    """Room for `differences`."""
    tried: Words
    """The state after the move that was tried last, and then the same as the network has it."""
    judged: Words
    active: Halves
    """The input of each wire in `judged`."""
    switches: Halves
    """Room for pairs of inputs, of which the second takes over from the first."""
    sums: Words
    banked: int = 0
    """The worth of its lead there."""


class Circle(Struct):
    """The minds of one game."""

    minds: PointerArray[Mind]
    mind_of: PointerArray[Mind]
    has_secrets: bool
    run: Runner
    """It plays the rules that note what is revealed, in step with the real game."""
    size: int
    before: Words
    now: Words
    places: Words
    stack_at: PointerArray[Stack]
    stacks: PointerArray[Stack]
    touched: Halves
    """The numbers of the stacks that the move has changed, in the game or in someone's mind."""
    touches: int = 0
    heard: int
    heard_size: int
    notices: PointerArray[Routine]
    """By move."""
    noticed: Words
    """By seat."""
    arguments: Words
    argument_words: int
    """For each action, so many: a place in a record of moves, a bit for a secret, and a byte."""
    most_tried: Halves
    """By move."""
    values: Words
    """Of each choice that was kept."""
    tried: int = 0
    best: int = 0
