"""Where a draft plays on, but has decided what no clause does. Each has a twin that is fine."""

import pytest

import verify
from tests.checking.holes.drafts import (
    EARLY,
    before_go_on,
    deciding,
    draft,
    field,
    holes_in,
    line_of,
)
from verify.support.errors import ModelError

LEVEL = ("2 * self.points[seat] + seat", "self.points[seat]")
ENDS = "            self.end(End.DONE)\n"
SCORES = "        self.points[self.turn] += card.value\n"
IS_LEVEL = "self.points[0] == self.points[1]"
ASKED = (
    "# Questions go here.",
    'class Level(Question, kind=SILENT, cites=Rule.END):\n    """Who?"""\n'
    '    BOTH = option("Both.")\n    UNRULED = option("Open.")',
)
LISTED = ("questions = ()", "questions = (Level,)")
EXTRA = ('at=("End", 1))', 'at=("End", 1))\n    EXTRA = clause("More.", at=("End", 2))')


def ids(workspace):
    return [one.id for one in holes_in(workspace).holes]


def at_the_end(code):
    return ENDS, f"            {code}\n{ENDS}"


def test_a_tie():
    [hole] = holes_in(draft(LEVEL)).holes
    assert (hole.id, hole.share) == ("tied-win", pytest.approx(1 / 3, abs=0.08))


@pytest.mark.parametrize(
    ("edits", "answer"),
    [
        ([("The game ends.", "Most points win, and ties are shared.")], "the clause end"),
        ([EXTRA, at_the_end(f"if {IS_LEVEL}: self.cite(Rule.EXTRA)")], "the clause extra"),
        (
            [ASKED, LISTED, at_the_end(f"{IS_LEVEL} and self.goes_by(Level.BOTH)")],
            "the question level",
        ),
        ([field('settled_holes = {"tied-win": Rule.PLAY}')], "the clause play"),
        ([ASKED, LISTED, at_the_end("self.goes_by(Level.BOTH)")], None),
    ],
)
def test_what_answers_a_tie(edits, answer):
    found = holes_in(draft(LEVEL, *edits))
    [hole] = found.holes + found.answered
    assert (hole.answered_by, found.exit_status) == (answer, int(not answer))


def test_a_tie_that_random_play_never_shows_is_searched_for():
    body = """
    total: int = number(0, 90)
    turns: int = number(0, 10)

    def score(self, seat):
        return 90 if seat else self.total

    @decision(by="turn", among={"count": range(10)}, cites=(Rule.DRAW, Rule.PLAY, Rule.END))
    def add(self, count: int):
        self.total += count
        self.turns += 1
        if self.turns == 10:
            self.end(End.DONE)
"""
    [hole] = holes_in(draft(body=body), moves=4_000_000).holes
    assert (hole.id, hole.share, len(hole.trace.steps)) == ("tied-win", 0, 10)


def test_a_team_or_a_declared_draw_is_no_tie():
    teams = (
        ("range(2, 3)", "range(4, 5)"),
        ("Draft(Game)", "Draft(TeamGame)"),
        ("+ seat", "+ (seat == 0)"),
    )
    assert ids(draft(*teams)) == []
    assert ids(draft(*teams[:2], ("2 * self.points[seat] + seat", "0"))) == ["tied-win"]
    assert ids(draft(LEVEL, ('"It is done."', 'all_draw("It is done.")'))) == []


def test_settled_holes_must_name_a_clause_or_a_question():
    with pytest.raises(ModelError, match="names something else"):
        holes_in(draft(field('settled_holes = {"tied-win": "fine"}')))
    stale = holes_in(draft(field('settled_holes = {"tied-win": Rule.END}')))
    assert stale.limits == ["`settled_holes` names tied-win, which was not found."]


def test_the_first_of_level_seats():
    workspace = draft(at_the_end("self.points[max(self.seats, key=lambda s: self.points[s])] += 1"))
    [hole] = holes_in(workspace).holes
    assert (hole.kind.value, hole.id) == ("tie", "level-seats-in-go-on")
    assert line_of(workspace, hole).startswith("self.points[max(")


@pytest.mark.parametrize(("test", "found"), [("self.prize", ["seat-order-in-go-on"]), ("seat", [])])
def test_a_loop_over_the_seats(test, found):
    loop = f"""for seat in self.seats:
                if {test}: self.points[seat] += self.prize; self.prize = 0"""
    assert ids(draft(field("prize: int = number(0, 1, start=1)"), at_the_end(loop))) == found


@pytest.mark.parametrize(("effect", "found"), [("*= 2", ["bonus-or-tax-first"]), ("+= 2", [])])
def test_two_steps_that_are_due_at_once(effect, found):
    steps = before_go_on(f"""
        @automatic(during=Step.NEXT, cites=Rule.DRAW)
        def bonus(self):
            require(self.turns == 0 and not self.had_bonus)
            self.points[0] {effect}
            self.had_bonus = True

        @automatic(during=Step.NEXT, cites=Rule.PLAY)
        def tax(self):
            require(self.turns == 0 and not self.had_tax)
            self.points[0] -= 1
            self.had_tax = True
    """)
    assert ids(draft(field("had_bonus: bool\n    had_tax: bool"), steps)) == found


ELIF = (
    "        if self.turns == 3:",
    "        if self.points[0] > 4 or self.points[1] > 2:\n"
    "            self.end(End.EARLY)\n        elif self.turns == 3:",
)
STEPS = before_go_on("""
    @automatic(during=Step.NEXT, cites=Rule.END)
    def too_rich(self):
        require(self.points[0] > 4 or self.points[1] > 2)
        self.end(End.EARLY)

    @automatic(during=Step.NEXT, cites=Rule.END)
    def too_late(self):
        require(self.turns == 2)
        self.end(End.DONE)
""")
LOST = '    EARLY = all_lose("It ends early.")'


@pytest.mark.parametrize(
    ("edit", "endings", "found"),
    [
        (ELIF, LOST, ["early-or-done-first"]),
        (STEPS, LOST, ["too-rich-or-too-late-first"]),
        (ELIF, EARLY, []),
    ],
)
def test_two_endings_count_if_the_winners_differ(edit, endings, found):
    holes = holes_in(draft(edit, endings=endings)).holes
    assert [(one.id, one.kind.value) for one in holes] == [(id, "two-endings") for id in found]


def test_a_draw_gives_way_to_any_other_ending():
    assert ids(draft(ELIF, ('"It is done."', 'all_draw("It is done.")'), endings=EARLY)) == []


def test_choices_that_are_made_at_once():
    body = """
    took: BySeat[int] = number(0, 2)

    def score(self, seat):
        return 2 * self.took[seat] + seat

    def waits(self, seat):
        return self.took[seat] == 0

    @simultaneous(by="waits", cites=(Rule.DRAW, Rule.PLAY))
    def grab(self, seat: Seat):
        self.took[seat] = 1 if any(self.took) else 2

    @automatic(cites=Rule.END)
    def finish(self):
        require(all(self.took))
        self.end(End.DONE)
"""
    assert ids(draft(body=body)) == ["order-of-grab"]


WAITS = deciding("wait", "pass")


def test_a_loop_is_answered_by_declaring_it():
    [hole] = holes_in(draft(WAITS)).holes
    assert (hole.id, len(hole.trace.steps), hole.trace.loop_start) == ("endless-play", 2, 1)
    declared = "@can_loop(cites=Rule.PLAY)\ndef dawdling(game):\n    return True"
    [hole] = holes_in(draft(WAITS, properties=declared)).answered
    assert hole.answered_by == "the property dawdling"


def test_a_card_that_can_never_be_played():
    keeps = deciding("keep", "self.step = Step.NEXT")
    assert ids(draft(keeps)) == []
    barred = ("        pick(", "        require(card is not Card.ODD)\n        pick(")
    [hole] = holes_in(draft(keeps, barred)).holes
    assert (hole.id, hole.share) == ("unplayable-odd-in-hands", 1)
    assert [one.id for one in hole.clauses] == ["draw"]


@pytest.mark.parametrize(("more", "found"), [("", ["left-in-pot"]), (" or self.turns == 2", [])])
def test_a_pot_that_is_not_paid_out(more, found):
    pays = f"""\
        self.pot += card.value
        if card is Card.ODD{more}:
            self.points[self.turn] += self.pot
            self.pot = 0
"""
    assert ids(draft(field("pot: int = number(0, 6)"), (SCORES, pays))) == found


def test_the_api_refuses_a_wrong_call():
    with pytest.raises(verify.VerifyError, match="Unknown policy"):
        verify.load(draft()).holes(policy="clever")
    with pytest.raises(verify.VerifyError, match="one for each seat"):
        verify.load(draft()).holes(policy="random,random,random")
