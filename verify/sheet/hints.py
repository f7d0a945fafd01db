"""Pointing at words that often hide a question. A hint is a guess, and no finding."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from verify.sheet.checklist import CHECKLISTS, Checklist

USED_ONCE = "This term is used only here. Is it explained, or another word for something?"
TWO_TERMS = "Are these one thing? Then use one word."
_SHORTEST_COMPOUND = 8


@dataclass(frozen=True)
class Hint:
    sentence: int
    """Its position among those that were given."""
    words: str
    ask: str


def hints_in(sentences: Sequence[str], language: str) -> list[Hint]:
    checklist = CHECKLISTS[language]
    two_terms = [*_synonyms(sentences, checklist), *_spellings(sentences, checklist)]
    named = {word for hint in two_terms for word in hint.words.split(", ")}
    once = (hint for hint in _used_once(sentences, checklist) if hint.words not in named)
    found = [*_listed_words(sentences, checklist), *once, *two_terms]
    return sorted(found, key=lambda hint: hint.sentence)


def _listed_words(sentences: Sequence[str], checklist: Checklist) -> Iterator[Hint]:
    for ask, pattern in checklist.words.items():
        for at, sentence in enumerate(sentences):
            if words := re.findall(rf"(?i)\b(?:{pattern})\b", sentence):
                yield Hint(at, ", ".join(dict.fromkeys(words)), ask)


def _used_once(sentences: Sequence[str], checklist: Checklist) -> Iterator[Hint]:
    words = (word for sentence in sentences for word in re.findall(r"\w+", sentence))
    counts = Counter(_stem(word, checklist) for word in words)
    everyday = {
        _stem(it + end, checklist) for it in checklist.everyday.split() for end in ("", "s")
    }
    for at, sentence in enumerate(sentences):
        for term in re.findall(checklist.term, sentence):
            if counts[stem := _stem(term, checklist)] == 1 and stem not in everyday:
                yield Hint(at, term, USED_ONCE)


def _synonyms(sentences: Sequence[str], checklist: Checklist) -> Iterator[Hint]:
    for group in checklist.synonyms:
        uses: dict[str, list[int]] = {}
        for at, sentence in enumerate(sentences):
            for term in re.findall(rf"(?i)\b({group})(?:e?[ns]?)\b", sentence):
                uses.setdefault(term.lower(), []).append(at)
        terms = {term: uses[term.lower()] for term in group.split("|") if term.lower() in uses}
        yield from _rivals(terms)


def _spellings(sentences: Sequence[str], checklist: Checklist) -> Iterator[Hint]:
    """A compound that is written both with and without a hyphen or a linking s."""
    forms: dict[str, dict[str, list[int]]] = {}
    shown: dict[str, str] = {}
    for at, sentence in enumerate(sentences):
        for word in re.findall(r"[^\W\d]+(?:-[^\W\d]+)?", sentence):
            if len(stem := _stem(word, checklist)) >= _SHORTEST_COMPOUND:
                own = forms.setdefault(re.sub("[-s]", "", stem), {})
                own.setdefault(shown.setdefault(stem, word), []).append(at)
    for terms in forms.values():
        yield from _rivals(terms)


def _rivals(uses: dict[str, list[int]]) -> Iterator[Hint]:
    """At the first use of the rarest."""
    if len(uses) > 1:
        yield Hint(min(uses.values(), key=len)[0], ", ".join(uses), TWO_TERMS)


def _stem(word: str, checklist: Checklist) -> str:
    return re.sub(checklist.endings, "", word.lower()).removesuffix("e")
