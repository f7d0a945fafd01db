"""Faults as numbers. A code depends on the fault alone, so cached code can hold it."""

import hashlib

from verify.errors import Location
from verify.language.faults import Fault, FaultKind

KINDS = list(FaultKind)
KIND_BITS = 0b1111
"""The part of a code that is the position of its kind."""
OVERFLOW = KIND_BITS
"""A number has outgrown a word. That is a limit of this engine, and no fault of the game."""

_known: dict[int, tuple[FaultKind, str, Location | None]] = {}


def code_of(kind: FaultKind, message: str, where: Location | None) -> int:
    digest = hashlib.blake2b(repr((message, where)).encode(), digest_size=7).digest()
    code = (int.from_bytes(digest) + 1) * (KIND_BITS + 1) + KINDS.index(kind)
    _known[code] = kind, message, where
    return code


def fault_of(code: int) -> Fault:
    return Fault(*_known[code])
