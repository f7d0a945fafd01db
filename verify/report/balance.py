"""How the seats fare under the baseline."""

from collections.abc import Sequence

from verify.compare.sampling import Sample
from verify.compare.shifts import Measure, Topic, measures, span_of
from verify.compare.wording import seat_advantage
from verify.model.model import Model
from verify.report.data import Balance
from verify.sampling.statistics import Estimate, mean, off_even, rate


def balances(model: Model, samples: Sequence[Sample]) -> tuple[Balance, ...]:
    seats = sum(sample.trial.setup.players for sample in samples)
    return tuple(_balance(model, sample, seats) for sample in samples)


def _balance(model: Model, sample: Sample, family: int) -> Balance:
    games, trial = sample.baseline, sample.trial
    every = measures(model, trial.setup.players)

    def estimates(chosen: Sequence[Measure]) -> tuple[Estimate, ...]:
        columns = (one.values(games)[one.counts(model, games)] for one in chosen)
        return tuple(mean(values, span_of(values), family) for values in columns if len(values) > 1)

    on = {topic: [one for one in every if one.topic is topic] for topic in Topic}
    wins = estimates(on[Topic.WINS])
    names = ["unfinished", *model.outcomes]
    counts = {name: int((games.outcomes == code).sum()) for code, name in enumerate(names)}
    return Balance(
        trial.setup.players,
        trial.policy,
        wins,
        estimates(on[Topic.SCORE][1:]),
        next(iter(estimates(on[Topic.LENGTH])), None),
        rate(int(on[Topic.TIES][0].values(games).sum()), trial.games),
        {
            name: rate(count, trial.games)
            for name, count in counts.items()
            if count or name in model.endings
        },
        seat_advantage(*off_even(wins)) if wins else "Too few games reach an ending.",
    )
