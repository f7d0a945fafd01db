"""Bugs that are planted in the rules, and the property that must catch each."""

import pytest

from tests.helpers.planted import caught

BUGS = {
    "a scored gem is lost": (
        "scoring.py",
        "site.gems.move_all(self.discards)",
        "site.gems.clear()",
        "components-are-conserved",
    ),
    "every gem counts": (
        "scoring.py",
        " for gem in site.gems if self.counts_at(site, gem))",
        " for gem in site.gems)",
        "pool-is-the-matching-gems",
    ),
    "of equal servants the latest is paid first": (
        "scoring.py",
        "servant.value < lowest",
        "servant.value <= lowest",
        "servants-are-paid-in-order",
    ),
    "two servants in one turn": (
        "hands.py",
        "self.laid_servant = True",
        "self.laid_servant = False",
        "never-two-servants",
    ),
    "the rear card has a sixth space": (
        "track.py",
        "self.pawns[seat] < self.card_spaces or",
        "self.pawns[seat] <= self.card_spaces or",
        "lapped-follows-the-formula",
    ),
    "the narration names a face-down gem": (
        "hands.py",
        ".move(gem, self.row[at].gems)",
        '.move(gem, self.row[at].gems)\n        self.tell(f"It is worth {gem.value}")',
        "hidden-stays-hidden",
    ),
}


@pytest.mark.parametrize("bug", BUGS)
def test_planted_bug_is_caught(bug):
    file, old, new, property = BUGS[bug]
    engine = "reference" if property == "hidden-stays-hidden" else "playouts"
    caught("druids", f"models/druids/{file}", old, new, property=property, players=2, engine=engine)
