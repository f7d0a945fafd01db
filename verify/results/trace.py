"""A game as plain data."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from verify.language.names import id_of, kebab
from verify.model.actions import Action
from verify.model.assumptions import Assumption
from verify.model.model import Model
from verify.model.setup import Setup


@dataclass(frozen=True)
class Step:
    """A decision or a chance move. Automatic steps follow from them and are not written down."""

    move: str
    arguments: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, action: Action) -> "Step":
        values = map(written, action.arguments)
        return cls(action.move.id, dict(zip(action.move.parameters, values, strict=True)))

    def unsigned(self) -> "Step":
        """As the first release wrote it, whose ids of cards lacked their minus signs."""
        values = (kebab(one) if isinstance(one, str) else one for one in self.arguments.values())
        return Step(self.move, dict(zip(self.arguments, values, strict=True)))

    def __str__(self) -> str:
        """As a person types it: `give 1`."""
        return " ".join([self.move, *map(typed, self.arguments.values())])


@dataclass(frozen=True)
class Trace:
    game: str
    setup: Setup
    steps: tuple[Step, ...]
    loop_start: int | None = None
    """If set, the state after all steps equals the state after this many."""
    model: str = ""
    """The fingerprint of the model that it was made with."""
    assumptions: tuple[Assumption, ...] = ()
    """How it plays on where the model itself would break down."""

    @classmethod
    def of(
        cls, model: Model, setup: Setup, actions: Iterable[Action], loop_start: int | None = None
    ) -> "Trace":
        return cls(model.id, setup, tuple(map(Step.of, actions)), loop_start, model.fingerprint)


def written(argument: object) -> Any:
    """An argument as JSON holds it."""
    if isinstance(argument, frozenset):
        return sorted(argument)
    return argument if argument is None or isinstance(argument, int) else id_of(argument)


def typed(value: object) -> str:
    """A written argument as one word."""
    if isinstance(value, list):
        return ",".join(map(str, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)
