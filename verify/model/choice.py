"""A setup as far as a caller or a file gives it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from verify.language.names import kebab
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

    def size(self, model: Model) -> str | None:
        """Like `Model.variant_of`, but true of every player count."""
        names = {model.variant_of(self.setup(model, n)) for n in self.player_counts(model)}
        if len(names) == 1:
            return names.pop()
        changed = (f"{kebab(name)}={value}" for name, value in self.settings.items())
        return ", ".join([str(self.variant), *changed])

    def differs_in_size(self, model: Model, setup: Setup) -> bool:
        """Whether a game has other settings than are given here for its player count."""
        return setup.settings != self.setup(model, setup.players).settings

    def setup(self, model: Model, players: int | None = None) -> Setup:
        """What is given, with defaults for the rest."""
        return model.setup(
            self.players if players is None else players,
            variant=self.variant,
            settings=self.settings,
            unknowns=self.unknowns,
            readings=self.readings,
        )
