"""What a check is asked to do, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from verify.errors import Location
from verify.model.model import Model
from verify.model.setup import Setup
from verify.results.trace import Trace
from verify.results.validation import Validation
from verify.results.verdict import Scope, Verdict

ENGINES = Z3, PLAYOUTS, GRAPH, HYPOTHESIS, REFERENCE = (
    "z3",
    "playouts",
    "graph",
    "hypothesis",
    "reference",
)


@dataclass(frozen=True)
class Plan:
    """By default: every property, at full size, for all player counts, readings and unknowns."""

    players: int | None = None
    variant: str | None = None
    settings: Mapping[str, int] = field(default_factory=dict)
    unknowns: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    readings: Mapping[str, str] = field(default_factory=dict)
    properties: tuple[str, ...] = ()
    engines: tuple[str, ...] = ENGINES
    seed: int = 0
    use_cache: bool = True

    def player_counts(self, model: Model) -> tuple[int, ...]:
        return tuple(model.game.players) if self.players is None else (self.players,)

    def setup(self, model: Model, players: int | None = None) -> Setup:
        """What the plan fixes, with defaults for the rest."""
        return model.setup(
            self.players if players is None else players,
            variant=self.variant,
            settings=self.settings,
            unknowns=self.unknowns,
            readings=self.readings,
        )


@dataclass(frozen=True)
class Reveal:
    """Hidden information that the rules give away, as the model declares it."""

    move: str
    text: str
    where: Location


@dataclass(frozen=True)
class GraphSummary:
    scope: Scope
    states: int
    terminal: int
    complete: bool
    loop: Trace | None
    is_whole: bool = False
    """Whether it has every player count, reading and unknown of the plan, at the plan's size."""


@dataclass(frozen=True)
class Checked:
    game: str
    verdicts: tuple[Verdict, ...]
    reveals: tuple[Reveal, ...] = ()
    graph: GraphSummary | None = None
    samples: tuple[Trace, ...] = ()
    """Games that together exercise the moves, clauses, endings and options."""
    validation: Validation = field(default_factory=Validation)
    faults: tuple[str, ...] = ()
    """The built-in properties that were not asked for, and that some game broke."""
    from_cache: bool = False
