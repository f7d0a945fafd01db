"""The values that an unknown may take."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from verify.language.fields import Unknown
from verify.language.game import Game
from verify.model.structure import sized
from verify.support.errors import ModelError


@dataclass(frozen=True)
class UnknownRange:
    default: tuple[int, ...]
    low: int
    high: int
    total: int | None
    about: str

    def allows(self, values: tuple[int, ...]) -> bool:
        return (
            len(values) == len(self.default)
            and all(self.low <= value <= self.high for value in values)
            and self.total in (None, sum(values))
        )

    def values(self) -> Iterator[tuple[int, ...]]:
        each = range(self.low, self.high + 1)
        return filter(self.allows, itertools.product(each, repeat=len(self.default)))

    def draw(self, between: Callable[[int, int], int]) -> tuple[int, ...]:
        """Allowed values, each picked by `between(low, high)`. Any can come up, but not evenly."""
        values: list[int] = []
        for later in reversed(range(len(self.default))):
            low, high = self.low, self.high
            if self.total is not None:
                left = self.total - sum(values)
                low, high = max(low, left - later * high), min(high, left - later * low)
            values.append(between(low, high))
        # A total leaves less for the later numbers, so all are dealt out in a random order.
        return tuple(values.pop(between(0, len(values) - 1)) for _ in self.default)

    def __str__(self) -> str:
        together = "" if self.total is None else f", {self.total} in all"
        return f"{len(self.default)} numbers from {self.low} to {self.high}{together}"


def read_unknown(name: str, declared: Unknown, scale: Game) -> UnknownRange:
    default, low, high, total = (
        sized(size, scale, declared.where)
        for size in (declared.default, declared.low, declared.high, declared.total)
    )
    if not isinstance(default, tuple | list) or not default or (high is None and total is None):
        fix = "write it like unknown((5, 5, 4), low=1, total=14, about=…), or give high=."
        raise ModelError(declared.where, f"the unknown {name} needs defaults and a bound", fix)
    if total is not None:
        most = total - low * (len(default) - 1)
        high = most if high is None else min(high, most)
    allowed = UnknownRange(tuple(default), low, high, total, declared.about)
    if not allowed.allows(allowed.default):
        reason = f"the default of {name}, {allowed.default}, is not {allowed}"
        raise ModelError(declared.where, reason, "mend the default, the limits or the settings.")
    return allowed
