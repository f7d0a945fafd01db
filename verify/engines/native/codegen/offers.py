"""From a move's guard to a routine that weighs all of its actions.

It writes an *offer* to `out`: the total weight in one word, and then the weights in one of two
forms. If each is 0 or 1, they are the bits of words. Otherwise they are running totals of 32 bits,
in whole blocks. An action can be drawn from either without a look at each.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Expr, Function, Operator
from verify.engines.native.codegen.buffers import Routine
from verify.engines.native.codegen.flattening import Flattener, Path, Unfit
from verify.engines.native.codegen.lanes import Lanes, bits_for
from verify.engines.native.codegen.memory import Memory
from verify.engines.native.codegen.scalars import span
from verify.engines.native.codegen.writer import Writer
from verify.engines.reference.engine import MOST_WEIGHT

WORD, BLOCK = 64, 8
"""The actions in a word of bits, and in a block of running totals."""
_LEAST_WIDTH = 16
"""Processors turn that many truths into bits more quickly than fewer."""
_MOST_STATEMENTS, _MOST_IN_ALL = 40, 160
"""Of a guard that run in lanes: for one word of actions, and for all words."""


def has_weights(guard: Function) -> bool:
    return guard.results[0].low < 0 or guard.results[0].high > 1


def offer_words(guard: Function) -> int:
    actions = _actions(guard)
    if has_weights(guard):
        return 1 + math.ceil(actions / BLOCK) * BLOCK // 2
    return 1 + math.ceil(actions / WORD)


def weighing(memory: Memory, guard: Function, quick: bool) -> Routine:
    writer = _OfferWriter(memory, guard)
    total = writer.running_totals() if has_weights(guard) else writer.bits()
    writer.code.set("%out", total, writer.out_region)
    return writer.finish(quick)


def _actions(guard: Function) -> int:
    return math.prod(map(span, guard.parameters))


class _OfferWriter(Writer):
    def __init__(self, memory: Memory, guard: Function) -> None:
        super().__init__(memory, guard)
        self.actions = _actions(guard)
        self.words = math.ceil(self.actions / WORD)
        self.weights = self.word("%out", 1)
        budget = min(_MOST_STATEMENTS, _MOST_IN_ALL // self.words)
        self.flat = Flattener(budget, guard.parameters)

    def bits(self) -> str:
        """Writes them, and gives their total."""
        code, let = self.code, self.code.let
        if flattened := self._flattened():
            self._bits_in_lanes(*flattened)
        else:
            size = 8 * self.words
            code.do(f"call void @llvm.memset.p0.i64(ptr {self.weights}, i8 0, i64 {size}, i1 0)")
            with self._each_action() as (weight, following):
                self._set_bits(weight, following)
        total = code.variable(first=0)
        with code.counting(0, self.words) as (at, _, _):
            ones = let(f"call i64 @llvm.ctpop.i64(i64 {code.get(self.word(self.weights, at))})")
            code.set(total, let(f"add i64 {code.get(total)}, {ones}"))
        return code.get(total)

    def running_totals(self) -> str:
        """Writes them, and gives the last. They wrap only if that one is a fault."""
        code, let = self.code, self.code.let
        if flattened := self._flattened():
            weight, undecided = flattened
            is_safe = weight.low >= 0 and weight.high * self.actions <= MOST_WEIGHT
            if is_safe and undecided == ops.FALSE:
                return self._totals_in_lanes(weight)
        total = code.variable(first=0)

        def fill(start: str | int, stop: str | int) -> None:
            with code.counting(start, stop) as (at, _, _):
                half = let(f"trunc i64 {code.get(total)} to i32")
                code.do(f"store i32 {half}, ptr {self._half(at)}, {self.out_region}")

        with self._each_action() as (word, following):
            # Read without its sign, a negative weight is too large as well.
            word = let(f"call i64 @llvm.umin.i64(i64 {word}, i64 {MOST_WEIGHT + 1})")
            code.set(total, let(f"add i64 {code.get(total)}, {word}"))
            fill(self.number, following)
        fill(self.actions, math.ceil(self.actions / BLOCK) * BLOCK)
        return code.get(total)

    def _half(self, at: str | int) -> str:
        return self.code.let(f"getelementptr inbounds i32, ptr {self.weights}, i64 {at}")

    def _flattened(self) -> tuple[Expr, Expr] | None:
        """The weight of each lane, and the truth that the whole guard must be asked instead."""
        flat = self.flat
        if self.actions < 2:
            return None
        flat.given_up = []
        end = flat.run(self.function.body, Path())
        undecided = flat.any_of([*flat.given_up, *(fails for fails, _ in flat.failures)])
        try:
            weight = flat.read(self.function.results[0], end) if end else ops.ZERO
        except Unfit:
            return None
        if undecided == ops.TRUE:
            return None
        return flat.make(Operator.SELECT, undecided, ops.ZERO, weight), undecided

    def _lanes(self, *results: Expr) -> Iterator[Lanes]:
        """For each word of actions."""
        for first in range(0, self.actions, WORD):
            numbers = range(first, min(first + WORD, self.actions))
            arguments = {
                one: [one.low + number // stride % span(one) for number in numbers]
                for one, stride in self.strides.items()
            }
            yield Lanes(self, self.flat, arguments, results, _LEAST_WIDTH)

    def _bits_in_lanes(self, weight: Expr, undecided: Expr) -> None:
        code, let = self.code, self.code.let
        open_bits = code.variable(self.words)
        for at, lanes in enumerate(self._lanes(weight, undecided)):
            for words, truth in ((self.weights, weight), (open_bits, undecided)):
                bits = self.cast("zext", f"i{lanes.width}", lanes.mask(truth), "i64")
                code.set(self.word(words, at), bits, self.out_region)
        if undecided == ops.FALSE:
            return
        with code.counting(0, self.words) as (word, done, _):
            left, again = self.word(open_bits, word), code.label()
            code.enter(again)
            code.go_on_if(let(f"icmp ne i64 {(bits := code.get(left))}, 0"), done)
            code.set(left, let(f"and i64 {bits}, {let(f'add i64 {bits}, -1')}"))
            lane = let(f"call i64 @llvm.cttz.i64(i64 {bits}, i1 true)")
            self.number = let(f"add nuw nsw i64 {let(f'mul nuw nsw i64 {word}, {WORD}')}, {lane}")
            self.body(self.function.body)
            self._set_bit(self.value(self.function.results[0]))
            code.jump(again)

    def _set_bit(self, truth: str) -> None:
        code, let = self.code, self.code.let
        at = let(f"udiv i64 {self.number}, {WORD}") if self.words > 1 else 0
        word = self.word(self.weights, at)
        bit = let(f"shl i64 {truth}, {let(f'urem i64 {self.number}, {WORD}')}")
        code.set(word, let(f"or i64 {code.get(word)}, {bit}"), self.out_region)

    def _set_bits(self, truth: str, stop: str) -> None:
        """From `number` on. The words after the last are still 0, so each is written whole."""
        code, let = self.code, self.code.let
        if not self.alike:
            self._set_bit(truth)
            return
        ones, first = let(f"sub i64 0, {truth}"), let(f"udiv i64 {self.number}, {WORD}")
        last = let(f"udiv i64 {let(f'add i64 {stop}, -1')}, {WORD}")
        head = let(f"shl i64 {ones}, {let(f'urem i64 {self.number}, {WORD}')}")
        word = self.word(self.weights, first)
        code.set(word, let(f"or i64 {code.get(word)}, {head}"), self.out_region)
        with code.counting(first, last) as (at, _, _):
            code.set(self.word(self.weights, let(f"add i64 {at}, 1")), ones, self.out_region)
        spare, word = (
            let(f"urem i64 {let(f'sub i64 0, {stop}')}, {WORD}"),
            self.word(self.weights, last),
        )
        kept = let(f"and i64 {code.get(word)}, {let(f'lshr i64 -1, {spare}')}")
        code.set(word, kept, self.out_region)

    def _totals_in_lanes(self, weight: Expr) -> str:
        let, total = self.code.let, "0"
        bits = max(16, bits_for(weight.high * WORD))
        for at, lanes in enumerate(self._lanes(weight)):
            width, sums = lanes.width, lanes.filled(weight, bits, 0)
            # Sklansky's prefix sums: in ever larger groups, the upper half adds the lower's total.
            for half in (1 << n for n in range(width.bit_length() - 1)):
                picks = [n - n % half - 1 if n & half else width for n in range(width)]
                lower = self.code.shuffled(sums, width, bits, picks)
                sums = let(f"add {lanes.kind(bits)} {sums}, {lower}")
            sums = self.cast("zext", lanes.kind(bits), sums, lanes.kind(32))
            earlier = self.code.splat(total, 32, width)
            sums = let(f"add {lanes.kind(32)} {sums}, {earlier}")
            # This total is ready long before the last lane is, so the dice can roll meanwhile.
            total = let(f"add i64 {total}, {lanes.reduced(Operator.ADD, weight)}")
            for first in range(0, lanes.count, BLOCK):
                block = self.code.shuffled(sums, width, 32, range(first, first + BLOCK))
                place = f"ptr {self._half(at * WORD + first)}, align 4, {self.out_region}"
                self.code.do(f"store <{BLOCK} x i32> {block}, {place}")
        return total

    @contextmanager
    def _each_action(self) -> Iterator[tuple[str, str]]:
        """A loop that sets `number`. Gives its weight, and the next number that is asked."""
        code, let, guard = self.code, self.code.let, self.function
        position, again, done = code.variable(first=0), code.label(), code.label()
        code.enter(again)
        self.number, step = code.get(position), "1"
        # A guard that answers without a look at the last arguments does so for all of their values.
        if guard.parameters[1:]:
            self.alike = code.variable()
            code.set(self.alike, self.strides[guard.parameters[0]])
        self.body(guard.body)
        weight = self.value(guard.results[0])
        if self.alike:
            step = code.get(self.alike)
            if has_weights(guard):  # Each weight adds to the running total.
                is_legal = let(f"icmp ne i64 {weight}, 0")
                step = let(f"select i1 {is_legal}, i64 1, i64 {step}")
        code.set(position, following := let(f"add nuw nsw i64 {self.number}, {step}"))
        yield weight, following
        code.go_on_if(let(f"icmp ult i64 {following}, {self.actions}"), done)
        code.jump(again)
        code.enter(done)
