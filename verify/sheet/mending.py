"""The whole sheet, with new wordings put in."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from verify.language.sheet import Clause
from verify.model.model import Model
from verify.sheet.layout import Kind
from verify.sheet.markup import PICTURE
from verify.sheet.matching import Match
from verify.sheet.quoting import Mark, Stretch


@dataclass(frozen=True)
class Insertion:
    clause: Clause
    wording: str
    replaces: bool


@dataclass(frozen=True)
class MendedBlock:
    kind: Kind
    depth: int
    """Of a heading from 1, and of an item from 0."""
    number: str
    parts: tuple[Stretch, ...]
    """To be joined by spaces."""


class _Line(NamedTuple):
    kind: Kind
    depth: int
    number: str
    sentences: list[tuple[str, tuple[Clause, ...]]]


def mended(
    model: Model, match: Match | None, insertions: Sequence[Insertion]
) -> tuple[MendedBlock, ...]:
    """Without the real text, the clauses stand for it."""
    lines = list(_of_the_sheet(match) if match else _of_the_clauses(model))
    last = {
        clause: (row, at)
        for row, line in enumerate(lines)
        for at, (_, clauses) in enumerate(line.sentences)
        for clause in clauses
    }
    struck = {one.clause for one in insertions if one.replaces}
    added: dict[tuple[int, int] | None, list[Insertion]] = {}
    for one in sorted(insertions, key=lambda one: not one.replaces):
        added.setdefault(last.get(one.clause), []).append(one)
    blocks, end = [], max((row for row, _ in last.values()), default=len(lines) - 1)
    for row, line in enumerate(lines):
        parts, below = list[Stretch](), list[Stretch]()
        for at, (text, clauses) in enumerate(line.sentences):
            # A sentence stays as long as any clause still needs it.
            is_struck = bool(clauses) and struck.issuperset(clauses)
            parts.append(Stretch(text, Mark.STRUCK if is_struck else Mark.NONE))
            for one in added.get((row, at), ()):
                is_below = line.kind is Kind.HEADING and not one.replaces
                (below if is_below else parts).append(Stretch(one.wording, Mark.ADDED))
        blocks.append(MendedBlock(line.kind, line.depth, line.number, _merged(parts)))
        if row == end:  # What belongs to no sentence follows the last rule.
            below += (Stretch(one.wording, Mark.ADDED) for one in added.get(None, ()))
        if below:
            blocks.append(MendedBlock(Kind.PARAGRAPH, 0, "", _merged(below)))
    return tuple(blocks)


def _merged(parts: Iterable[Stretch]) -> tuple[Stretch, ...]:
    runs = groupby(parts, attrgetter("mark"))
    return tuple(Stretch(" ".join(one.text for one in run), mark) for mark, run in runs)


def _of_the_clauses(model: Model) -> Iterator[_Line]:
    yield _Line(Kind.HEADING, 1, "", [(model.title, ())])
    on_sheet = (clause for clause in model.clauses.values() if not clause.outside)
    for section, clauses in groupby(on_sheet, attrgetter("section")):
        yield _Line(Kind.HEADING, 2, "", [(section, ())])
        yield from (_Line(Kind.ITEM, 0, "", [(one.text, (one,))]) for one in clauses)


def _of_the_sheet(match: Match) -> Iterator[_Line]:
    blocks, held = match.sheet.blocks, _by_block(match)
    shown = [
        at
        for at, (block, _) in enumerate(blocks)
        if at in held or (block.text == PICTURE and at + 1 in held)
    ]
    has_title = bool(shown) and blocks[shown[0]][0].kind is Kind.HEADING
    if not has_title:
        yield _Line(Kind.HEADING, 1, "", [(match.model.title, ())])
    below = [blocks[at][0] for at in shown[has_title:]]
    levels = sorted({block.depth for block in below if block.kind is Kind.HEADING})
    indents: list[int] = []
    for at in shown:
        block, depth = blocks[at][0], 0
        if block.kind is Kind.ITEM:
            indents = [*(one for one in indents if one < block.depth), block.depth]
            depth = len(indents) - 1
        else:
            indents = []
        if block.kind is Kind.HEADING:
            depth = 1 if has_title and at == shown[0] else min(2 + levels.index(block.depth), 6)
        yield _Line(block.kind, depth, block.number, held.get(at, [(block.text, ())]))


def _by_block(match: Match) -> dict[int, list[tuple[str, tuple[Clause, ...]]]]:
    """A passage may run over several blocks, and a block may hold some of another copy."""
    sheet, held = match.sheet, dict[int, list[tuple[str, tuple[Clause, ...]]]]()
    starts = [start for _, start in sheet.blocks]
    for passage, clauses in match.found:
        start, end = sheet.span(passage.tokens)
        for at in range(max(bisect_right(starts, start) - 1, 0), bisect_right(starts, end - 1)):
            block, first = sheet.blocks[at]
            if text := block.text[max(start - first, 0) : end - first].strip():
                held.setdefault(at, []).append((text, clauses))
    return held
