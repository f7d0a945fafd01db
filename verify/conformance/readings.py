"""Sets of readings as decision diagrams, since twenty questions have a million or more."""

import functools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from verify.model.model import Model

Readings: TypeAlias = int
"""A set of readings: the number of its node. Equal sets have equal numbers, and none is false."""
NONE, ALL = 0, 1


class _Node(NamedTuple):
    level: int
    """The position of the question that it asks."""
    children: tuple[Readings, ...]


class ReadingSets:
    """Makes and combines the sets of one game's readings."""

    def __init__(self, options: Mapping[str, Sequence[str]]) -> None:
        self.options = options
        self._questions = list(options)
        self._nodes = [_Node(len(options), ())] * 2
        self._numbers: dict[_Node, Readings] = {}
        self._combine = functools.cache(self._combined)
        self.count = functools.cache(self._count)

    @classmethod
    def of(cls, model: Model) -> "ReadingSets":
        return cls({name: list(model.options(name)) for name in model.questions})

    def having(self, question: str, option: str) -> Readings:
        children = tuple(ALL if one == option else NONE for one in self.options[question])
        return self._node(self._questions.index(question), children)

    def agreeing(self, options: Mapping[str, str]) -> Readings:
        return functools.reduce(self.both, (self.having(*one) for one in options.items()), ALL)

    def both(self, a: Readings, b: Readings) -> Readings:
        return self._combine(a, b, NONE)

    def either(self, a: Readings, b: Readings) -> Readings:
        return self._combine(a, b, ALL)

    def open_options(self, readings: Readings) -> dict[str, list[str]]:
        """The options of each question that some reading of the set picks."""
        return {
            question: [one for one in options if self.both(readings, self.having(question, one))]
            for question, options in self.options.items()
        }

    def is_product(self, readings: Readings) -> bool:
        """Whether every combination of the open options is in the set."""
        return self.count(readings) == math.prod(map(len, self.open_options(readings).values()))

    def cases(self, readings: Readings) -> Iterator[dict[str, str]]:
        """The set in disjoint parts, baseline options first. What a part leaves out is free."""
        if readings == ALL:
            yield {}
        elif readings:
            level, children = self._nodes[readings]
            question = self._questions[level]
            for option, child in zip(self.options[question], children, strict=True):
                for case in self.cases(child):
                    yield {question: option, **case}

    def _node(self, level: int, children: tuple[Readings, ...]) -> Readings:
        if len(set(children)) == 1:
            return children[0]
        if (node := _Node(level, children)) not in self._numbers:
            self._numbers[node] = len(self._nodes)
            self._nodes.append(node)
        return self._numbers[node]

    def _combined(self, a: Readings, b: Readings, absorbing: Readings) -> Readings:
        if absorbing in (a, b):
            return absorbing
        if a == b or min(a, b) <= ALL:
            return max(a, b)
        level = min(self._nodes[a].level, self._nodes[b].level)
        pairs = zip(self._split(a, level), self._split(b, level), strict=True)
        return self._node(level, tuple(self._combine(x, y, absorbing) for x, y in pairs))

    def _split(self, readings: Readings, level: int) -> tuple[Readings, ...]:
        if self._nodes[readings].level == level:
            return self._nodes[readings].children
        return (readings,) * len(self.options[self._questions[level]])

    def _count(self, readings: Readings, level: int = 0) -> int:
        if level == len(self._questions):
            return readings
        return sum(self.count(child, level + 1) for child in self._split(readings, level))
