"""Ids and words for the things that a model names."""

import inspect
import re
from enum import Enum

_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def kebab(name: str) -> str:
    """`BustCheck`, `BUST_CHECK` and `Bust check` all give `bust-check`."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", name)
    return "-".join(re.findall(r"[^\W_]+", spaced.lower()))


def words(value: object) -> str:
    """How a value reads in a sentence."""
    if isinstance(value, Enum) and type(value).__str__ is Enum.__str__:
        return value.name.lower().replace("_", " ")
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)


def id_of(kind: object) -> str:
    """How an enum member or a piece is written in traces and on the command line."""
    return kebab(kind.name if isinstance(kind, Enum) else str(kind))


def printable(text: str) -> str:
    """Without what XML cannot hold, and the control codes that a terminal would obey."""
    return _UNPRINTABLE.sub("\ufffd", text.replace("\t", " "))


def summary(documented: object) -> str:
    """The first paragraph of a docstring, on one line."""
    return " ".join(inspect.cleandoc(documented.__doc__ or "").partition("\n\n")[0].split())
