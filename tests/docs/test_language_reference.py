"""docs/language.md: its blocks are a game that passes, and its tables tell the truth."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from verify.compiler.lowering import context
from verify.compiler.lowering.whole import validate
from verify.engines.reference import engine
from verify.model import actions, structure
from verify.model.workspace import Workspace
from verify.support.errors import ModelError

PAGE = (Path(__file__).parents[2] / "docs/language.md").read_text(encoding="utf-8")
*MODEL_BLOCKS, PROPERTIES, TEST = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
MODEL = "\n".join(MODEL_BLOCKS)
PROBE = """
    @decision(by="turn", cites=Rule.SELL, among={{"n": range(4)}})
    def probe(self, card: Card, n: int) -> None:
        {}
"""


def column(first_heading, position):
    """The cells of a table that are code, or else their text."""
    table = PAGE.partition(f"\n| {first_heading} |")[2].partition("\n\n")[0]
    cells = [row.split(" | ")[position].strip("| ") for row in table.splitlines()[2:]]
    assert cells
    return [cell.strip("`").replace("\\|", "|") for cell in cells if " property" not in cell]


def load_with(member):
    text = MODEL.replace("    def copies(", f"{member}\n    def copies(")
    model = Workspace(Path("docs"), {"models/bazaar.py": text}).load("bazaar")
    validate(model, model.shape(model.setup()))
    return model


def test_the_blocks_are_a_game_that_passes(cli):
    files = {"models/bazaar.py": MODEL, "properties/bazaar.py": PROPERTIES, "scenario.py": TEST}
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
    done = cli("check", "--jobs", 1)
    assert done.status == 0, done.out
    call = "import scenario; scenario.test_the_last_card_is_not_sold()"
    subprocess.run([sys.executable, "-c", call], check=True)


def test_the_fields_start_as_it_says():
    game = engine.Engine(load_with("\n".join(f"    {f}" for f in column("Field", 0)))).start()
    assert (game.is_open, game.dealer, game.trump.name, game.shown) == (False, 0, "SPICE", None)
    assert (game.stake, len(game.grid), len(game.grid[0]), len(game.stalls)) == (1, 3, 2, 3)


@pytest.mark.parametrize("code", column("Feature", 1) + column("Refused", 1))
def test_what_it_offers_is_in_the_subset(code):
    assert "probe" in load_with(PROBE.format(code)).moves


@pytest.mark.parametrize("code", column("Of a grid", 0))
def test_what_it_offers_on_grids_is_in_the_subset(code):
    field = "    board: SquareGrid[int] = number(0, 3, length=(3, 4))"
    probe = PROBE.format(f"board, cell = self.board, (n, 1)\n        self.reveal({code})")
    assert "probe" in load_with(field + probe).moves


ALSO_REFUSED = [
    "(lambda: n)()",
    "(m := n)",
    "raise ValueError",
    "for at in range(n): pass\n        n = at",
    "self.keep()",
    "self.coins[0] = 1\n        require(n)",
]


@pytest.mark.parametrize("code", column("Refused", 0) + ALSO_REFUSED)
def test_what_it_rules_out_is_refused(code):
    with pytest.raises(ModelError) as refusal:
        load_with(PROBE.format(code))
    assert "not Python" not in refusal.value.reason


def test_the_limits_are_those_of_the_code():
    stated = [int(re.sub(r"\D", "", cell)) for cell in column("Limit", 1)]
    sizes = structure.MOST_CELLS, 2**31 - 1, actions.MOST_ACTIONS
    assert stated == [*sizes, engine.MOST_AUTOMATIC_STEPS, context.MOST_ROUNDS]
