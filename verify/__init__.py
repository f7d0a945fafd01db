"""Write a game's rules once, then prove, test and explore them. These names are the public API."""

from typing import TYPE_CHECKING

from verify.errors import VerifyError
from verify.language.claims import (
    BOUNDED,
    EXHAUSTED,
    PROVED,
    TESTED,
    across,
    always,
    at_end,
    at_rest,
    can_loop,
    fact,
    lemma,
    possible,
    terminates,
)
from verify.language.containers import Array, ByKind, BySeat, Record
from verify.language.fields import EVERYONE, NOBODY, OWNER, number, setting, state, unknown, zone
from verify.language.game import Game
from verify.language.moves import Secret, Subset, automatic, chance, decision, require, weight
from verify.language.pieces import Piece
from verify.language.policies import Policy
from verify.language.sheet import (
    AMBIGUOUS,
    CONFLICTING,
    SILENT,
    Clause,
    Ending,
    Note,
    Question,
    clause,
    option,
)
from verify.language.sorts import Seat
from verify.language.zones import Bag, Row

if TYPE_CHECKING:
    from verify.reference.scenario import Scenario

__all__ = [
    "AMBIGUOUS",
    "BOUNDED",
    "CONFLICTING",
    "EVERYONE",
    "EXHAUSTED",
    "NOBODY",
    "OWNER",
    "PROVED",
    "SILENT",
    "TESTED",
    "Array",
    "Bag",
    "ByKind",
    "BySeat",
    "Clause",
    "Ending",
    "Game",
    "Note",
    "Piece",
    "Policy",
    "Question",
    "Record",
    "Row",
    "Scenario",
    "Seat",
    "Secret",
    "Subset",
    "VerifyError",
    "across",
    "always",
    "at_end",
    "at_rest",
    "automatic",
    "can_loop",
    "chance",
    "clause",
    "decision",
    "fact",
    "lemma",
    "number",
    "option",
    "possible",
    "require",
    "setting",
    "state",
    "terminates",
    "unknown",
    "weight",
    "zone",
]


def __getattr__(name: str) -> object:
    # Pytest loads our plugin in every project, and that should not load an engine.
    if name == "Scenario":
        from verify.reference.scenario import Scenario

        return Scenario
    raise AttributeError(f"module 'verify' has no attribute {name!r}")
