"""A witness in plain words: the last steps, the table, and what happens under each option."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from verify.language.game import Game
from verify.language.moves import MoveKind
from verify.model.model import Model
from verify.reference.narration import describe, listed, story
from verify.reference.replay import Replay, replay
from verify.reference.view import Area, view
from verify.results.trace import Trace

LAST_STEPS = 5
_MOST_LISTED = 10
_MOST_MOVES_NAMED = 3
_ONLOOKER = -1


@dataclass(frozen=True)
class Line:
    step: int
    text: str


@dataclass(frozen=True)
class Spot:
    """A place on the table, and what is there."""

    label: str
    text: str


@dataclass(frozen=True)
class Branch:
    """What the last step leads to under one option."""

    reading: str
    happens: str
    table: tuple[Spot, ...]
    """The places that differ from the other branch."""
    then: str
    """How the moves that can follow differ."""


@dataclass(frozen=True)
class Tale:
    setting: str
    steps: int
    lead_up: tuple[Line, ...]
    """The last steps; of a parting, those before the one that the branches tell."""
    table: tuple[Spot, ...]
    """As it stands after `lead_up`."""
    branches: tuple[Branch, ...] = ()


def both_ways(model: Model, trace: Trace, question: str, baseline: str) -> list[Replay]:
    """A witness replayed under the option that it is compared with, and under its own."""
    other = replace(trace, setup=trace.setup.reading(question, baseline))
    return [replay(model, other), replay(model, trace)]


def tell_parting(runs: Sequence[Replay], question: str) -> Tale:
    """`runs` are the same moves under two options, which part with the last."""
    first, last = runs[0], len(runs[0].trace.steps)
    shared = [Line(*line) for line in story(first) if line[0] < last]
    branches = (_branch(one, other, question) for one, other in (runs, runs[::-1]))
    table = _table(first, first.states[last - 1]) if last else ()
    setting = setting_of(first, but=question)
    return Tale(setting, last, tuple(shared[-LAST_STEPS:]), table, tuple(branches))


def tell_game(run: Replay) -> Tale:
    lines = [Line(*line) for line in story(run)]
    table = _table(run, run.states[-1]) if run.states else ()
    return Tale(setting_of(run), len(run.actions), tuple(lines[-LAST_STEPS:]), table)


def setting_of(run: Replay, but: str = "") -> str:
    """The player count, and whatever else is not as usual."""
    model, setup = run.engine.model, run.engine.setup
    parts = [f"{setup.players} player{'s' * (setup.players > 1)}"]
    if variant := model.variant_of(setup):
        parts.append(f"scaled down ({variant})")
    parts += [
        f"{name} = {', '.join(map(str, setup.unknowns[name]))}"
        for name, allowed in run.engine.shape.unknowns.items()
        if setup.unknowns[name] != allowed.default
    ]
    parts += [
        f"{question} read as {option}"
        for question, option in setup.readings.items()
        if question != but and option != model.baseline[question]
    ]
    return "; ".join(parts)


def is_heap(area: Area) -> bool:
    """Whether it is shown by its size alone: nobody's, and with too many different cards."""
    return area.owner is None and len(area.cards or ()) > _MOST_LISTED


def _table(run: Replay, state: Game) -> tuple[Spot, ...]:
    areas = (area for line in view(run.engine.shape, state).lines for area in line)
    return tuple(Spot(area.label, _brief(area)) for area in areas if area.cards != ())


def _brief(area: Area) -> str:
    return f"{_counts(area).total()} cards" if is_heap(area) else str(area)


def _branch(run: Replay, other: Replay, question: str) -> Branch:
    happens = _last_words(run)
    reading = run.engine.setup.readings[question]
    if run.fault or other.fault or run.states[-1].stopped() or other.states[-1].stopped():
        return Branch(reading, happens, (), "" if run.fault else _then(_next_moves(run), {}))
    ours, theirs = (view(one.engine.shape, one.states[-1]) for one in (run, other))
    table = tuple(_differences(sum(ours.lines, ()), sum(theirs.lines, ())))
    moves, other_moves = _next_moves(run), _next_moves(other)
    if not table and moves.keys() == other_moves.keys() and happens == _last_words(other):
        # The fields off the table are bookkeeping, and told only if nothing else shows the parting.
        table = tuple(_differences(ours.status, theirs.status))
    then = _then(moves, other_moves)
    if not then and not table and moves and _chances(run) != _chances(other):
        then = "The chances of what comes next differ."
    return Branch(reading, happens, table, then)


def _last_words(run: Replay) -> str:
    return " ".join(text for step, text in story(run) if step >= len(run.trace.steps))


def _differences(ours: Sequence[Area], theirs: Sequence[Area]) -> Iterator[Spot]:
    for area, other in zip(ours, theirs, strict=True):
        if area == other:
            continue
        text = _brief(area)
        if text != str(area) and 0 < (more := _counts(area) - _counts(other)).total() <= 4:
            text += f", with {listed(more.elements())}"
        yield Spot(area.label, text)


def _counts(area: Area) -> Counter[str]:
    return Counter(card.name for card in area.cards or () for _ in range(card.copies))


def _chances(run: Replay) -> list[tuple[int, int]]:
    return [(action.number, weight) for action, weight in run.engine.legal(run.states[-1])]


def _next_moves(run: Replay) -> dict[str, None]:
    """In words. A secret that only chance picks is left out, so that its outcomes are one move."""
    state, moves = run.states[-1], {}
    for action, _ in run.engine.legal(state):
        seat = _ONLOOKER if action.move.kind is MoveKind.CHANCE else None
        moves[describe(run.engine, state, action, seat)] = None
    return moves


def _then(ours: dict[str, None], theirs: dict[str, None]) -> str:
    only_here = [move for move in ours if move not in theirs]
    only_there = [move for move in theirs if move not in ours]
    if only_here:
        return f"{'Next' if len(only_here) == len(ours) else 'Also possible next'}{_any(only_here)}"
    return f"Not possible next{_any(only_there)}" if ours and only_there else ""


def _any(moves: Sequence[str]) -> str:
    if len(moves) > _MOST_MOVES_NAMED:
        return f", for example: {moves[0]}"
    return f": {' Or: '.join(moves)}"
