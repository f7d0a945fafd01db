"""`diff` at the size of a real game."""

import verify

FILE = "models/thirteen/rules.py"


def diff(bundled, old, new):
    today = verify.load("thirteen", workspace=bundled.edited(FILE, old, new), players=2)
    return today.diff(bundled, games=2000, jobs=1)


def test_a_harmless_rewrite_is_proved(bundled):
    old = (
        "len(row) > 0\n            if last is LIMIT:\n                self.lost_limit[seat] = True"
    )
    new = "bool(row)\n            self.lost_limit[seat] = self.lost_limit[seat] or last is LIMIT"
    found = diff(bundled, old, new)
    assert found.same and "all readings; all unknowns" in str(found.scope)


def test_a_change_that_random_play_does_not_show_is_found(bundled):
    rare = "len(self.rows[seat]) == 19 and self.total(seat) == 12"
    found = diff(bundled, "self.trimmed[seat] = False\n", f"self.trimmed[seat] = {rare}\n")
    assert (found.same, found.how, found.arises) == (False, "a guided search", 0)
    assert found.difference.today.startswith("`trimmed[")
