"""A sheet's sentences as the clauses of a model, word for word."""

import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from verify.sheet.hints import hints_in
from verify.sheet.text import Sheet

_WIDTH, _NAME_WORDS, _NAME_LETTERS = 100, 2, 24
_GERMAN = str.maketrans({"Ä": "AE", "Ö": "OE", "Ü": "UE"})


@dataclass(frozen=True)
class Draft:
    clauses: str
    """The members of the class of clauses."""
    rule_text: str
    """The entries of `rule_text`."""
    clause_count: int
    hint_count: int


def draft_of(sheet: Sheet) -> Draft:
    sentences = sheet.one_copy
    texts = [sheet.words(one.tokens) for one in sentences]
    hints: dict[int, list[str]] = {}
    for hint in hints_in(texts, sheet.language):
        if sentences[hint.sentence].number:
            hints.setdefault(hint.sentence, []).append(f"Hint, “{hint.words}”: {hint.ask}")
    clauses, entries, used = list[str](), list[str](), Counter[str]()
    for at, (sentence, text) in enumerate(zip(sentences, texts, strict=True)):
        if not sentence.number:
            entries.append("\n".join(f"    {one}" for one in _literals(text, _WIDTH - 5)) + ",")
            continue
        used[stem := _stem(sentence.section)] += 1
        name = f"{stem}_{used[stem]}"
        clauses += [""] * bool(clauses and sentence.number == 1)
        for remark in hints.get(at, ()):
            clauses += textwrap.wrap(
                remark, _WIDTH, initial_indent="    # ", subsequent_indent="    # "
            )
        clauses += _clause(name, text, f"at=({_literal(sentence.section)}, {sentence.number})")
        entries.append(f"    Rule.{name},")
    counts = used.total(), sum(map(len, hints.values()))
    return Draft("\n".join(clauses), "\n".join(entries), *counts)


def _clause(name: str, text: str, place: str) -> Iterator[str]:
    if len(line := f"    {name} = clause({_literal(text)}, {place})") <= _WIDTH:
        yield line
        return
    *first, last = (f"        {one}" for one in _literals(text, _WIDTH - 9))
    yield from (f"    {name} = clause(", *first, f"{last},", f"        {place},", "    )")


def _literals(text: str, width: int) -> Iterator[str]:
    """Strings that Python joins to the text."""
    room = width - 2 - min(text.count('"'), 8)
    return map(_literal, textwrap.wrap(text, room, drop_whitespace=False, break_on_hyphens=False))


def _literal(text: str) -> str:
    written = repr(text)
    return written if '"' in text else f'"{written[1:-1]}"'


def _stem(section: str) -> str:
    """In ASCII, and without digits, so that a number can follow."""
    plain = unicodedata.normalize("NFKD", section.upper().translate(_GERMAN))
    words = re.findall("[A-Z]+", plain.encode("ascii", "ignore").decode())
    stem = "_".join(words[:_NAME_WORDS])[:_NAME_LETTERS].rstrip("_")
    return stem or "RULE"
