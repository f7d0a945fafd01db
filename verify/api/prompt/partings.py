"""What the other options of a question would do in a step, in words."""

from collections.abc import Iterator
from dataclasses import dataclass

from verify.engines.reference.divergence import (
    Difference,
    DivergenceWatch,
    StepResult,
    alternatives,
    difference,
)
from verify.engines.reference.engine import Engine, Event
from verify.engines.reference.narration import listed, narrate, sentence
from verify.engines.reference.view import view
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


def partings(engine: Engine, before: Game | None, action: Action | None) -> Iterator[Parting]:
    """The options under which this step, or with none the set-up, would lead elsewhere."""
    watch = DivergenceWatch(engine, alternatives(engine.model, engine.setup))
    engines = dict(watch.waiting)
    played, parted = watch.step(before and watch.engine.adopt(before), action)
    for option, other in parted.items():
        told = ""
        if not (played.fault or other.fault):
            usual = _narration(engine, before, action)
            lines = [one for one in _narration(engines[option], before, action) if one not in usual]
            told = " ".join(lines[:_MOST_LISTED])
        chosen = engine.model.options(option.question)[option.option]
        yield Parting(chosen, _in_words(engine, played, other, told))


def _narration(engine: Engine, before: Game | None, action: Action | None) -> list[str]:
    events: list[Event] = []
    if before and action:
        engine.apply(engine.adopt(before), action, events.append)
    else:
        engine.start(events.append)
    return narrate(engine, events)


def _in_words(engine: Engine, played: StepResult, other: StepResult, told: str) -> str:
    """`told` is what only the other option narrates."""
    if other.fault:
        return f"The game would break down: {other.fault}."
    if not (played.state and other.state):
        return "The game would not break down."
    if other.state.stopped():
        return "The game would stop here."
    match difference(engine, played, other):
        case Difference.MOVER:
            return sentence(f"seat {other.mover} would move next, not seat {played.mover}")
        case Difference.CHANCES:
            return _other_chances(played, other)
    if told:
        return f"Instead: {told}"
    table = _other_table(engine, played.state, other.state)
    return table or _other_moves(played, other) or "The scores or the outcome would differ."


def _other_table(engine: Engine, played: Game, other: Game) -> str:
    usual = {area.label: str(area) for area in view(engine.shape, played).areas}
    changed = [
        f"{area.label}: {area if len(str(area)) < _MOST_LETTERS else 'other cards'}"
        for area in view(engine.shape, other).areas
        if usual[area.label] != str(area)
    ]
    told = "; ".join(sorted(changed, key=len)[:_MOST_LISTED])
    return told and f"The table would have {told}."


def _other_moves(played: StepResult, other: StepResult) -> str:
    parts = []
    for these, those, verdict in ((other, played, "legal too"), (played, other, "illegal")):
        shared = set(those.actions)
        if moves := [f"'{Step.of(action)}'" for action in these.actions if action not in shared]:
            parts.append(f"{listed(_first(moves))} would be {verdict}.")
    return " ".join(parts)


def _other_chances(played: StepResult, other: StepResult) -> str:
    usual = played.chances
    changed = [
        f"{chance} for '{Step.of(action)}', not {usual[action]}"
        for action, chance in other.chances.items()
        if chance != usual[action]
    ]
    return f"The chances would be {'; '.join(_first(changed))}."


def _first(items: list[str]) -> list[str]:
    more = len(items) - _MOST_LISTED
    return items[:_MOST_LISTED] + [f"{more} more"] * (more > 0)
