"""`verify conform` gets to what random play does not, and finds out what a program plays."""

import functools
from pathlib import Path

import pytest

import verify
from tests.conformance import planted
from verify.conformance.live.suite import ModelEdition
from verify.model.workspace import Workspace

SAFE = """
from verify import *

class Rule(Clause):
    DIAL = clause("Three dials are spun.", at=("Play", 1))
    OPEN = clause("The right numbers open the safe.", at=("Play", 2))

class End(Ending):
    DONE = "Done."

class Safe(Game):
    players, clauses, endings = range(1, 2), Rule, End
    dials: Array[int] = number(0, 199, length=3)
    spun: int = number(0, 3)
    prize: int = number(0, 9)

    def score(self, seat):
        return self.prize

    @chance(among={"n": range(200)}, cites=Rule.DIAL)
    def spin(self, n: int):
        self.dials[self.spun] = n
        self.spun += 1

    @automatic(cites=Rule.DIAL)
    def try_it(self):
        require(self.spun == 3)
        if self.dials[0] * 40_000 + self.dials[1] * 200 + self.dials[2] == 5_432_109:
            self.cite(Rule.OPEN)
            self.prize = 9
        self.end(End.DONE)
"""
URN = """
from verify import *

class Rule(Clause):
    DRAW = clause("Balls are drawn into a box.", at=("Play", 1))

class End(Ending):
    DONE = "Done."

class Box(Question, kind=SILENT, cites=Rule.DRAW):
    SHUT, OPEN = option("Nobody looks."), option("All may look at the end.")

class Urn(Game):
    players, clauses, endings, questions = range(1, 2), Rule, End, (Box,)
    mix: tuple[int, ...] = unknown((2, 2, 2), low=0, total=6, about="The balls of each kind.")
    drawn: Array[int] = number(0, 6, length=3, seen_by=NOBODY)
    count: int = number(0, 6)

    @chance(among={"kind": range(3)}, cites=Rule.DRAW)
    def take(self, kind: Secret[int]):
        weight(self.mix[kind] - self.drawn[kind])
        self.drawn[kind] += 1
        self.count += 1
        if self.count == 5:
            if self.reads(Box.OPEN):
                self.reveal(self.drawn)
            self.end(End.DONE)
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@functools.cache
def workspace(name, text):
    return Workspace(Path(name), {f"models/{name}.py": text})


def edition(name, text):
    return functools.partial(ModelEdition, workspace(name, text).load(name), {})


def test_a_branch_that_one_game_in_eight_million_takes():
    cheap = edition("safe", SAFE.replace("prize = 9", "prize = 8"))
    result = verify.load(workspace("safe", SAFE)).conform(cheap)
    assert [str(step) for step in result.trace.steps] == ["spin 135", "spin 160", "spin 109"]
    assert "open" in result.to_json()["problem"]["clauses"]


def test_a_model_that_breaks_down_leaves_the_run_undecided():
    broken = workspace("safe", SAFE.replace("self.spun += 1", "self.spun += 1 + 9 * (n > 99)"))
    result = verify.load(broken).conform(edition("safe", SAFE), moves=30)
    assert (result.conforms, result.exit_status) == (None, 3)
    assert "The game breaks down" in repr(result)


class OwnUrn(ModelEdition):
    def __init__(self, players, settings, unknowns):
        model = workspace("urn", URN).load("urn")
        super().__init__(model, {}, players, settings, {"mix": (1, 0, 5)})


@pytest.mark.parametrize("has_weights", [True, False])
def test_the_programs_own_unknowns_are_found_unless_they_are_fixed(has_weights):
    own = OwnUrn if has_weights else type("Bare", (OwnUrn,), {"weights": lambda _: None})
    result = verify.load(workspace("urn", URN)).conform(own, moves=300)
    assert result.conforms and "--unknown mix=1,0,5" in repr(result)
    fixed = verify.load(workspace("urn", URN), unknowns={"mix": [2, 2, 2]})
    assert fixed.conform(own, moves=300).conforms is False


def test_a_view_that_one_reading_allows_settles_the_question():
    class Showing(OwnUrn):
        def view(self, seat):
            return self.state.over and list(self.state.drawn)

    def conform(**readings):
        game = verify.load(workspace("urn", URN), unknowns={"mix": [1, 0, 5]}, readings=readings)
        return game.conform(Showing, moves=300)

    assert (found := conform()).conforms and found.readings == {"box": ["open"]}
    assert conform(box="shut").problem.kind == "views"


@pytest.fixture(scope="module")
def thirteen(bundled):
    return verify.load("thirteen", workspace=bundled, players=3)


def test_a_separate_edition_of_thirteen_conforms_by_its_own_readings_and_deck(thirteen):
    edits = planted.DEALER_STAYS, planted.LATE_CHECK, planted.OWN_DECK
    result = thirteen.conform(planted.command(".", *edits), moves=1000, jobs=1)
    assert result.conforms, result
    assert result.readings["dealer-after-bust"] == ["stays"]
    assert result.readings["bust-check"] == ["after-extra-cards"]
    assert result.readings["which-hand"] == ["oldest"]
    assert (result.unknowns["plain"], result.unknowns["draw"]) == ((3, 7, 5, 6), (1, 5, 5, 5, 5))
    assert not result.coverage["clauses"].missed


@pytest.mark.parametrize(
    ("bug", "kind", "most_steps"),
    [
        ("no-card-for-the-dealer", "missing-move", 4),
        ("serves-twice", "illegal-move", 8),
        ("every-kind-as-likely", "weights", 0),
        ("dealer-peeks-while-giving", "views", 8),
        ("nobody-banks-when-the-pile-is-out", "scores", 500),
    ],
)
def test_a_bug_planted_in_it_is_caught(thirteen, monkeypatch, bug, kind, most_steps):
    monkeypatch.setattr("verify.conformance.live.shrinking.MOVES", 1500)
    result = thirteen.conform(planted.command(".", planted.BUGS[bug]), moves=1000, jobs=1)
    assert result.problem.kind == kind and result.problem.step <= most_steps


def test_each_planted_bug_still_applies():
    for edit in planted.BUGS.values():
        compile(planted.edited(edit), "edition", "exec")
