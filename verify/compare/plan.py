"""What a comparison is asked to do."""

from collections.abc import Sequence
from dataclasses import dataclass

from verify.language.sheet import Reading
from verify.model.model import MINI, Model
from verify.model.setup import Setup
from verify.support.errors import VerifyError


@dataclass(frozen=True)
class ComparisonPlan:
    setups: Sequence[Setup]
    """The baseline, at each player count to measure."""
    options: tuple[Reading, ...]
    priced: tuple[Reading, ...]
    """The options whose shifts are wanted."""
    policies: Sequence[str]
    games: int
    seed: int
    open_unknowns: tuple[str, ...]
    """Those that the caller has not fixed."""
    exhaustive_moves: int
    elsewhere: Sequence[Setup] = ()
    """Where else a witness may come from, if these setups give none, in order."""
    lemmas: tuple[str, ...] = ()
    """The properties that are proved for all these setups, so that a proof may assume them."""


def mini_setups(model: Model, setup: Setup) -> list[Setup]:
    """The mini variant under the same readings, if the game has one and the setup is not scaled."""
    if MINI not in model.game.variants or model.variant_of(setup):
        return []
    try:
        return [model.setup(setup.players, variant=MINI, readings=setup.readings)]
    except VerifyError:
        return []
