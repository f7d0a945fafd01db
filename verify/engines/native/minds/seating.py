"""Giving a mind to each seat that plays by a network."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.compiler.ir.observations import backs
from verify.compiler.ir.program import Program
from verify.compiler.lowering.observations import lower_observations
from verify.engines.native.codegen.buffers import Bytes, Halves, Hook, PointerArray, Words
from verify.engines.native.codegen.fitting import Fixed, fitted
from verify.engines.native.kernels.engine import begin
from verify.engines.native.kernels.structs import Runner
from verify.engines.native.machine import Machine
from verify.engines.native.minds.judging import keep_best, watch_move
from verify.engines.native.minds.memory import PLACE_SHIFT, SECRET_BIT
from verify.engines.native.minds.programs import lenient
from verify.engines.native.minds.senses import (
    MOST_VALUES,
    Senses,
    senses_of,
    slots_of,
    whole_chunks,
)
from verify.engines.native.minds.structs import (
    Circle,
    Heap,
    HiddenCell,
    HiddenRow,
    Mind,
    Network,
    Stack,
    Window,
)
from verify.engines.native.minds.vectors import ROW_WORDS, room_for_differences
from verify.engines.native.rules import compiled_rules, plain_runs
from verify.model.actions import Action
from verify.model.spots import Spot
from verify.model.structure import Cell, RowOf

MOST_TRIED, MOST_SUBSETS_TRIED = 256, 32
"""Of the legal actions of one move. Subsets are many, and most are much like others."""


@dataclass(frozen=True)
class Wiring:
    """Which of a network's inputs stands for what, for one seat. `Mind` explains the fields."""

    bias: int
    wires: Halves
    wire_count: int
    inputs: Halves
    anchored: PointerArray[Halves]


def seat_minds(
    machine: Machine, run: Runner, seats: Mapping[int, tuple[Wiring, Network]]
) -> Circle:
    senses, shape = senses_of(machine.program), machine.shape
    stacks = [_stack(senses, number, *one) for number, one in enumerate(senses.stacks)]
    minds = {seat: _mind(machine, stacks, seat, *own) for seat, own in seats.items()}
    listening = senses.listening
    size = whole_chunks(8 * (own_run := _run_of(machine, listening.program)).rules.words)
    observed = lower_observations(machine.program).moves.values() if shape.has_secrets else ()
    arguments = _arguments(senses)
    has_subset = (any(one.is_subset for one in own) for own in shape.parameters.values())
    circle = Circle(
        minds=PointerArray(minds.values()),
        mind_of=PointerArray(map(minds.get, range(shape.players))),
        has_secrets=shape.has_secrets,
        run=own_run,
        size=size,
        before=Words.zeros(size // 8),
        now=Words.zeros(size // 8),
        places=room_for_differences(size),
        stack_at=_by_place(size, [(one, one) for one in stacks]),
        stacks=PointerArray(stacks),
        touched=Halves.zeros(len(stacks)),
        heard=listening.first_byte,
        heard_size=len(listening.highs),
        notices=PointerArray(
            [None, *(machine.routine(it.notice) if it.notice else None for it in observed)]
        ),
        noticed=Words.zeros(shape.players),
        arguments=arguments,
        argument_words=arguments.array.shape[1],
        most_tried=Halves.of([0, *(MOST_SUBSETS_TRIED if it else MOST_TRIED for it in has_subset)]),
        values=Words.zeros(len(shape.actions)),
    )
    run.minds, (run.watch_move, run.keep_best) = circle, _hooks(senses, machine.quick)
    return circle


@functools.lru_cache(maxsize=16)
def _hooks(senses: Senses, quick: bool) -> tuple[Hook, Hook]:
    """Compiled for these very sizes and rules, which makes a try about a third faster."""
    sizes: Fixed = {Mind: _places(senses)}
    rules = plain_runs(compiled_rules(_imagined_rules(senses.program), quick))
    watching = None if quick else fitted(watch_move, sizes)
    keeping = None if quick else fitted(keep_best, {**sizes, Runner: rules})
    return watching or Hook(watch_move.compiled[0]), keeping or Hook(keep_best.compiled[0])


def _places(senses: Senses) -> dict[str, Any]:
    names = "size", "heard", "their_moves", "own_moves", "unknowns", "this_move", "marks"
    return {name: getattr(senses, name) for name in names}


def _imagined_rules(program: Program) -> Program:
    return lenient(program) if program.shape.hidden else program


def _stack(senses: Senses, number: int, spot: Spot, codes: list[int]) -> Stack:
    counts = senses.contents(spot)
    limits = Bytes.zeros(whole_chunks(len(counts)))
    limits.array.view(np.uint8)[codes] = senses.program.layout.arrays(spot.part)[-1].high
    return Stack(
        number=number,
        places=Halves.of(np.array(counts)[codes]),
        codes=Halves.of(codes),
        kinds=len(codes),
        first=counts.start,
        span=len(counts),
        limits=limits,
    )


def _run_of(machine: Machine, program: Program) -> Runner:
    run = machine.run()
    run.rules, run.out = compiled_rules(program, machine.quick), Words.zeros(3 + run.rules.players)
    return run


@functools.lru_cache(maxsize=16)
def _arguments(senses: Senses) -> Words:
    shape = senses.shape
    return Words.of([_record(senses, one) for one in shape.actions] if shape.has_secrets else [[]])


def _record(senses: Senses, action: Action) -> list[int]:
    """The move and its arguments, as `Circle.arguments` has them."""
    shape, move = senses.shape, action.move
    number = min(1 + list(shape.parameters).index(move), MOST_VALUES)
    words = [number]
    for one, value in zip(shape.parameters[move], action.arguments, strict=True):
        if (move, one) in senses.arguments:
            place = 1 + senses.arguments.index((move, one))
            byte = 1 + one.sort.encode(value) - one.sort.codes[0]
            words.append(place << PLACE_SHIFT | SECRET_BIT * one.secret | byte)
    return words + [0] * (1 + max(map(len, shape.parameters.values())) - len(words))


def _mind(
    machine: Machine, stacks: Sequence[Stack], seat: int, wiring: Wiring, network: Network
) -> Mind:
    senses, program = senses_of(machine.program), machine.program
    unseen, size = senses.unseen(seat), senses.size
    followed = [spot for spot in unseen if spot in senses.followed]
    visible, remembered, at_first = (np.zeros(size, np.uint8) for _ in range(3))
    visible[: senses.heard] = 255
    begin(machine.run(), set_up := machine.state(), machine.given(None))
    for spot in unseen:
        # The length of a row is public, and comes first.
        for array in program.layout.arrays(spot.part)[-2 if spot in followed else 0 :]:
            visible[senses.bytes_of(spot, array)] = 0
    for spot in followed:
        remembered[own := senses.contents(spot)] = 1
        if isinstance(spot.part, Cell):
            at_first[own] = set_up.array.view(np.uint8)[own]
    heaps = {
        stack: Heap(stack=stack, held=_held(senses, spot, seat))
        for stack, (spot, _) in zip(stacks, senses.stacks, strict=True)
        if spot in followed
    }
    states = ("known", "filler", "imagined", "after", "blank", "judged", "tried")
    room: dict[str, Any] = {name: Words.zeros(size // 8) for name in states}
    return Mind(
        seat=seat,
        network=network,
        run=_run_of(machine, _imagined_rules(program)),
        visible=_words(visible),
        places=room_for_differences(size),
        remembered=Bytes.of(remembered),
        heap_at=_by_place(size, list(heaps.items())),
        heap_of=PointerArray(map(heaps.get, stacks)),
        heaps=PointerArray(heaps.values()),
        rows=PointerArray(
            _row(senses, stacks, it) for it in followed if isinstance(it.part, RowOf)
        ),
        cells=PointerArray(_cell(senses, it) for it in followed if isinstance(it.part, Cell)),
        windows=PointerArray(
            _window(machine, it) for it in followed if not it.part.audience.is_fixed
        ),
        at_first=_words(at_first),
        active=Halves.zeros(wiring.wire_count),
        switches=Halves.zeros(wiring.wire_count * (1 + sum(map(bool, wiring.anchored))), 2),
        sums=Words.zeros(ROW_WORDS),
        **room,
        **_places(senses),
        **vars(wiring),
    )


def _held(senses: Senses, spot: Spot, seat: int) -> int:
    """Place 0 stands for no hand."""
    zones = (it for it, _ in senses.stacks if it.part.sort == spot.part.sort)
    seen = (it for it in zones if it.part.audience.is_fixed and it.is_seen(None, seat))
    hand = next(seen, None)
    return senses.contents(hand).start if hand else 0


def _row(senses: Senses, stacks: Sequence[Stack], spot: Spot) -> HiddenRow:
    pairs = zip(stacks, senses.stacks, strict=True)
    by_kind = {code: stack for stack, (it, codes) in pairs if it is spot for code in codes}
    return HiddenRow(
        length=senses.places(spot, senses.program.layout.arrays(spot.part)[0])[0],
        slots=slots_of(senses, spot).start,
        stacks=PointerArray(by_kind[code] for code in sorted(by_kind)),
    )


def _cell(senses: Senses, spot: Spot) -> HiddenCell:
    looks = backs(spot.part) if len(senses.contents(spot)) == 1 else ()
    stand_ins = np.zeros(MOST_VALUES + 1, np.uint8)
    stand_ins[: len(looks)] = [looks.index(look) for look in looks]
    return HiddenCell(place=senses.contents(spot)[0], stand_ins=Bytes(stand_ins))


def _window(machine: Machine, spot: Spot) -> Window:
    senses, seen = senses_of(machine.program), lower_observations(machine.program).seen[spot]
    places = [*senses.contents(spot), *slots_of(senses, spot)]
    return Window(seen=machine.routine(seen), places=Halves.of(places), size=len(places))


def _by_place(size: int, items: Sequence[tuple[Stack, Any]]) -> PointerArray[Any]:
    found = {place: item for stack, item in items for place in stack.places.array.tolist()}
    return PointerArray(map(found.get, range(size)))


def _words(values: NDArray[np.uint8]) -> Words:
    return Words.of(values.view(np.int64))
