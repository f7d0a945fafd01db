"""Which properties many logs break. Machine code finds the suspects, and Python confirms them."""

import functools
from collections import Counter
from collections.abc import Sequence

from verify.conformance.judge import Judgement
from verify.engines.native.codegen.memory import OVERFLOWED
from verify.engines.native.kernels.engine import apply, begin
from verify.engines.native.kernels.monitor import reset_watchers
from verify.engines.native.kernels.structs import Runner
from verify.engines.native.machine import Machine
from verify.engines.native.watches import NEVER
from verify.engines.validation.validate import validate_translation
from verify.model.members import Property
from verify.model.model import Model, Shape
from verify.model.setup import Setup
from verify.support.errors import ModelError

WORTH_COMPILING = 10_000
"""Moves. Python checks that many in about the time that validating and compiling take."""


class Screening:
    def __init__(self, model: Model, logs: int) -> None:
        self._model, self._logs = model, logs
        self._seen, self._moves = 0, Counter[Shape]()
        self._runner = functools.lru_cache(maxsize=64)(self._new_runner)

    def broken(self, judged: Judgement) -> dict[str, int]:
        """The same as `judged.broken`."""
        run, claims = judged.run, judged.claims
        self._seen += 1
        self._moves[run.engine.shape] += len(run.actions)
        # The first logs tell how many moves of this size are to come.
        foreseen = self._moves[run.engine.shape] * self._logs // max(self._seen, self._logs // 100)
        if foreseen < WORTH_COMPILING or run.fault or not claims:
            return judged.broken
        return judged.broken_of(self._suspects(judged, tuple(claims)))

    def _suspects(self, judged: Judgement, claims: tuple[Property, ...]) -> Sequence[Property]:
        if not (found := self._runner(judged.run.engine.setup, claims)):
            return claims
        machine, run = found
        reset_watchers(run)
        fault = begin(run, state := machine.state(), machine.given(None))
        for action in judged.run.actions:
            fault = fault or apply(run, state, action.number)
        if fault or run.config[OVERFLOWED]:
            return claims
        return [one for one, it in zip(claims, run.watchers, strict=True) if it.first != NEVER]

    def _new_runner(
        self, setup: Setup, claims: tuple[Property, ...]
    ) -> tuple[Machine, Runner] | None:
        try:
            validate_translation(self._model.shape(setup), claims)
            return (machine := Machine(self._model, setup)), machine.run(claims, first_only=True)
        except ModelError:  # A replay needs no translation.
            return None
