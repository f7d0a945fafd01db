"""Comparing options with a baseline, from the first games to the witness."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify.compare.plan import ComparisonPlan
from verify.compare.robustness import Robustness, focus, under_other_unknowns
from verify.compare.sampling import Sample, Trial, run_trials
from verify.compare.shifts import Measured, comparisons_in, measured
from verify.compare.targeted_search import search_further, shorten
from verify.compare.witnesses import (
    WitnessSearch,
    WitnessStatus,
    WitnessTask,
    candidates_in,
    search_cheaply,
    witness_rank,
)
from verify.language.sheet import Reading
from verify.model.workspace import Workspace
from verify.players.policies import RANDOM, is_learnt
from verify.support.jobs import Jobs

_GAMES_ELSEWHERE = 1000


@dataclass(frozen=True)
class Comparison:
    option: Reading
    measured: tuple[Measured, ...]
    searches: tuple[WitnessSearch, ...]
    """One for each of the plan's setups."""
    witness: WitnessSearch | None
    robustness: Robustness | None
    needs_other_unknowns: bool
    """Whether no witness has the unknowns that were measured."""


@dataclass(frozen=True)
class Study:
    comparisons: Sequence[Comparison]
    samples: Sequence[Sample]
    """By player count, and within one by policy."""
    family: int


def study(workspace: Workspace, game: str, plan: ComparisonPlan, jobs: Jobs) -> Study:
    model = workspace.load(game)
    trials = [
        Trial(setup, policy, plan.games, plan.seed, plan.options, plan.priced, is_watched=True)
        for setup in plan.setups
        for policy in plan.policies
    ]
    samples = run_trials(workspace, game, trials, jobs, f"{game}: playing")
    family = comparisons_in(model, samples)
    robustness: dict[Reading, Robustness] = {}
    # Other unknowns would each need a training.
    untrained = [one for one in samples if not is_learnt(model, one.trial.policy)]
    for one in focus(model, untrained, plan.options, family) if untrained else ():
        robustness |= under_other_unknowns(workspace, model, one, plan.open_unknowns, jobs)
    searches = _search(workspace, game, plan, samples, jobs)
    witnesses = _witnesses(workspace, game, plan, searches, jobs)
    comparisons = [
        Comparison(
            option,
            tuple(measured(model, sample, option, family) for sample in samples),
            tuple(searches[option]),
            witnesses.get(option),
            robustness.get(option),
            not any(_is_usual(search, plan) for search in searches[option]),
        )
        for option in plan.options
    ]
    return Study(comparisons, samples, family)


def _is_usual(search: WitnessSearch, plan: ComparisonPlan) -> bool:
    unknowns = [setup.unknowns for setup in plan.setups if setup.players == search.players]
    return search.trace is not None and search.trace.setup.unknowns in unknowns


def _search(
    workspace: Workspace, game: str, plan: ComparisonPlan, samples: Sequence[Sample], jobs: Jobs
) -> dict[Reading, list[WitnessSearch]]:
    """For each option, what is known at each of the plan's setups."""
    tasks = []
    for setup in plan.setups if plan.options else ():
        own = [sample for sample in samples if sample.trial.setup == setup]
        played = sum(sample.trial.games for sample in own)
        tasks.append(WitnessTask(workspace, game, plan, setup, candidates_in(own), played))
    found = jobs.map(search_cheaply, zip(tasks), f"{game}: looking for examples")
    missing = [
        (at, option)
        for at, searches in enumerate(found)
        for option, search in searches.items()
        if search.answer is WitnessStatus.NOT_FOUND
    ]
    deep = [(tasks[at], one, found[at][one]) for at, one in missing]
    results = jobs.map(search_further, deep, f"{game}: looking for rare examples")
    for (at, option), search in zip(missing, results, strict=True):
        found[at][option] = search
    return {option: [searches[option] for searches in found] for option in plan.options}


def _witnesses(
    workspace: Workspace,
    game: str,
    plan: ComparisonPlan,
    searches: dict[Reading, list[WitnessSearch]],
    jobs: Jobs,
) -> dict[Reading, WitnessSearch]:
    """The best that was found for each option, or else the first from elsewhere, made shorter."""
    best = {}
    for option, own in searches.items():
        ranked = [
            (witness_rank(setup, search.trace), at)
            for at, (setup, search) in enumerate(zip(plan.setups, own, strict=True))
            if search.trace
        ]
        if ranked:
            best[option] = own[min(ranked)[1]]
    for setup in plan.elsewhere:
        missing = tuple(
            option
            for option, own in searches.items()
            if option not in best and any(one.answer is WitnessStatus.NOT_FOUND for one in own)
        )
        if missing:
            trial = Trial(setup, RANDOM.name, _GAMES_ELSEWHERE, plan.seed, missing, ())
            samples = run_trials(workspace, game, [trial], jobs, f"{game}: playing at another size")
            there = replace(plan, setups=[setup], options=missing, lemmas=())
            found = _search(workspace, game, there, samples, jobs)
            best |= {option: search for option, [search] in found.items() if search.trace}
    tasks = [
        (workspace, game, one, plan.setups[0].readings[one.question], best[one]) for one in best
    ]
    return dict(zip(best, jobs.map(shorten, tasks, f"{game}: shortening examples"), strict=True))
