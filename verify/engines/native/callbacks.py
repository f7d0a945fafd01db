"""Letting Python decide for some seats, in the midst of a kernel."""

import ctypes
from collections.abc import Callable, Iterator, Mapping
from types import SimpleNamespace
from typing import Any, TypeAlias

from verify.engines.native.codegen.buffers import PointerArray, Routine
from verify.engines.native.kernels.structs import Runner
from verify.engines.native.kernels.words import NEVER
from verify.engines.native.machine import Machine

Decider: TypeAlias = Callable[[bytes, list[int]], int]
"""From a state and the words of its choices to the position of one of them."""


class CallingMachine(Machine):
    """Wherever a policy would choose for one of these seats, its decider does."""

    def __init__(self, machine: Machine, deciders: Mapping[int, Decider]) -> None:
        vars(self).update(vars(machine))
        self._deciders = deciders
        self._error: BaseException | None = None

    def run(self, *arguments: Any, **named: Any) -> Runner:
        run = super().run(*arguments, **named)
        next(answers := self._answers(run))
        call = ctypes.CFUNCTYPE(ctypes.c_int64)(answers.__next__)
        code: Any = SimpleNamespace(call=call, address=ctypes.cast(call, ctypes.c_void_p).value)
        seats = range(self.shape.players)
        run.deciders = PointerArray(Routine(code) if s in self._deciders else None for s in seats)
        return run

    def refuse_overflow(self, run: Runner) -> None:
        super().refuse_overflow(run)
        if self._error:
            raise self._error

    def _answers(self, run: Runner) -> Iterator[int]:
        """No exception may reach ctypes. A generator resumes inside its `try`, even for Ctrl-C."""
        state, choices = run.before.array, run.choices.array
        try:
            yield NEVER
            while True:
                yield self._deciders[run.mover](state.tobytes(), choices[: run.count].tolist())
        except GeneratorExit:
            raise
        except BaseException as error:
            self._error = error
        while True:
            yield NEVER
