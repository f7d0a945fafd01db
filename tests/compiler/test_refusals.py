"""A model outside the language is refused at its line, with a reason and a fix."""

import pytest

from tests.helpers.race import FILE, race
from verify.compiler.lowering.whole import validate
from verify.support.errors import ModelError

RUN = "self.runner += spaces"
FIELD = "    turn: Seat"


def refusal(workspace):
    with pytest.raises(ModelError) as caught:
        model = workspace.load("sample")
        validate(model, model.shape(model.setup()))
    return caught.value


@pytest.mark.parametrize(
    ("old", "new", "reason", "fix"),
    [
        (RUN, "while spaces: pass", "no bound", "Limit("),
        (RUN, "self.runner += 0.5", "only whole numbers", "use //"),
        (RUN, "self.runner += spaces / 2", "operator is outside", "//"),
        (RUN, "self.runner += len({1})", "outside the rules language", "use a tuple"),
        (RUN, "self.runer += spaces", "not a field", "Did you mean 'runner'?"),
        (RUN, "self.runner += spacs", "unknown name", "Did you mean 'spaces'?"),
        (RUN, "self.pile.append(1)", "has no append", "add"),
        (RUN, "self.pile.add(1)", "not a Card", "give a Card"),
        (RUN, "self.step = 3", "holds a Step", "that type"),
        (RUN, "print(spaces)", "outside the rules language", "call helpers"),
        (RUN, "self.draw(None)", "is a move", "helper"),
        (RUN, "for card in self.pile: pass", "no order", "count"),
        (RUN, "assert spaces", "outside the rules language", "property"),
        (RUN, "self.is_legal(3)", "not a move", "MyGame.give"),
        (RUN, "require(self.runner or Doubt.LEFT)", "always true", "self.reads(Doubt.LEFT)"),
        (RUN, "self.tell(spaces)", "not a text", "Seat {seat}"),
        (RUN, "self.tell(f'{spaces:s}')", "this format fails", "mend"),
        (RUN, "require((spaces, 0))", "always true", "`and`"),
        (RUN, "require(spaces, 'why not')", "is a clause", "reason="),
        ("def score(self, seat):", "def reveal(self, seat):", "already has `reveal`", "rename"),
        (RUN, "self.runner += (", "not Python", "mend"),
        (FIELD, "    turn: int", "range", "number("),
        (FIELD, "    turn: list[int]", "", ""),
        ("pile: Bag[Card] = zone(copies=2, seen_by=NOBODY)", "pile: Bag[Card]", "copies", "zone("),
        ("seen_by=NOBODY", "seen_by=OWNER", "has no owner", "BySeat"),
    ],
)
def test_refusal(old, new, reason, fix):
    workspace = race((old, new))
    error = refusal(workspace)
    assert error.where.file == FILE
    assert new.strip() in workspace.files[FILE].splitlines()[error.where.line - 1]
    assert reason in error.reason
    assert error.fix
    assert fix in error.fix


def test_a_guard_must_change_nothing():
    assert "must not change" in refusal(race((RUN, f"{RUN}; require(spaces)"))).reason


def test_a_property_must_change_nothing():
    claims = "@always(cites=Rule.ONLY)\ndef meddles(g):\n    g.runner = 1\n    return True"
    assert "must not change" in refusal(race(claims=claims)).reason


def test_a_lemma_is_not_assumed_outside_its_scope():
    claims = "@always(cites=Rule.ONLY, using=[runner_is_home])\ndef wider(g):\n    return True"
    assert "does not hold under doubt=right" in refusal(race(claims=claims)).reason
