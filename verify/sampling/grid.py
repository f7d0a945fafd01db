"""A grid of setups and policies, and what games in each cell give."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, NamedTuple

from verify.model.choice import SetupChoice
from verify.results.trace import Trace
from verify.sampling.spreadsheet import as_text, csv_of
from verify.sampling.statistics import Interval, interval
from verify.sampling.strength import Strength
from verify.support.errors import VerifyError

MOST_CELLS = 500


class Varied(Enum):
    SETTING = auto()
    PLAYERS = auto()
    READING = auto()
    POLICY = auto()


class Axis(NamedTuple):
    varied: Varied
    name: str
    values: Sequence[Any]


Cell = tuple[Any, ...]
"""A value for each axis."""


@dataclass(frozen=True)
class Grid:
    axes: Sequence[Axis]

    def __post_init__(self) -> None:
        if (cells := math.prod(len(one.values) for one in self.axes)) > MOST_CELLS:
            sizes = " × ".join(f"{len(one.values):,} {one.name}" for one in self.spread)
            fix = "Take fewer values, or split it into several sweeps."
            raise VerifyError(f"The grid has {cells:,} cells ({sizes}), over {MOST_CELLS}. {fix}")

    @property
    def spread(self) -> list[Axis]:
        """The axes with several values. A grid of one cell shows its first."""
        return [one for one in self.axes if one.values[1:]] or list(self.axes[:1])

    def cells(self) -> Iterator[Cell]:
        return itertools.product(*(one.values for one in self.axes))

    def place(self, cell: Cell) -> list[Any]:
        """Its values on the axes that are `spread`."""
        return [cell[self.axes.index(one)] for one in self.spread]

    def given(self, cell: Cell, varied: Varied) -> dict[str, Any]:
        pairs = zip(self.axes, cell, strict=True)
        return {axis.name: value for axis, value in pairs if axis.varied is varied}

    def choice(self, cell: Cell, usual: SetupChoice) -> SetupChoice:
        return replace(
            usual,
            settings={**usual.settings, **self.given(cell, Varied.SETTING)},
            readings={**usual.readings, **self.given(cell, Varied.READING)},
            **self.given(cell, Varied.PLAYERS),
        )


@dataclass(frozen=True)
class Row:
    """A cell that was played. Its settings and readings are complete."""

    players: int
    settings: Mapping[str, int]
    readings: Mapping[str, str]
    policy: str
    games: int
    win_share: list[float]
    win_interval: list[Interval]
    mean_score: list[float]
    score_interval: list[Interval]
    endings: dict[str, float]
    ending_interval: dict[str, Interval]
    mean_decisions: float
    decisions_interval: Interval
    strength: list[Strength]
    unfinished: int
    fault: str | None
    trace: Trace | None


@dataclass(frozen=True)
class Skipped:
    """A cell that was not. It has only the settings and readings that were given."""

    players: int
    settings: Mapping[str, int]
    readings: Mapping[str, str]
    policy: str
    reason: str


def grid_as_csv(
    grid: Grid, results: Mapping[Cell, Row | Skipped], in_words: Callable[[Strength], str]
) -> bytes:
    rows = [one for one in results.values() if isinstance(one, Row)]
    seats = range(max((one.players for one in rows), default=0))
    endings = list(dict.fromkeys(id for one in rows for id in one.endings))
    figures = [f"{what}_{seat}" for what in ("win", "score") for seat in seats]
    figures += ["decisions", *(f"ending_{id}" for id in endings)]
    columns = ["games", *(name + end for name in figures for end in ("", "_low", "_high"))]
    columns += ["unfinished", "problem", *["strength"] * any(one.strength for one in rows)]
    names = [one.name for one in grid.axes]
    heading = [
        # A setting or a question may be called like another column.
        as_text(f"{axis.varied.name.lower()}_" * ((names + columns).count(name) > 1) + name)
        if axis.varied in (Varied.SETTING, Varied.READING)
        else name
        for name, axis in zip(names, grid.axes, strict=True)
    ]
    lines: list[list[object]] = [[*heading, *columns]]
    for cell, one in results.items():
        if isinstance(one, Row):
            known = _columns(one, endings) | {"strength": " ".join(map(in_words, one.strength))}
        else:
            known = {"problem": one.reason}
        values = (*cell, *(known.get(name, "") for name in columns))
        lines.append([as_text(it) if isinstance(it, str) else it for it in values])
    return csv_of(lines)


def _columns(row: Row, endings: Sequence[str]) -> dict[str, object]:
    figures = {"decisions": (row.mean_decisions, *row.decisions_interval)}
    for seat in range(row.players):
        figures[f"win_{seat}"] = row.win_share[seat], *row.win_interval[seat]
        figures[f"score_{seat}"] = row.mean_score[seat], *row.score_interval[seat]
    for id in endings:
        figures[f"ending_{id}"] = row.endings.get(id, 0), *ending_interval(row, id)
    columns: dict[str, object] = {"games": row.games, "unfinished": row.unfinished}
    for name, values in figures.items():
        columns.update(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))
    return columns | {"problem": row.fault or ""}


def ending_interval(row: Row, id: str) -> Interval:
    """A stop for want of a rule is listed only where it came up."""
    return row.ending_interval.get(id) or interval(0, row.games)
