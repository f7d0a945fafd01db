"""A rule sheet as a file gives it: its blocks, sentences and words."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from verify.language.names import one_line, printable
from verify.results.trace_file import read_text
from verify.sheet.layout import HEADING_WORDS, Block, Kind, blocks_of
from verify.sheet.sentences import sentence_spans
from verify.sheet.tokens import Token, fingerprint, tokens_of
from verify.support.errors import VerifyError

MOST_CHARACTERS, MOST_SENTENCES = 500_000, 5_000
SUFFIXES = (".txt", ".md", ".html", ".htm")
FIRST_SECTION = "Start"
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages")
_INVISIBLE = re.compile("\u00ad\\s*|[\u200b\u2060\ufeff]|\x1b\\[[0-9;]*m")
_COMMON = {
    "en": {"the", "and", "of", "to", "is", "each", "a", "you", "if"},
    "de": {"der", "die", "das", "und", "den", "auf", "mit", "ist", "ein", "eine", "wer"},
}
_FEWEST_IN_A_COPY = 3


@dataclass(frozen=True)
class Sentence:
    tokens: range
    section: str
    number: int
    """Within its section. A heading that states no rule has 0."""

    @property
    def place(self) -> str:
        return (
            f"{self.section}, sentence {self.number}" if self.number else f"{self.section}, heading"
        )


class Sheet:
    def __init__(self, text: str, name: str = "the sheet") -> None:
        self.name = name
        lines = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).splitlines()
        cells = ("\t".join(map(printable, line.split("\t"))) for line in lines)
        self.blocks: list[tuple[Block, int]] = []
        """Each with the position of its text."""
        parts, at = [], 0
        for block in blocks_of("\n".join(cells)):
            parts.append(f"{block.number} {block.text}\n")
            self.blocks.append((block, at + len(block.number) + 1))
            at += len(parts[-1])
        self.text = "".join(parts)
        self.tokens = tokens_of(self.text)
        self.sentences = self._sentences()

    def part(self, tokens: range) -> list[Token]:
        return self.tokens[tokens.start : tokens.stop]

    def span(self, tokens: range) -> tuple[int, int]:
        return self.tokens[tokens.start].start, self.tokens[tokens.stop - 1].end

    def words(self, tokens: range) -> str:
        start, end = self.span(tokens)
        return " ".join(self.text[start:end].split())

    def fingerprint(self, tokens: range) -> str:
        return fingerprint(self.part(tokens))

    @cached_property
    def language(self) -> str:
        """`de`, or else `en`."""
        counts = Counter(token.text.lower() for token in self.tokens)
        return max(_COMMON, key=lambda language: sum(counts[word] for word in _COMMON[language]))

    @cached_property
    def one_copy(self) -> list[Sentence]:
        """A sheet that is printed twice on a page, to be cut apart, counts once."""
        prints = [self.fingerprint(one.tokens) for one in self.sentences]
        counts = Counter(prints)
        doubled = [one for one, count in counts.items() if count > 1]
        if len(doubled) < max(_FEWEST_IN_A_COPY, len(counts) * 0.8):
            return self.sentences
        kept, at = [], 0
        while at < len(prints):
            size = _repeat_at(prints, at)
            copy = self.sentences[at : at + (size or 1)]
            kept += copy
            first, at = at, at + len(copy)
            while size and prints[at : at + size] == prints[first : first + size]:
                at += size
        return kept

    def _sentences(self) -> list[Sentence]:
        starts, found = [token.start for token in self.tokens], []
        section, count = FIRST_SECTION, 0
        levels = [block.depth for block, _ in self.blocks[1:] if block.kind is Kind.HEADING]
        for number, (block, at) in enumerate(self.blocks):
            is_heading = block.kind is Kind.HEADING
            # "Lay exactly two cards:" heads a list, and is a rule as well.
            is_rule = block.text.endswith(":") and len(block.text.split()) > HEADING_WORDS
            if is_heading and (number or block.depth >= min(levels, default=2)):  # Not the title.
                section, count = block.text.rstrip(": "), 0
            for start, end in sentence_spans(block.text):
                tokens = range(bisect_left(starts, at + start), bisect_left(starts, at + end))
                if tokens:
                    is_numbered = is_rule or not is_heading or block.text.endswith(".")
                    count += is_numbered
                    found.append(Sentence(tokens, section, count * is_numbered))
        return found


def read_sheet(path: Path) -> Sheet:
    name, fix = one_line(str(path)), "Save it as plain text, Markdown or HTML, in UTF-8."
    if path.suffix.lower() in _DOCUMENTS:
        raise VerifyError(f"{name} is a {path.suffix} file, which cannot be read. {fix}")
    text = read_text(path)
    if text.startswith(("%PDF-", "{\\rtf")) or text.count("\0") * 10 > len(text):
        raise VerifyError(f"{name} is not plain UTF-8 text. {fix}")
    fix = "Leave out what is no rule."
    if len(text) > MOST_CHARACTERS:
        raise VerifyError(
            f"{name} has more than the limit of {MOST_CHARACTERS:,} characters. {fix}"
        )
    sheet = Sheet(text, name)
    if len(sheet.sentences) > MOST_SENTENCES:
        raise VerifyError(f"{name} has more than the limit of {MOST_SENTENCES:,} sentences. {fix}")
    if not sheet.sentences:
        raise VerifyError(f"{name} has no text. Name the file that holds the rules.")
    return sheet


def _repeat_at(prints: Sequence[str], at: int) -> int:
    """The size of the shortest run from here that is repeated right away, or 0."""
    sizes = range(1, (len(prints) - at) // 2 + 1)
    repeats = (
        size
        for size in sizes
        if prints[at + size] == prints[at]
        and prints[at : at + size] == prints[at + size : at + 2 * size]
    )
    return next(repeats, 0)
