"""Holding a sheet against the sentences that a model expects."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import StrEnum
from functools import cached_property

from verify.language.sheet import Clause
from verify.model.model import Model
from verify.sheet.record import Expected, expected_in
from verify.sheet.text import Sentence, Sheet
from verify.sheet.tokens import length_of

_LIST_NUMBER = re.compile(r"(?:\( )?(?:\d{1,2}|[a-zA-Z]) \)|\d{1,2} \.(?: \))?")
_LONGEST_NUMBER = 3
_FEWEST_IN_A_COPY = 3
_REACH = 5
"""How far from its expected position a changed sentence is looked for."""


class Edit(StrEnum):
    CHANGED = "changed"
    ADDED = "added"
    REMOVED = "removed"
    MOVED = "moved"


@dataclass(frozen=True)
class Passage:
    """A stretch of the sheet: an expected sentence, or else a sentence as it is split today."""

    tokens: range
    fingerprint: str
    sentence: Sentence
    """The one in which it starts."""


@dataclass(frozen=True)
class Change:
    edit: Edit
    was: Expected | None
    now: Passage | None


class Match:
    """Which passage of a sheet is which sentence of a model, and what does not fit."""

    def __init__(self, model: Model, sheet: Sheet) -> None:
        self.model, self.sheet = model, sheet
        self.expected = expected_in(model)
        self._passages = list(_Splitter(sheet, self.expected).passages())
        self._copies = _copies(self._passages, self.expected)

    @cached_property
    def found(self) -> list[tuple[Passage, tuple[Clause, ...]]]:
        """One copy of the sheet in its order, each passage with the clauses that cover it."""
        clauses = {at: self.expected[which].clauses for at, which in self._copies[0].items()}
        one_copy = set(self.sheet.one_copy)
        others = (at for at in self._unexpected if self._passages[at].sentence in one_copy)
        return [(self._passages[at], clauses.get(at, ())) for at in sorted({*clauses, *others})]

    @cached_property
    def originals(self) -> dict[Clause, str]:
        """The sheet's own words for each clause."""
        texts: dict[Clause, list[str]] = {}
        for passage, clauses in self.found:
            for clause in clauses:
                texts.setdefault(clause, []).append(self.sheet.words(passage.tokens))
        return {clause: " ".join(own) for clause, own in texts.items()}

    @property
    def uncovered(self) -> list[Passage]:
        """Headings aside."""
        return [one for one, clauses in self.found if not clauses and one.sentence.number]

    @cached_property
    def changes(self) -> list[Change]:
        missing = self._missing()
        new = list(self._unexpected)
        if not self.model.game.rule_text:
            new = [at for at in new if self._passages[at].sentence.number]
        if self._copies[1:] or len(self.sheet.one_copy) < len(self.sheet.sentences):
            new = sorted({self._passages[at].fingerprint: at for at in reversed(new)}.values())
        pairs: dict[int, int] = {}
        for *_, at, which in sorted(self._candidates(new, missing)):
            if at not in pairs and which in missing:
                pairs[at] = which
                missing.remove(which)
        found = []
        for at in new:
            now, was = self._passages[at], self.expected[pairs[at]] if at in pairs else None
            is_same = was and was.fingerprint == now.fingerprint
            found.append(
                Change(Edit.MOVED if is_same else Edit.CHANGED if was else Edit.ADDED, was, now)
            )
        return found + [
            Change(Edit.REMOVED, self.expected[which], None) for which in sorted(missing)
        ]

    @cached_property
    def _placed(self) -> dict[int, int]:
        return {at: which for copy in self._copies for at, which in copy.items()}

    @cached_property
    def _unexpected(self) -> list[int]:
        return [at for at in range(len(self._passages)) if at not in self._placed]

    def _missing(self) -> set[int]:
        """A rule must be in every copy. A title or a credit may stand once for all."""
        copies = [set(copy.values()) for copy in self._copies]
        return {
            which
            for which, one in enumerate(self.expected)
            if not (all if one.clauses else any)(which in copy for copy in copies)
        }

    def _candidates(
        self, new: Sequence[int], missing: set[int]
    ) -> Iterator[tuple[float, int, int]]:
        """What each new passage may have been, with how unlike the two are."""
        same: dict[str, list[int]] = {}
        for which in missing:
            same.setdefault(self.expected[which].fingerprint, []).append(which)
        near: dict[int, set[int]] = {at: set() for at in new}
        for step in (1, -1):
            gap: list[int] = []
            anchor, offset = (-1 if step > 0 else len(self.expected)), 0
            for at in range(len(self._passages))[::step]:
                if at in self._placed:
                    anchor, offset = self._placed[at], 0
                    continue
                if not offset:
                    gap = _run_from(anchor + step, step, missing)
                if at in near:
                    near[at].update(gap[max(offset - _REACH, 0) : offset + _REACH])
                offset += 1
        for at in new:
            now = self._passages[at]
            yield from ((-1, at, which) for which in same.get(now.fingerprint, ()))
            yield from ((self._distance(self.expected[one], now), at, one) for one in near[at])

    def _distance(self, was: Expected, now: Passage) -> float:
        if was.text:
            words = was.text.split(), self.sheet.words(now.tokens).split()
            return 1 - SequenceMatcher(None, *words).quick_ratio()
        sizes = length_of(was.fingerprint), len(now.tokens)
        return 1 - min(sizes) / max(sizes)


def _run_from(start: int, step: int, members: set[int]) -> list[int]:
    run = []
    while start in members:
        run.append(start)
        start += step
    return run


def _copies(passages: Sequence[Passage], expected: Sequence[Expected]) -> list[dict[int, int]]:
    """For each copy of the sheet in the file, which passage is which expected sentence."""
    wanted, left = [one.fingerprint for one in expected], list(range(len(passages)))
    counts, enough = Counter(wanted), max(_FEWEST_IN_A_COPY, len(wanted) / 2)
    triples = set(zip(wanted, wanted[1:], wanted[2:], strict=False))
    copies: list[dict[int, int]] = []
    while True:
        seen, repeats = Counter[str](), set()
        for at in left:
            seen[one := passages[at].fingerprint] += 1
            if seen[one] > counts[one] > 0:
                repeats.add(at)
        has_more = ((seen - counts) & counts).total() >= enough
        # Else stretches of two copies would be taken for one.
        repeats |= {
            at
            for at in left
            if {at - 1, at + 1} <= repeats
            and tuple(one.fingerprint for one in passages[at - 1 : at + 2]) in triples
        }
        pool = [at for at in left if at not in repeats] if has_more else left
        prints = [passages[at].fingerprint for at in pool]
        blocks = SequenceMatcher(None, wanted, prints, autojunk=False).get_matching_blocks()
        copy = {pool[at + n]: which + n for which, at, size in blocks for n in range(size)}
        copies.append(copy)
        if not has_more:
            return copies
        left = [at for at in left if at not in copy]


class _Splitter:
    """Finds the expected sentences even where the file's lines suggest other ends for them."""

    def __init__(self, sheet: Sheet, expected: Sequence[Expected]) -> None:
        self.sheet = sheet
        self.known = {one.fingerprint for one in expected}
        self.lengths = sorted(set(map(length_of, self.known)))
        self.ends = {at for one in sheet.sentences for at in (one.tokens.start, one.tokens.stop)}

    def passages(self) -> Iterator[Passage]:
        sentences, at = self.sheet.sentences, 0
        for number, sentence in enumerate(sentences):
            tokens = sentence.tokens
            if tokens.start < at:
                continue
            is_known = self.sheet.fingerprint(tokens) in self.known
            for one in [tokens] if is_known else self._known_run(at) or [tokens]:
                while sentences[number].tokens.stop <= one.start:
                    number += 1
                yield Passage(one, self.sheet.fingerprint(one), sentences[number])
                at = one.stop

    def _known_run(self, start: int) -> list[range]:
        """Expected sentences, one after the other, up to where a sentence of the file ends."""
        came_by: dict[int, tuple[int, range]] = {}
        waiting = [start]
        while waiting:
            if (here := waiting.pop()) != start and here in self.ends:
                run = []
                while here != start:
                    here, tokens = came_by[here]
                    run.append(tokens)
                return run[::-1]
            for first in (here, *self._after_a_number(here)):
                for tokens in (range(first, first + length) for length in self.lengths):
                    fits = tokens.stop <= len(self.sheet.tokens) and tokens.stop not in came_by
                    if fits and self.sheet.fingerprint(tokens) in self.known:
                        came_by[tokens.stop] = here, tokens
                        waiting.append(tokens.stop)
        return []

    def _after_a_number(self, at: int) -> Iterator[int]:
        """The numbers of a list are layout."""
        texts = [token.text for token in self.sheet.tokens[at : at + _LONGEST_NUMBER]]
        sizes = range(2, len(texts) + 1)
        return (at + size for size in sizes if _LIST_NUMBER.fullmatch(" ".join(texts[:size])))
