"""Whether a finding survives other values of the unknowns, and other readings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from verify.compare.sampling import Sample, Trial, other_unknowns, run_trials
from verify.compare.shifts import (
    Measure,
    Shift,
    measured,
    measures,
    shift,
    shifts_in_results,
    span_of,
)
from verify.engines.reference.divergence import alternatives
from verify.engines.reference.playout import Dice
from verify.language.sheet import Reading
from verify.model.model import Model
from verify.model.setup import Setup
from verify.model.workspace import Workspace
from verify.sampling.statistics import Estimate, Rate, Values, mean, rate, rounded
from verify.support.jobs import Jobs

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

    given: Reading
    label: str
    is_share: bool
    usually: float
    then: float
    change: Estimate


@dataclass(frozen=True)
class Interactions:
    players: int
    policy: str
    found: tuple[Interaction, ...]
    """The largest first."""


@dataclass(frozen=True)
class Focus:
    """The options that show best in one sample, each with its largest shift there, if any."""

    sample: Sample
    shifts: dict[Reading, Shift | None]

    def trial(self, setup: Setup, share: int) -> Trial:
        """A share of the games, for those of the options that the setup reads as usual."""
        usual = self.sample.trial
        options = tuple(
            one
            for one in self.shifts
            if setup.readings[one.question] == usual.setup.readings[one.question]
        )
        priced = [one for one in options if self.shifts[one]]
        return Trial(setup, usual.policy, max(usual.games // share, 1), usual.seed, options, priced)


def focus(
    model: Model, samples: Sequence[Sample], options: Iterable[Reading], family: int
) -> list[Focus]:
    """Each option goes to the sample in which it shifts most, or else arises most often."""
    foci = [Focus(sample, {}) for sample in samples]
    for option in options:
        every = (
            shifts_in_results(measured(model, one.sample, option, family).shifts) for one in foci
        )
        shifts = [next(iter(own), None) for own in every]
        ranks = [
            (main.size if main else -1, one.sample.parted(option).sum())
            for one, main in zip(foci, shifts, strict=True)
        ]
        best = ranks.index(max(ranks))
        foci[best].shifts[option] = shifts[best]
    return [one for one in foci if one.shifts]


def under_other_unknowns(
    workspace: Workspace, model: Model, one: Focus, names: Sequence[str], jobs: Jobs
) -> dict[Reading, Robustness]:
    usual, shape = one.sample.trial, model.shape(one.sample.trial.setup)
    setups = (other_unknowns(shape, usual.setup, names, Dice(usual.seed, n)) for n in range(DRAWS))
    trials = [one.trial(setup, 2) for setup in dict.fromkeys(setups) if setup != usual.setup]
    drawn = run_trials(workspace, model.id, trials, jobs, f"{model.id}: varying the unknowns")

    def draw(sample: Sample, option: Reading) -> Draw:
        again = None
        if main := one.shifts[option]:
            measure = _measure_of(model, sample, main)
            again = shift(model, measure, sample.baseline, sample.under[option], len(drawn))
        arises = rate(int(sample.parted(option).sum()), sample.trial.games)
        return Draw(dict(sample.trial.setup.unknowns), arises, again)

    return {
        option: Robustness(
            usual.setup.players, usual.policy, main, tuple(draw(sample, option) for sample in drawn)
        )
        for option, main in one.shifts.items()
        if drawn
    }


def under_other_readings(
    workspace: Workspace, model: Model, one: Focus, jobs: Jobs
) -> dict[Reading, Interactions]:
    """For each option that arises, its figures under the playable options of other questions."""
    usual = one.sample.trial
    playable = (given for given in alternatives(model, usual.setup) if not given.is_hole)
    trials = {given: one.trial(usual.setup.reading(*given), 4) for given in playable}
    trials = {given: trial for given, trial in trials.items() if trial.options}
    doing = f"{model.id}: combining readings"
    samples = run_trials(workspace, model.id, list(trials.values()), jobs, doing)
    family = sum(len(trial.options) + len(trial.priced) for trial in trials.values())
    found: dict[Reading, list[tuple[float, Interaction]]] = {}
    for given, sample in zip(trials, samples, strict=True):
        for option in sample.partings:
            if not (one.sample.parted(option).any() or sample.parted(option).any()):
                continue
            own = found.setdefault(option, [])
            for label, is_share, span, before, after in _figures(model, one, sample, option):
                if len(before) > 1 and (change := mean(after - before, span, family)).excludes(0):
                    means = rounded(before.mean()), rounded(after.mean())
                    entry = Interaction(given, label, is_share, *means, change)
                    own.append((-abs(change.value) / span, entry))
    return {
        option: Interactions(
            usual.setup.players,
            usual.policy,
            tuple(entry for _, entry in sorted(own, key=itemgetter(0))),
        )
        for option, own in found.items()
    }


def _figures(
    model: Model, one: Focus, other: Sample, option: Reading
) -> Iterator[tuple[str, bool, float, Values, Values]]:
    """A label, whether it is a share, its span, and its value in each game of the two samples."""
    samples, games = (one.sample, other), other.trial.games
    before, after = (sample.parted(option)[:games].astype(np.float64) for sample in samples)
    yield ARISES, True, 1, before, after
    if main := one.shifts[option]:
        measure = _measure_of(model, other, main)
        before, after = (_effects(model, measure, sample, option)[:games] for sample in samples)
        both, span = ~np.isnan(before + after), span_of(measure.values(one.sample.baseline))
        yield main.label, main.is_share, span, before[both], after[both]


def _measure_of(model: Model, sample: Sample, main: Shift) -> Measure:
    every = measures(model, sample.trial.setup.players)
    return next(measure for measure in every if measure.label == main.label)


def _effects(model: Model, measure: Measure, sample: Sample, option: Reading) -> Values:
    """What the option adds in each game; NaN where either game lacks the measure."""
    baseline, other = sample.baseline, sample.under[option]
    effects = measure.values(other) - measure.values(baseline)
    return np.where(measure.counts(model, baseline, other), effects, np.nan)
