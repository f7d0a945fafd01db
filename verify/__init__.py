"""Write a game's rules once, then prove, test and explore them. These names are the public API."""

from importlib import import_module

TYPE_CHECKING = False  # Importing `typing` would delay the moment from which Ctrl-C is caught.
if TYPE_CHECKING:
    from verify.api.loading import load as load
    from verify.api.loading import load_all as load_all
    from verify.api.new import new as new
    from verify.compiler.ir.observations import FaceDown as FaceDown
    from verify.compiler.ir.observations import Unseen as Unseen
    from verify.engines.reference.visibility import SeatView as SeatView
    from verify.language.audiences import EVERYONE, NOBODY, OTHERS, OWNER, TEAM, sees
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
    from verify.language.fields import (
        number,
        setting,
        state,
        unknown,
        zone,
    )
    from verify.language.game import Game, TeamGame
    from verify.language.grids import HexGrid, SquareGrid
    from verify.language.limits import Limit
    from verify.language.moves import (
        Secret,
        Subset,
        automatic,
        chance,
        decision,
        draw,
        pick,
        require,
        simultaneous,
        weight,
    )
    from verify.language.pieces import Piece
    from verify.language.policies import Policy
    from verify.language.sheet import (
        AMBIGUOUS,
        CONFLICTING,
        SILENT,
        Advice,
        Clause,
        Ending,
        Note,
        Question,
        all_draw,
        all_lose,
        all_win,
        clause,
        option,
    )
    from verify.language.sorts import Seat
    from verify.language.zones import Bag, Row
    from verify.players.moves import LegalMove as LegalMove
    from verify.players.scenario import Scenario
    from verify.support.errors import VerifyError

__all__ = [
    "AMBIGUOUS",
    "BOUNDED",
    "CONFLICTING",
    "EVERYONE",
    "EXHAUSTED",
    "NOBODY",
    "OTHERS",
    "OWNER",
    "PROVED",
    "SILENT",
    "TEAM",
    "TESTED",
    "Advice",
    "Array",
    "Bag",
    "ByKind",
    "BySeat",
    "Clause",
    "Ending",
    "Game",
    "HexGrid",
    "Limit",
    "Note",
    "Piece",
    "Policy",
    "Question",
    "Record",
    "Row",
    "Scenario",
    "Seat",
    "Secret",
    "SquareGrid",
    "Subset",
    "TeamGame",
    "VerifyError",
    "across",
    "all_draw",
    "all_lose",
    "all_win",
    "always",
    "at_end",
    "at_rest",
    "automatic",
    "can_loop",
    "chance",
    "clause",
    "decision",
    "draw",
    "fact",
    "lemma",
    "number",
    "option",
    "pick",
    "possible",
    "require",
    "sees",
    "setting",
    "simultaneous",
    "state",
    "terminates",
    "unknown",
    "weight",
    "zone",
]
_LANGUAGE = (
    "audiences claims containers fields game grids limits moves pieces policies sheet sorts zones"
)
_HOMES = (
    "support.errors",
    *(f"language.{name}" for name in _LANGUAGE.split()),
    "players.scenario",
)
_CALLS = {
    "load": "api.loading",
    "load_all": "api.loading",
    "new": "api.new",
    "LegalMove": "players.moves",
    "SeatView": "engines.reference.visibility",
    **dict.fromkeys(("FaceDown", "Unseen"), "compiler.ir.observations"),
}
"""They stay out of `__all__`, so that `from verify import *` gives a model only the language."""


def __dir__() -> list[str]:
    return [*__all__, *_CALLS]


if not TYPE_CHECKING:  # A type checker would accept any name.

    def __getattr__(name: str) -> object:
        # This file runs before the command can catch Ctrl-C, and with pytest in every project.
        if name not in __dir__():
            raise AttributeError(f"module 'verify' has no attribute {name!r}")
        places = [_CALLS[name]] if name in _CALLS else _HOMES
        homes = (import_module(f"verify.{home}") for home in places)
        globals()[name] = next(getattr(home, name) for home in homes if hasattr(home, name))
        return globals()[name]
