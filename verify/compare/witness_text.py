"""A witness in plain words: the last steps, the table, and what happens under each option."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from operator import eq

from verify.compare.table import TablePart, differences, table_of, table_parts
from verify.compare.wording import counted
from verify.engines.reference.divergence import Difference, difference, take_step
from verify.engines.reference.narration import describe, narrate, story
from verify.engines.reference.replay import Replay, replay
from verify.language.moves import MoveKind
from verify.model.model import Model
from verify.results.trace import Trace

LAST_STEPS = 5
_MOST_MOVES_NAMED = 2
_MOST_PARTS = 8
"""Where more places differ, the sentences say it better."""
_ONLOOKER = -1


@dataclass(frozen=True)
class Line:
    step: int
    text: str


@dataclass(frozen=True)
class Branch:
    """What the last step leads to under one option."""

    reading: str
    happens: str
    table: tuple[TablePart, ...]
    """The places that differ from the other branch."""
    then: str
    """How the moves that can follow differ."""


@dataclass(frozen=True)
class WitnessText:
    setting: str
    steps: int
    lead_up: tuple[Line, ...]
    """The last steps; of a parting, those before the very last."""
    table: tuple[TablePart, ...]
    """As it stands after `lead_up`."""
    in_both: str = ""
    """How the last step of a parting begins, whichever option is played."""
    branches: tuple[Branch, ...] = ()


def replay_both(model: Model, trace: Trace, question: str, baseline: str) -> list[Replay]:
    """A witness replayed under the option that it is compared with, and under its own."""
    other = replace(trace, setup=trace.setup.reading(question, baseline))
    return [replay(model, other), replay(model, trace)]


def divergence_text(model: Model, trace: Trace, question: str, baseline: str) -> WitnessText:
    """The trace's own option parts from the baseline with its last step."""
    runs = replay_both(model, trace, question, baseline)
    first, last = runs[0], len(runs[0].trace.steps)
    shared = [Line(*line) for line in told_by_step(first).items() if line[0] < last]
    ours, theirs = map(_last_words, runs)
    alike = [one for one, _ in takewhile(lambda pair: eq(*pair), zip(ours, theirs, strict=False))]
    branches = tuple(_branch(one, other, question, len(alike)) for one, other in (runs, runs[::-1]))
    table = _table(first, last - 1) if last else ()
    setting = setting_of(first, but=question)
    return WitnessText(setting, last, tuple(shared[-LAST_STEPS:]), table, " ".join(alike), branches)


def game_text(run: Replay) -> WitnessText:
    lines = [Line(*line) for line in told_by_step(run).items()]
    table = _table(run, -1) if run.states else ()
    return WitnessText(setting_of(run), len(run.actions), tuple(lines[-LAST_STEPS:]), table)


def told_by_step(run: Replay) -> dict[int, str]:
    told: dict[int, str] = {}
    for step, text in story(run):
        told[step] = f"{told.get(step, '')} {text}".strip()
    return told


def setting_of(run: Replay, but: str = "") -> str:
    """The player count, and whatever else is not as usual."""
    model, setup = run.engine.model, run.engine.setup
    parts = [counted(setup.players, "player")]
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


def _table(run: Replay, step: int) -> tuple[TablePart, ...]:
    return tuple(table_parts(*(table_of(run.engine, run.states[at]) for at in (step, 0))))


def _branch(run: Replay, other: Replay, question: str, told: int) -> Branch:
    """`told` sentences of the last step are the same in both runs."""
    happens = " ".join(_last_words(run)[told:])
    reading = run.engine.setup.readings[question]
    if any(one.fault or one.states[-1].stopped() for one in (run, other)):
        return Branch(reading, happens, (), "" if run.fault else _then(_next_moves(run), {}))
    ours, theirs = (table_of(one.engine, one.states[-1]) for one in (run, other))
    table = tuple(differences(sum(ours.lines, ()), sum(theirs.lines, ())))
    moves, other_moves = _next_moves(run), _next_moves(other)
    if not table and moves.keys() == other_moves.keys() and _last_words(run) == _last_words(other):
        # The fields off the table are bookkeeping, and told only if nothing else shows the parting.
        table = tuple(differences(ours.status, theirs.status))
    if len(table) > _MOST_PARTS and _last_words(run) != _last_words(other):
        table = ()
    then = _then(moves, other_moves)
    here, there = (take_step(one.engine, one.states[-1], None) for one in (run, other))
    if not then and (kind := difference(run.engine, here, there)) is Difference.MOVER:
        then = f"Seat {here.mover} moves next."
    elif not then and kind is Difference.CHANCES:
        weights = (str(choice.weight) for choice in here.choices)
        then = f"The odds of what comes next are {' : '.join(weights)}."
    return Branch(reading, happens, table, then)


def _last_words(run: Replay) -> list[str]:
    sentences = narrate(run.engine, run.events[-1])
    if run.fault:
        sentences.append(f"The game breaks down: {run.fault}.")
    elif run.states[-1].stopped():
        sentences[-1] = "Here the game stops: no rule says how to go on."
    return [part for one in sentences for part in re.split(r"(?<=\.) ", one)]


def _next_moves(run: Replay) -> dict[str, None]:
    """In words. A secret that only chance picks is left out, so that its outcomes are one move."""
    state = run.states[-1]
    return dict.fromkeys(
        describe(run.engine, state, one, _ONLOOKER if one.move.kind is MoveKind.CHANCE else None)
        for one, _ in run.engine.legal(state)
    )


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
