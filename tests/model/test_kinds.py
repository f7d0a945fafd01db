"""Kinds that their author tells apart never become one."""

import pytest

from tests.helpers.programs import workspace_of
from verify.language.faults import Fault
from verify.support.errors import ModelError

GAME = """
class Sample(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    shown: Tile | None
"""
TILE = """
from dataclasses import InitVar, field
class Tile(Piece):
    n: int
    {}
    kinds = classmethod(lambda cls: [cls(1, gold=gold) for gold in {}])
"""
EXTRAS = [
    "gold: bool = field(default=False, kw_only=True)",
    "def __init__(self, n, gold): vars(self).update(n=n, gold=gold)",
    "gold: InitVar[bool] = False\n    def __post_init__(self, gold): vars(self).update(_gold=gold)",
]
RANK = "class Rank(Enum):\n    TEN = 10\n    JACK = 10\n"


def tile_of(text):
    model = workspace_of(text + GAME).load("sample")
    return model.shape(model.setup()).structure.fields["shown"].sort.of


@pytest.mark.parametrize("extra", EXTRAS)
def test_a_difference_outside_the_plain_fields_is_refused(extra):
    with pytest.raises(ModelError, match=r"sample.py:\d+: two kinds of Tile differ only in _?gold"):
        tile_of(TILE.format(extra, (False, True)))


@pytest.mark.parametrize("extra", EXTRAS)
def test_a_piece_that_is_not_listed_is_not_taken_for_one_that_is(extra):
    tile = tile_of(TILE.format(extra, (False, False)))
    assert list(tile) == [tile(1, gold=False)]
    with pytest.raises(Fault, match="no such Tile"):
        tile(1, gold=True)


@pytest.mark.parametrize(
    "text",
    [
        "Tile = Rank",
        "class Tile(Piece):\n    rank: Rank\n    kinds = classmethod(lambda cls: map(cls, Rank))",
    ],
)
def test_members_of_equal_value_are_refused(text):
    with pytest.raises(ModelError, match=r"Rank.JACK has the value of TEN"):
        tile_of(RANK + text)
