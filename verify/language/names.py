"""Ids and words for the things that a model names."""

import functools
import inspect
import re
import unicodedata
from enum import Enum

_UNPRINTABLE = re.compile(
    "[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_PLAIN_FORMS = {
    **dict.fromkeys([*range(0x2010, 0x2016), 0x2212, 0x02D7, 0x2796, 0xFE58, 0xFE63], "-"),
    **dict.fromkeys([0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000], " "),
    **dict.fromkeys([0xAD, *range(0x200B, 0x2010), 0x2060, 0xFE0F, 0xFEFF], ""),  # Invisible.
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # Full-width ASCII.
    **dict.fromkeys(map(ord, "‘’‚‹›"), "'"),
    **dict.fromkeys(map(ord, "“”„«»「」"), '"'),
    **{ord(mark): plain for mark, plain in {"…": "...", "、": ",", "。": "."}.items()},
}
_DASHES = {code: plain for code, plain in _PLAIN_FORMS.items() if plain == "-"}
MINUS = re.compile(r"(?<![^\W_])-(?=\d)")
"""A dash is a minus sign only in front of a number that starts a word."""


@functools.lru_cache(maxsize=4096)
def kebab(name: str) -> str:
    """`BustCheck`, `BUST_CHECK` and `Bust check` all give `bust-check`."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", name)
    return "-".join(re.findall(r"[^\W_]+", spaced.lower()))


@functools.lru_cache(maxsize=4096)
def signed_kebab(name: str) -> str:
    """`Red -2` gives `red--2`, and `Red-2` gives `red-2`."""
    first, *negative = map(kebab, MINUS.split(name.translate(_DASHES)))
    return "-".join(filter(None, [first, *(f"-{one}" for one in negative)]))


def words(value: object) -> str:
    """How a value reads in a sentence."""
    if isinstance(value, Enum) and type(value).__str__ is Enum.__str__:
        return value.name.lower().replace("_", " ")
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)


def id_of(kind: object) -> str:
    """How an enum member or a piece is written in traces and on the command line."""
    return signed_kebab(kind.name if isinstance(kind, Enum) else str(kind))


def plain_forms(text: str) -> str:
    """With ASCII for typographic dashes, spaces, quotes and digits. NFKC would make 32 of 3²."""
    return unicodedata.normalize("NFC", text.translate(_PLAIN_FORMS))


def printable(text: str) -> str:
    """Without what XML cannot hold, and the codes that steer a terminal or reverse its text."""
    return _UNPRINTABLE.sub("\ufffd", text.replace("\t", " "))


def one_line(text: str) -> str:
    """For a name within a message, which must not start a line of its own."""
    return printable(text).replace("\n", "\ufffd")


def summary(documented: object) -> str:
    """The first paragraph of a docstring, on one line."""
    return " ".join(inspect.cleandoc(documented.__doc__ or "").partition("\n\n")[0].split())
