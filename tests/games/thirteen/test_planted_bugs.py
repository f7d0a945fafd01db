"""Bugs planted in the model, which `verify check` must report as violated."""

import pytest

from tests.helpers.planted import caught

RULES, TABLE = "models/thirteen/rules.py", "models/thirteen/table.py"

# Each bug: the file, the old text, the new text, and the property that it breaks.
BUGS = {
    "lost card": (RULES, "self.discards.add(ARROW)", "pass", "components-are-conserved"),
    "doubled card": (
        RULES,
        "draw(card, self.stack)",
        "draw(card, self.stack, to=self.stack)",
        "components-are-conserved",
    ),
    "108 cards": (
        "models/thirteen/components.py",
        "Family.HAND: 8",
        "Family.HAND: 7",
        "deck-is-complete",
    ),
    "> for >=": (
        TABLE,
        "total >= self.limit(seat)",
        "total > self.limit(seat)",
        "no-row-rests-over-its-limit",
    ),
    "reversed tie-break": (
        TABLE,
        "standing >= (self.score(other), self.tie_break[other])",
        "(standing[0], -standing[1]) >= (self.score(other), -self.tie_break[other])",
        "best-standing-wins",
    ),
    "double deal": (RULES, "not self.served[to],", "True,", "each-seat-is-served-once"),
    "stuck pass": (
        RULES,
        "not self.served[to],",
        "not self.served[to] and to != self.dealer,",
        "some-move-is-legal",
    ),
    "leaked stack": (
        RULES,
        "draw(card, self.pile, to=self.stack)",
        'draw(card, self.pile, to=self.stack); self.tell(f"It is worth {card.value}")',
        "hidden-stays-hidden",
    ),
}


def catch(bug, **how):
    *edit, broken = BUGS[bug]
    return caught("thirteen", *edit, property=broken, players=2, **how)


@pytest.mark.parametrize(
    ("engine", "bug"),
    [
        ("playouts", "lost card"),
        ("playouts", "> for >="),
        ("playouts", "reversed tie-break"),
        ("playouts", "double deal"),
        ("playouts", "stuck pass"),
        ("z3", "108 cards"),
        ("z3", "doubled card"),
        ("reference", "leaked stack"),
    ],
)
def test_bug_is_caught_at_full_size(engine, bug):
    assert catch(bug, engine=engine)["engine"] == engine


@pytest.mark.parametrize(
    ("engine", "bug"),
    [
        ("hypothesis", "lost card"),
        ("hypothesis", "double deal"),
        ("graph", "stuck pass"),
        ("graph", "reversed tie-break"),
    ],
)
def test_bug_is_caught_in_the_mini_variant(engine, bug):
    assert catch(bug, engine=engine, variant="mini")["engine"] == engine
