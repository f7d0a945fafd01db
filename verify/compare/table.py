"""The table of a witness, face up: with the scores, and with what belongs together in groups."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from verify.language.faults import Fault
from verify.language.game import Game
from verify.reference.engine import Engine
from verify.reference.narration import listed
from verify.reference.view import Area, View, view

_MOST_LISTED = 12
_MOST_NAMED = 4


@dataclass(frozen=True)
class Spot:
    """A place on the table, and what is there."""

    label: str
    text: str


def table_of(engine: Engine, state: Game) -> View:
    shown = view(engine.shape, state)
    try:
        scores = [str(score) for score in engine.scores(state)]
    except Fault:
        scores = ["none"] * engine.setup.players
    line = (Area("", f"score, seat {seat}", seat, text=text) for seat, text in enumerate(scores))
    return View((*shown.lines, tuple(line)), shown.status)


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


def is_heap(area: Area) -> bool:
    """Whether it is shown by its size alone: nobody's, and with too many different cards."""
    return area.owner is None and len(area.cards or ()) > _MOST_LISTED


def spots(table: View) -> Iterator[Spot]:
    """In words, without what is empty."""
    *lines, scores = table.lines
    for line in lines:
        for name, members in groups(line):
            filled = [(label, _brief(line[at])) for label, at in members if _is_filled(line[at])]
            if name and filled:
                yield Spot(name, "; ".join(f"{label} {text}" for label, text in filled))
            elif filled:
                yield Spot(*filled[0])
    if any(area.text != "0" for area in scores):
        yield Spot("scores", listed(area.text for area in scores))


def differences(ours: Sequence[Area], theirs: Sequence[Area]) -> Iterator[Spot]:
    """What is in each of our areas that differs from theirs."""
    for area, other in zip(ours, theirs, strict=True):
        if area != other:
            more = _counts(area) - _counts(other)
            is_named = is_heap(area) and 0 < more.total() <= _MOST_NAMED
            yield Spot(area.label, _brief(area) + f", with {listed(more.elements())}" * is_named)


def _is_filled(area: Area) -> bool:
    return area.cards != () and area.text != "none"


def _brief(area: Area) -> str:
    return f"{_counts(area).total()} cards" if is_heap(area) else str(area)


def _counts(area: Area) -> Counter[str]:
    return Counter(card.name for card in area.cards or () for _ in range(card.copies))
