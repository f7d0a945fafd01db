"""Where a draft cannot go on: how that is found, and how games get past it."""

import pytest

import verify
from tests.checking.holes.drafts import (
    SOUND,
    before_go_on,
    deciding,
    draft,
    field,
    holes_in,
    line_of,
)
from verify.model.assumptions import Way

FIVE_TURNS = ("self.turns == 3", "self.turns == 5")
PICK = "pick(card, self.hands[self.turn], to=self.discards)"
SCORES = "        self.points[self.turn] += card.value\n"


def summary(workspace, **terms):
    holes = holes_in(workspace, **terms).holes
    return [
        (one.id, next((it.way for it in one.assumptions), None)) for one in holes if one.breaks_down
    ]


def test_a_sound_draft_has_none():
    found = holes_in(draft(), moves=100_000)
    assert (found.holes, found.answered, found.limits, found.exit_status) == ([], [], [], 0)


def test_a_supply_that_is_empty_even_after_the_reshuffle_is_a_second_hole():
    keeps = deciding("keep", "self.step = Step.NEXT")
    assert summary(
        draft(FIVE_TURNS, keeps, ("number(0, 9)\n    turns", "number(0, 20)\n    turns"))
    ) == [
        ("pile-empty", Way.RESHUFFLE),
        ("pile-and-discards-empty", Way.GO_WITHOUT),
    ]


def test_a_hole_behind_one_that_every_game_meets():
    peeks = (
        SCORES
        + """\
        if self.turns == 4:
            last = self.line.pop()
            self.points[self.turn] -= last.value
"""
    )
    workspace = draft(FIVE_TURNS, field("line: Row[Card] = zone(capacity=1)"), (SCORES, peeks))
    first, second = (one for one in holes_in(workspace).holes if one.breaks_down)
    assert (first.share, second.share) == (1, 1)
    assert line_of(workspace, second) == "last = self.line.pop()"
    assert (second.assumptions[0].way, second.trace.assumptions) == (
        Way.SKIP,
        (first.assumptions[0],),
    )


def test_two_holes_in_one_step():
    twice = SCORES + "        self.spare -= 1\n        self.other -= 1\n"
    fields = field("spare: int = number(0, 1)\n    other: int = number(0, lambda game: 1)")
    first, second = holes_in(draft(fields, (SCORES, twice))).holes
    assert (first.assumptions[0].way, second.assumptions[0].way) == (Way.CAP, Way.CAP)
    assert (second.id, second.trace.assumptions) == (
        "out-of-range-in-play2",
        (first.assumptions[0],),
    )


def test_a_player_without_a_move_is_skipped():
    workspace = draft((PICK, f"require(card is Card.ONE)\n        {PICK}"))
    assert summary(workspace) == [("no-move-at-play", Way.NEXT_STEP)]


def test_a_player_without_a_move_passes_until_nobody_has_one():
    body = """
    left: BySeat[int] = number(0, 3, start=3)

    @decision(by="turn", among={"count": range(1, 3)}, cites=(Rule.DRAW, Rule.PLAY, Rule.END))
    def spend(self, count: int):
        require(count <= self.left[self.turn])
        self.left[self.turn] -= count
        self.turn = self.left_of(self.turn)
"""
    workspace = draft(body=body)
    assert summary(workspace) == [("nobody-can-move", None), ("no-move", Way.PASS)]
    assert "Most games stop at a hole" in holes_in(workspace).limits[0]


@pytest.mark.parametrize(
    ("edit", "id", "kind"),
    [
        (
            (
                "    def score",
                "    def wins(self, seat):\n        return self.points[seat] > 4\n\n    def score",
            ),
            "no-winner-after-go-on",
            "tie",
        ),
        (
            deciding("cut_in", "require(self.turns == 1)", during=None),
            "two-movers-after-go-on",
            "order",
        ),
        (
            before_go_on(
                "@automatic(cites=Rule.END)\ndef spin(self):\n    require(self.turns == 2)\n"
            ),
            "no-end-to-spin",
            "endless",
        ),
        (
            (
                "    def score",
                "    def set_up(self):\n        self.turns = 1 // self.turns\n\n    def score",
            ),
            "out-of-range-in-set-up",
            "out-of-range",
        ),
    ],
)
def test_other_breakdowns(edit, id, kind):
    first = holes_in(draft(edit)).holes[0]
    assert (first.id, first.kind.value, first.breaks_down) == (id, kind, True)


def test_a_hole_at_one_player_count_or_for_lopsided_unknowns():
    middle = draft(("range(2, 3)", "range(2, 5)"), ("== 3:", "== 3 + (self.player_count == 3):"))
    hole = holes_in(middle).holes[0]
    assert {n: one.hits for n, one in hole.shares.items()} == {2: 0, 3: 300, 4: 0}
    mix = field("mix: tuple[int, ...] = unknown((20, 20, 20), total=60, about='A mix.')")
    [hole] = holes_in(draft(mix, ("== 3:", "== 3 + (self.mix[1] == 60):"))).holes
    assert (hole.share, hole.trace.setup.unknowns) == (0, {"mix": (0, 60, 0)})


def test_the_share_is_that_of_the_policy():
    more = deciding("more", "self.step = Step.DRAW")
    modest = (
        "\nmodest = Policy('modest', '')\n@modest.rates(Draft.more)\ndef no(game):\n    return -1"
    )
    workspace = draft(more, body=SOUND + modest)
    random, careful = (holes_in(workspace, policy=it).holes[0] for it in ("random", "modest"))
    assert (random.id, careful.id, careful.share) == ("pile-empty", "pile-empty", 0)
    assert random.share > 0.5


DIGITS = """
    number_: int = number(0, 10**9)
    turns: int = number(0, 40)
    stock: int = number(0, 30, start=30)

    def score(self, seat):
        return seat

    @decision(by="turn", among={"digit": range(30)}, cites=(Rule.DRAW, Rule.PLAY, Rule.END))
    def dial(self, digit: int):
        self.number_ = (100 * self.number_ + digit) % 10**8
        self.turns += 1
        HOLE
        if self.turns == LENGTH:
            self.end(End.DONE)
"""


def test_guided_search_finds_what_is_deep_and_rare():
    body = DIGITS.replace("HOLE", "self.stock -= digit > 26").replace("LENGTH", "40")
    assert summary(draft(body=body), moves=0) == []
    [hole] = holes_in(draft(body=body), moves=2_000_000).holes
    assert (hole.id, hole.share, len(hole.trace.steps)) == ("out-of-range-in-dial", 0, 31)


def test_z3_finds_a_needle_without_any_guided_search():
    body = DIGITS.replace("HOLE", "self.stock += self.number_ == 27182818").replace("LENGTH", "4")
    [hole] = holes_in(draft(body=body), moves=0).holes
    assert [step.arguments["digit"] for step in hole.trace.steps] == [27, 18, 28, 18]


def test_a_game_that_is_given_as_a_class():
    game = draft(FIVE_TURNS).load("draft").game
    [hole] = verify.load(game).holes(games=100, moves=0).holes
    assert (hole.id, hole.assumptions[0].way) == ("pile-empty", Way.RESHUFFLE)
