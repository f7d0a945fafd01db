"""The games that an answer speaks of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from verify.language.sheet import Reading
from verify.model.model import Model
from verify.model.setup import Setup


class Extent(Enum):
    """Which readings, or values of the unknowns, there are beside those that are fixed."""

    ALL = auto()
    SAMPLED = auto()
    DEFAULT = auto()


class Unit(Enum):
    STATES = "states"
    MOVES = "moves"
    GAMES = "games"
    WITH_TWINS = "games, each with twins"


class Amount(NamedTuple):
    """How far a search went."""

    number: int
    unit: Unit

    def __str__(self) -> str:
        return f"{self.number:,} {self.unit.value}"


class SingleReadings(NamedTuple):
    """How many of the readings that are one option off the baseline were covered, in order."""

    players: int
    covered: int
    total: int


@dataclass(frozen=True)
class Scope:
    players: tuple[int, ...] = ()
    variant: str | None = None
    """None at full size."""
    readings: Extent | None = None
    """None if the game has no questions."""
    fixed: tuple[Reading, ...] = ()
    excluded: tuple[Reading, ...] = ()
    unknowns: Extent | None = None
    values: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """The unknowns that are fixed."""
    effort: Amount | None = None
    exercised: tuple[int, int] | None = None
    """For a coverage property, how many items out of how many. Games of any size count."""
    start: int = 0
    """The moves of a given game, from whose end on it holds."""
    singles: tuple[SingleReadings, ...] = ()
    """What is covered beside the default readings."""

    @classmethod
    def of(cls, model: Model, setup: Setup, extent: Extent = Extent.DEFAULT) -> "Scope":
        """One setup, by where it leaves the defaults."""
        usual = model.shape(setup).unknowns
        return cls(
            (setup.players,),
            model.variant_of(setup),
            extent if model.questions else None,
            tuple(
                Reading(*one) for one in setup.readings.items() if one not in model.baseline.items()
            ),
            unknowns=extent if model.unknowns else None,
            values={name: it for name, it in setup.unknowns.items() if it != usual[name].default},
        )

    def __str__(self) -> str:
        size = f"variant {self.variant}" if self.variant else "full size"
        values = " ".join(f"{name}={','.join(map(str, it))}" for name, it in self.values.items())
        excluded = f" but {', '.join(map(str, self.excluded))}" * bool(self.excluded)
        parts = (
            self.players and f"{_players(self.players)}; {size}",
            self.readings and self._readings(self.readings) + excluded,
            self.unknowns and _ranging(self.unknowns, "unknowns", values, "default unknowns"),
            self.effort,
            self.exercised and "{} of {}, in games of any size".format(*self.exercised),
            self.start and f"from move {self.start} of the given game",
        )
        return "; ".join(map(str, filter(None, parts)))

    def _readings(self, extent: Extent) -> str:
        fixed = ", ".join(map(str, self.fixed))
        if not self.singles:
            return _ranging(extent, "readings", fixed, "baseline")
        parts = ["baseline"]
        if whole := tuple(one.players for one in self.singles if one.covered == one.total):
            parts += ["each single reading" + f" for {_players(whole)}" * (whole != self.players)]
        parts += [
            f"the first {covered} of {total} single readings for {_players((players,))}"
            for players, covered, total in self.singles
            if covered < total
        ]
        return " and ".join(parts) + f", all with {fixed}" * bool(fixed)


def span_of(counts: Sequence[int]) -> str:
    first, last = counts[0], counts[-1]
    return f"{first}–{last}" if len(counts) == last - first + 1 > 1 else ", ".join(map(str, counts))


def _players(counts: tuple[int, ...]) -> str:
    return f"{span_of(counts)} {'player' if counts == (1,) else 'players'}"


def _ranging(extent: Extent, noun: str, fixed: str, default: str) -> str:
    if extent is Extent.DEFAULT:
        return fixed or default
    return f"{extent.name.lower()} {noun}" + f" with {fixed}" * bool(fixed)
