"""Holding what a translated move tells and reveals against what its Python does."""

from collections.abc import Sequence

from verify.compiler.ir.observations import decoded
from verify.engines.reference.narration import in_words
from verify.engines.smt.evaluate import Evaluation
from verify.engines.smt.execute import Said
from verify.engines.smt.terms import Term
from verify.language.game import Journal
from verify.support.errors import Location

Difference = tuple[Location | None, str, str]
"""The line, what Python does, and what its translation does."""


class Speech:
    def __init__(self, said: Sequence[Said]) -> None:
        self.said = said
        self._sentences: dict[tuple[int, ...], str] = {}

    def difference(self, journal: Journal, values: Evaluation, at: int) -> Difference | None:
        def now(terms: Sequence[Term]) -> tuple[int, ...]:
            return tuple(int(values(term)[at]) for term in terms)

        reached = [one for one in self.said if values(one.reached)[at]]
        reveals, tells = ([it for it in reached if bool(it.hears) is x] for x in (True, False))
        ours = [(decoded(it.say.form, iter(now(it.codes))), now(it.hears)) for it in reveals]
        ours = [(shown, tuple(n for n, it in enumerate(hears) if it)) for shown, hears in ours]
        theirs = [(one.values, one.seats) for one in journal.revealed]
        if ours != theirs:
            where = reveals[0].say.where if reveals else None
            return where, f"reveals {in_words((*theirs,))}", in_words((*ours,))
        if any(one.say.codes is None for one in self.said):
            return None  # No proof rests on these sentences.
        if len(tells) != len(journal.told):
            return None, f"tells {len(journal.told)} sentences", str(len(tells))
        for one, sentence in zip(tells, journal.told, strict=True):
            if (other := self._sentences.setdefault(now(one.codes), sentence)) != sentence:
                return one.say.where, f"tells '{sentence}'", f"takes that for '{other}'"
        return None
