"""Holes and leaks that nobody has declared are found."""

import pytest

from tests.helpers.checks import check_game
from tests.helpers.race import race, verdict
from verify.checking.plan import Plan
from verify.engines.reference.replay import replay
from verify.language.claims import Evidence

RUN = "        self.runner += spaces"
DRAW = "        self.pile.remove(card)"
STANDS_STILL = (RUN, "        self.runner += spaces - 1")
FAULTS = {
    "some-move-is-legal": (RUN, f"        require(self.runner != 2)\n{RUN}"),
    "no-empty-draw": (DRAW, f"{DRAW}\n{DRAW}"),
    "each-ending-has-a-winner": (
        "    def score",
        "    def wins(self, seat):\n        return seat > 5\n\n    def score",
    ),
    "one-ending-at-a-time": ("self.end(End.DONE)", "self.end(End.DONE); self.end(End.EARLY)"),
    "numbers-in-range": ("game.length + 1", "game.length"),
    "one-mover-at-a-time": ("during=Step.RUN, ", ""),
    "automatic-steps-stop": (
        "    def score",
        "    @automatic(cites=Rule.ONLY)\n    def spin(self):\n"
        "        require(self.runner == 2)\n\n    def score",
    ),
}


@pytest.mark.parametrize("id", FAULTS)
def test_a_fault_is_shown_with_its_line(id):
    workspace = race(FAULTS[id])
    found = verdict(workspace, id, players=2, engines=("playouts", "graph"))
    fault = replay(workspace.load("sample"), found.trace).fault
    assert found.verdict is Evidence.VIOLATED
    assert (fault.kind.value, fault.where) == (id, found.where)


@pytest.mark.parametrize("engine", ["graph", "hypothesis"])
def test_a_score_must_work_in_every_state(engine):
    workspace = race(("int(seat == self.turn)", "int(seat == self.turn) // (self.runner != 1)"))
    found = verdict(workspace, "numbers-in-range", players=2, engines=(engine,))
    assert found.verdict is Evidence.VIOLATED


@pytest.mark.parametrize("engine", ["graph", "playouts"])
def test_an_endless_play_is_shown_with_its_loop(engine):
    workspace = race(STANDS_STILL)
    found = verdict(workspace, "no-endless-play", players=2, engines=(engine,))
    assert found.verdict is Evidence.VIOLATED
    assert found.trace.loop_start is not None
    assert replay(workspace.load("sample"), found.trace).legal


def test_a_declared_loop_is_witnessed_and_no_hole():
    claims = "@can_loop(cites=Rule.ONLY, variant='mini')\ndef stalls(g):\n    return g.runner == 1"
    workspace = race(STANDS_STILL, claims=claims)
    assert verdict(workspace, "stalls", players=2).verdict is Evidence.WITNESSED
    checked = check_game(workspace, "sample", Plan(2, engines=("graph",), use_cache=False))
    assert "no-endless-play" not in [one.property for one in checked.verdicts]


def test_a_state_from_which_no_ending_can_be_reached_is_found():
    workspace = race((RUN, "        self.runner += 0 if self.runner == 1 else spaces"))
    found = verdict(workspace, "an-ending-stays-in-reach", players=2, engines=("graph",))
    assert found.verdict is Evidence.VIOLATED
    assert replay(workspace.load("sample"), found.trace).states[-1].runner == 1


LEAKS = {
    "hears": (DRAW, f'{DRAW}\n        self.tell(f"It is worth {{card.value}}")'),
    "sees `hands": ("seen_by=OWNER", "seen_by=EVERYONE"),
    "sees `runner": (DRAW, f"{DRAW}\n        self.runner = card.value - 1"),
    "is legal in only one": (
        RUN,
        f"        require(spaces == 1 or Card(Suit.RED, 1) in self.pile)\n{RUN}",
    ),
}


@pytest.mark.parametrize("symptom", LEAKS)
def test_a_leak_is_shown_by_two_real_games(symptom):
    workspace = race(LEAKS[symptom])
    found = verdict(workspace, "hidden-stays-hidden", players=2)
    assert found.verdict is Evidence.VIOLATED
    assert symptom in found.reason
    assert found.trace.steps != found.twin.steps
    assert all(replay(workspace.load("sample"), one).legal for one in (found.trace, found.twin))


def test_a_policy_that_peeks_is_found():
    policy = """self.end(End.EARLY)

peeking = Policy("peeking", "Looks at the pile.")

@peeking.rates(Sample.run)
def by_the_pile(game, spaces):
    return spaces * (Card(Suit.RED, 1) in game.pile)
"""
    found = verdict(race(("self.end(End.EARLY)\n", policy)), "policies-see-only-their-view")
    assert found.verdict is Evidence.VIOLATED
    assert "peeking" in found.reason
