"""Rules that never take effect, in `holes` and in `check`."""

import pytest

import verify
from tests.checking.holes.drafts import EARLY, before_go_on, draft, field, holes_in

SCORES = "        self.points[self.turn] += card.value\n"
SHIELD = (
    field("safe: BySeat[bool]"),
    (SCORES, SCORES + "        self.safe[self.turn] = card is Card.ODD\n"),
    (
        "        self.step = Step.PLAY",
        "        self.points[0] += self.safe[0]\n        self.step = Step.PLAY",
    ),
)
DROPPED = (
    "        self.turns += 1\n",
    "        self.turns += 1\n        self.safe[self.turn] = False\n",
)
COIN = (
    ("class Step", "class Side(Enum):\n    HEADS = 1\n    TAILS = 2\n\nclass Step"),
    ("def take(self, card: Card)", "def take(self, card: Card, side: Side)"),
    (
        "        draw(card",
        "        weight(9 if side is Side.HEADS else 1 // 10)\n        draw(card",
    ),
)
UNREAD = SHIELD[:2]
EXTRA = ('at=("End", 1))', 'at=("End", 1))\n    EXTRA = clause("More.", at=("End", 2))')
NEVER = before_go_on("""
    @decision(during=Step.PLAY, by="turn", cites=Rule.PLAY)
    def resign(self):
        require(self.turn > 1)
        self.end(End.EARLY)
""")


@pytest.mark.parametrize(
    ("workspace", "id"),
    [
        (draft(*SHIELD, DROPPED), "dead-safe"),
        (draft(*UNREAD), "dead-safe"),
        (draft(*COIN), "dead-take-tails"),
        (draft(NEVER, endings=EARLY), "dead-move-resign"),
        (draft(endings=EARLY), "dead-ending-early"),
        (
            draft(EXTRA, (SCORES, SCORES + "        if self.turns > 5: self.cite(Rule.EXTRA)\n")),
            "dead-clause-extra",
        ),
    ],
)
def test_each_is_one_hole_with_firm_evidence(workspace, id):
    found = holes_in(workspace)
    [hole] = found.holes
    assert (hole.id, found.exit_status) == (id, 1)
    assert hole.evidence.value in ("proved", "exhausted")


def test_what_was_merely_never_seen_is_only_suspected():
    needle = before_go_on("""
        @decision(during=Step.PLAY, by="turn", cites=Rule.PLAY)
        def luck(self):
            require(self.mix[0] == 123457 and self.turns == 2)
            self.step = Step.NEXT
    """)
    found = holes_in(
        draft(field("mix: tuple[int, ...] = unknown((0,), high=10**6, about='')"), needle)
    )
    [hole] = found.holes
    assert (hole.evidence.value, found.exit_status) == ("tested", 3)
    assert "no proof" in hole.text


def test_a_rule_for_another_player_count_is_not_dead():
    workspace = draft(("range(2, 3)", "range(2, 4)"), NEVER, endings=EARLY)
    assert verify.load(workspace, players=2).holes(games=100, moves=0).holes == []


def test_a_clause_that_no_code_cites_is_not_called_dead():
    found = holes_in(draft(EXTRA))
    assert (found.holes, found.limits) == ([], ["No move cites extra, so nothing is known of it."])


@pytest.mark.parametrize(
    ("edits", "id", "words"),
    [
        (
            (*SHIELD, DROPPED),
            "every-clause-is-used",
            "`safe` is False whenever `take` could read it",
        ),
        (COIN, "every-move-is-played", "never brings tails"),
        (SHIELD, "every-clause-is-used", ""),
    ],
)
def test_check_does_not_pass_them_in_silence(edits, id, words):
    checked = verify.load(draft(*edits)).check(property=id, jobs=1, no_cache=True)
    assert checked.ok
    assert checked.verdict(id).vacuous is bool(words)
    assert words in repr(checked)
    assert ("a rule never takes effect" in repr(checked)) is bool(words)
