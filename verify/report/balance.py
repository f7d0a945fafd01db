"""How the seats fare under the baseline."""

from collections.abc import Sequence

from verify.compare.sampling import Sample
from verify.compare.shifts import Measure, Topic, measures, span_of
from verify.engines.reference.narration import listed
from verify.model.model import Model
from verify.report.data import Balance
from verify.sampling.statistics import Estimate, mean, rate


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
        _verdict(wins),
    )


def _verdict(wins: Sequence[Estimate]) -> str:
    if not wins:
        return "Too few games reach an ending."
    fair = 1 / len(wins)
    ahead = [str(seat) for seat, one in enumerate(wins) if one.low > fair]
    behind = [str(seat) for seat, one in enumerate(wins) if one.high < fair]
    told = [
        f"Seat{'s' * bool(seats[1:])} {listed(seats)} win{'s' * (not seats[1:])} {how} often."
        for seats, how in ((ahead, "more"), (behind, "less"))
        if seats
    ]
    return " ".join(told) or "No seat is measurably ahead."
