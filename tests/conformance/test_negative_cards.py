"""A minus sign is part of a card's id. What the first release wrote without it still opens."""

import json

import pytest

from tests.helpers.planted import write_out
from tests.helpers.programs import workspace_of

GAME = """
class Tile(Piece):
    n: int
    kinds = classmethod(lambda cls: map(cls, {numbers}))
    def __str__(self): return f"{name}{{self.n}}"

class Sample(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    turn: Seat
    laid: int = number(-9, 9)
    def score(self, seat): return self.laid

    @decision(by="turn", cites=Rule.ONLY)
    def lay(self, tile: Tile):
        self.laid = tile.n
"""
TYPED, SAVED = "game: sample\n", "game: sample\nplayers: 2\n\n"


def trace(tile):
    moves = [{"move": "lay", "args": {"tile": tile}}]
    return json.dumps({"format": 1, "game": "sample", "players": 2, "moves": moves})


@pytest.fixture
def replayed(cli, tmp_path):
    def call(text, numbers, name="", *options):
        write_out(workspace_of(GAME.format(numbers=numbers, name=name)), tmp_path)
        (tmp_path / "game").write_text(text)
        return cli("-C", tmp_path, "replay", "game", *options)

    return call


@pytest.mark.parametrize(
    ("name", "text", "score"),
    [
        ("", TYPED + "lay -2", -2),
        ("", SAVED + "lay 2", 2),
        ("", trace("-2"), -2),
        ("", trace("2"), 2),
        ("Red ", TYPED + "lay red -2", -2),
        ("Red ", TYPED + "lay red--2", -2),
        ("Red ", TYPED + "lay red-2", 2),
        ("Red ", trace("red--2"), -2),
        ("Red ", trace("Red \u22122"), -2),
        ("Red ", trace("red-2"), 2),
    ],
)
def test_both_signs_are_told_apart(replayed, name, text, score):
    done = replayed(text, (-2, 2), name, "--json").json
    assert (done["scores"][0], done["notes"]) == (score, [])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("", trace("2")),
        ("", SAVED + "lay 2"),
        ("", TYPED + "lay 2"),
        ("Red ", trace("red-2")),
        ("Red ", SAVED + "lay red-2"),
    ],
)
def test_what_the_first_release_wrote_opens_with_a_note(replayed, name, text):
    done = replayed(text, (-2, 1), name, "--json").json
    assert done["scores"][0] == -2
    assert "without their minus signs" in done["notes"][0]


@pytest.mark.parametrize("text", [SAVED + "lay -2\nlay 2", SAVED + "lay -1"])
def test_another_log_must_have_the_sign_right(replayed, text):
    done = replayed(text, (-2, 1))
    assert (done.status, "is no tile of the move lay" in done.err) == (2, True)
