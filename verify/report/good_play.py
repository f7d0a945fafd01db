"""The games that stand for a real table, and who played them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify.compare.sampling import Sample, Trial, play_by
from verify.compare.shifts import measured
from verify.compare.study import Comparison, Study
from verify.compare.wording import percent, player_counts
from verify.engines.reference.narration import listed
from verify.model.model import Model
from verify.players.policies import RANDOM, is_learnt, policy_named
from verify.sampling.strength import Strength, strengths_of
from verify.support.jobs import Jobs


@dataclass(frozen=True)
class GoodPlay:
    name: str
    comparisons: Sequence[Comparison]
    samples: Sequence[Sample]
    """Both with the games of a policy that had to learn."""
    policies: dict[str, str]
    """What is to be said of each that played."""
    strength: Strength | None
    told: str
    for_numbers: Trial
    """At the largest table, by the best policy that needs no training for other numbers."""


def good_play(model: Model, name: str, studied: Study, jobs: Jobs) -> GoodPlay:
    """A training is slow and knows one setup. So it plays only the baseline, at the least count."""
    comparisons, samples, strength = studied.comparisons, list(studied.samples), None
    policies = {one.name: one.about for one in (RANDOM, *model.policies.values())}
    untrained = name if name in policies else next(iter(model.policies), RANDOM.name)
    told = f"The figures are of {_plainly(untrained)}."
    if is_learnt(model, name) and comparisons:
        trial = replace(samples[0].trial, policy=name, priced=())
        policy = policy_named(model, name, trial.setup, jobs.count, jobs.progress)
        sample = play_by(model, policy, trial, range(trial.games))
        comparisons = [
            replace(one, measured=(*one.measured, measured(model, sample, one.option, 1)))
            for one in comparisons
        ]
        [strength] = strengths_of([policy])
        policies[name] = f"A program that {_strength(strength)}."
        has_more = any(one.trial.setup.players > strength.players for one in samples)
        told = (
            f"How often a question comes up{_with(strength) * has_more} is measured on a program"
            f" ({name}) that {_strength(strength)}. {_plainly(untrained).capitalize()} gives the"
            f" rest: {'larger tables, ' * has_more}what an answer changes, and how often a further"
            " freedom is used."
        )
        samples.append(sample)
    largest = next(one for one in reversed(studied.samples) if one.trial.policy == untrained)
    return GoodPlay(name, comparisons, samples, policies, strength, told, largest.trial)


def _plainly(policy: str) -> str:
    return "random play" if policy == RANDOM.name else f"play by rules of thumb ({policy})"


def _with(strength: Strength) -> str:
    return f" with {player_counts([strength.players])}"


def _strength(strength: Strength) -> str:
    if strength.is_together:
        results = (
            f"{percent(one.win_share.value)} of games where {one.against} play wins"
            f" {percent(one.their_win_share)}"
            for one in strength.matches
        )
    else:
        results = (
            f"{percent(one.win_share.value)} against {one.against} play" for one in strength.matches
        )
    is_crowded = strength.players > 2 and not strength.is_together
    even = f", where an even share is {percent(1 / strength.players)}" * is_crowded
    return f"taught itself in {strength.trained_on:,} games and wins {listed(results)}{even}"
