"""The table of a witness, face up: with the scores, and with what belongs together in groups."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from verify.engines.reference.engine import Engine
from verify.engines.reference.narration import listed
from verify.engines.reference.view import Area, View, view
from verify.language.faults import Fault
from verify.language.game import Game

_MOST_LISTED = 12
_MOST_NAMED = 4
_SCORE = "(score)"


@dataclass(frozen=True)
class TablePart:
    """A place on the table, and what is there."""

    label: str
    text: str


def table_of(engine: Engine, state: Game) -> View:
    """Lines that follow each other and hold only the seats' own things become one."""
    shown = view(engine.shape, state)
    try:
        scores = [str(score) for score in engine.scores(state)]
    except Fault:
        scores = ["none"] * engine.setup.players
    last = tuple(Area(_SCORE, f"score, seat {n}", n, text=text) for n, text in enumerate(scores))
    lines: list[tuple[Area, ...]] = []
    for are_owned, run in groupby((*shown.lines, last), _is_owned):
        own = list(run)
        lines += [sum(own, ())] if are_owned else own
    return View(tuple(lines), shown.status)


def groups(line: Sequence[Area]) -> list[tuple[str, list[tuple[str, int]]]]:
    """Each record and each seat of a line, with a short label and the position of its areas.

    An area that belongs to neither is a group of its own, with no name.
    """
    owned = Counter(area.owner for area in line)
    found: dict[object, tuple[str, list[tuple[str, int]]]] = {}
    for at, area in enumerate(line):
        name, _, label = area.label.rpartition(": ")
        if not name and area.owner is not None and owned[area.owner] > 1:
            name, label = f"seat {area.owner}", label.replace(f", seat {area.owner}", "")
        found.setdefault(name or at, (name, []))[1].append((label, at))
    return list(found.values())


def is_shown_by_size(area: Area) -> bool:
    """Whether it is shown by its size alone: nobody's, and with too many cards."""
    return area.owner is None and _counts(area).total() > _MOST_LISTED


def table_parts(table: View, start: View) -> Iterator[TablePart]:
    """In words. What is empty is left out, unless it held cards at the start of the game."""
    for line, first in zip(table.lines, start.lines, strict=True):
        for name, members in groups(line):
            told = [
                (label, _brief(line[at]))
                for label, at in members
                if _is_filled(line[at]) or first[at].cards
            ]
            if name and told:
                yield TablePart(name, ", ".join(f"{label} ({text})" for label, text in told))
            elif told:
                yield TablePart(*told[0])


def differences(ours: Sequence[Area], theirs: Sequence[Area]) -> Iterator[TablePart]:
    """What is in each of our areas that differs from theirs."""
    for area, other in zip(ours, theirs, strict=True):
        if area != other:
            more = _counts(area) - _counts(other)
            is_named = is_shown_by_size(area) and 0 < more.total() <= _MOST_NAMED
            yield TablePart(
                area.label, _brief(area) + f", with {listed(more.elements())}" * is_named
            )


def _is_filled(area: Area) -> bool:
    return area.cards != () and area.text != ("0" if area.field == _SCORE else "none")


def _is_owned(line: Sequence[Area]) -> bool:
    return all(area.owner is not None for area in line)


def _brief(area: Area) -> str:
    return f"{_counts(area).total()} cards" if is_shown_by_size(area) else str(area)


def _counts(area: Area) -> Counter[str]:
    return Counter(card.name for card in area.cards or () for _ in range(card.copies))
