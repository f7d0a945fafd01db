"""A property is either checked or refused. It never vanishes, or passes by a slip."""

import pytest

from tests.support.race import PROPERTIES, race
from verify.errors import ModelError
from verify.lowering.lower import validate
from verify.model.workspace import Workspace
from verify.reference.engine import Engine
from verify.reference.narration import describe

MARK = "@always(cites=Rule.ONLY)\n"
HEAD = "from verify import *\nfrom models.sample import *\n"


def loaded(workspace):
    model = workspace.load("sample")
    validate(model, model.shape(model.setup()))
    return model


def with_files(files):
    kept = {path: text for path, text in race().files.items() if path != PROPERTIES}
    return Workspace(race().root, {**kept, **files})


@pytest.mark.parametrize(
    ("claims", "message"),
    [
        (f"{MARK}def no_endless_play(g): return False", "already has no-endless-play"),
        (f"{MARK}def cards_stay(g): return True", "two properties are called cards_stay"),
        (f"{MARK}{MARK}def twice(g): return True", "marked twice"),
        (f"{MARK}def comma(g): return False, g.over", "a tuple is always true"),
        (f"{MARK}def silent(g): g.over", "does not always give a truth"),
        (f"{MARK}def words(g): return 'yes'", "does not always give a truth"),
        ("@always(cites=Rule.ONLY, unless=Doubt)\ndef never(g): return False", "and so no game"),
    ],
)
def test_a_slip_is_refused(claims, message):
    with pytest.raises(ModelError, match=message):
        loaded(race(claims=claims))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("    def score", f"    {MARK}    def inside(self): return False\n    def score", "method"),
        ("    def score", "    scores = property(lambda self: (1, 2))\n    def score", "`scores`"),
        ("    def beats", "    def __bool__(self): return False\n    def beats", "__bool__"),
    ],
)
def test_what_only_cpython_would_heed_is_refused(old, new, message):
    with pytest.raises(ModelError, match=message):
        loaded(race((old, new)))


def test_a_module_for_no_game_is_refused():
    with pytest.raises(ModelError, match=r"(?s)there is no game sampel.*Did you mean 'sample'"):
        loaded(with_files({"properties/sampel.py": HEAD}))


def test_each_module_of_a_package_counts_without_an_import():
    files = {"properties/sample/deep/more.py": f"{HEAD}{MARK}def found(g): return True"}
    assert list(loaded(with_files(files)).properties) == ["found"]


def test_narration_that_fails_names_its_move():
    broken = ("    def score", "    top = property(lambda self: 1 // 0)\n    def score")
    engine = Engine(race(broken, ("draws {card}", "draws {top}")).load("sample"))
    state = engine.start()
    with pytest.raises(ModelError, match=r"the docstring names \{top\}"):
        describe(engine, state, engine.legal(state)[0].action)
