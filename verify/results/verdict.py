"""What is known about a property, and for which games."""

from collections.abc import Sequence
from dataclasses import dataclass

from verify.errors import Location
from verify.language.claims import Evidence
from verify.results.trace import Trace

_STRENGTH = (Evidence.TESTED, Evidence.BOUNDED, Evidence.EXHAUSTED, Evidence.PROVED)


def span_of(counts: Sequence[int]) -> str:
    first, last = counts[0], counts[-1]
    return f"{first}–{last}" if len(counts) == last - first + 1 > 1 else ", ".join(map(str, counts))


@dataclass(frozen=True)
class Scope:
    """The games that a verdict speaks of."""

    players: tuple[int, ...]
    variant: str | None = None
    readings: str = "all readings"
    unknowns: str = ""
    effort: str = ""
    """How far a search went, such as `200 games`."""

    def __str__(self) -> str:
        size = f"variant {self.variant}" if self.variant else "full size"
        noun = "player" if self.players == (1,) else "players"
        table = (f"{span_of(self.players)} {noun}", size) if self.players else ()
        parts = (*table, self.readings, self.unknowns, self.effort)
        return "; ".join(filter(None, parts))


@dataclass(frozen=True)
class Exclusion:
    """An option outside a property's scope. With a trace the property is false under it."""

    reading: str
    trace: Trace | None


@dataclass(frozen=True)
class Verdict:
    game: str
    property: str
    verdict: Evidence
    needs: Evidence
    scope: Scope
    engine: str
    seconds: float = 0.0
    trace: Trace | None = None
    reason: str = ""
    exclusions: tuple[Exclusion, ...] = ()
    text: str = ""
    """The claim, in a sentence."""
    where: Location | None = None
    """The property's line or, for a fault, the line that ran into it."""
    cause: Location | None = None
    """The move that breaks the property."""
    twin: Trace | None = None
    """For a leak, the game that a seat should not be able to tell from `trace`."""
    also: str = ""
    """What else was done that agrees with the verdict."""
    is_whole: bool = False
    """Whether `exhausted` speaks of every game that was asked about, as a proof would."""
    vacuous: bool | None = False
    """Whether its condition never arises. None if no game met it, and nothing rules it out."""

    def is_ok(self) -> bool:
        if self.is_whole:
            return True
        if self.verdict in _STRENGTH and self.needs in _STRENGTH:
            return _STRENGTH.index(self.verdict) >= _STRENGTH.index(self.needs)
        return self.verdict is self.needs
