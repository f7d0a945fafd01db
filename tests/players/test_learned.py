"""The policy `learned` finds good play by itself, from no more than its seat can know."""

import numpy as np
import pytest

import verify
from tests.helpers.programs import workspace_of
from verify.engines.native.machine import Machine
from verify.players.learning import learned, training
from verify.support.jobs import no_progress

GUESS = """
class Step(Enum):
    HIDE = auto()
    LOOK = auto()
    GUESS = auto()

class Sample(Game):
    players = range(1, 2)
    clauses = Rule
    endings = End
    step: Step
    pile: Bag[Card] = zone(box=1, seen_by=NOBODY)
    cup: Bag[Card] = zone(seen_by=NOBODY)
    is_right: bool

    @chance(during=Step.HIDE, cites=Rule.ONLY)
    def hide(self, card: Secret[Card]):
        draw(card, self.pile, to=self.cup)
        self.step = Step.LOOK

    @automatic(during=Step.LOOK, cites=Rule.ONLY)
    def look(self):
        self.step = Step.GUESS

    turn: Seat

    @decision(during=Step.GUESS, by="turn", cites=Rule.ONLY)
    def guess(self, card: Card):
        self.is_right = card in self.cup
        self.end(End.DONE)

    def score(self, seat):
        return int(self.is_right)
"""
PICK = """
class Sample(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    turn: Seat
    points: BySeat[int] = number(0, 3)

    @decision(by="turn", among={"n": range(4)}, cites=Rule.ONLY)
    def take(self, n: int):
        self.points[self.turn] = n
        self.turn = 1 - self.turn
        if self.turn == 0:
            self.end(End.DONE)

    def score(self, seat):
        return self.points[seat]
"""


def sample(text, *edits):
    for old, new in edits:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return verify.load(workspace_of(text))


def mean_score(game):
    return game.simulate(policy="learned", games=4000, jobs=1).mean_score[0]


def test_it_guesses_at_chance_though_the_state_after_a_guess_shows_the_answer():
    assert mean_score(sample(GUESS)) == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize(
    "edit",
    [
        ("def look(self):", "def look(self):\n        self.reveal(self.cup)"),
        ("card: Secret[Card]", "card: Card"),
    ],
    ids=["revealed", "seen on its way"],
)
def test_it_remembers_a_card_that_is_hidden_again(edit):
    assert mean_score(sample(GUESS, edit)) == 1


def test_it_finds_out_that_few_points_win():
    lowest = "    def wins(self, seat):\n        return self.points[seat] == min(self.points)\n"
    game = sample(PICK, ("    def score", lowest + "    def score"))
    assert game.simulate(policy="learned", games=50, jobs=1).mean_score == [0, 0]


def test_it_beats_random_play_and_says_so(cli, examples):
    call = cli("-C", examples.root, "simulate", "tic-tac-toe", "--policy", "learned,random")
    assert "against random" in call.out and "against sensible" in call.out
    result = verify.load("tic-tac-toe", workspace=examples).simulate(policy="learned,random")
    assert result.win_share[0] > 0.85  # Random play has 0.65 in this seat.


def test_a_training_is_the_same_on_any_number_of_threads(examples, monkeypatch):
    monkeypatch.setattr(training, "ROUNDS", 12)
    machine = Machine(examples.load("kuhn-poker"))
    one, same, other = (
        training.train(machine, seed, threads, no_progress, "").weights
        for seed, threads in ((0, 1), (0, 3), (1, 1))
    )
    assert np.array_equal(one, same) and not np.array_equal(one, other)


def test_it_learns_again_only_when_the_meaning_changes(monkeypatch, tmp_path):
    monkeypatch.setenv("RULES_VERIFY_CACHE", str(tmp_path))
    monkeypatch.setattr(training, "ROUNDS", 1)
    trainings = []
    monkeypatch.setattr(learned, "train", lambda *it: trainings.append(0) or training.train(*it))

    def is_trained(*edits, name="learned"):
        monkeypatch.setattr(learned, "_at_hand", {})
        trainings.clear()
        game = sample(GUESS, *edits)
        game.policies(name, game.setup())
        return bool(trainings)

    assert is_trained()
    assert not is_trained(("class Sample", "# A comment.\n\nclass Sample"))
    assert is_trained(name="learned-2")
    assert is_trained(("card in self.cup", "card in self.pile"))
    assert is_trained(("zone(seen_by=NOBODY)", "zone()"))
    assert is_trained(("card: Secret[Card]", "card: Card"))
    assert is_trained(("def look(self):", "def look(self):\n        self.reveal(self.cup)"))


def test_a_model_keeps_its_own_policy_of_that_name():
    own = 'own = Policy("learned", "One.")\n'
    own += "@own.rates(Sample.take)\ndef one(game, n): return -abs(n - 1)"
    assert sample(PICK + own).simulate(policy="learned", games=9).mean_score == [1, 1]


def test_it_takes_a_seat_and_gives_a_hint(capsys):
    table = sample(PICK).play(seat=1, policy="learned", lines=["hint learned", "take 0"])
    assert "take 3" in capsys.readouterr().out.partition("would pick among")[2]
    assert table.game.scores == (3, 0)


def test_the_reference_engine_does_not_play_it_as_if_it_were_random():
    with pytest.raises(verify.VerifyError, match="only whole games on the native engine"):
        sample(PICK).simulate(policy="learned", engine="reference")


def test_it_knows_its_own_colour_in_either_seat(examples):
    game = verify.load("tic-tac-toe", workspace=examples)
    assert game.simulate(policy="random,learned").win_share[1] > 0.75  # Random play has 0.35.
