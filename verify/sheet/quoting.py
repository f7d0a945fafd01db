"""Finding the doubtful words in a sentence."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from verify.sheet.tokens import tokens_of


class Mark(StrEnum):
    NONE = ""
    DOUBTFUL = "doubtful"
    ADDED = "added"
    STRUCK = "struck"


@dataclass(frozen=True)
class Stretch:
    """Some words of a text, with the space before and after them unless they are marked."""

    text: str
    mark: Mark = Mark.NONE


def spans_of(quote: str, text: str) -> list[tuple[int, int]]:
    """Where the parts of a quote stand, between which it has `…`. Empty unless all are there."""
    tokens, at, spans = tokens_of(text), 0, []
    words = [token.text.casefold() for token in tokens]
    for part in re.split(r"…|\.\.\.", unicodedata.normalize("NFC", quote)):
        if wanted := [token.text.casefold() for token in tokens_of(part)]:
            starts = (n for n in range(at, len(words)) if words[n : n + len(wanted)] == wanted)
            if (first := next(starts, None)) is None:
                return []
            at = first + len(wanted)
            spans.append((tokens[first].start, tokens[at - 1].end))
    return spans


def marked(text: str, quotes: Iterable[str]) -> tuple[Stretch, ...]:
    spans: list[tuple[int, int]] = []
    for start, end in sorted(span for quote in quotes for span in spans_of(quote, text)):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(spans[-1][1], end)
        else:
            spans.append((start, end))
    parts, at = [], 0
    for start, end in spans:
        parts += [Stretch(text[at:start]), Stretch(text[start:end], Mark.DOUBTFUL)]
        at = end
    return tuple(part for part in (*parts, Stretch(text[at:])) if part.text)
