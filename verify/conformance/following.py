"""Following one game under many readings at once.

The replay branches only where the rules consult a question, and branches that reach the same table
merge again.
"""

import functools
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import NamedTuple

from verify.conformance.readings import NONE, Readings, ReadingSets
from verify.engines.reference.engine import Engine
from verify.language.faults import Fault
from verify.language.game import Game
from verify.language.sheet import Question
from verify.model.model import Model
from verify.model.setup import Setup
from verify.support.errors import VerifyError

MOST_BRANCHES = 4096
Stage = Callable[[Game], Game | None]
"""Takes a game one move or claim further; None if the state does not allow it."""


class Table(NamedTuple):
    state: Game
    readings: Readings
    """Those that lead to it."""


class _Asked(Exception):
    """The rules consult a question that has no option yet."""

    def __init__(self, question: str) -> None:
        self.question = question


class _Answers(dict[type[Question], Question]):
    def __missing__(self, question: type[Question]) -> Question:
        raise _Asked(question.about().id)


class Follower(Engine):
    """Its states share one table of answers, which is set for each attempt."""

    def __init__(
        self, name: str, model: Model, setup: Setup, sets: ReadingSets, stated: Mapping[str, str]
    ) -> None:
        """The `stated` options hold whatever the readings of a table are."""
        super().__init__(model, setup)
        self.name, self.sets = name, sets
        self.asked: set[str] = set()
        """The other questions that the rules have consulted."""
        self._stated = {model.questions[id]: model.options(id)[one] for id, one in stated.items()}
        self.readings = self._answers = _Answers()

    def blank(self, within: Readings) -> list[Table]:
        return [Table(self.shape.blank(self.setup), within)]

    def advance(self, tables: list[Table], stage: Stage) -> list[Table]:
        reached: dict[Hashable, Table] = {}
        outcomes = (one for table in tables for one in self._branches(stage, *table, {}))
        for count, (state, readings) in enumerate(outcomes, 1):
            if count > MOST_BRANCHES:
                raise VerifyError(
                    f"{self.name} leaves more than {MOST_BRANCHES:,} ways open at once. "
                    "Give the movers and scores too, or fix some questions with --reading."
                )
            if state is not None:
                key = self.key(state) if tables[1:] or readings != tables[0].readings else None
                earlier = reached[key].readings if key in reached else NONE
                reached[key] = Table(state, self.sets.either(earlier, readings))
        return list(reached.values())

    def union(self, tables: list[Table]) -> Readings:
        return functools.reduce(self.sets.either, (table.readings for table in tables))

    def _branches(
        self, stage: Stage, state: Game, readings: Readings, chosen: dict[type[Question], Question]
    ) -> Iterator[tuple[Game | None, Readings]]:
        self._answers.clear()
        self._answers.update(self._stated | chosen)
        try:
            yield stage(state), readings
        except Fault:
            yield None, readings
        except _Asked as asked:
            self.asked.add(asked.question)
            for name, option in self.model.options(asked.question).items():
                if narrower := self.sets.both(readings, self.sets.having(asked.question, name)):
                    yield from self._branches(
                        stage, state, narrower, {**chosen, type(option): option}
                    )
