"""What kernels know of a model and of a game in progress."""

from typing import Any

from verify.engines.native.codegen.buffers import (
    Bytes,
    FaultCode,
    Hook,
    PointerArray,
    Routine,
    Struct,
    Words,
)
from verify.engines.native.kernels.words import NEVER, UNDEFINED

EVERY_STEP, AT_REST, AT_END, GOING_ON = range(4)
"""When a watcher looks."""
NO_HOOK: Any = None


class CompiledMove(Struct):
    """A move, or `set_up`."""

    number: int
    first_action: int = 0
    effect: Routine
    weighing: Routine
    """Writes the move's offer, as `codegen.offers` describes it. Automatic moves have none."""
    offer_at: int = 0
    offer_words: int = 0
    has_weights: bool = False
    actor: Routine
    is_decision: bool = False
    bad_weights: FaultCode = 0
    """This and the next two are the codes of faults that point at the move."""
    two_movers: FaultCode = 0
    endless_steps: FaultCode = 0


class Phase(Struct):
    """The moves whose `during` fits one value of the step."""

    automatic: PointerArray[Routine]
    """Each tries the guards of some automatic moves, and gives the number of one or 0."""
    others: PointerArray[CompiledMove]
    stuck: FaultCode
    """The fault if none is legal."""


class Rules(Struct):
    set_up: CompiledMove
    moves: PointerArray[CompiledMove]
    """By number."""
    move_of: PointerArray[CompiledMove]
    """By action."""
    phases: PointerArray[Phase]
    offer_words: int
    score: Routine
    wins: Routine
    players: int
    endings: int
    no_winner: Words
    """By outcome, the fault if nobody wins; 0 where that is meant."""
    words: int
    """The size of a state."""
    blank: Words
    used_bits: Words
    """For each word of a state, the bits that can be set."""
    bit_counts: Words
    packed_words: int


class Watcher(Struct):
    when: int = EVERY_STEP
    is_goal: bool = True
    is_peak: bool = False
    measures: int = 0
    """For `terminates`, the length of its tuple."""
    first: int = NEVER
    """The run's clock when it first triggered, or when its peak was reached."""
    last: int = NEVER
    peak: int = UNDEFINED


class Look(Struct):
    """What a watcher does after the steps of one move."""

    watcher: Watcher
    routine: Routine


class Runner(Struct):
    """All that it takes to play by one setup, apart from the state."""

    rules: Rules
    config: Words
    out: Words
    offers: Words
    """What `weigh_moves` found."""
    choices: Words
    """What `list_legal` found, with `count`, the `total` weight and the `mover`."""
    count: int = 0
    total: int = 0
    mover: int = NEVER
    position: int = 0
    """Of the action that `pick_offered` chose, in its move."""
    ratings: PointerArray[PointerArray[Routine]]
    """By seat and move. False for a seat that plays at random."""
    deciders: PointerArray[Routine]
    """By seat, what picks among the choices for the state in `before`; or false."""
    minds: Struct | None = None
    """The seats that remember the game. The next two are `minds.judging`'s, if there are any."""
    watch_move: Hook = NO_HOOK
    keep_best: Hook = NO_HOOK
    dice: int = 0
    winners: Bytes
    scores: Words
    watchers: PointerArray[Watcher]
    looks: PointerArray[PointerArray[Look]]
    """By move."""
    before: Words
    needs_before: bool
    keeps_watching: bool = False
    """Whether watchers go on after their first trigger."""
    clock: int = 0
    """Set by the caller, for watchers to note."""
    last_trigger: int = NEVER
    game: int = 0
    fired: Words
    """For each move, `game` at its first step."""
