"""Flags that a derived model raises, so that machine code can count what a game has met."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from verify.checking.holes.order_sites import OrderSite, add_questions
from verify.language.audiences import NOBODY
from verify.language.containers import Array
from verify.language.fields import state
from verify.language.sheet import Reading
from verify.model.assumptions import Assumption, assume
from verify.model.model import Model
from verify.model.rewriting import Rewriter

_FIELD = "places_passed"


def add_flags(rewriter: Rewriter, count: int) -> None:
    if count:
        rewriter.add_field(_FIELD, Array[bool], state(length=count, seen_by=NOBODY))


def flag(number: int, game: str = "game") -> str:
    return f"{game}.{_FIELD}[{number}]"


def raising(number: int, game: str) -> str:
    return f"{flag(number, game)} = True"


class Counted(NamedTuple):
    """The model that shares are counted on. It is one, since a policy may have to learn it."""

    model: Model
    """It raises a flag with each assumption, and has a question for each order."""
    orders: Mapping[OrderSite, Reading]

    @classmethod
    def of(cls, model: Model, assumptions: Sequence[Assumption], *sites: OrderSite) -> "Counted":
        if not (assumptions or sites):
            return cls(model, {})
        add_flags(rewriter := Rewriter(model), len(assumptions))
        assume(rewriter, assumptions, [raising(n, "{game}") for n in range(len(assumptions))])
        readings = add_questions(rewriter, sites)
        return cls(rewriter.derived(), dict(zip(sites, readings, strict=True)))
