"""A model that is typed into IPython's cells."""

import ast
import sys
import textwrap
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell

import verify
from tests.helpers.checks import check_game
from tests.helpers.programs import HEAD
from tests.helpers.race import race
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


def properties_after(shell, *cells):
    for cell in (*cells, "import verify\nloaded = verify.load(Sample)"):
        shell.run_cell(cell, store_history=True).raise_error()
    return list(shell.user_ns["loaded"].model.properties)


HIGH = CLAIM.replace("low", "high")
TWICE = RULES + RULES[RULES.index("    @chance") :]


@pytest.mark.parametrize(
    ("cell", "message", "mended"),
    [
        (HIGH[1:], "this does not mark high", HIGH),
        (HIGH + "\nhigh = 0.5", "high would not be checked", HIGH),
        (HIGH + "\ndef high(n): return n", "high would not be checked", HIGH),
        ("low = 0.5", "low would not be checked", "del low"),
        ("class Group:\n" + textwrap.indent(HIGH, "  "), "high would not be", "class Group: pass"),
        (TWICE, "the move throw is not part", RULES),
        (RULES.replace("@chance", "chance"), "this does not mark throw", RULES),
    ],
)
def test_what_would_be_lost_is_refused_until_its_cell_is_mended(shell, cell, message, mended):
    with pytest.raises(ModelError, match=message):
        properties_after(shell, cell)
    properties_after(shell, mended)


def test_cells_may_be_run_again(shell):
    assert properties_after(shell, RULES, CLAIM, HEAD, RULES, CLAIM) == ["low"]
    assert properties_after(shell, "def low(game): return True") == []


def test_a_property_that_comes_after_the_load_counts(shell):
    properties_after(shell)
    shell.run_cell(HIGH, store_history=True)
    assert list(shell.user_ns["loaded"].model.properties) == ["low", "high"]


def test_the_caller_s_properties_count_if_they_cite_the_game(shell):
    @verify.always(cites=shell.user_ns["Rule"].ONLY)
    def local(game):
        return True

    @verify.always(cites=race().load("sample").game.clauses.ONLY)
    def foreign(game):
        return True

    game = shell.user_ns["Sample"]
    assert list(verify.load(game).model.properties) == ["low", "local"]
    assert list(verify.load(game, properties=[local]).model.properties) == ["local"]


def test_a_game_loads_after_ipython_has_marked_the_nodes_that_trees_share(monkeypatch):
    shared = ast.parse("name").body[0].value.ctx
    monkeypatch.setattr(shared, "parent", ast.Expr(shared), raising=False)
    assert Workspace.at(Path(__file__).parents[2] / "examples").load("pig").moves
