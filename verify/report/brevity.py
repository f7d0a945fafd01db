"""Keeping the short report within its words."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from verify.report.data import Report
from verify.report.ranking import OPENING

MOST_WORDS = 2000
_MOST_LINES = 20
_FEWEST_NOTES = 3


class Room(NamedTuple):
    """How many of each kind are shown."""

    in_full: int
    in_a_line: int
    notes: int
    numbers: int
    questions_each: int


def shortened(report: Report, write: Callable[[Room], str]) -> str:
    """The fullest text that fits. Words are counted as `wc -w` does, marks and links included."""
    for room in _rooms(report):
        if len((text := write(room)).split()) <= MOST_WORDS:
            break
    return text


def _rooms(report: Report) -> Iterator[Room]:
    """What matters least goes first. Advice that is no longer told in full still gets a line."""
    advice, merged = len(report.advice), (len(one.questions) for one in report.advice)
    counts = (
        max(advice - OPENING, 0),
        len(report.notes),
        len(report.numbers),
        max(merged, default=1),
    )
    room = Room(min(advice, OPENING), *(min(count, _MOST_LINES) for count in counts))
    yield room
    for name, least in (
        ("notes", _FEWEST_NOTES),
        ("questions_each", 3),
        ("in_a_line", 3),
        ("notes", 0),
        ("in_full", 3),
        ("numbers", 0),
        ("questions_each", 1),
        ("in_a_line", 0),
        ("in_full", 0),
        ("in_a_line", 0),
    ):
        while (count := getattr(room, name)) > least:
            room = room._replace(in_a_line=room.in_a_line + (name == "in_full"))
            yield (room := room._replace(**{name: count - 1}))
