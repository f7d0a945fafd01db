"""Moves and games in plain words."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, zip_longest

from verify.compiler.ir.observations import FaceDown, Notice, face_down
from verify.engines.reference.engine import Engine, Event, locating_faults
from verify.engines.reference.replay import Replay
from verify.engines.reference.visibility import notice
from verify.language.faults import Fault
from verify.language.game import Game, Revelation
from verify.language.names import words
from verify.language.sheet import Clause, Ending
from verify.model.actions import Action, Parameter
from verify.model.members import BLANK
from verify.model.reveals import reveal_text
from verify.model.structure import Cell
from verify.support.errors import ModelError


def describe(engine: Engine, state: Game, action: Action, seat: int | None = None) -> str:
    """A move that is about to be made, as one seat sees it; with no seat, secrets and all."""
    move = action.move
    actor = engine.actor(state, move)
    blanks = {"actor": "chance" if actor is None else f"seat {actor}"}
    sees_all = notice(engine, state, action, seat) is Notice.ALL
    for parameter, value in zip(engine.shape.parameters[move], action.arguments, strict=True):
        is_seen = sees_all or not parameter.secret
        blanks[parameter.name] = _argument(parameter, value) if is_seen else _back(parameter, value)

    def fill(match: re.Match[str]) -> str:
        if match[1] in blanks:
            return blanks[match[1]]
        field = engine.shape.structure.fields.get(match[1])
        try:
            with locating_faults():
                value = getattr(state, match[1])
        except Fault as fault:
            reason = f"the docstring names {match[0]}, which fails before the move: {fault}"
            raise ModelError(move.where, reason, "narrate it with self.tell(…) instead.") from fault
        return f"seat {value}" if isinstance(field, Cell) and field.sort.is_seat else words(value)

    return sentence(BLANK.sub(fill, move.wording or f"{{actor}}: {move.id}"))


def narrate(engine: Engine, events: Iterable[Event], seat: int | None = None) -> list[str]:
    """The sentences of some steps. An automatic one with no docstring says only what it tells.

    With no seat all cards are face up, so what is revealed goes without saying.
    """
    sentences = []
    for before, action, after, journal, _ in events:
        if before and action and action.move.wording and notice(engine, before, action, seat):
            sentences.append(describe(engine, before, action, seat))
        sentences += (_learnt(one) for one in journal.revealed if seat in one.seats)
        sentences += map(sentence, journal.told)
        if after.over:
            sentences.append(outcome(engine, after))
    return sentences


def outcome(engine: Engine, state: Game) -> str:
    reached = state._outcome
    assert reached is not None
    if not isinstance(reached, Ending):
        return f"The game stops, because the rules do not say: {reached.about().text}"
    winners = engine.winners(state)
    if reached.result:
        result = reached.result.value
    elif len(winners) > 1:
        result = f"Seats {listed(map(str, winners))} share the win"
    else:
        result = f"Seat {winners[0]} wins" if winners else "Nobody wins"
    scores = listed(map(str, engine.scores(state)))
    if engine.shape.players == 1 and reached.result:
        result = f"The game is {reached.result.name.lower()}"
        return f"{sentence(reached.text)} {result}; the score is {scores}."
    return f"{sentence(reached.text)} {result}; the scores are {scores}."


def step_numbers(engine: Engine, steps: Iterable[Sequence[Event]], seat: int | None) -> list[int]:
    """The number of each step as a seat counts them: without those that it does not notice."""
    firsts = (events[0] for events in steps if events)
    noticed = (
        bool(before and action and notice(engine, before, action, seat))
        for before, action, *_ in firsts
    )
    return list(accumulate(map(int, noticed)))


def story(run: Replay, seat: int | None = None) -> list[tuple[int, str]]:
    """A replayed game as (step, text), with the fault or the illegal step that cut it short."""
    told = [(n, " ".join(narrate(run.engine, events, seat))) for n, events in enumerate(run.events)]
    last = len(run.actions)
    if run.fault:
        told.append((last, f"The game breaks down: {run.fault}."))
    elif run.refusal:
        step = f"'{run.trace.steps[last]}' is illegal: " if last < len(run.trace.steps) else ""
        told.append((last + bool(step), sentence(f"{step}{run.refusal.reason}")))
    elif run.trace.loop_start is not None:
        again = f"The table is as it was after step {run.trace.loop_start}"
        told[-1] = last, f"{told[-1][1]} {again}, so this can repeat for ever.".lstrip()
    return [(number, text) for number, text in told if text]


def citation(clause: Clause) -> str:
    return f"{clause.id} ({clause.place}): {clause.text}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def listed(items: Iterable[str]) -> str:
    *most, last = list(items) or ["none"]
    return f"{', '.join(most)} and {last}" if most else last


def _argument(parameter: Parameter, value: object) -> str:
    if isinstance(value, frozenset):
        return listed(map(str, sorted(value)))
    return f"seat {value}" if parameter.sort.is_seat and value is not None else words(value)


def _back(parameter: Parameter, value: object) -> str:
    back = face_down(parameter, value)
    return f"a {back}" if isinstance(back, FaceDown) else "(secret)"


def _learnt(revelation: Revelation) -> str:
    text = reveal_text(revelation.namespace, revelation.file, revelation.line)
    if text.about and revelation.values:
        return f"Revealed, {text.about}: {'; '.join(map(in_words, revelation.values))}."
    names = text.values
    values = zip_longest(names[: len(revelation.values)], map(in_words, revelation.values))
    return f"Revealed: {'; '.join(f'{name} = {it}' if name else it for name, it in values)}."


def in_words(value: object) -> str:
    """Of a value, or of a zone or an array as a view or a reveal gives it."""
    if isinstance(value, tuple | frozenset):
        items = value if isinstance(value, tuple) else sorted(value)
        return f"[{', '.join(map(in_words, items))}]"
    return words(value)
