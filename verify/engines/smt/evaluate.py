"""The values of terms at many points at once."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.engines.smt.terms import Kind, Term

_WIDE = 2**52
"""Past this, Python's own numbers are used."""


class Evaluation:
    """`points` has a row for each point, and `columns` says where each variable is in it."""

    def __init__(self, points: NDArray[np.int64], columns: Mapping[Term, int]) -> None:
        self.points, self.columns = points, columns
        self._values: dict[Term, NDArray[Any]] = {}

    def __call__(self, root: Term) -> NDArray[Any]:
        if root not in self._values:
            waiting = [root]
            while waiting:
                if missing := [part for part in waiting[-1].parts if part not in self._values]:
                    waiting += missing
                elif (term := waiting.pop()) not in self._values:
                    self._values[term] = self._value(term)
        return self._values[root]

    def _value(self, term: Term) -> NDArray[Any]:
        of = object if max(-term.low, term.high) > _WIDE else np.int64
        parts: list[Any] = [self._values[part] for part in term.parts]
        if of is object:
            parts = [part.astype(object) for part in parts]
        value: Any
        match term.kind:
            case Kind.CONSTANT:
                value = np.full(len(self.points), term.low, of)
            case Kind.VARIABLE:
                value = self.points[:, self.columns[term]]
            case Kind.SUM:
                value = np.array(term.numbers[1:], of) @ np.array(parts) + term.numbers[0]
            case Kind.IF:
                value = np.where(*parts)
            case Kind.PICK:
                at = parts[0].clip(0, len(parts) - 2).astype(np.int64)
                value = np.array(parts[1:])[at, np.arange(len(at))]
            case Kind.MAX:
                value = np.maximum(*parts)
            case Kind.PRODUCT:
                value = parts[0] * parts[1]
            case Kind.QUOTIENT:
                value = parts[0] // parts[1]
            case Kind.AT_MOST:
                value = parts[0] <= term.numbers[0]
            case Kind.EQUAL:
                value = parts[0] == term.numbers[0]
            case Kind.NOT:
                value = 1 - parts[0]
            case Kind.AND:
                value = np.minimum.reduce(parts)
        return np.asarray(value, of)
