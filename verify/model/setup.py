"""Everything that is fixed before a game starts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Setup:
    """Plain data, by id. `Model.setup` makes one that is checked and complete."""

    players: int
    settings: Mapping[str, int]
    unknowns: Mapping[str, tuple[int, ...]]
    readings: Mapping[str, str]

    def __hash__(self) -> int:
        parts = (self.settings, self.unknowns, self.readings)
        return hash((self.players, *(frozenset(part.items()) for part in parts)))

    def reading(self, question: str, option: str) -> "Setup":
        """The same, with one question read another way."""
        return replace(self, readings={**self.readings, question: option})
