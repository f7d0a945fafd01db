"""A property is either checked or refused. It never vanishes, or passes by a slip."""

import textwrap

import pytest

from tests.helpers.race import PROPERTIES, race
from verify.compiler.lowering.whole import validate
from verify.engines.reference.engine import Engine
from verify.engines.reference.narration import describe
from verify.model.workspace import Workspace
from verify.support.errors import ModelError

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
        (f"{MARK}def words(g): return 'yes'", "does not give a truth"),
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


FALSE = f"{MARK}def lost(g): return False\n"
WRAPS = "import functools\ndef _on(f):\n  return functools.wraps(f)(_inner(f))\n"
INNER = "def _inner(f):\n  def wrapper(g): return g.over or f(g)\n  return wrapper\n"


def inside(head):
    return f"{head}\n{textwrap.indent(FALSE, '    ')}"


@pytest.mark.parametrize(
    ("claims", "message"),
    [
        (inside("class Group:"), "lost would not be checked"),
        (inside("def _later():"), "lost would not be checked"),
        (inside("if False:"), "lost would not be checked"),
        (inside("for n in range(2):"), "two properties are called lost"),
        (
            inside("def _make():") + "    return lost\nfor n in range(2): one = _make()",
            "lost would not",
        ),
        (FALSE + "del lost", "lost would not be checked"),
        (FALSE + "lost = 3", "lost would not be checked"),
        (FALSE + "def lost(g): return True", "lost would not be checked"),
        (FALSE + "_a = lost\nlost = 0\n" + FALSE, "two properties are called lost"),
        (f"{INNER}@_inner\n{FALSE}", "lost would not be checked"),
        (f"{INNER}{WRAPS}@_on\n{FALSE}", "lost would not be checked"),
        (f"@staticmethod\n{FALSE}", "lost would not be checked"),
        (f"{MARK}@staticmethod\ndef lost(g): return False", "a plain function"),
        ("@always\ndef lost(g): return False", "@always lacks its parentheses"),
        ("@across\ndef lost(a, b): return False", "@across lacks its parentheses"),
        ("always(cites=Rule.ONLY)\ndef lost(g): return False", "put @ before it"),
        ("def lost(g): return False", "lost is not marked"),
        ("def lost(g): return g.over and lost(g)", "lost is not marked"),
        ("def runner(g): return g.runner < 0", "runner is not marked"),
        ("lost = lambda g: False", "lost is not marked"),
        (f"def lost(g): return False\n{FALSE}", "lost is replaced"),
        ("def lost(g): return False\nALL = [lost, cards_stay]", "lost is not marked"),
        ("def lost(g): return False\n_ALL: dict = {'a': (lost,)}", "lost is not marked"),
        ("class Group:\n  def lost(g): return False", "lost is not marked"),
        ("class Group:\n  @staticmethod\n  def lost(g): return False", "lost is not marked"),
        (f"{MARK}def kept(g):\n  return True\n  def lost(g): return False", "lost is not marked"),
        ("bot = Policy('bot', 'Any.')", "the policy bot would not be offered"),
    ],
)
def test_a_property_that_would_vanish_names_its_file(claims, message):
    with pytest.raises(ModelError, match=message) as caught:
        race(claims=claims).load("sample")
    assert caught.value.where.file == PROPERTIES


@pytest.mark.parametrize(
    "claims",
    [
        f"def helper(g): return True\n{MARK}def kept(g): return helper(g)",
        f"def _spare(g): return False\n{MARK}def kept(g): return True",
        "def near(g): return 0\n@possible(cites=Rule.ONLY, hint=near)\ndef kept(g): return True",
        "def near(g): return 0\nHINTS = {'a': [near]}\n"
        "@possible(cites=Rule.ONLY, hint=HINTS['a'][0])\ndef kept(g): return True",
        f"def helper(g): return True\nshort = helper\n{MARK}def kept(g): return short(g)",
        f"class Help:\n  def holds(g): return True\n{MARK}def kept(g): return Help.holds(g)",
        f"if True:\n  {MARK}  def kept(g): return True",
        f"def make():\n  {MARK}  def kept(g): return True\n  return kept\none = make()",
        f"{INNER}{WRAPS}{MARK}@_on\ndef kept(g): return True",
    ],
)
def test_helpers_and_properties_within_reach_stay_legal(claims):
    assert "kept" in race(claims=claims).load("sample").properties


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("properties/sample/more.py", HEAD + FALSE, "properties/sample.py:1: the folder"),
        ("models/sample/more.py", "", "models/sample.py:1: the folder"),
        ("models/Sample.py", "", "models/Sample.py:1: .* both the game sample"),
        ("properties/__init__.py", HEAD + FALSE, "properties/__init__.py:3: no game checks"),
        ("properties/_shared.py", HEAD + FALSE, "properties/_shared.py:3: no game checks"),
        ("models/_shared.py", HEAD + FALSE, "models/_shared.py:3: no game checks"),
        ("properties/witnesses/sampel/a.json", "{}", "sampel/a.json:1: there is no game sampel"),
    ],
)
def test_a_file_that_would_be_passed_over_is_named(file, text, message):
    with pytest.raises(ModelError, match=message):
        Workspace(race().root, {**race().files, file: text}).load("sample")


def test_what_is_shared_needs_only_one_game_that_uses_it():
    files = {
        "models/other.py": "from models.sample import *",
        "properties/_shared.py": HEAD + FALSE,
        "properties/sample.py": "import properties._shared\ndef is_over(g): return g.over",
        "properties/other.py": f"{HEAD}from properties._shared import lost\n"
        f"import properties.sample as base\n{MARK}def ends(g): return base.is_over(g)",
    }
    workspace = with_files(files)
    assert list(workspace.load("sample").properties) == []
    assert list(workspace.load("other").properties) == ["lost", "ends"]


def sharing(text):
    return with_files(
        {
            "models/other.py": "from models.sample import *",
            "properties/other.py": "from properties._shared import *",
            "properties/_shared.py": f"{HEAD}{FALSE}def _help(g): return True",
            "properties/_between.py": "from properties._shared import *\nlost = 0\nspare = 1",
            PROPERTIES: HEAD + text,
        }
    )


@pytest.mark.parametrize(
    "text",
    [
        f"from properties._shared import *\n{MARK}def lost(g): return True",
        "from ._shared import lost\ndef lost(n): return True",
        "from properties._shared import lost as Card\nfrom models.sample import *",
        "from properties._between import *",
    ],
)
def test_an_import_is_not_replaced_though_another_game_checks_it(text):
    with pytest.raises(ModelError, match=r"sample.py:3: .* imported from properties/_shared.py:3"):
        sharing(text).load("sample")


@pytest.mark.parametrize("text", ["_shared import _help", "_between import spare"])
def test_a_game_need_not_import_all_that_is_shared(text):
    assert not sharing(f"from properties.{text}").load("sample").properties


MOVE = "    @automatic(cites=Rule.ONLY)\n    def {}(self): pass\n"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("    def score", MOVE.format("run") + "    def score", "the move run is not part"),
        ("    def score", MOVE.format("score") + "    def score", "the move score is not part"),
        ("    def score", MOVE.format("Run") + "    def score", "two moves are called run"),
        ("class Step", "a = Policy('x', '')\nb = Policy('x', '')\nclass Step", "two policies"),
        ("class Step", "a = Policy('x', '')\na = Policy('y', '')\nclass Step", "the policy x"),
    ],
)
def test_a_shadowed_move_or_policy_is_refused(old, new, message):
    with pytest.raises(ModelError, match=message):
        race((old, new)).load("sample")


def test_a_private_helper_does_not_replace_the_move_of_its_name():
    last = "self.end(End.EARLY)\n"
    model = race((last, f"{last}    def _run(self): pass\n")).load("sample")
    assert list(model.moves) == ["draw", "run"]


def test_narration_that_fails_names_its_move():
    broken = ("    def score", "    top = property(lambda self: 1 // 0)\n    def score")
    engine = Engine(race(broken, ("draws {card}", "draws {top}")).load("sample"))
    state = engine.start()
    with pytest.raises(ModelError, match=r"the docstring names \{top\}"):
        describe(engine, state, engine.legal(state)[0].action)
