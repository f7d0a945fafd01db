"""What is measured in a game, and how an option shifts it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.compare.sampling import Games, Sample
from verify.language.sheet import Reading
from verify.model.model import Model
from verify.sampling.statistics import Estimate, Rate, Values, mean, rate, rounded

_FEWEST_GAMES = 2


class Topic(StrEnum):
    SCORE = "score"
    WINS = "wins"
    TIES = "ties"
    LENGTH = "length"
    ENDING = "ending"


@dataclass(frozen=True)
class Measure:
    topic: Topic
    label: str
    column: Callable[[Games], NDArray[Any]]

    def values(self, games: Games) -> Values:
        return self.column(games).astype(np.float64)

    def counts(self, model: Model, *samples: Games) -> NDArray[np.bool_]:
        """The games that have this measure: only one that reaches an ending has a result."""
        ended = [(one.outcomes > 0) & (one.outcomes <= len(model.endings)) for one in samples]
        counted: NDArray[np.bool_] = np.all(ended, axis=0) | (self.topic is Topic.ENDING)
        return counted


@dataclass(frozen=True)
class Shift:
    topic: Topic
    label: str
    baseline: float
    option: float
    change: Estimate
    significant: bool
    size: float
    """The least change that the interval allows, in standard deviations; of length, a tenth."""

    @property
    def is_share(self) -> bool:
        return self.topic not in (Topic.SCORE, Topic.LENGTH)


@dataclass(frozen=True)
class Measured:
    """One option against the baseline, at one player count and under one policy."""

    players: int
    policy: str
    arises: Rate
    winner_changes: Rate | None
    """Only for a question about the final scoring: up to there, both play the same game."""
    shifts: tuple[Shift, ...]

    @property
    def significant(self) -> bool:
        return any(shift.significant for shift in self.shifts)


def measures(model: Model, players: int) -> list[Measure]:
    def of_seat(seat: int) -> list[Measure]:
        return [
            Measure(Topic.SCORE, f"score of seat {seat}", lambda games: games.scores[:, seat]),
            Measure(Topic.WINS, f"wins of seat {seat}", lambda games: _wins(games)[:, seat]),
        ]

    def ending(code: int, name: str) -> Measure:
        return Measure(Topic.ENDING, f"games ending “{name}”", lambda games: games.outcomes == code)

    return [
        Measure(Topic.SCORE, "average score", lambda games: games.scores.mean(axis=1)),
        *(measure for seat in range(players) for measure in of_seat(seat)),
        Measure(Topic.TIES, "shared wins", lambda games: games.winners.sum(axis=1) > 1),
        Measure(Topic.LENGTH, "decisions per game", lambda games: games.decisions),
        *(ending(code, name) for code, name in enumerate(model.endings, 1)),
        Measure(
            Topic.ENDING,
            "games stopped for want of a rule",
            lambda games: games.outcomes > len(model.endings),
        ),
        Measure(Topic.ENDING, "games that break down", lambda games: games.faulted),
        Measure(
            Topic.ENDING,
            "games that do not finish",
            lambda games: (games.outcomes == 0) & ~games.faulted,
        ),
    ]


def comparisons_in(model: Model, samples: Iterable[Sample]) -> int:
    """How many shifts are looked at: the family that the intervals are corrected for."""
    sizes = (len(one.under) * len(measures(model, one.trial.setup.players)) for one in samples)
    return max(sum(sizes), 1)


def measured(model: Model, sample: Sample, option: Reading, family: int) -> Measured:
    trial, parted = sample.trial, sample.parted(option)
    players, shifts, winner_changes = trial.setup.players, [], None
    if other := sample.under.get(option):
        every = measures(model, players)
        shifts = [shift(model, measure, sample.baseline, other, family) for measure in every]
        if _is_about_final_scoring(model, sample, option):
            changed = (sample.baseline.winners != other.winners).any(axis=1)
            winner_changes = rate(int(changed.sum()), trial.games)
    arises = rate(int(parted.sum()), trial.games)
    return Measured(players, trial.policy, arises, winner_changes, tuple(filter(None, shifts)))


def shift(
    model: Model, measure: Measure, baseline: Games, other: Games, family: int
) -> Shift | None:
    """Game by game, since the two with one seed are the same until they part."""
    counted = measure.counts(model, baseline, other)
    before, after = measure.values(baseline)[counted], measure.values(other)[counted]
    if len(before) < _FEWEST_GAMES:
        return None
    change = mean(after - before, span_of(before), family)
    size = max(change.low, -change.high, 0) / (span_of(before) / 2)
    if measure.topic is Topic.LENGTH:
        # An option that only adds a decision lengthens a game without changing much.
        size /= 10
    means = rounded(before.mean()), rounded(after.mean())
    return Shift(measure.topic, measure.label, *means, change, change.excludes(0), rounded(size))


def span_of(values: Values) -> float:
    """How far apart two games may well be."""
    return max(2 * float(values.std()), 1)


def largest_shifts(shifts: Sequence[Shift]) -> list[Shift]:
    """Of the significant shifts the largest on each topic, largest first."""
    largest: dict[Topic, Shift] = {}
    for one in sorted(shifts, key=lambda one: (-one.size, -one.change.value)):
        if one.significant:
            largest.setdefault(one.topic, one)
    return list(largest.values())


def _wins(games: Games) -> Values:
    """A shared win is split."""
    shares: Values = games.winners / np.maximum(games.winners.sum(axis=1, keepdims=True), 1)
    return shares


def _is_about_final_scoring(model: Model, sample: Sample, option: Reading) -> bool:
    """Declared so, and borne out: each game has its last move, and no earlier one, to part at."""
    parted, moves = sample.parted(option), sample.baseline.moves
    return (
        model.questions[option.question].about().final_scoring
        and not option.is_hole
        and bool((sample.partings[option][parted] == moves[parted]).all())
        and bool((sample.under[option].moves == moves).all())
    )
