"""What is known about a property, and for which games."""

from collections.abc import Iterable
from dataclasses import dataclass

from verify.language.claims import Evidence
from verify.language.sheet import Reading
from verify.results.scope import Scope
from verify.results.trace import Trace
from verify.support.errors import Location

_STRENGTH = (Evidence.TESTED, Evidence.BOUNDED, Evidence.EXHAUSTED, Evidence.PROVED)


@dataclass(frozen=True)
class Exclusion:
    """An option outside a property's scope. With a trace the property is false under it."""

    reading: Reading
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
    also: tuple[tuple[Evidence, Scope], ...] = ()
    """What else was done that agrees with the verdict."""
    is_whole: bool = False
    """Whether `exhausted` speaks of every game that was asked about, as a proof would."""
    vacuous: bool | None = False
    """Whether its condition never arises. None if no game met it, and nothing rules it out."""

    def also_in_words(self) -> str:
        scopes = (
            (it, scope if it is Evidence.EXHAUSTED else scope.effort) for it, scope in self.also
        )
        return "; ".join(f"{evidence.value} ({scope})" for evidence, scope in scopes)

    def is_ok(self) -> bool:
        if self.is_whole:
            return True
        if self.verdict in _STRENGTH and self.needs in _STRENGTH:
            return _STRENGTH.index(self.verdict) >= _STRENGTH.index(self.needs)
        return self.verdict is self.needs


def shows_a_violation(verdicts: Iterable[Verdict]) -> bool:
    return any(one.verdict is Evidence.VIOLATED and one.trace for one in verdicts)
