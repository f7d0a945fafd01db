"""A setup as far as a caller or a file gives it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from verify.model.model import Model
from verify.model.setup import Setup


@dataclass(frozen=True)
class SetupChoice:
    players: int | None = None
    variant: str | None = None
    settings: Mapping[str, int] = field(default_factory=dict)
    unknowns: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    readings: Mapping[str, str] = field(default_factory=dict)

    def player_counts(self, model: Model) -> tuple[int, ...]:
        return tuple(model.game.players) if self.players is None else (self.players,)

    def setup(self, model: Model, players: int | None = None) -> Setup:
        """What is given, with defaults for the rest."""
        return model.setup(
            self.players if players is None else players,
            variant=self.variant,
            settings=self.settings,
            unknowns=self.unknowns,
            readings=self.readings,
        )
