"""`diff` proves harmless rewrites the same, and finds each planted change."""

import pytest

import verify
from tests.helpers.programs import workspace_of
from tests.helpers.race import FILE, RULES
from verify.compare.versions import decision, playing
from verify.engines.reference.replay import replay

RUN = "        self.runner += spaces\n"
TURN = "    turn: Seat\n"
PROVED, TRIED = "Z3 proves each step the same", "every possible game was tried"

LOCK = '''
class Sample(Game):
    players = range(1, 2)
    clauses = Rule
    endings = End

    rolls: int = number(0, 9)
    code: int = number(0, 10**9)
    prize: int = number(0, 2)

    def score(self, seat):
        return self.prize

    @chance(cites=Rule.ONLY, among={"digit": range(10)})
    def roll(self, digit: int):
        """The die shows {digit}."""
        self.code = self.code * 10 + digit
        self.rolls += 1
        if self.rolls == 9:
            self.prize = 1
            self.end(End.DONE)
'''
AT_MOST_TWO = """
@lemma(cites=Rule.ONLY)
def short_of_the_goal(game):
    return game.over or game.runner < game.length
"""


def version(*edits, rules=RULES, claims=""):
    """Each edit is (old, new), made wherever it fits."""
    workspace = workspace_of(rules, claims)
    text = workspace.files[FILE]
    for old, new in edits:
        assert old in text, old
        text = text.replace(old, new)
    return workspace.edited(FILE, workspace.files[FILE], text)


def diff(today, old, players=2, **setup):
    found = verify.load(today, players=players, **setup).diff(old, games=400, jobs=1)
    if found.same is False:
        for workspace, trace in ((today, found.trace), (old, found.old_trace)):
            assert replay(workspace.load("sample"), trace).legal
    assert found.exit_status == {True: 0, False: 1, None: 3}[found.same]
    return found


@pytest.fixture(autouse=True)
def small_budgets(monkeypatch):
    monkeypatch.setattr(decision, "FIRST_CLIMB", 200_000)
    monkeypatch.setattr(decision, "SECOND_CLIMB", 200_000)
    monkeypatch.setattr(decision, "MOST_STATES", 20_000)
    monkeypatch.setattr(decision, "REFERENCE_MOVES", 200)
    monkeypatch.setattr(playing, "SIGHT_MOVES", 300)


@pytest.fixture(scope="module")
def old():
    return version()


REWRITES = {
    "arithmetic": [(RUN, "        self.runner = self.runner + 1 + (spaces == 2)\n")],
    "weights in proportion": [
        ("weight(self.pile.count(card))", "weight(3 * self.pile.count(card))")
    ],
    "new names": [
        ("runner", "pawn"),
        ("def run(", "def walk("),
        ("spaces", "steps"),
        ("EARLY", "BEYOND"),
        ("Doubt", "Overshoot"),
        ("LEFT", "BACK"),
        ("RUN", "WALK"),
        ("RED", "PINK"),
    ],
    "another order": [
        ("    RED = auto()\n    BLUE = auto()", "    BLUE = auto()\n    RED = auto()"),
        ("    DRAW = auto()\n    RUN = auto()", "    RUN = auto()\n    DRAW = auto()"),
        ("    step: Step\n" + TURN, TURN + "    step: Step = Step.DRAW\n"),
        ('    RIGHT = option("Right.")\n', ""),
        ('option("Neither.")\n', 'option("Neither.")\n    RIGHT = option("Right.")\n'),
    ],
    "a new field": [
        (TURN, TURN + "    has_run: bool\n"),
        (RUN, RUN + "        self.has_run = True\n"),
    ],
    "a new automatic step": [
        ("    RUN = auto()\n", "    RUN = auto()\n    DRAWN = auto()\n"),
        (
            "add(card)\n        self.turn = self.left_of(self.turn)\n",
            "add(card)\n        self.step = Step.DRAWN\n\n"
            "    @automatic(during=Step.DRAWN, cites=Rule.ONLY)\n    def pass_on(self):\n"
            "        self.turn, self.step = self.left_of(self.turn), Step.DRAW\n",
        ),
    ],
    "a wider range that is barred": [
        ("range(1, 3)})", "range(0, 4)})"),
        (RUN, "        require(0 < spaces < 3)\n" + RUN),
    ],
}


@pytest.mark.parametrize("name", REWRITES)
def test_a_harmless_rewrite_is_proved_either_way_round(old, name):
    today = version(*REWRITES[name])
    for found in (diff(today, old), diff(old, today)):
        assert (found.same, found.how, found.trace, found.arises) == (True, PROVED, None, 0)


def test_new_names_are_told(old):
    notes = " ".join(diff(version(*REWRITES["new names"]), old).notes)
    for pair in (
        "runner is now pawn",
        "run is now walk",
        "early is now beyond",
        "left is now back",
    ):
        assert pair in notes


CHANGES = {
    "table": ([(RUN, "        self.runner += 1\n")], "`runner` is 1.", "`runner` is 2."),
    "moves": (
        [("range(1, 3)})", "range(1, 2)})")],
        "Not legal next: `run 2`.",
        "Legal next: `run 2`.",
    ),
    "mover": (
        [('RUN, by="turn"', 'RUN, by="other"'), (TURN, TURN + "    other: Seat = 1\n")],
        "Seat 1 moves next.",
        "Seat 0 moves next.",
    ),
    "chances": (
        [("weight(self.pile.count(card))", "weight(self.pile.count(card) * card.value)")],
        "The chance of `draw red-1` is 1/8.",
        "The chance of `draw red-1` is 1/4.",
    ),
    "result": ([("int(seat == self.turn)", "2 * (seat == self.turn)")], "and 2.", "and 1."),
    "ending": ([("self.end(End.EARLY)", "self.end(End.DONE)")], "over: done.", "over: early."),
    "fault": ([("game.length + 1", "game.length")], "must be 0 to 8.", "does not break down."),
}


@pytest.mark.parametrize("kind", CHANGES)
def test_each_kind_of_change_is_found_and_told(old, kind):
    edits, today, before = CHANGES[kind]
    found = diff(version(*edits), old)
    assert (found.same, found.difference.kind) == (False, kind) and found.arises > 0.1
    assert found.difference.today.endswith(today) and found.difference.old.endswith(before)


BACK = "    @property\n    def back(self):\n        return self.suit.name\n\n"
SIGHTS = {
    "a zone": ([("copies=1, seen_by=OWNER", "copies=1")], "Seat 1 sees `hands[0]`."),
    "a renamed zone": (
        [("copies=1, seen_by=OWNER", "copies=1"), ("hands", "held")],
        "Seat 1 sees `held[0]`.",
    ),
    "a parameter": ([("Secret[Card]", "Card")], "Seat 1 sees the card of this move."),
    "a back": (
        [("    def beats", BACK + "    def beats")],
        "in `pile` as face-down RED.",
    ),
    "a reveal": (
        [
            (
                RUN,
                RUN
                + "        if self.runner == 3:\n            self.reveal(self.hands[0], to=1)\n",
            )
        ],
        "Seat 1 is shown [",
    ),
}


@pytest.mark.parametrize("name", SIGHTS)
def test_a_change_only_in_who_sees_what_is_a_difference(old, name):
    edits, today = SIGHTS[name]
    found = diff(version(*edits), old)
    assert (found.same, found.difference.kind) == (False, "sight") and found.arises > 0.3
    assert today in found.difference.today
    assert not any(one.change.value for one in found.shifts)


def test_a_new_field_that_gives_a_card_away_is_not_called_the_same(old):
    shown = "        self.is_high = card.value > 1\n        self.pile.remove(card)\n"
    today = version(
        (TURN, TURN + "    is_high: bool\n"), ("        self.pile.remove(card)\n", shown)
    )
    found = diff(today, old)
    assert found.same is None and "is_high may give away" in found.unproved[0]


def test_a_rewrite_may_rest_on_a_property_but_only_on_one_that_is_true(old):
    edit = (RUN, "        self.runner = min(self.runner, self.length - 1) + spaces\n")
    assert diff(version(edit, claims=AT_MOST_TWO), old).how == f"{PROVED}, from short-of-the-goal"
    wishful = AT_MOST_TWO.replace("game.length", "game.length - 1")
    today = version((edit[0], edit[1].replace("- 1", "- 2")), claims=wishful)
    inquiry = decision._Inquiry(*_case(today, old), 0, 1, decision.Effort(None, 1, lambda *_: 0))
    inquiry.prove_plainly()
    inquiry.prove_with_lemmas()
    assert not inquiry.proved_by and inquiry.exhaust()


def _case(today, old):
    models = (one.load("sample") for one in (today, old))
    return decision.cases_of(*models, decision.SetupChoice(), 2, ())


def test_another_way_to_hold_the_state_is_compared_by_what_happens(old):
    counts_down = [
        (
            "runner: int = number(0, lambda game: game.length + 1)",
            "left: int = number(-1, 8, start=8)",
        ),
        ("self.runner += spaces", "self.left -= spaces"),
        ("self.runner < self.length", "self.left > 0"),
        ("self.runner == self.length", "self.left == 0"),
        ("self.runner -= ", "self.left += "),
    ]
    found = diff(version(*counts_down), old, unknowns={"mix": (1, 1)})
    assert (found.same, found.how) == (True, TRIED)
    assert found.notes == ["New field: left.", "Dropped field: runner."]
    assert diff(version(*counts_down, ("start=8", "start=7")), old).same is False


def test_every_player_count_reading_and_unknown_counts_unless_it_is_narrowed(old):
    rare = "self.player_count == 3 and self.mix[1] == 2 and self.reads(Doubt.RIGHT)"
    today = version((RUN, f"        self.runner += 1 if {rare} else spaces\n"))
    setup = diff(today, old, players=None).trace.setup
    assert (setup.players, setup.unknowns["mix"][1], setup.readings) == (3, 2, {"doubt": "right"})
    assert diff(today, old).same
    narrowed = diff(today, old, players=3, readings={"doubt": "left"})
    assert narrowed.same and "doubt=left" in str(narrowed.scope)


def test_a_proof_says_what_it_leaves_out(old):
    narrower = "    def allows_unknowns(self):\n        return self.mix[0] == 1\n\n    def set_up"
    found = diff(version(("    def set_up", narrower)), old)
    assert found.same and "Other settings were not compared" in str(found)
    assert found.notes == ["The two may allow other unknowns. Only values that both allow count."]


@pytest.mark.parametrize(
    ("edit", "note"),
    [
        (("setting(8,", "setting(7,"), "The setting length was 8, and is 7."),
        (("unknown((1, 1),", "unknown((2, 1),"), "The unknown mix was (1, 1), and is (2, 1)."),
        (
            (
                'LEFT = option("Left.")\n    RIGHT = option("Right.")',
                'RIGHT = option("Right.")\n    LEFT = option("Left.")',
            ),
            "doubt was read as left, and is read as right.",
        ),
    ],
)
def test_another_default_is_a_difference(old, edit, note):
    found = diff(version(edit), old)
    assert found.same is False and note in found.notes


@pytest.mark.parametrize(
    ("change", "how"),
    [
        ("self.prize = 1 + (self.code == 738_205_914)", "a guided search"),
        ("self.prize = 1 + (self.code * 7919 % 999_999_937 == 4242)", "with Z3"),
    ],
)
def test_a_change_in_one_game_of_a_billion_is_found(change, how):
    today, old = version(("self.prize = 1", change), rules=LOCK), version(rules=LOCK)
    found = diff(today, old, players=1)
    assert found.same is False and found.how.endswith(how)
    assert (len(found.trace.steps), found.arises) == (9, 0) and found.interval[1] > 0
    assert (found.difference.today, found.difference.old) == ("`prize` is 2.", "`prize` is 1.")


def test_the_search_is_steered_by_what_holds_only_between_automatic_steps():
    pays = """\
            self.due = self.code

    @automatic(cites=Rule.ONLY)
    def pay(self):
        require(self.rolls == 9)
        self.prize, self.due = 1, 0
        self.end(End.DONE)
"""
    rules = LOCK.partition("            self.prize = 1")[0] + pays
    rules = rules.replace("    prize:", "    due: int = number(0, 10**9)\n    prize:")
    today = version(("= 1, 0", "= 1 + (self.due == 738_205_914), 0"), rules=rules)
    assert diff(today, version(rules=rules), players=1).how == "a guided search"


def test_without_a_proof_or_a_game_it_is_undecided(monkeypatch):
    monkeypatch.setattr(decision, "UNROLLING", 100_000)
    monkeypatch.setattr("verify.compare.versions.proof.GUESSING", 100_000)
    change = "self.prize = 1 + (self.code * 7919 % 999_999_937 == 4242)"
    found = diff(version(("self.prize = 1", change), rules=LOCK), version(rules=LOCK), players=1)
    assert (found.same, found.trace, found.unproved) == (None, None, ["what roll does"])
    assert "Undecided" in str(found)


def test_the_figures_say_how_often_and_how_much(old):
    """By hand: the first run is of two spaces in half of all games."""
    found = diff(version((RUN, "        self.runner += spaces if self.runner else 1\n")), old)
    assert found.interval[0] < 0.5 < found.interval[1] and len(found.trace.steps) == 3
    [longer] = [one for one in found.shifts if one.significant and one.topic == "length"]
    assert longer.change.low < 0.5 * 2 / 3 < longer.change.high
