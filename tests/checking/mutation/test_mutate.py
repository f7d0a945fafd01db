"""Mutants that a property notices are told from those that none does."""

import pytest

from tests.helpers.planted import write_out
from tests.helpers.race import FILE, race
from verify.checking.findings import Task
from verify.checking.mutation.edits import edits_of
from verify.checking.mutation.trial import Fate, seeded_batches, try_mutant
from verify.checking.plan import Plan
from verify.support.errors import VerifyError

TURNS = """
@across(Sample.run, cites=Rule.ONLY)
def turn_passes(before, after):
    return after.over or after.turn == before.left_of(before.turn)
"""


def tried(workspace, old, new, nth=0):
    task = Task(workspace, "sample", Plan())
    edit = [one for one in edits_of(workspace, "sample") if (one.old, one.new) == (old, new)][nth]
    result = try_mutant(task, edit, seeded_batches(task))
    return result.fate, result.caught_by


def test_a_survivor_is_caught_once_a_property_says_more():
    edit = ("self.turn = self.left_of(self.turn)", "pass", 1)
    assert tried(race(), *edit) == (Fate.SURVIVED, "")
    assert tried(race(claims=TURNS), *edit) == (Fate.CAUGHT, "turn-passes")


def test_an_edit_that_changes_no_game_is_not_counted():
    assert (
        tried(race(), "self.value > other.value", "self.value >= other.value")[0] is Fate.SAME_PLAY
    )


def test_rules_that_already_break_a_property_are_refused():
    with pytest.raises(VerifyError, match="is violated as the rules stand"):
        seeded_batches(Task(race(("self.pile.remove(card)", "pass")), "sample", Plan()))


def test_each_edit_leaves_python_with_the_same_lines(bundled):
    workspace = race(("self.runner += spaces", 'self.tell("für 1"); self.runner += (\n1 + spaces)'))
    edits = edits_of(workspace, "sample")
    for edit in edits:
        text = edit.applied(workspace).files[FILE]
        compile(text, FILE, "exec")
        assert text != workspace.files[FILE]
        assert text.count("\n") == workspace.files[FILE].count("\n")
    assert not any("tell" in edit.old for edit in edits)
    assert not any("policy" in edit.where.file for edit in edits_of(bundled, "thirteen"))


def test_the_command_counts_a_sample_and_leaves_the_files(cli, tmp_path):
    write_out(race(), tmp_path)
    result = cli("mutate", "sample", "--sample=6", "--jobs=1", "--json").json
    fates = [one["fate"] for one in result["mutants"]]
    assert len(fates) == 6
    assert result["score"] == fates.count("caught") / (
        fates.count("caught") + fates.count("survived")
    )
    assert (tmp_path / FILE).read_text() == race().files[FILE]
