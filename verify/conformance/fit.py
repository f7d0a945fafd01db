"""Which readings fit some logs.

A log is followed under all readings at once. The replay branches only where the rules consult a
question, and branches that reach the same table merge again.
"""

import functools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass

from verify.conformance.judge import Judgement, actual, judge
from verify.conformance.log import Assertion, Log
from verify.conformance.readings import ALL, NONE, Readings, ReadingSets
from verify.engines.reference.engine import Engine, locating_faults
from verify.engines.reference.replay import actions_in, engine_for, usable_setup
from verify.language.faults import Fault
from verify.language.game import Game
from verify.language.sheet import Question
from verify.model.actions import Action
from verify.support.errors import VerifyError
from verify.support.jobs import Progress, no_progress

MOST_BRANCHES = 4096
Stage = Callable[[Game], Game | None]
"""Takes a log one move or claim further; None if the state does not allow it."""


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
    sets = ReadingSets({name: list(model.options(name)) for name in model.questions})
    asked: set[str] = set()
    fitting = []
    for done, log in enumerate(logs):
        progress("Replaying", done, len(logs))
        readings, is_whole = _Follower(log, sets, asked).follow(ALL)
        fitting.append(readings if is_whole else NONE)
    best = _most_fitting(sets, [one for one in fitting if one])
    # Readings that tie may fit different logs. Keep those that side with the earlier ones.
    for readings in fitting:
        best = sets.both(best, readings) or best
    misfits = []
    for log, readings in zip(logs, fitting, strict=True):
        if not sets.both(best, readings):
            furthest, _ = _Follower(log, sets, asked).follow(best)
        elif log.trace.loop_start is None:
            continue
        else:
            furthest = best
        if (judgement := judge(log.under(next(sets.cases(furthest))))).problem:
            misfits.append(judgement)
    hopeless = (log.name for log, readings in zip(logs, fitting, strict=True) if not readings)
    return Fit(sets, best, frozenset(asked), tuple(misfits), frozenset(hopeless))


def broken_by(
    logs: Sequence[Log], found: Fit, progress: Progress = no_progress
) -> list[tuple[Judgement, dict[str, int]]]:
    """Each log that breaks properties, with those, under the first of the readings that fit."""
    reading = next(found.sets.cases(found.readings))
    misfits = {one.log.name: one for one in found.misfits}
    breaking = []
    for done, log in enumerate(logs):
        progress("Checking properties", done, len(logs))
        game = misfits.get(log.name) or judge(log.under(reading))
        if broken := game.broken:
            breaking.append((game, broken))
    return breaking


def _most_fitting(sets: ReadingSets, fitting: Sequence[Readings]) -> Readings:
    """Allow one more miss each round. `within[n]` misses no more among the first n logs."""
    within = [NONE] * (len(fitting) + 1)
    while not within[-1]:
        wider = [ALL]
        for readings, with_a_miss in zip(fitting, within, strict=False):
            wider.append(sets.either(sets.both(wider[-1], readings), with_a_miss))
        within = wider
    return within[-1]


class _Asked(Exception):
    """The rules consult a question that has no option yet."""

    def __init__(self, question: str) -> None:
        self.question = question


class _Answers(dict[type[Question], Question]):
    def __missing__(self, question: type[Question]) -> Question:
        raise _Asked(question.about().id)


class _Follower(Engine):
    """Follows one log. Its states share one table of answers, which is set for each attempt."""

    def __init__(self, log: Log, sets: ReadingSets, asked: set[str]) -> None:
        super().__init__(log.model, engine_for(log.model, log.trace).setup)
        self.log, self.sets, self.asked = log, sets, asked
        stated = usable_setup(log.model, log.trace)[0].readings
        self.stated = [log.model.options(name)[option] for name, option in stated.items()]
        self.readings = self.answers = _Answers()

    def follow(self, within: Readings) -> tuple[Readings, bool]:
        """The readings that get furthest, and whether that is to the log's end."""
        tables = [(self.shape.blank(self.setup), within)]
        for stage in self._stages():
            reached: dict[Hashable, tuple[Game, Readings]] = {}
            outcomes = (one for table in tables for one in self._branches(stage, *table, []))
            for count, (state, readings) in enumerate(outcomes, 1):
                if count > MOST_BRANCHES:
                    raise VerifyError(
                        f"{self.log.name} leaves more than {MOST_BRANCHES:,} ways open at once. "
                        "Log the movers and scores too, or fix some questions with --reading."
                    )
                if state is not None:
                    key = self.key(state) if len(tables) > 1 or readings != tables[0][1] else None
                    merged = self.sets.either(reached.get(key, (state, NONE))[1], readings)
                    reached[key] = state, merged
            if not reached:
                return self._union(tables), False
            tables = list(reached.values())
        return self._union(tables), True

    def _union(self, tables: list[tuple[Game, Readings]]) -> Readings:
        return functools.reduce(self.sets.either, (readings for _, readings in tables))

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

    def _branches(
        self, stage: Stage, state: Game, readings: Readings, chosen: list[Question]
    ) -> Iterator[tuple[Game | None, Readings]]:
        self.answers.clear()
        self.answers.update({type(one): one for one in (*self.stated, *chosen)})
        try:
            yield stage(state), readings
        except Fault:
            yield None, readings
        except _Asked as asked:
            self.asked.add(asked.question)
            for name, option in self.model.options(asked.question).items():
                if narrower := self.sets.both(readings, self.sets.having(asked.question, name)):
                    yield from self._branches(stage, state, narrower, [*chosen, option])

    def _make(self, action: Action, state: Game) -> Game | None:
        if state.over or action.move not in self.moves_during(state)[1]:
            return None
        with locating_faults():
            is_legal = action.move.guard(state, *action.arguments) > 0
        return self.apply(state, action) if is_legal else None

    def _holds(self, claim: Assertion, state: Game) -> Game | None:
        return state if actual(self, state, claim) == claim.value else None
