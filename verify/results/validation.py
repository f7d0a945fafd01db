"""How much of a model's translation was held against CPython."""

from dataclasses import dataclass

from verify.support.errors import Location


@dataclass(frozen=True)
class Validation:
    functions: int = 0
    branches: int = 0
    """The branches, table entries and faults that some input took."""
    undecided: tuple[Location, ...] = ()
    """Lines with one that no input took, and that Z3 did not rule out either."""

    def __add__(self, other: "Validation") -> "Validation":
        lines = tuple(sorted({*self.undecided, *other.undecided}))
        return Validation(self.functions + other.functions, self.branches + other.branches, lines)
