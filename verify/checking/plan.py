"""What a check is asked to do, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from verify.model.choice import SetupChoice
from verify.results.engine_names import GRAPH, HYPOTHESIS, PLAYOUTS, REFERENCE, Z3
from verify.results.scope import Scope
from verify.results.trace import Trace
from verify.results.validation import Validation
from verify.results.verdict import Verdict

ENGINES = Z3, PLAYOUTS, GRAPH, HYPOTHESIS, REFERENCE


@dataclass(frozen=True)
class Plan(SetupChoice):
    """By default: every property, at full size, for all player counts, readings and unknowns."""

    properties: tuple[str, ...] = ()
    engines: tuple[str, ...] = ENGINES
    seed: int = 0
    use_cache: bool = True
    reuses_verdicts: bool = True
    """After an edit of the properties. The others then meet other games than in a whole check."""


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
    graph: GraphSummary | None = None
    samples: tuple[Trace, ...] = ()
    """Games that together exercise the moves, clauses, endings and options."""
    validation: Validation = field(default_factory=Validation)
    faults: tuple[str, ...] = ()
    """The built-in properties that were not asked for, and that some game broke."""
    from_cache: bool = False
    reused: int = 0
    """The verdicts that were taken over from before an edit."""
    assumed: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """By id, the properties that its verdict rests on."""
