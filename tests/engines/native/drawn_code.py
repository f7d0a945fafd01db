"""Drawn functions of the IR, in the shapes that the native engine compiles without branches."""

import random

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Const, Local, Operator
from verify.engines.native.codegen.flattening import BUILD
from verify.language.faults import FaultKind
from verify.support.errors import Location

FIELDS = """
few: Array[int] = number(0, 3, length=13)
signed: Array[int] = number(-3, 5, length=24)
rows: Array[Array[int]] = number(0, 200, length=(3, 13))
grid: Array[Array[bool]] = state(length=(7, 13))
large: Array[int] = number(-40_000, 300, length=13)
board: Array[Array[int]] = number(-1, 1, length=(5, 4))
marks: Array[Array[bool]] = state(length=(8, 8))
long: Array[int] = number(0, 2, length=70)
"""
NAMES = "few", "signed", "rows", "grid", "large", "long", "turn", "total", "medium"
NUMBERS = [Operator.ADD, Operator.SUB, Operator.MUL, Operator.MIN, Operator.MAX]


class Drawing:
    """`known` are the numbers at hand. Each statement may add to them."""

    def __init__(self, layout, seed):
        self.dice, self.lines = random.Random(seed), iter(range(1, 1000))
        self.arrays = [one for one in layout.state if one.name in NAMES]
        self.boards = [one for one in layout.state if one.name in ("board", "marks")]
        values = tuple(self.dice.randrange(-1, 7) for _ in range(70))
        self.arrays.append(ir.CellArray("table", ir.Space.TABLE, (70,), -1, 6, values))

    def number(self, known):
        a, b = (self.dice.choice(known[-4:]) for _ in "ab")
        small = Const(self.dice.randrange(1, 5))
        value = self.dice.choice(
            [
                a,
                BUILD[self.dice.choice(NUMBERS)](a, self.dice.choice([b, small])),
                self.dice.choice([ops.div, ops.mod])(a, small),
                ops.select(self.truth(known), a, small),
            ]
        )
        return value if max(-value.low, value.high) < 2**40 else a

    def truth(self, known):
        a, b = (self.dice.choice(known[-3:]) for _ in "ab")
        b = self.dice.choice([b, Const(self.dice.randint(a.low, a.high))])
        test = self.dice.choice([ops.eq, ops.ne, ops.lt, ops.le])(*self.dice.sample([a, b], 2))
        if self.dice.random() < 0.3:
            return self.dice.choice([ops.both, ops.either])(test, self.truth(known))
        return test

    def check(self, condition):
        return ir.Check(condition, FaultKind.RANGE, "drawn", Location("drawn.py", next(self.lines)))

    def look(self, known, places, otherwise=()):
        """A load near some places, behind a test that it is within its array."""
        array = self.dice.choice(self.arrays)
        at = [
            ops.add(self.dice.choice(places), Const(self.dice.choice([0, 0, 0, 1, -2])))
            for _ in array.shape
        ]
        inside, indexes = ops.TRUE, [Local("at", 0, length - 1) for length in array.shape]
        for index, length in zip(at, array.shape, strict=True):
            inside = ops.both(inside, ops.within(index, 0, length - 1))
        cell, found = (
            Local("cell", array.low, array.high),
            Local("found", min(array.low, 0), array.high, True),
        )
        load = [
            *map(ir.Assign, indexes, at),
            ir.Load(cell, array, tuple(indexes)),
            ir.Assign(found, cell),
        ]
        known.append(found)
        return ir.If(inside, load, [ir.Assign(found, ops.ZERO), *otherwise])

    def change(self, known, row, counter):
        fitting = [one for one in self.arrays[:-1] if one.shape and one.shape[-1] > counter.high]
        array = self.dice.choice(fitting)
        indexes, old = (row, counter)[-len(array.shape) :], Local("old", array.low, array.high)
        new = ops.add(old, ops.mod(self.number(known), Const(2)))
        if self.dice.random() < 0.6:
            new = ops.least(ops.most(self.number(known), Const(array.low)), Const(array.high))
        known.append(old)
        is_within = self.check(ops.le(new, Const(array.high)))
        return [ir.Load(old, array, indexes), is_within, ir.Store(array, indexes, new)]

    def loop(self):
        """Over the cells of a row, with totals, stores and checks."""
        row, times = Local("row", 0, 2), self.dice.choice([6, 13, 13, 24, 70])
        counter, body = Local("i", 0, times - 1), []
        known, totals, start = [row, counter], [], []
        for _ in range(self.dice.randint(1, 3)):
            body.append(self.look(known, [row, counter, counter]))
            inner, joint = list(known), self.dice.choice(["store", "store", "check", *"+|&<>="])
            if joint == "store":
                part = self.change(inner, row, counter)
            elif joint == "check":
                part = [self.check(ops.either(self.truth(known), self.truth(known)))]
            else:
                value = self.truth(known) if joint in "|&" else self.number(known)
                most = 1 if joint in "|&" else 1 + times * max(-value.low, value.high)
                totals.append(total := Local("total", 0 if joint in "|&" else -most, most, True))
                start.append(ir.Assign(total, Const(int(joint != "|"))))
                join = {"+": ops.add, "|": ops.either, "&": ops.both, "<": ops.least, ">": ops.most}
                part = [ir.Assign(total, join[joint](total, value) if joint in join else value)]
            body += part if self.dice.random() < 0.5 else [ir.If(self.truth(known), part, [])]
        return ir.Function(
            "loop", (row,), [*start, ir.For(counter, Const(times), body)], tuple(totals)
        )

    def search(self):
        """A few rounds that may stop early, twice over, the second time from the first result."""
        x, y, counter = Local("x", 0, 6), Local("y", -1, 4), Local("i", 0, 2)
        found, block, known = Local("found", 0, 3, True), ir.Block([]), [x, y]
        before = self.look(known, [x])
        stop = [ir.Assign(found, counter), ir.Exit(block)]
        places = [ops.add(x, counter), ops.sub(y, counter), self.dice.choice([x, found])]
        body = [
            self.look(known, places, self.dice.choice([stop, []])),
            ir.If(self.truth(known), stop, []),
        ]
        block.body = [
            ir.For(counter, Const(3), body),
            *self.dice.choice([[ir.Assign(found, Const(3))], []]),
        ]
        twice = ir.For(Local("again", 0, 1), Const(2), [block])
        return ir.Function("search", (x, y), [ir.Assign(found, ops.ONE), before, twice], (found,))

    def ray(self):
        """Marks a place of a small board, and counts the like cells in a line from there."""
        board, dice = self.dice.choice(self.boards), self.dice
        start = tuple(Local("at", 0, length - 1) for length in board.shape)
        mark, counter = Local("mark", 0, 1), Local("i", 0, dice.randint(1, 3))
        found, block = Local("found", 0, 9, True), ir.Block([])
        at = [ops.add(one, ops.mul(counter, Const(dice.randint(-2, 1)))) for one in start]
        indexes, cell = tuple(Local("at", 0, it.high) for it in start), Local("cell", board.low, 1)
        inside = ops.both(*(ops.within(one, 0, it.high) for one, it in zip(at, start, strict=True)))
        tests = [
            ops.ne(cell, mark),
            ops.lt(mark, cell),
            cell if board.low == 0 else ops.eq(cell, ops.ZERO),
        ]
        stop = [ir.Assign(found, counter), ir.Exit(block)]
        look = [
            *map(ir.Assign, indexes, at),
            ir.Load(cell, board, indexes),
            ir.If(dice.choice(tests), stop, []),
        ]
        rounds = ir.For(
            counter, Const(counter.high + 1), [ir.If(inside, look, dice.choice([stop, []]))]
        )
        block.body = [rounds, ir.Assign(found, Const(9))]
        return ir.Function("ray", (*start, mark), [ir.Store(board, start, mark), block], (found,))

    def guard(self):
        spans = self.dice.choice([[1], [5], [13], [70], [7, 13], [2, 3, 4], [70, 13], [13, 70, 6]])
        known = [Local("argument", low := self.dice.choice([0, 0, -1]), low + n - 1) for n in spans]
        parameters, block, refusal = tuple(known), ir.Block([]), []
        for _ in range(self.dice.randint(1, 3)):
            places = [*parameters, *parameters, self.dice.choice(known)]
            block.body.append(self.look(known, places))
            test = ops.either(self.truth(known), self.truth(known))
            rarely = self.dice.random() < 0.15
            block.body.append(self.check(test) if rarely else ir.If(test, [], refusal))
        weights = [ops.ONE, self.truth(known), ops.most(known[-1], ops.ZERO), self.number(known)]
        value = self.dice.choice(weights)
        weight = Local("weight", min(0, value.low), max(0, value.high), True)
        refusal += [ir.Assign(weight, ops.ZERO), ir.Exit(block)]
        block.body.append(ir.Assign(weight, value))
        return ir.Function("guard", parameters, [block], (weight,))
