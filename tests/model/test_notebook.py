"""A model that is typed into IPython's cells."""

import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell

from tests.helpers.programs import HEAD
from verify.checking.check import check_game
from verify.checking.plan import Plan
from verify.language.claims import Evidence
from verify.model.workspace import Workspace
from verify.support.errors import ModelError

RULES = """
%pwd
class Sample(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    roll: int = number(0, 6)

    @chance(cites=Rule.ONLY, among={"n": range(1, 7)})
    def throw(self, n: int):
        self.roll = min(n, MOST)
        self.end(End.DONE)
"""
CLAIM = "@always(cites=Rule.ONLY)\ndef low(game):\n    return game.roll < 5"


@pytest.fixture
def shell(monkeypatch, tmp_path):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell()
    for cell in (HEAD, "MOST = 4", RULES, CLAIM, CLAIM):
        shell.run_cell(cell, store_history=True).raise_error()
    return shell


def verdict(workspace):
    plan = Plan(properties=("low",), engines=("z3",))
    return check_game(workspace, "sample", plan).verdicts[0]


def test_it_is_proved_and_a_changed_constant_is_noticed(shell):
    workspace = Workspace.of(shell.user_ns["Sample"])
    assert verdict(workspace).verdict is Evidence.PROVED
    assert workspace.refreshed() is workspace
    shell.run_cell("MOST = 6")
    assert verdict(workspace.refreshed()).verdict is Evidence.VIOLATED


def test_an_error_names_the_cell_and_its_line(shell):
    shell.run_cell(CLAIM.replace("< 5", "/ 5"), store_history=True)
    with pytest.raises(ModelError, match=r"^<ipython-input-6-\w+>:3: this operator"):
        verdict(Workspace.of(shell.user_ns["Sample"]))
