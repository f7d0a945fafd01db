"""Where two options part: the plain way, the quick way and machine code agree."""

import pytest

from tests.compare.race import RACE, RULES
from tests.engines.native.agreement import reference_partings
from verify.compare.sampling import Trial, play
from verify.compare.short_games import ShortGames
from verify.compare.witness_text import divergence_text
from verify.compare.witnesses import confirmed
from verify.engines.native.machine import Machine
from verify.engines.native.playouts import actions_of, playouts
from verify.engines.native.watches import NEVER
from verify.engines.reference.divergence import DivergenceWatch, alternatives
from verify.engines.reference.engine import Engine
from verify.language.sheet import Reading
from verify.players.policies import policy_named


@pytest.mark.parametrize("game", ["race", "kuhn-poker"])
def test_three_ways_to_find_a_parting_agree(game, examples):
    workspace = RACE if game == "race" else examples
    model = workspace.load(game)
    setup = model.setup()
    engine, options = Engine(model, setup), alternatives(model, setup)
    sample = play(workspace, game, Trial(setup, "random", 40, 0, options, ()), range(40))
    for number in range(40):
        actions = actions_of(Machine(model, setup), 0, number)
        found = reference_partings(engine, [setup.reading(*one) for one in options], 0, number)
        plain = {one: moves for one, moves in zip(options, found, strict=True) if moves != NEVER}
        assert DivergenceWatch(engine, options).follow(actions) == plain
        native = {
            one: sample.partings[one][number] for one in options if sample.parted(one)[number]
        }
        assert native == plain
    assert sum(sample.parted(one).any() for one in options) >= 3


@pytest.mark.parametrize("policy", ["random", "sensible"])
def test_replaying_only_the_games_that_part_gives_all_games_of_the_option(examples, policy):
    """The sensible player of Kuhn poker bets by the reading, before the two part."""
    model = examples.load("kuhn-poker")
    setup, option = model.setup(), Reading("best-card", "lowest")
    trial = Trial(setup, policy, 300, 5, (option,), (option,))
    patched = play(examples, model.id, trial, range(100, 300)).under[option]
    machine, seats = (
        Machine(model, setup.reading(*option)),
        [policy_named(model, policy, setup)] * 2,
    )
    assert (patched.scores == playouts(machine, 5, range(100, 300), policies=seats).scores).all()


def test_trying_short_games_claims_only_the_depth_that_it_has_covered():
    model = RACE.load("race")
    setup, streak = model.setup(variant="mini"), Reading("streak", "unruled")
    # Six first rolls, then two decisions after each, then six rolls in each of 8 positions.
    short = ShortGames(Engine(model, setup), [streak], 6 + 12 + 47)
    assert (short.shortest, short.clear, short.complete) == ({}, 3, False)
    assert len(ShortGames(Engine(model, setup), [streak], 6 + 12 + 48).shortest[streak]) == 3


def test_a_game_in_which_nothing_parts_is_no_witness():
    model = RACE.load("race")
    actions = actions_of(Machine(model), 0, 0)
    with pytest.raises(AssertionError, match="does not part"):
        confirmed(model, model.setup(), Reading("counting", "score-to-roll"), actions, "a test")


def told(workspace, game, option):
    model = workspace.load(game)
    setup = model.setup()
    actions = ShortGames(Engine(model, setup), [option], 1000).shortest[option]
    trace = confirmed(model, setup, option, actions, "a test").trace
    return divergence_text(model, trace, option.question, setup.readings[option.question])


def test_a_parting_in_the_legal_moves_alone_is_told_by_them(examples):
    tale = told(examples, "kuhn-poker", Reading("bet-after-check", "must-fold"))
    assert (tale.steps, tale.lead_up[-1].text) == (4, "Seat 0 checks.")
    assert tale.in_both == "Seat 1 bets one chip."
    assert [branch.then for branch in tale.branches] == [
        "Also possible next: Seat 0 calls.",
        "Not possible next: Seat 0 calls.",
    ]


BONUS = "self.points[0] += 9 if self.reads(BonusSize.NINE) else 3"


def test_a_fault_under_one_option_is_a_parting():
    broken = RACE.edited(RULES, BONUS, "self.points[0] += 500")
    usual, other = told(broken, "race", Reading("opening-six", "bonus")).branches
    assert "breaks down" in other.happens and "would be 500" in other.happens
    assert "breaks down" not in usual.happens


def test_a_parting_off_the_table_is_told_by_the_field_that_differs():
    quiet = RACE.edited(RULES, BONUS, "self.ones += 1")
    quiet = quiet.edited(RULES, 'self.tell("Seat 0 earns the bonus")', "pass")
    branches = told(quiet, "race", Reading("opening-six", "bonus")).branches
    assert [[(one.label, one.text) for one in b.table] for b in branches] == [
        [("ones", "0")],
        [("ones", "1")],
    ]


def test_options_can_part_in_the_set_up():
    set_up = "def set_up(self) -> None:\n        self.points[1] = int(self.reads(BonusSize.NINE))"
    early = RACE.edited(RULES, "def score(", f"{set_up}\n\n    def score(")
    tale = told(early, "race", Reading("bonus-size", "nine"))
    assert (tale.steps, tale.table) == (0, ())
    assert [branch.table[0].text for branch in tale.branches] == ["0", "1"]
