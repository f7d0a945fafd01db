"""Whether a question arises in a step, and what its other options would do there."""

import copy
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from verify.engines.reference.engine import Engine, Event
from verify.engines.reference.narration import listed, narrate
from verify.engines.reference.replay import why_not
from verify.engines.reference.view import view
from verify.language.faults import Fault
from verify.language.game import Game
from verify.language.sheet import Question
from verify.model.actions import Action
from verify.results.trace import Step

_MOST_LISTED = 4
_MOST_LETTERS = 60


@dataclass(frozen=True)
class Parting:
    option: Question
    """The option that is not being played."""
    difference: str


class _Result(NamedTuple):
    table: dict[str, str]
    moves: list[str]
    outcome: object
    told: list[str]
    has_stopped: bool


class _Watched(dict[type[Question], Question]):
    """Readings that note which questions are consulted, by guards too."""

    def __init__(self, readings: Mapping[type[Question], Question]) -> None:
        super().__init__(readings)
        self.consulted: set[type[Question]] = set()

    def __getitem__(self, question: type[Question]) -> Question:
        self.consulted.add(question)
        return super().__getitem__(question)


def partings(engine: Engine, before: Game | None, action: Action | None) -> Iterator[Parting]:
    """The options under which this step, or with none the set-up, would lead elsewhere."""
    readings = engine.shape.blank(engine.setup)._readings
    watched = _Watched(readings)
    played = _result(engine, before and _reading(before, watched), action)
    for name, question in engine.model.questions.items():
        if before and question not in watched.consulted:
            continue
        for option in question:
            if option is readings[question]:
                continue
            other = Engine(engine.model, engine.setup.reading(name, option.id))
            twin = before and _reading(before, {**readings, question: option})
            try:
                # If the move is illegal under the option, the two parted a step earlier.
                if twin and action and why_not(other, twin, action):
                    continue
                difference = _difference(played, _result(other, twin, action))
            except Fault as fault:
                difference = f"The game would break down: {fault}."
            if difference:
                yield Parting(option, difference)


def _reading(state: Game, readings: Mapping[type[Question], Question]) -> Game:
    twin = copy.copy(state)
    vars(twin)["_readings"] = readings
    return twin


def _result(engine: Engine, before: Game | None, action: Action | None) -> _Result:
    events: list[Event] = []
    see = events.append
    after = engine.apply(before, action, see) if before and action else engine.start(see)
    return _Result(
        {area.label: str(area) for area in view(engine.shape, after).areas},
        [str(Step.of(choice.action)) for choice in engine.legal(after)],
        (engine.ending(after), engine.scores(after), engine.winners(after)),
        narrate(engine, events),
        after.stopped(),
    )


def _difference(played: _Result, other: _Result) -> str:
    if played[:3] == other[:3]:
        return ""
    if other.has_stopped:
        return "The game would stop here."
    if told := [line for line in other.told if line not in played.told]:
        return f"Instead: {' '.join(told[:_MOST_LISTED])}"
    if played.table != other.table:
        changed = [
            f"{label}: {content if len(content) < _MOST_LETTERS else 'other cards'}"
            for label, content in other.table.items()
            if played.table[label] != content
        ]
        return f"The table would have {'; '.join(sorted(changed, key=len)[:_MOST_LISTED])}."
    parts = []
    for these, those, verdict in ((other, played, "legal too"), (played, other, "illegal")):
        if moves := [f"'{move}'" for move in these.moves if move not in those.moves]:
            more = [f"{len(moves) - _MOST_LISTED} more"] if moves[_MOST_LISTED:] else []
            parts.append(f"{listed(moves[:_MOST_LISTED] + more)} would be {verdict}.")
    return " ".join(parts) or "The scores or the outcome would differ."
