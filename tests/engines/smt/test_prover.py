"""Z3 proves what is true, and nothing else."""

import pickle
import re
from dataclasses import replace

import pytest

from tests.helpers.programs import generated
from verify.engines.reference.engine import Engine
from verify.engines.reference.playout import Dice, play
from verify.engines.smt.prover import STEP_FACTS, Reason, prove
from verify.engines.smt.system import system_of
from verify.language.faults import Fault, FaultKind
from verify.support.errors import ModelError

CONSERVED = """all(
    game.pile.count(card) + (game.held is card) + sum(row.count(card) for row in game.rows)
    == game.copies(card) for card in Card)"""
MEASURE = "(len(game.pile), game.step is Step.PLAY, game.step is Step.PAY, game.owed)"


def claim(kind, body, name="it", terms=""):
    moves = "Sample.play, " if kind == "across" else ""
    parameters = "before, after, to" if moves else "game"
    return f"@{kind}({moves}cites=Rule.ONLY, {terms})\ndef {name}({parameters}):\n return {body}\n"


def attempt(sample, text, *edits, **options):
    return prove(sample(text, *edits), ["it"], **options)["it"]


@pytest.mark.parametrize(
    ("kind", "true", "false"),
    [
        ("always", "game.bank + sum(game.coins) == 20", "game.bank > 5"),
        ("always", CONSERVED, CONSERVED.replace("(game.held is card)", "0")),
        ("always", "game.step is not Step.DRAW or game.held is None", "game.step is not Step.PAY"),
        ("at_rest", "game.step is not Step.PAY", "game.step is not Step.PLAY"),
        ("at_end", "not game.pile", "game.coins[0] > 0"),
        ("across", "after.rows[to][-1] is before.held", "after.rows[0][-1] is before.held"),
        ("terminates", MEASURE, "len(game.pile)"),
        ("terminates", MEASURE, MEASURE.replace("game.owed", "game.owed - 1")),
        ("fact", "len(game.pile) == 6", "game.pile.count(Card(Suit.RED, 1)) == 2"),
        ("always", "not game.rows[0] or game.rows[0][0].value > 0", "game.rows[0][0].value > 0"),
        ("always", "game.bank // (game.owed + 1) >= 0", "game.bank // (3 - game.owed) >= 0"),
    ],
)
def test_each_kind_of_property(sample, kind, true, false):
    attempts = prove(
        sample(claim(kind, true, "true") + claim(kind, false, "false")), ["true", "false"]
    )
    assert attempts["true"].proved, str(attempts["true"])
    assert attempts["false"].reason in (Reason.START, Reason.INDUCTION)


def test_a_sound_game_needs_no_lemmas_of_its_own(sample):
    attempts = prove(sample())
    assert {name: str(one) for name, one in attempts.items()} == {
        kind.value: "proved" for kind in FaultKind
    }
    assert "the total of bank, coins never changes" in attempts["numbers-in-range"].lemmas
    assert attempts["automatic-steps-stop"].argument.startswith("at most 5 automatic steps")


SECOND_MOVER = """
    @chance(during=Step.PLAY, cites=Rule.ONLY)
    def slip(self):
        require(self.bank < 12)

    @automatic(during=Step.PAY, cites=Rule.ONLY)
    def pay(self):"""
PAY = "\n    @automatic(during=Step.PAY, cites=Rule.ONLY)\n    def pay(self):"
END, SCORE = "self.end(End.DONE)", "    def score(self, seat):"
PLANTED = [
    (FaultKind.RANGE, "coins: BySeat[int] = number(0, 20)", "coins: BySeat[int] = number(0, 8)"),
    (FaultKind.RANGE, "capacity=6", "capacity=5"),
    (FaultKind.RANGE, "return self.coins[seat]", "return 9 // (self.coins[seat] - 9)"),
    (FaultKind.RANGE, "weight(self.pile.count(card))", "weight(self.pile.count(card) * 2**29)"),
    (FaultKind.EMPTY_ZONE, "if not self.pile:", "if self.bank == 0:"),
    (FaultKind.EMPTY_ZONE, "self.pile.remove(card)", "self.pile.remove(card, 1 + self.turn)"),
    (FaultKind.NO_MOVE, "to: Seat):", "to: Seat):\n        require(len(self.rows[to]) < 2)"),
    (FaultKind.TWO_MOVERS, PAY, SECOND_MOVER),
    (FaultKind.NO_WINNER, SCORE, f"    def wins(self, seat): return self.coins[seat] > 6\n{SCORE}"),
    (FaultKind.TWO_ENDINGS, END, f"{END}\n        if self.coins[1] > 8: self.end(End.EARLY)"),
    (FaultKind.ENDLESS_STEPS, "self.step = Step.DRAW", "if self.bank > 15: self.step = Step.DRAW"),
]


def faults_in_play(shape, games):
    for number in range(games):
        dice = Dice(0, number)
        engine = Engine(shape.model, shape.draw_setup(dice.between))
        try:
            for state in play(engine, engine.start(), dice):
                engine.scores(state)
        except Fault as fault:
            yield fault.kind


@pytest.mark.parametrize(("kind", "old", "new"), PLANTED)
def test_a_planted_fault_is_not_proved_away(sample, kind, old, new):
    shape = sample("", (old, new))
    assert kind in faults_in_play(shape, 300)
    assert prove(shape, [kind.value])[kind.value].reason in (Reason.START, Reason.INDUCTION)


def test_automatic_steps_that_stop_too_late_are_not_proved(sample):
    edits = [("number(0, 3)", "number(0, 1500)"), ("else self.held.value", "else 1500")]
    edits += [(" and self.bank > 0", ""), ("self.bank -= 1", ""), ("[self.turn] += 1", "[0] = 0")]
    shape = sample("", *edits)
    assert FaultKind.ENDLESS_STEPS in faults_in_play(shape, 3)
    assert "they stop, but" in prove(shape)["automatic-steps-stop"].hint


def test_no_fault_of_a_generated_program_is_proved_away():
    refuted = proved = 0
    for number in range(8):
        model = generated(number)
        shape = model.shape(model.setup())
        attempts = prove(shape, budget=400_000)
        for kind in set(faults_in_play(shape, 40)):
            assert not attempts[kind.value].proved
            refuted += 1
        proved += sum(one.proved for one in attempts.values())
    assert refuted >= 5 and proved >= 8


def test_a_failure_at_the_start_names_a_real_setup(sample):
    result = attempt(sample, claim("fact", "game.mix[0] == 2 or not game.reads(Doubt.RIGHT)"))
    assert result.is_counterexample
    assert (result.setup.unknowns, result.setup.readings) == ({"mix": (1, 2)}, {"doubt": "right"})


def test_a_hint_names_the_move_and_only_the_fields_that_matter(sample):
    text = claim("always", "game.bank + sum(game.coins) == 20")
    result = attempt(sample, text, ("self.bank -= 1", "self.bank -= self.owed > 0"))
    assert (result.reason, str(result.step)) == (Reason.INDUCTION, "pay")
    assert not result.is_counterexample
    fields = {line.partition(":")[0] for line in result.hint.splitlines()}
    assert (
        {"bank", "owed", "coins[0]"}
        <= fields
        <= {"step", "turn", "bank", "owed", "coins[0]", "coins[1]"}
    )
    assert pickle.loads(pickle.dumps(result)) == result


def test_a_scope_leaves_out_only_its_options(sample):
    text = claim("across", "after.owed > 0", terms="unless=[{}]")
    assert attempt(sample, text.format("Doubt.RIGHT")).proved
    assert attempt(sample, text.format("Doubt.LEFT")).setup.readings == {"doubt": "right"}
    assert attempt(sample, text.format(""), readings={"doubt": "left"}).proved
    assert not attempt(sample, text.format(""), readings={"doubt": "right"}).proved


def test_built_ins_assume_a_lemma_only_within_its_scope(sample):
    text = claim("always", "not game.reads(Doubt.RIGHT)", "narrow", "unless=[Doubt.RIGHT]")
    shape = sample(text, ("self.owed = 0 if", "self.owed = 4 if"))
    attempts = prove(shape, ["numbers-in-range"])
    assert attempts["narrow"].proved and not attempts["numbers-in-range"].proved
    assert prove(shape, ["numbers-in-range"], readings={"doubt": "left"})["numbers-in-range"].proved


def test_a_false_lemma_is_not_assumed(sample):
    text = claim("lemma", "game.bank > 15", "false") + claim(
        "always", "game.bank > 12", terms="using=[false]"
    )
    attempts = prove(sample(text), ["it"])
    assert list(attempts) == ["false", "it"]
    assert (attempts["it"].reason, attempts["it"].hint) == (Reason.LEMMA, "not proved: false")


def test_a_scope_cannot_be_emptied_through_allows_unknowns(sample):
    demand = f"    def allows_unknowns(self): return self.reads(Doubt.LEFT)\n{SCORE}"
    with pytest.raises(ModelError, match="this reads the state or a reading"):
        attempt(sample, claim("always", "False", terms="unless=[Doubt.LEFT]"), (SCORE, demand))


def test_nothing_is_proved_of_a_game_that_cannot_start(sample):
    attempts = prove(sample(claim("always", "False"), ("self.copies(card))", "3)")))
    assert attempts["it"].reason is Reason.NO_START
    assert attempts["numbers-in-range"].is_counterexample


def test_allows_unknowns_narrows_the_proof(sample):
    text = claim("fact", "game.mix[0] == 2")
    demand = f"    def allows_unknowns(self): return self.mix[1] < 2\n{SCORE}"
    assert attempt(sample, text, (SCORE, demand)).proved


def test_running_out_of_budget_is_no_proof(sample):
    assert attempt(sample, claim("always", CONSERVED), budget=1000).reason is Reason.BUDGET


def test_generated_lemmas_close_an_induction(sample):
    result = attempt(sample, claim("at_end", "sum(len(row) for row in game.rows) == 6"))
    assert result.proved
    assert "each kind of card is conserved among pile, rows, held" in result.lemmas


def test_what_holds_at_each_step_needs_no_lemma(sample):
    text = claim("across", "before.held is not None and before.owed == 0")
    paid = ("        self.step = Step.DRAW\n", "        self.step, self.owed = Step.DRAW, 0\n")
    assert attempt(sample, text, paid).lemmas == (STEP_FACTS,)


def test_a_fact_of_a_step_that_only_the_samples_bear_out_is_not_assumed(sample):
    edits = [
        ("    owed: int", "    rare: int = number(0, 999)\n    owed: int"),
        ("to: Seat):", "to: Seat, n: int):\n        self.rare = n"),
        ('by="turn",', 'by="turn", among={"n": range(1000)},'),
        ("self.step = Step.DRAW", "self.step = Step.DRAW; self.owed = int(self.rare == 777)"),
    ]
    assert not attempt(sample, claim("across", "before.owed == 0"), *edits).proved


def test_a_guess_that_only_the_samples_bear_out_proves_nothing(sample):
    rare = "self.held.value\n        if self.rare == 6: self.bank = 0"
    edits = [
        ("    owed: int", "    rare: int = number(0, 6)\n    owed: int"),
        ("self.held.value", rare),
    ]
    edits += [
        ("to: Seat):", "to: Seat, n: int):\n        self.rare = min(6, self.rare + (n == 77))")
    ]
    edits += [('by="turn",', 'by="turn", among={"n": range(100)},')]
    result = attempt(sample, claim("always", "game.bank + sum(game.coins) == 20"), *edits)
    assert result.reason is Reason.INDUCTION


def test_results_do_not_depend_on_earlier_work(sample):
    text = claim("always", "game.bank > 5") + claim("always", CONSERVED, "other")
    shape = sample(text)
    first = prove(shape, ["it"])["it"]
    system_of.cache_clear()
    assert replace(prove(shape, ["other", "numbers-in-range", "it"])["it"], seconds=0) == replace(
        first, seconds=0
    )


def test_fields_with_a_single_value(sample):
    alone = sample(
        claim("across", "after.turn == to"),
        ("range(2, 3)", "range(1, 2)"),
        ("    owed: int", "    first: Seat\n    owed: int"),
    )
    assert all(one.proved for one in prove(alone).values())


def test_products_of_wide_numbers(sample):
    text = claim("always", "(game.bank * 9) * (game.coins[0] * 9) <= 81 * {}")
    assert attempt(sample, text.format(100)).proved
    assert not attempt(sample, text.format(90)).proved


def test_a_hint_shows_only_the_kind_of_card_that_is_lost(sample):
    may_fault = CONSERVED.replace(
        "game.copies(card)", "game.mix[card.value - 1 if card.value == 1 else 1]"
    )
    lose = "if self.held is not Card(Suit.BLUE, 3): self.rows[to].append"
    result = attempt(sample, claim("always", may_fault), ("self.rows[to].append", lose))
    assert len(set(re.findall(r"count\((.*?)\)", result.hint))) <= 1
    assert "held: " in result.hint
