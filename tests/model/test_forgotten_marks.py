"""A move, a rating or a property that has lost its decorator is an error, and is not left out."""

from dataclasses import replace

import pytest

from tests.helpers.race import FILE, race
from verify.support.errors import ModelError

MARK = '    @chance(during=Step.DRAW, by="turn", cites=Rule.ONLY)\n'
RATED = "\nbig = Policy('big', 'Runs far.')\n{}\ndef far(game, spaces):\n    return spaces\n"
SCORE = "return int(seat == self.turn)"
MIXIN = """
from verify import *
class Own(Clause):
    ONLY = clause("More.", at=("More", 1))
class More:
    @automatic(cites=Own.ONLY)
    def lost(self): pass
"""
LOCAL = """
def balanced(game):
    return False

@always(cites=Rule.ONLY)
def other(game):
    balanced = True
    return balanced
"""


def extended(text, file=FILE, workspace=None):
    workspace = workspace or race()
    return replace(workspace, files={**workspace.files, file: workspace.files.get(file, "") + text})


@pytest.mark.parametrize(
    ("workspace", "reason"),
    [
        (race((MARK, MARK.replace("@", ""))), "marks nothing"),
        (race((MARK, "")), "has a guard, but is no move"),
        (extended("\nclass Mine(Sample):\n    def run(self, spaces): pass\n"), "replaces a move"),
        (extended(RATED.format("@big.rates")), "names its decision"),
        (extended(RATED.format("@big.rates(Sample.draw)")), "names its decision"),
        (extended(RATED.format("big.rates(Sample.run)")), "marks nothing"),
        (race((SCORE, f"{SCORE}\n    {MARK}        def lost(self): pass")), "lost is not part"),
        (race((SCORE, f'{SCORE}\n    def lost(self): "{{actor}} waits."')), "narrates an"),
        (race((SCORE, f"{SCORE}\n    def __init__(self): pass")), "never run"),
        (race(("def set_up", "def setup")), "never run"),
        (extended(MIXIN, "models/_more.py", extended("import models._more")), "no game has the"),
        (race(claims=LOCAL), "balanced is not marked"),
        (
            extended(
                "def lost(game): return False",
                "properties/_all.py",
                race(claims="from properties._all import *"),
            ),
            "lost is not marked",
        ),
    ],
)
def test_it_is_refused(workspace, reason):
    with pytest.raises(ModelError, match=reason):
        workspace.load("sample")
