"""Faults as numbers, which hold within one process. Equal faults get equal codes."""

import itertools

from verify.language.faults import Fault, FaultKind
from verify.support.errors import Location

KIND_BITS = 0b1111
"""The part of a code that is the position of its kind."""
OVERFLOW = KIND_BITS
"""A number has outgrown a word. That is a limit of this engine, and no fault of the game."""

_Description = tuple[FaultKind, str, Location | None]
_codes: dict[_Description, int] = {}
_descriptions: dict[int, _Description] = {}
_unused = itertools.count(KIND_BITS + 1, KIND_BITS + 1)


def code_of(kind: FaultKind, message: str, where: Location | None) -> int:
    code = _codes.setdefault((kind, message, where), next(_unused) + list(FaultKind).index(kind))
    _descriptions[code] = kind, message, where
    return code


def fault_of(code: int) -> Fault:
    return Fault(*_descriptions[code])
