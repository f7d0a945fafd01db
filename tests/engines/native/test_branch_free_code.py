"""Loops and guards that lose their branches still mean what the IR's interpreter says."""

import itertools
import random

import numpy as np
import pytest

from tests.engines.native.counter import counter
from tests.engines.native.drawn_code import FIELDS, Drawing
from verify.compiler.ir.interpret import interpret
from verify.engines.native.codegen.buffers import Words
from verify.engines.native.codegen.faults import fault_of
from verify.engines.native.codegen.offers import has_weights, offer_words, weighing
from verify.engines.native.codegen.routines import routine
from verify.engines.native.machine import Machine
from verify.engines.reference.engine import MOST_WEIGHT
from verify.language.faults import Fault

SEEDS = range(20)
LOOP = "!llvm.loop"


@pytest.fixture(scope="module")
def machine():
    return Machine(counter(FIELDS), quick=True)


def states(machine, seed, count):
    dice, arrays = random.Random(seed), machine.program.layout.state
    for _ in range(count):
        # Without the highest values, most loops get past their checks.
        spare = dice.randrange(2)
        yield [
            dice.randint(it.low, max(it.low, it.high - spare)) for it in arrays for _ in it.values
        ]


def all_arguments(function):
    return list(itertools.product(*(range(one.low, one.high + 1) for one in function.parameters)))


def run(machine, code, cells, number, words):
    """The place of its fault, or else the state and `out`. Nothing may be written past that."""
    state, out = Words.of(machine.memory.encode(cells)), Words.of([-1] * (words + 8))
    if fault := code(state, Words.zeros(8), state, number, out):
        return fault_of(fault).where, None, None
    assert (out.array[words:] == -1).all()
    return None, machine.memory.decode(state.array.data), out.array[:words]


@pytest.mark.parametrize(("shape", "plain_loops"), [("loop", 1), ("search", 2), ("ray", 1)])
def test_loops(machine, shape, plain_loops):
    rewritten = 0
    for seed in SEEDS:
        function = getattr(Drawing(machine.program.layout, seed), shape)()
        code, arguments = routine(machine.memory, function, False), all_arguments(function)
        rewritten += code.code.text.count(LOOP) < plain_loops
        for cells in states(machine, seed, 8):
            number = sum(cells) % len(arguments)
            where, after, out = run(machine, code, cells, number, len(function.results))
            try:
                results = interpret(function, cells, [], arguments[number])
            except Fault as fault:
                assert where == fault.where, seed
            else:
                assert (where, after) == (None, cells), seed
                assert tuple(out) == results, seed
    assert rewritten > len(SEEDS) // 4


def test_guards(machine):
    in_lanes = 0
    for seed in SEEDS:
        guard = Drawing(machine.program.layout, seed).guard()
        code, arguments = weighing(machine.memory, guard, False), all_arguments(guard)
        in_lanes += " x i1>" in code.code.text
        for cells in states(machine, seed, 1 if len(arguments) > 100 else 4):
            where, _, offer = run(machine, code, cells, 0, offer_words(guard))
            try:
                weights = [interpret(guard, cells, [], one)[0] for one in arguments]
            except Fault as fault:
                assert where == fault.where, seed
                continue
            assert where is None, seed
            if min(weights) < 0 or sum(weights) > MOST_WEIGHT:
                assert offer[0] > MOST_WEIGHT, seed
                continue
            if has_weights(guard):
                found = np.diff(offer[1:].view(np.int32), prepend=0).tolist()
            else:
                found = np.unpackbits(offer[1:].view(np.uint8), bitorder="little").tolist()
            assert found == weights + [0] * (len(found) - len(weights)), seed
            assert offer[0] == sum(weights), seed
    assert in_lanes > len(SEEDS) // 3
