"""When to fit a kernel to a model's rules, which takes a second or two and changes no result."""

import threading
from typing import Any

from verify.engines.native.codegen.buffers import Hook
from verify.engines.native.codegen.fitting import Fixed, fitted
from verify.engines.native.codegen.kernel import Kernel

WORTH_A_LOOK, WORTH_COMPILING = 2_000_000, 50_000_000
"""The moves on which the fitted kernel saves about what it takes to find it, and to compile it."""


class Warming:
    def __init__(self, general: Kernel[..., Any], fixed: Fixed) -> None:
        self.fitted: Hook | None = None
        self._general, self._fixed = general, fixed
        self._moves, self._tried_at, self._lock = 0, 0, threading.Lock()

    def note(self, moves: int, ahead: int = 0) -> None:
        """So many more moves were made, and so many are still to come. Other threads play on."""
        with self._lock:
            self._moves += moves
            passed = [
                one for one in (0, WORTH_A_LOOK, WORTH_COMPILING) if one <= self._moves + ahead
            ]
            if self.fitted or passed[-1] <= self._tried_at:
                return
            self._tried_at = passed[-1]
        if found := fitted(self._general, self._fixed, if_cached=passed[-1] < WORTH_COMPILING):
            self.fitted = found
