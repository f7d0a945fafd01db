"""The finite sets of values that a field or a parameter can hold, and their codes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

from verify.language.faults import Fault, FaultKind

NONE = -1
"""The code of `None`. Optional numbers are never negative, so it is free."""

Seat = Annotated[int, "seat"]


@dataclass(frozen=True)
class Sort:
    """Numbers are their own codes; a truth is 0 or 1; a kind is its position in its class."""

    of: Any
    low: int
    high: int
    optional: bool = False
    is_seat: bool = False

    @classmethod
    def listing(cls, of: Any, optional: bool = False) -> "Sort":
        """The sort of `bool`, an enum or a piece class."""
        return cls(of, 0, 1 if of is bool else len(of) - 1, optional)

    @cached_property
    def kinds(self) -> tuple[Any, ...]:
        return (False, True) if self.of is bool else tuple(self.of)

    @cached_property
    def positions(self) -> dict[Any, int]:
        return {kind: position for position, kind in enumerate(self.kinds)}

    @property
    def codes(self) -> range:
        return range(NONE if self.optional else self.low, self.high + 1)

    def encode(self, value: Any) -> int:
        if value is None:
            return NONE
        return int(value) if self.of is int else self.positions[value]

    def decode(self, code: int) -> Any:
        if self.optional and code == NONE:
            return None
        return code if self.of is int else self.kinds[code]

    def checked(self, value: Any, name: str) -> Any:
        """The value as it is stored in the field `name`, if it fits."""
        if value is None:
            if self.optional:
                return None
        elif self.of is int:
            if self.low <= value <= self.high:
                return int(value)
        elif isinstance(value, bool) if self.of is bool else value in self.positions:
            return value
        allowed = f"{self.low} to {self.high}" if self.of is int else f"a {self.of.__name__}"
        raise Fault(FaultKind.RANGE, f"{name} would be {value}, but must be {allowed}")
