"""Which readings fit some logs."""

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from verify.conformance.following import Follower, Stage
from verify.conformance.judge import Judgement, actual, judge
from verify.conformance.log import Assertion, Log
from verify.conformance.readings import ALL, NONE, Readings, ReadingSets
from verify.engines.reference.engine import locating_faults
from verify.engines.reference.replay import actions_in, engine_for, usable_setup
from verify.language.game import Game
from verify.model.actions import Action
from verify.support.jobs import Progress, no_progress


@dataclass(frozen=True)
class Fit:
    sets: ReadingSets
    readings: Readings
    """The readings that fit the most logs."""
    asked: frozenset[str]
    """The questions that the rules consulted and some log left open."""
    misfits: tuple[Judgement, ...]
    """The logs that those readings do not fit, each as far as it gets."""
    hopeless: frozenset[str]
    """The names of the logs that no reading fits."""


def fit(logs: Sequence[Log], progress: Progress = no_progress) -> Fit:
    model = logs[0].model
    sets = ReadingSets.of(model)
    asked: set[str] = set()
    fitting = []
    for done, log in enumerate(logs):
        progress("Replaying", done, len(logs))
        readings, is_whole = _LogFollower(log, sets, asked).follow(ALL)
        fitting.append(readings if is_whole else NONE)
    best = _most_fitting(sets, [one for one in fitting if one])
    # Readings that tie may fit different logs. Keep those that side with the earlier ones.
    for readings in fitting:
        best = sets.both(best, readings) or best
    misfits = []
    for log, readings in zip(logs, fitting, strict=True):
        if not sets.both(best, readings):
            furthest, _ = _LogFollower(log, sets, asked).follow(best)
        elif log.trace.loop_start is None:
            continue
        else:
            furthest = best
        if (judgement := judge(log.under(next(sets.cases(furthest))))).problem:
            misfits.append(judgement)
    hopeless = (log.name for log, readings in zip(logs, fitting, strict=True) if not readings)
    return Fit(sets, best, frozenset(asked), tuple(misfits), frozenset(hopeless))


def under_the_fit(logs: Sequence[Log], found: Fit) -> Iterator[Judgement]:
    """Each log under the first of the readings that fit."""
    reading = next(found.sets.cases(found.readings))
    misfits = {one.log.name: one for one in found.misfits}
    return (misfits.get(log.name) or judge(log.under(reading)) for log in logs)


def _most_fitting(sets: ReadingSets, fitting: Sequence[Readings]) -> Readings:
    """Allow one more miss each round. `within[n]` misses no more among the first n logs."""
    within = [NONE] * (len(fitting) + 1)
    while not within[-1]:
        wider = [ALL]
        for readings, with_a_miss in zip(fitting, within, strict=False):
            wider.append(sets.either(sets.both(wider[-1], readings), with_a_miss))
        within = wider
    return within[-1]


class _LogFollower(Follower):
    def __init__(self, log: Log, sets: ReadingSets, asked: set[str]) -> None:
        model, stated = log.model, usable_setup(log.model, log.trace)[0].readings
        super().__init__(log.name, model, engine_for(model, log.trace).setup, sets, stated)
        self.log, self.asked = log, asked

    def follow(self, within: Readings) -> tuple[Readings, bool]:
        """The readings that get furthest, and whether that is to the log's end."""
        tables = self.blank(within)
        for stage in self._stages():
            if not (reached := self.advance(tables, stage)):
                return self.union(tables), False
            tables = reached
        return self.union(tables), True

    def _stages(self) -> Iterator[Stage]:
        actions, unknown_move = actions_in(self.shape, self.log.trace)
        claims = defaultdict(list)
        for claim in self.log.claims:
            claims[claim.steps].append(functools.partial(self._holds, claim))
        yield lambda _: self.start()
        for steps, action in enumerate(actions):
            yield from claims[steps]
            yield functools.partial(self._make, action)
        yield from claims[len(actions)]
        if unknown_move:
            yield lambda _: None

    def _make(self, action: Action, state: Game) -> Game | None:
        if state.over or action.move not in self.moves_during(state)[1]:
            return None
        with locating_faults():
            is_legal = action.move.guard(state, *action.arguments) > 0
        return self.apply(state, action) if is_legal else None

    def _holds(self, claim: Assertion, state: Game) -> Game | None:
        return state if actual(self, state, claim) == claim.value else None
