"""The sentences that a model expects on its sheet."""

import unicodedata
from dataclasses import dataclass

from verify.language.sheet import Clause
from verify.model.model import Model
from verify.sheet.tokens import fingerprint, is_fingerprint, tokens_of


@dataclass(frozen=True)
class Expected:
    fingerprint: str
    clauses: tuple[Clause, ...]
    text: str
    """Empty if the model keeps only the fingerprint."""


def expected_in(model: Model) -> list[Expected]:
    """A clause that `rule_text` does not place is expected word for word, after the one before."""
    listed = [_expected(entry) for entry in model.game.rule_text]
    places = {clause: at for at, one in enumerate(listed) for clause in one.clauses}
    ordered, at = list(enumerate(listed)), -1
    for clause in model.clauses.values():
        if clause in places:
            at = places[clause]
        elif not clause.outside:
            ordered.append((at, _expected(clause)))
    in_order = (one for _, one in sorted(ordered, key=lambda pair: pair[0]))
    return [one for one in in_order if not one.fingerprint.startswith("0:")]


def _expected(entry: Clause | str | tuple[Clause | str, ...]) -> Expected:
    parts = entry if isinstance(entry, tuple) else (entry,)
    clauses = tuple(one for one in parts if isinstance(one, Clause))
    text = parts[0].text if isinstance(parts[0], Clause) else parts[0]
    if is_fingerprint(text):
        return Expected(text, clauses, "")
    return Expected(fingerprint(tokens_of(unicodedata.normalize("NFC", text))), clauses, text)
