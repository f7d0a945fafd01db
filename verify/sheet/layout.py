"""The headings, paragraphs and list items of a text, be it plain, Markdown or HTML.

Layout is guessed. So it decides how a sheet is split and printed, and never whether it changed.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import zip_longest

from verify.sheet.markup import without_inline_marks, without_tags

_MARKER = re.compile(r"(?:[-–—*•◦▪‣●]|(?P<number>\(?(?:\d{1,2}|[a-zA-Z])\)|\d{1,2}\.\)?))\s+(?=\S)")
_HEADING = re.compile(r"(#{1,6})\s+(?=\S)")
_RULED_LINE = re.compile(r"[-=*_|: ]*")
_NEXT_BULLET = re.compile(r"(?<=[.:!?]) [-–•] (?=[A-ZÄÖÜ\"„“])")
_CLOSED = re.compile(r"[.!?:;。！？][\"'“”»«)*_]*$")
_HALF_WORD = re.compile(r"(?<=\S-)\n(?!(?:und|oder|bzw|and|or)\b)")
_NARROWEST, _FULL = 40, 0.75
"""A line was wrapped if, with the next word, it fills this share of the width."""
TITLE_WORDS, LEAD_IN_WORDS, HEADING_WORDS = 10, 8, 3


class Kind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    ITEM = "item"


@dataclass(frozen=True)
class Block:
    kind: Kind
    text: str
    depth: int = 0
    """The level of a heading, or how far an item is indented."""
    number: str = ""
    """Such as `2.` or `b)`."""


def blocks_of(text: str) -> list[Block]:
    joined = _joined(without_tags(text).splitlines())
    found = [one for block in joined for one in _items_within(block) if one.text]
    return [
        _as_heading(one, after, one is found[0]) for one, after in zip_longest(found, found[1:])
    ]


def _joined(lines: list[str]) -> Iterator[Block]:
    """Each with its lines put together again."""
    lengths = sorted(len(line.rstrip()) for line in lines if line.strip())
    width = max([_NARROWEST, *lengths[len(lengths) * 9 // 10 :][:1]])
    block: Block | None = None
    held: list[str] = []
    is_quoted, last_length = False, 0
    for raw in (*lines, ""):
        line = raw.strip()
        if is_quoted := line.startswith(">") and (is_quoted or not block):
            line = line[1:].strip()
        if len(set(cells := line.split("\t"))) == 1:
            line = cells[0]
        indent = len(raw.expandtabs(4)) - len(raw.expandtabs(4).lstrip())
        is_blank = bool(_RULED_LINE.fullmatch(line))
        was_short = last_length + len(line.partition(" ")[0]) < _FULL * width
        last_length = len(raw.rstrip())
        if block and not is_blank and _continues(block, held[-1], line, indent, was_short):
            held.append(line)
            continue
        if block:
            if (
                len(held) == 1
                and re.fullmatch(r"={3,}|-{3,}", line)
                and not _CLOSED.search(held[0])
            ):
                block = replace(block, kind=Kind.HEADING, depth=1 + (line[0] == "-"))
            yield replace(block, text=_HALF_WORD.sub("", "\n".join(held)))
        block = None if is_blank else _started(line, indent)
        held = [block.text] if block else []


def _started(line: str, indent: int) -> Block:
    if heading := _HEADING.match(line):
        return Block(Kind.HEADING, line[heading.end() :].rstrip("# "), len(heading[1]))
    if marker := _MARKER.match(line):
        return Block(Kind.ITEM, line[marker.end() :], indent, marker["number"] or "")
    return Block(Kind.PARAGRAPH, line)


def _continues(block: Block, before: str, line: str, indent: int, was_short: bool) -> bool:
    if block.kind is Kind.HEADING or _HEADING.match(line) or line[0] == "|":
        return False
    if before.count("[") > before.count("]"):  # Within a link.
        return True
    if marker := _MARKER.match(line):
        # Wrapping can put a dash or a number at the start of a line.
        is_sibling = block.kind is Kind.ITEM and bool(block.number) == bool(marker["number"])
        return not (was_short or is_sibling or _CLOSED.search(before))
    if block.kind is Kind.ITEM and indent > block.depth:
        return True
    return not was_short or line[0].islower() or before.endswith((",", "-"))


def _items_within(block: Block) -> Iterator[Block]:
    """Converters run the items of a list together on one line."""
    text, number = without_inline_marks(block.text).strip("| "), block.number
    if block.kind is Kind.ITEM and not number:
        yield from (replace(block, text=one) for one in _NEXT_BULLET.split(text))
        return
    while re.fullmatch(r"[a-y]\)", number):
        following = f"{chr(ord(number[0]) + 1)})"
        first, found, rest = text.partition(f" {following} ")
        if not found:
            break
        yield replace(block, text=first, number=number)
        text, number = rest, following
    yield replace(block, text=text, number=number)


def _as_heading(block: Block, after: Block | None, is_first: bool) -> Block:
    """A short line that is no sentence heads what follows it."""
    is_bullet = block.kind is Kind.ITEM and not block.number
    if block.kind is Kind.HEADING or is_bullet or not after:
        return block
    words, level = len(block.text.split()), 3 if block.number else 2
    if block.text.endswith(":"):
        is_heading = words <= LEAD_IN_WORDS and not re.search(r"\w{4}[.!?] |: ", block.text)
    elif _CLOSED.search(block.text) or re.search(r"[:|]|,$", block.text):
        is_heading = False
    elif is_first and not block.number:
        is_heading, level = words <= TITLE_WORDS, 1
    else:
        is_sibling = block.number and after.number
        leads = after.kind is not Kind.PARAGRAPH or _CLOSED.search(after.text)
        is_heading = bool(leads and not is_sibling) and (
            words <= HEADING_WORDS or block.text.isupper()
        )
    return replace(block, kind=Kind.HEADING, depth=level) if is_heading else block
