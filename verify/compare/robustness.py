"""Whether a finding survives other values of the unknowns, and other readings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from verify.compare.parting import Option, alternatives
from verify.compare.sampling import Sample, Trial, other_unknowns
from verify.compare.shifts import Measure, Shift, chief, measured, measures, shift, span_of
from verify.compare.statistics import Estimate, Rate, Values, mean, rate, rounded
from verify.model.model import Model
from verify.reference.playout import Dice

DRAWS = 5
ARISES = "games in which it arises"


@dataclass(frozen=True)
class Draw:
    """An option measured again, with other values of the unknowns."""

    unknowns: dict[str, tuple[int, ...]]
    arises: Rate
    shift: Shift | None
    """On the measure that shifts most with the usual values, if any does."""


@dataclass(frozen=True)
class Robustness:
    players: int
    policy: str
    usual: Shift | None
    draws: tuple[Draw, ...]


@dataclass(frozen=True)
class Interaction:
    """A figure of one option that is measurably different if another question is read otherwise."""

    given: str
    label: str
    is_share: bool
    usually: float
    then: float
    change: Estimate


def with_other_unknowns(model: Model, trial: Trial, names: Sequence[str]) -> list[Trial]:
    shape, games = model.shape(trial.setup), max(trial.games // 2, 1)
    setups = (other_unknowns(shape, trial.setup, names, Dice(trial.seed, n)) for n in range(DRAWS))
    others = (setup for setup in dict.fromkeys(setups) if setup != trial.setup)
    return [replace(trial, setup=setup, games=games) for setup in others]


def main_shift(model: Model, sample: Sample, option: Option, family: int) -> Shift | None:
    return next(iter(chief(measured(model, sample, option, family).shifts)), None)


def robustness(
    model: Model, usual: Sample, drawn: Sequence[Sample], option: Option, family: int
) -> Robustness:
    main, draws = main_shift(model, usual, option, family), []
    for sample in drawn:
        again = None
        if main and option in sample.under:
            measure = _measure_of(model, sample, main)
            again = shift(model, measure, sample.baseline, sample.under[option], len(drawn))
        arises = rate(int(sample.parted(option).sum()), sample.trial.games)
        draws.append(Draw(dict(sample.trial.setup.unknowns), arises, again))
    return Robustness(usual.trial.setup.players, usual.trial.policy, main, tuple(draws))


def with_other_readings(model: Model, trial: Trial) -> dict[Option, Trial]:
    """The trial again under each playable option, without the options of that same question."""
    trials = {}
    for given in alternatives(model, trial.setup):
        options = tuple(one for one in trial.options if one.question != given.question)
        if options and not given.is_hole:
            priced = [one for one in trial.priced if one in options]
            setup = trial.setup.reading(*given)
            trials[given] = replace(trial, setup=setup, options=options, priced=priced)
    return trials


def interactions(
    model: Model, usual: Sample, others: dict[Option, Sample], option: Option, family: int
) -> tuple[Interaction, ...]:
    """Differences of differences, game by game. `others` may hold fewer games than `usual`."""
    main, found = main_shift(model, usual, option, family), []
    tests = 2 * sum(len(sample.partings) for sample in others.values())
    for given, sample in others.items():
        if option not in sample.partings:
            continue
        games = sample.trial.games
        before, after = (one.parted(option)[:games].astype(np.float64) for one in (usual, sample))
        figures: list[tuple[str, bool, float, Values, Values]] = [(ARISES, True, 1, before, after)]
        if main and option in sample.under:
            measure = _measure_of(model, usual, main)
            before, after = (
                _effects(model, measure, one, option)[:games] for one in (usual, sample)
            )
            both = ~np.isnan(before + after)
            span = span_of(measure.values(usual.baseline))
            figures.append((main.label, main.is_share, span, before[both], after[both]))
        for label, is_share, span, before, after in figures:
            if len(before) > 1 and (change := mean(after - before, span, tests)).excludes(0):
                means = rounded(before.mean()), rounded(after.mean())
                found.append(
                    (
                        abs(change.value) / span,
                        Interaction(str(given), label, is_share, *means, change),
                    )
                )
    return tuple(one for _, one in sorted(found, key=lambda entry: -entry[0]))


def _measure_of(model: Model, sample: Sample, main: Shift) -> Measure:
    every = measures(model, sample.trial.setup.players)
    return next(measure for measure in every if measure.label == main.label)


def _effects(model: Model, measure: Measure, sample: Sample, option: Option) -> Values:
    """What the option adds in each game; NaN where either game lacks the measure."""
    baseline, other = sample.baseline, sample.under[option]
    effects = measure.values(other) - measure.values(baseline)
    return np.where(measure.counts(model, baseline, other), effects, np.nan)
