"""Models whose leaks once passed. Each is violated, and proved once it is mended."""

from pathlib import Path

import pytest

from tests.helpers.planted import write_out
from verify.model.workspace import Workspace

CASES = Path(__file__).parent
MENDS = {
    "hole-card": [("deal_hole(self, card: Card)", "deal_hole(self, card: Secret[Card])")],
    "knock": [
        ("        self.hands[1].move_all(self.shown[1])\n        self.turn,", "        self.turn,")
    ],
    "jackpot": [("            self.right = Card.RED in self.hands[0]\n", "")],
    "phantom": [
        ("    attempts: int = number(0, 18)\n", ""),
        ("        self.attempts += 1\n", ""),
        ("Seat = state(seen_by=NOBODY)", "Seat"),
        ('by="turn",', 'by="turn", noticed_by=OWNER,'),
        (
            "        self.turn = self.left_of(self.turn)",
            "        self.turn = self.left_of(self.turn)\n        self.reveal(self.turn)",
        ),
    ],
}
FOUND = {
    "hole-card": ("def deal_hole", "goes from `shoe` to `hole`"),
    "knock": ("self.hands[1].move_all", "Seat 0 learns something about `hands[1]`"),
    "jackpot": ("self.right = Card.RED", "Seat 1 learns something about `hands[0]` at step 7"),
    "phantom": ("def attempt", "the next move is for"),
}


def file_of(game):
    return f"models/{game.replace('-', '_')}.py"


def hidden(cli, folder, game, *words):
    options = "--property", "hidden-stays-hidden", "--jobs", 1
    return cli("-C", folder, "check", game, *options, *words)


@pytest.mark.parametrize("game", MENDS)
def test_it_is_violated_at_its_line(cli, game):
    done = hidden(cli, CASES, game, "--json")
    [result] = done.json["results"]
    line = (CASES / file_of(game)).read_text().splitlines()[int(result["where"].split(":")[1]) - 1]
    assert (done.status, result["verdict"]) == (1, "violated")
    assert FOUND[game][0] in line and FOUND[game][1] in result["reason"]


def mended(game, folder):
    workspace = Workspace(CASES, {file_of(game): (CASES / file_of(game)).read_text()})
    for old, new in MENDS[game]:
        workspace = workspace.edited(file_of(game), old, new)
    (folder / "properties").mkdir()
    return write_out(workspace, folder)


@pytest.mark.parametrize("game", MENDS)
def test_its_mended_form_is_proved(cli, game, tmp_path):
    [result] = hidden(cli, mended(game, tmp_path), game, "--json").json["results"]
    assert result["verdict"] == "proved"


def test_the_two_games_stand_side_by_side(cli):
    lines = hidden(cli, CASES, "jackpot", "--set", "rolls=10").out.splitlines()
    assert "1 Seat 0 gets red. ≠ Seat 0 gets black." in [" ".join(line.split()) for line in lines]
    assert sum(line.count("Jackpot!") == 2 for line in lines) == 1


def test_a_seat_cannot_count_the_moves_that_it_does_not_notice(cli, tmp_path):
    def told(*squares):
        log = tmp_path / "game.log"
        log.write_text("game: phantom\n" + "".join(f"attempt {one}\n" for one in squares))
        return cli("replay", log, "--seat", 0).out

    mended("phantom", tmp_path)
    assert told(4, 0, 8) == told(4, 4, 0, 8)
    assert "tries square 8" in told(4, 0, 8)
