"""One move at a time, for a caller in Python. A state is the bytes that kernels hold."""

import ctypes
import threading
from typing import NamedTuple

from verify.engines.native.codegen.buffers import Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.codegen.memory import OVERFLOWED
from verify.engines.native.codegen.routines import ACTION_BITS
from verify.engines.native.kernels.engine import apply, begin, find_scores, list_legal
from verify.engines.native.kernels.monitor import outcome_of
from verify.engines.native.kernels.structs import Runner
from verify.engines.native.kernels.words import NEVER, copy
from verify.engines.native.machine import Machine
from verify.engines.reference.engine import Choice
from verify.model.model import Shape


class Standing(NamedTuple):
    ending: str | None
    scores: list[int]
    winners: list[int]


def choice_of(shape: Shape, word: int) -> Choice:
    """One of the words that `list_legal` writes."""
    weight, number = divmod(word, 1 << ACTION_BITS)
    return Choice(shape.actions[number], weight)


class Stepper:
    """Each method gives None at a fault or an overflow, which the reference engine can explain."""

    def __init__(self, machine: Machine) -> None:
        self.machine, self._lock = machine, threading.Lock()
        self._run, self._state = machine.run(), machine.state()
        self._listing = Words.zeros(len(machine.shape.actions) + 2)
        self._run.choices = self._listing[1:]
        self._state_bytes, self._listing_words = self._state.array.data, self._listing.array.data
        self._addresses = [
            ctypes.c_int64(one.address) for one in (self._run, self._state, self._listing)
        ]
        # With no declared types, ctypes passes bytes by their address, and does so fastest.
        self._step = ctypes.PYFUNCTYPE(ctypes.c_int64)(_step.compiled[0].address)
        self._step.argtypes = None  # type: ignore[assignment]
        self._actions = [ctypes.c_int64(one.number) for one in machine.shape.actions]

    def step(self, state: bytes, action: int) -> tuple[bytes, bytes] | None:
        """The next state, and as words its mover or NEVER and then its choices."""
        run, after, listing = self._addresses
        with self._lock:
            if words := self._step(run, after, listing, state, self._actions[action]):
                return self._state_bytes.tobytes(), self._listing_words[:words].tobytes()
        return None

    def standing(self, state: bytes) -> Standing | None:
        with self._lock:
            self._state_bytes.cast("B")[:] = state
            if (outcome := _standing(self._run, self._state)) == NEVER:
                return None
            scores, winners = self._run.scores.array.tolist(), self._run.winners.array.tolist()
        ending = [None, *self.machine.model.outcomes][outcome]
        return Standing(ending, scores, [seat for seat, wins in enumerate(winners) if wins])


@kernel
def _step(run: Runner, state: Words, listing: Words, before: Words, action: int) -> int:
    """Gives the length of the listing, or 0."""
    copy(state, before, run.rules.words)
    run.config[OVERFLOWED], run.mover, run.count = 0, NEVER, 0
    if apply(run, state, action) or (not outcome_of(state) and list_legal(run, state)):
        return 0
    listing[0] = run.mover
    return 0 if run.config[OVERFLOWED] else run.count + 1


@kernel
def _standing(run: Runner, state: Words) -> int:
    run.config[OVERFLOWED] = 0
    if begin(run, state, state) or find_scores(run, state) or run.config[OVERFLOWED]:
        return NEVER
    return outcome_of(state)
