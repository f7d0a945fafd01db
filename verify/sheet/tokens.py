"""What counts as the same text: its words, numbers and signs, however they are laid out."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from verify.language.names import plain_forms

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
"""Scripts in which a line may break anywhere, so that each character is a word."""
_LETTER, _RUN = rf"[^\W\d_{_UNSPACED}]", rf"[^\W_{_UNSPACED}]+"
_TOKEN = re.compile(
    rf"(?P<word>{_RUN}(?:(?<={_LETTER})-+\s*(?={_LETTER}){_RUN})*)"
    r"|(?P<minus>(?<![^\W_])-(?=\d))"
    r"|(?P<layout>={3,}|[-*_#|`•◦▪‣●□])"
    r"|\S"
)
_HYPHEN = re.compile(r"-+\s*")
_FINGERPRINT = re.compile(r"[1-9]\d{0,6}:[0-9a-f]{10}")


class Token(NamedTuple):
    text: str
    """Without hyphens, and with one kind of quotation mark."""
    start: int
    end: int


def tokens_of(text: str) -> list[Token]:
    return list(_tokens(text))


def fingerprint(tokens: Iterable[Token]) -> str:
    """Their number and a hash. The number lets a sentence be found wherever the lines break."""
    texts = [token.text for token in tokens]
    return f"{len(texts)}:{hashlib.sha256(' '.join(texts).encode()).hexdigest()[:10]}"


def is_fingerprint(text: str) -> bool:
    return bool(_FINGERPRINT.fullmatch(text))


def length_of(fingerprint: str) -> int:
    return int(fingerprint.partition(":")[0])


def _tokens(text: str) -> Iterator[Token]:
    # One character for another, so that the positions stay those of the text.
    plain = {ord(one): form for one in set(text) if len(form := plain_forms(one)) == 1}
    for found in _TOKEN.finditer(text.translate(plain).replace('"', "'")):
        if found.lastgroup == "word":
            word = _HYPHEN.sub("", found[0])
            # A text that is copied from a PDF has ligatures.
            yield Token(
                unicodedata.normalize("NFKC", word) if word.isalpha() else word, *found.span()
            )
        elif found.lastgroup != "layout":
            yield from (Token(sign, *found.span()) for sign in plain_forms(found[0]))
