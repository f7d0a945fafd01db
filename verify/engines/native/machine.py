"""A model in machine code, under one setup."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

from verify.compiler.ir.nodes import Function
from verify.compiler.lowering.lower import lower, lower_rating
from verify.engines.native.codegen.buffers import Bytes, PointerArray, Routine, Words
from verify.engines.native.codegen.faults import fault_of
from verify.engines.native.codegen.memory import FIRST_SETTING, OVERFLOWED, memory_of
from verify.engines.native.codegen.routines import routine
from verify.engines.native.kernels.engine import begin
from verify.engines.native.kernels.packing import pack, unpack
from verify.engines.native.kernels.structs import Look, Runner
from verify.engines.native.rules import compiled_rules
from verify.engines.native.watches import NEVER, Watch, plan
from verify.language.game import Game
from verify.language.policies import Policy
from verify.model.actions import Action
from verify.model.members import Move
from verify.model.model import Model
from verify.model.setup import Setup
from verify.support.errors import NumberTooLarge, VerifyError

Packed: TypeAlias = NDArray[np.uint64]
"""States, one in each row. Two rows are equal exactly if their states are."""

SLICE_SECONDS = 0.05


class MindfulPolicy(Policy, ABC):
    """It remembers the game so far, so it plays only whole games, and only in machine code."""

    machine: "Machine"
    """Under the setup that it has learnt."""
    games: int
    """Those that it has learnt from."""

    @property
    def ratings(self) -> NoReturn:  # type: ignore[override]
        raise self.refusal()

    def refusal(self) -> VerifyError:
        what = "remembers the game, so it plays only whole games on the native engine"
        return VerifyError(f"The policy {self.name} {what}. Choose another policy here.")

    @abstractmethod
    def preferred_after(self, actions: Sequence[Action]) -> list[Action]: ...

    @abstractmethod
    def take_seats(self, machine: "Machine", run: Runner, policies: Sequence[Policy]) -> None:
        """For itself and all others of its class."""


class Machine:
    """The rules are compiled once for each shape, so a further setup costs next to nothing.

    A `quick` machine is hardly optimised and stays off the disk, for models that are played once.
    """

    def __init__(self, model: Model, setup: Setup | None = None, *, quick: bool = False) -> None:
        self.model, self.quick = model, quick
        self.setup = setup or model.setup()
        self.shape = model.shape(self.setup)
        self.program = lower(self.shape)
        self.memory = memory_of(self.program)
        self.rules = compiled_rules(self.program, quick)

    def start(self) -> Packed:
        run, state = self.run(), self.state()
        fault = begin(run, state, self.given(None))
        self.refuse_overflow(run)
        if fault:
            raise fault_of(fault)
        return self._packed(state)

    def pack(self, game: Game) -> Packed:
        return self._packed(self.given(game))

    def unpack(self, row: Packed) -> Game:
        state = self.state()
        unpack(self.rules, self.rows(row), state)
        return self.game(state)

    # What follows is for the callers of kernels.

    def state(self) -> Words:
        """Room for one state, as kernels hold it."""
        return Words.zeros(self.rules.words)

    def given(self, game: Game | None) -> Words:
        """A state as kernels hold it. None stays None, which a kernel sees as false."""
        return game and Words(self.memory.encode(self.program.layout.encode(game)))  # type: ignore[return-value]

    def game(self, state: Words) -> Game:
        return self.program.layout.decode(self.memory.decode(state.array.data), self.setup)

    def rows(self, states: Packed) -> Words:
        if states.shape[-1] != self.rules.packed_words:
            raise ValueError("these states were packed for another shape")
        return Words(np.ascontiguousarray(states, np.uint64))

    def routine(self, function: Function) -> Routine:
        return routine(self.memory, function, self.quick)

    def run(
        self,
        watch: Sequence[Watch] = (),
        policies: Sequence[Policy] = (),
        from_set_up: bool = True,
        first_only: bool = False,
    ) -> Runner:
        """Compiles the watches and the policies, of which there is none or one for each seat.

        `first_only` promises that the watchers see each game from `begin` on, and that only their
        first trigger matters. They then skip the steps that cannot change their minds.
        """
        players, moves = self.shape.players, [None, *self.program.moves]
        if len(policies) not in (0, players):
            raise ValueError(f"{len(policies)} policies cannot play {players} seats")
        plans = [plan(self.program, one, from_set_up, first_only) for one in watch]
        looks: dict[Move | None, list[Look]] = {move: [] for move in moves}
        for one in plans:
            for function, after in one.functions.items():
                look = Look(watcher=one.watcher, routine=self.routine(function))
                for move in after:
                    looks[move].append(look)
        results = (len(f.results) for one in plans for f in one.functions)
        run = Runner(
            rules=self.rules,
            config=Words.of([0] * FIRST_SETTING + self.program.layout.encode_setup(self.setup)),
            out=Words.zeros(3 + 2 * max(results, default=0)),
            offers=Words.zeros(self.rules.offer_words),
            choices=Words.zeros(len(self.shape.actions) + 1),
            ratings=PointerArray(map(self._ratings, policies) if policies else [None] * players),
            deciders=PointerArray([None] * players),
            winners=Bytes.zeros(players),
            scores=Words.zeros(players),
            watchers=PointerArray(one.watcher for one in plans),
            looks=PointerArray(map(PointerArray, looks.values())),
            before=self.state(),
            needs_before=any(one.needs_before for one in plans),
            fired=Words.of([NEVER] * len(moves)),
        )
        if mindful := next((one for one in policies if isinstance(one, MindfulPolicy)), None):
            mindful.take_seats(self, run, policies)
        return run

    def fired(self, run: Runner) -> dict[str, int]:
        games = zip(self.model.moves, run.fired.array[1:].tolist(), strict=True)
        return {move: game for move, game in games if game != NEVER}

    def refuse_overflow(self, run: Runner) -> None:
        """Call it after a kernel, whose results mean nothing if a number has outgrown a word."""
        if run.config[OVERFLOWED]:
            reason = "a number in the rules, a property or a policy grows past 64 bits"
            raise NumberTooLarge(self.model.where, reason, "keep its products and powers smaller.")

    def _ratings(self, policy: Policy) -> PointerArray[Routine] | None:
        if isinstance(policy, MindfulPolicy):
            return None
        functions = [None, *(lower_rating(self.program, policy, m) for m in self.program.moves)]
        routines = (self.routine(one) if one else None for one in functions)
        return PointerArray(routines) if policy.ratings else None

    def _packed(self, state: Words) -> Packed:
        packed = np.zeros((1, self.rules.packed_words), np.uint64)
        pack(self.rules, state, Words(packed))
        return packed


def refuse_memories(policies: Sequence[Policy]) -> None:
    """For work on states, which do not tell how the game got there."""
    for policy in policies:
        if isinstance(policy, MindfulPolicy):
            raise policy.refusal()


class Pace:
    """Sizes the slices of a long job, since Ctrl-C is heard only between two calls of a kernel."""

    def __init__(self) -> None:
        self.size = 1

    def note(self, began: float) -> None:
        """A slice of `size` has just ended."""
        taken = max(time.perf_counter() - began, SLICE_SECONDS / 8)
        self.size = max(1, min(int(self.size * SLICE_SECONDS / taken), 2**20))


def slices(count: int, progress: Callable[[int], None] | None = None) -> Iterator[tuple[int, int]]:
    """The start and the stop of each slice. Even an empty job has one."""
    pace, start = Pace(), 0
    while True:
        began, stop = time.perf_counter(), min(start + pace.size, count)
        yield start, stop
        pace.note(began)
        if progress:
            progress(stop - start)
        if (start := stop) == count:
            return
