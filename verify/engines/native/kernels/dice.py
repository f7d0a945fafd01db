"""The dice of `verify.engines.reference.playout`, roll for roll."""

# mypy: disable-error-code="empty-body"

from verify.engines.native.codegen.buffers import Words
from verify.engines.native.codegen.kernel import intrinsic, kernel
from verify.engines.native.codegen.offers import BLOCK, WORD
from verify.engines.native.kernels.engine import action_of, weight_of
from verify.engines.native.kernels.structs import CompiledMove, Phase, Runner
from verify.engines.native.kernels.words import lowest_one, mixed, ones_in, scaled, scattered
from verify.engines.reference.playout import GOLDEN


@kernel
def seed_dice(run: Runner, seed: int, game: int) -> None:
    run.dice = mixed(mixed(seed) + game)


@kernel
def below(run: Runner, limit: int) -> int:
    run.dice += GOLDEN
    return scaled(mixed(run.dice), limit)


@kernel
def pick(run: Runner) -> int:
    """The action of one of the run's choices, by weight."""
    roll = below(run, run.total)
    if run.total == run.count:
        return action_of(run.choices[roll])
    at = 0
    while (roll := roll - weight_of(run.choices[at])) >= 0:
        at += 1
    return action_of(run.choices[at])


@kernel
def pick_offered(run: Runner, phase: Phase) -> int:
    """Straight after `weigh_moves`, choose as `pick` would. Gives the number of the move."""
    roll = below(run, run.total)
    for move in phase.others:
        offer = run.offers[move.offer_at :]
        if roll < offer[0]:
            run.position = _position(move, offer, roll)
            return move.number
        roll -= offer[0]
    return 0


@kernel
def _position(move: CompiledMove, offer: Words, roll: int) -> int:
    # These loops do not stop at the action, since the processor could not foresee where.
    at, passed = 0, 0
    if move.has_weights:
        while (word := 1 + at * (BLOCK >> 1)) < move.offer_words:
            passed, at = passed + _totals_up_to(offer, word, roll), at + 1
        return passed
    left = roll
    while (at := at + 1) + 1 < move.offer_words:
        left -= ones_in(offer[at])
        passed, roll = passed + (left >= 0), left if left >= 0 else roll
    return passed * WORD + lowest_one(scattered(1 << roll, offer[1 + passed]))


@intrinsic(f"""
    %start = inttoptr i64 %offer to ptr
    %at = getelementptr i64, ptr %start, i64 %block
    %totals = load <{BLOCK} x i32>, ptr %at, align 4, !buffer
    %half = trunc i64 %limit to i32
    %first = insertelement <1 x i32> poison, i32 %half, i32 0
    %limits = shufflevector <1 x i32> %first, <1 x i32> poison, <{BLOCK} x i32> zeroinitializer
    %passed = icmp sle <{BLOCK} x i32> %totals, %limits
    %bits = bitcast <{BLOCK} x i1> %passed to i{BLOCK}
    %word = zext i{BLOCK} %bits to i64
    %count = call i64 @llvm.ctpop.i64(i64 %word)
    ret i64 %count""")
def _totals_up_to(offer: Words, block: int, limit: int) -> int:
    """How many running totals of the block at that word are at most `limit`."""
