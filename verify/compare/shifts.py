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

AVERAGE_SCORE = "average score"
_FEWEST_GAMES = 2
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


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
    plain: str = ""
    """The label for somebody who does not know the model."""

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
    noticed: Rate
    """The games in which players would see the difference, at a table that plays by either."""
    allows_more: bool
    """Whether that is mostly because somebody does what only the option allows."""

    @property
    def significant(self) -> bool:
        return any(shift.significant for shift in self.shifts)


def measures(model: Model, players: int) -> list[Measure]:
    def of_seat(seat: int) -> list[Measure]:
        who = f"the player in the {_ordinal(seat + 1)} seat"
        return [
            Measure(
                Topic.SCORE,
                f"score of seat {seat}",
                lambda games: games.scores[:, seat],
                f"average score of {who}",
            ),
            Measure(
                Topic.WINS,
                f"wins of seat {seat}",
                lambda games: _wins(games)[:, seat],
                f"share of wins of {who}",
            ),
        ]

    def ending(code: int, name: str) -> Measure:
        text = model.endings[name].text.rstrip(".")
        plain = f"share of games that end because {text[:1].lower()}{text[1:]}"
        label = f"games ending “{name}”"
        return Measure(Topic.ENDING, label, lambda games: games.outcomes == code, plain)

    def mean_of(topic: Topic, label: str, column: Callable[[Games], NDArray[Any]]) -> Measure:
        is_share = topic in (Topic.TIES, Topic.ENDING)
        return Measure(topic, label, column, "share of " * is_share + label)

    return [
        mean_of(Topic.SCORE, AVERAGE_SCORE, lambda games: games.scores.mean(axis=1)),
        *(measure for seat in range(players) for measure in of_seat(seat)),
        mean_of(Topic.TIES, "shared wins", lambda games: games.winners.sum(axis=1) > 1),
        mean_of(Topic.LENGTH, "decisions per game", lambda games: games.decisions),
        *(ending(code, name) for code, name in enumerate(model.endings, 1)),
        mean_of(
            Topic.ENDING,
            "games stopped for want of a rule",
            lambda games: games.outcomes > len(model.endings),
        ),
        mean_of(Topic.ENDING, "games that break down", lambda games: games.faulted),
        mean_of(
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
    noticed, allows_more = arises, False
    if seen := sample.noticed.get(option):
        allows_more = seen.only_by_option > seen.by_baseline
        # It may rest on fewer games, but cannot happen more often.
        if (share := rate(seen.by_baseline + seen.only_by_option, seen.games)).value < arises.value:
            noticed = share
    kept = tuple(filter(None, shifts))
    return Measured(players, trial.policy, arises, winner_changes, kept, noticed, allows_more)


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
    """Of the significant shifts the largest on each topic, largest first and length last."""
    largest: dict[Topic, Shift] = {}
    for one in sorted(
        shifts, key=lambda it: (it.topic is Topic.LENGTH, -it.size, -it.change.value)
    ):
        if one.significant:
            largest.setdefault(one.topic, one)
    return list(largest.values())


def shifts_in_results(shifts: Sequence[Shift]) -> list[Shift]:
    """Without the number of decisions, which says more about the model than about the game."""
    return [one for one in largest_shifts(shifts) if one.topic is not Topic.LENGTH]


def _ordinal(number: int) -> str:
    return _ORDINALS[number - 1] if number <= len(_ORDINALS) else f"{number}th"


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
