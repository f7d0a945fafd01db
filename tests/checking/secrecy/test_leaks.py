"""Each way to give a secret away is found, and its mended form is proved."""

import pytest

from tests.checking.secrecy.games import game, judged, line_of
from verify.language.built_in import FAIR_POLICIES
from verify.language.claims import Evidence
from verify.support.errors import ModelError

LEAKS = {
    "self.mark = self.worth(0)": "sees `mark`",
    "self.hands[1].move_all(self.shown)": "sees `shown`",
    'self.tell(f"It is worth {self.worth(0)}")': "hears 'It is worth",
    'self.tell("high" if self.worth(0) > 1 else "low")': "hears",
    'self.tell(f"It holds {self.hands[0]}")': "hears 'It holds",
    'if self.worth(0) > 1: self.tell("Aha")': "hears",
    "self.reveal(self.hands[0]); self.mark = self.worth(1)": "sees `mark`",
    "self.reveal(self.worth(0) > 9); self.mark = self.worth(0)": "sees `mark`",
    "self.reveal(self.hands[0], to=0); self.mark = self.worth(0)": "Seat 1 learns",
    "self.hands[0].move_all(self.shown); self.reveal(self.hands[0])": "sees `shown`",
    "if self.worth(0) > 1: self.reveal(self.turn)": "only one gets to this reveal",
    "if self.worth(0) > 1: self.reveal(self.hands[1], to=1)": "only one gets to this reveal",
}
HARMLESS = [
    "self.mark = len(self.pile) + len(self.hands[1])",
    "self.reveal(self.worth(0)); self.mark = self.worth(0)",
    "self.reveal(self.hands[0], to=1); self.hands[0].move_all(self.shown)",
    "self.reveal(self.hands, to=(0, 1)); self.mark = self.worth(0) + self.worth(1)",
    "self.hands[0].move_all(self.shown); self.reveal(self.shown, 'the first hand')",
    'self.tell(f"{len(self.hands[0])} cards, and {self.shown}")',
    "if self.worth(0) > 1: self.reveal(self.hands[0]); self.mark = self.worth(0)",
    "for seat in self.seats: self.reveal(self.worth(seat)); self.mark += self.worth(seat)",
]


@pytest.mark.parametrize("body", LEAKS)
def test_a_leak_is_shown_by_two_games_at_its_line(body):
    found = judged(workspace := game(body))
    assert found.verdict is Evidence.VIOLATED
    assert LEAKS[body] in found.reason
    assert found.trace.steps != found.twin.steps
    assert line_of(workspace, found) == body


@pytest.mark.parametrize("body", LEAKS)
def test_no_leak_is_proved_away(body):
    assert judged(game(body), engines=("z3",)).verdict is Evidence.UNKNOWN


@pytest.mark.parametrize("body", HARMLESS)
def test_what_is_public_or_revealed_is_proved(body):
    assert judged(game(body)).verdict is Evidence.PROVED


def test_cards_can_be_revealed_one_by_one():
    body = """
    for card in Card:
        if card in self.hands[0]:
            self.reveal(card)
            self.mark = card.value
    """
    assert judged(game(body)).is_ok()


@pytest.mark.parametrize(("value", "verdict"), [("worth(1)", "proved"), ("turn", "violated")])
def test_an_automatic_step_may_depend_on_what_it_reveals(value, verdict):
    moves = MOVES["sees `mark`"].replace(
        "self.mark = 1", f"self.mark = 1; self.reveal(self.{value})"
    )
    assert judged(game(moves=moves)).verdict.value == verdict


def test_rounds_of_a_loop_cannot_be_told_apart():
    body = """
    for card in Card:
        if card in self.hands[0]:
            self.reveal(True)
            self.mark = card.value
    """
    assert judged(game(body)).verdict is Evidence.VIOLATED


MOVES = {
    "is legal in only one": """
        @decision(during=Step.PLAY, by="turn", cites=Rule.ONLY)
        def play(self, is_bold: bool):
            require(not is_bold or self.worth(1) > 1)
            self.end(End.DONE)
    """,
    "the next move is for": """
        @property
        def richer(self):
            return int(self.worth(1) > 1)

        @decision(during=Step.PLAY, by="richer", cites=Rule.ONLY)
        def play(self):
            self.end(End.DONE)
    """,
    "hears 'It is 1.'": """
        @property
        def first(self):
            return self.worth(0)

        @decision(during=Step.PLAY, by="turn", cites=Rule.ONLY)
        def play(self):
            "It is {first}."
            self.end(End.DONE)
    """,
    "the scores are": """
        def score(self, seat):
            return self.worth(seat)

        @decision(during=Step.PLAY, by="turn", cites=Rule.ONLY)
        def play(self):
            self.end(End.DONE)
    """,
    "sees `mark`": """
        @automatic(during=Step.PLAY, cites=Rule.ONLY)
        def notice(self):
            require(self.worth(1) > 1 and not self.mark)
            self.mark = 1

        @decision(during=Step.PLAY, by="turn", cites=Rule.ONLY)
        def play(self):
            self.end(End.DONE)
    """,
}


@pytest.mark.parametrize("symptom", MOVES)
def test_legal_moves_the_mover_docstrings_scores_and_automatic_steps_leak(symptom):
    found = judged(workspace := game(moves=MOVES[symptom]))
    assert (found.verdict, symptom in found.reason) == (Evidence.VIOLATED, True)
    assert judged(workspace, engines=("z3",)).verdict is Evidence.UNKNOWN


def test_a_leak_under_one_reading_alone_is_found():
    found = judged(game("if self.reads(Doubt.RIGHT): self.mark = self.worth(0)"))
    assert (found.verdict, dict(found.trace.setup.readings)) == (
        Evidence.VIOLATED,
        {"doubt": "right"},
    )


def test_what_was_revealed_earlier_stays_known():
    moves = """
        @decision(during=Step.PLAY, by="turn", cites=Rule.ONLY)
        def show(self):
            self.reveal(self.hands[0])
            self.step = Step.MORE

        @decision(during=Step.MORE, by="turn", cites=Rule.ONLY)
        def count(self):
            self.mark = self.worth(WHOSE)
            self.end(End.DONE)
    """
    found = judged(game(moves=moves.replace("WHOSE", "0")))
    assert (found.verdict, "seat 1 knows hands[0]" in found.reason) == (Evidence.PROVED, True)
    assert judged(game(moves=moves.replace("WHOSE", "1"))).verdict is Evidence.VIOLATED


def test_what_z3_cannot_follow_is_settled_by_all_pairs_of_a_small_game():
    body = """
    text = ""
    for _ in range(len(self.ZONE)):
        text += str(self.ZONE)
    self.tell(text)
    """
    found = judged(game(body.replace("ZONE", "shown")))
    assert (found.verdict, found.is_whole) == (Evidence.EXHAUSTED, True)
    assert judged(game(body.replace("ZONE", "hands[0]"))).verdict is Evidence.VIOLATED


RARE = """
    @chance(during=Step.PLAY, cites=Rule.ONLY, among={"pips": range(10)})
    def roll(self, pips: int):
        self.rolls[self.rolled] = pips
        self.rolled += 1
        self.nines += pips == 9
        if self.rolled == 10:
            LEAK
            self.end(End.DONE)
"""
DICE = """
    rolls: Array[int] = number(0, 9, length=10)
    rolled: int = number(0, 10)
    nines: int = number(0, 10)
"""


@pytest.mark.parametrize(
    "leak",
    [
        "if self.nines == 10: self.mark = self.worth(0)",
        "if all(self.rolls[at] == at for at in range(10)) and self.worth(1) == 3: self.tell('Oh')",
    ],
)
def test_a_leak_in_one_of_ten_billion_games_is_found_where_no_search_could_visit_them(leak):
    found = judged(workspace := game(moves=RARE.replace("LEAK", leak), fields=DICE))
    assert (found.verdict, line_of(workspace, found)) == (Evidence.VIOLATED, leak)


DRAW = """
    @chance(during=Step.PLAY, by="turn", cites=Rule.ONLY)
    def draw(self, card: Card):
        weight(self.pile.count(card))
        self.pile.remove(card)
        THEN
        self.end(End.DONE)
"""


@pytest.mark.parametrize(
    ("then", "verdict"),
    [
        ("self.hands[0].add(card)", Evidence.VIOLATED),
        ("self.kept = card", Evidence.VIOLATED),
        ("self.hands[0].add(card); self.reveal(self.mark)", Evidence.VIOLATED),
        ("self.hands[0].add(card); self.reveal(card, to=0)", Evidence.VIOLATED),
        ("self.hands[0].add(card); self.reveal(card)", Evidence.PROVED),
        ("self.hands[0].add(card); self.reveal(self.hands[0], to=1)", Evidence.PROVED),
        ("self.shown.add(card)", Evidence.PROVED),
        ("self.mark = card.value", Evidence.PROVED),
    ],
)
def test_a_public_card_that_goes_from_hiding_into_hiding_needs_a_reveal(then, verdict):
    kept = "kept: Card | None = state(seen_by=NOBODY)"
    found = judged(workspace := game(moves=DRAW.replace("THEN", then), fields=kept))
    assert found.verdict is verdict
    assert ("Secret[…]" in found.reason) == (verdict is Evidence.VIOLATED)
    assert (judged(workspace, engines=("z3",)).verdict is Evidence.PROVED) == found.is_ok()


@pytest.mark.parametrize(
    ("decorator", "then", "verdict"),
    [
        ("chance", "self.bought.add(card)", "violated"),
        ("decision", "self.kept = card", "violated"),
        ("decision", "self.bought.add(card)", "proved"),
    ],
)
def test_a_card_from_no_zone_is_a_secret_unless_it_is_bought(decorator, then, verdict):
    moves = DRAW.replace("chance", decorator).replace("THEN", then)
    moves = "\n".join(line for line in moves.splitlines() if "self.pile" not in line)
    fields = """
    kept: Card | None = state(seen_by=NOBODY)
    bought: Bag[Card] = zone(copies=1, seen_by=NOBODY)
    """
    workspace = game(moves=moves, fields=fields)
    assert judged(workspace).verdict.value == verdict
    assert judged(workspace, engines=("z3",)).is_ok() == (verdict == "proved")


POLICY = """
    @decision(during=Step.PLAY, by="turn", cites=Rule.ONLY)
    def play(self, is_bold: bool):
        self.end(End.DONE)
"""


@pytest.mark.parametrize(("seat", "verdict"), [(0, Evidence.PROVED), (1, Evidence.VIOLATED)])
def test_a_policy_is_proved_to_go_by_its_own_hand_and_caught_at_the_other(seat, verdict):
    policy = f"""self.end(End.DONE)

bold = Policy("bold", "Goes by a hand.")

@bold.rates(Sample.play)
def by_a_hand(game, is_bold):
    return is_bold == (game.worth({seat}) > 1)
"""
    workspace = game(moves=POLICY).edited("models/sample.py", "self.end(End.DONE)", policy)
    assert judged(workspace, FAIR_POLICIES).verdict is verdict


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('self.reveal("the hand")', "name the values"),
        ('self.reveal(f"{self.hands[0]}")', "name the values"),
        ("self.reveal()", "name the values"),
        ("self.reveal(self)", "name its fields"),
        ("self.reveal(self.worth)", "nothing that a seat can learn"),
        ("self.reveal(self.mark, to=Step.PLAY)", "takes a seat"),
    ],
)
def test_a_reveal_that_names_no_value_is_refused_with_the_fix(body, message):
    with pytest.raises(ModelError, match=message):
        judged(game(body))
