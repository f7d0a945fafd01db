"""A fingerprint changes with all that decides a result, and with nothing else."""

import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest

import verify
from tests.helpers.planted import write_out
from tests.helpers.race import FILE, PROPERTIES, race
from verify.model.workspace import Workspace
from verify.support.errors import ModelError

READERS = {
    "models/n.txt": "(Path(__file__).parent / 'n.txt').read_text()",
    "data/n.csv": "next(csv.reader(open('data/n.csv')))[0]",
    "models/cards/n.txt": "resources.files('models.cards').joinpath('n.txt').read_text()",
    "models/n.bin": "pkgutil.get_data('models', 'n.bin')",
    "data/any.txt": "next(Path(__file__).parents[1].glob('data/*.txt')).read_text()",
}
IMPORTS = "import csv, os, pkgutil\nfrom importlib import resources\nfrom pathlib import Path\n"


def reading(folder, file, content="8"):
    head = ("from enum", f"{IMPORTS}N = int({READERS[file]})\nfrom enum")
    write_out(race(head, ("setting(8,", "setting(N,")), folder)
    (folder / file).parent.mkdir(exist_ok=True)
    (folder / file).write_text(content)
    return Workspace.at(folder)


@pytest.mark.parametrize("file", READERS)
def test_a_data_file_counts_and_travels(tmp_path, file):
    first = reading(tmp_path / "a", file)
    prints = first.fingerprint("sample"), first.load("sample").fingerprint
    assert reading(tmp_path / "b", file).fingerprint("sample") == prints[0]
    changed = reading(tmp_path / "a", file, "9")
    assert changed.fingerprint("sample") != prints[0]
    assert changed.load("sample").fingerprint != prints[1]
    sent = pickle.dumps(changed)
    shutil.rmtree(tmp_path / "a")
    arrived = pickle.loads(sent)
    mutant = Workspace(arrived.root, arrived.edited(FILE, "low=2", "low=1").files)
    for workspace in (arrived, mutant):
        assert workspace.load("sample").settings["length"].default == 9


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("game.length + 1", "int(open('n.txt').read())"),
        ("def kinds(cls):\n", "def kinds(cls):\n        open('n.txt').close()\n"),
    ],
)
def test_so_does_one_that_is_read_only_when_a_size_is_needed(tmp_path, old, new):
    prints = set()
    for content in "89":
        (write_out(race((old, new)), tmp_path) / "n.txt").write_text(content)
        prints.add((workspace := Workspace.at(tmp_path)).fingerprint("sample"))
    sent = pickle.dumps(workspace)
    (tmp_path / "n.txt").unlink()
    assert len(prints) == 2
    assert pickle.loads(sent).load("sample").setup().players == 2


ASKED = {
    "Card(Suit.RED, 1).worth": ("    def beats", "    @property\n{}    def beats"),
    "Card(Suit.BLUE, 3).worth": (
        "    def beats",
        "    @functools.cached_property\n{}    def beats",
    ),
    "Suit.RED.worth": ("class Card", "    @property\n{}class Card"),
    "HOUSE.worth": ("class Card", "class House:\n    @property\n{}HOUSE = House()\nclass Card"),
}


def asking(folder, asked, answer):
    old, new = ASKED[asked]
    edits = (
        ("from enum", "import functools, os\nfrom enum"),
        (old, new.format(f"    def worth(self): return int({answer})\n")),
        ("int(seat == self.turn)", asked),
    )
    return Workspace.at(write_out(race(*edits), folder))


@pytest.mark.parametrize("asked", ASKED)
@pytest.mark.parametrize("answer", ["open('n.txt').read()", "os.environ['house'.upper()]"])
def test_so_does_what_a_property_reads_when_it_is_asked(tmp_path, monkeypatch, asked, answer):
    prints = []
    for content in "889":
        (tmp_path / "n.txt").write_text(content)
        monkeypatch.setenv("HOUSE", content)
        prints.append((workspace := asking(tmp_path, asked, answer)).fingerprint("sample"))
        assert verify.load(workspace).start().game.score(0) == int(content)
    assert prints[0] == prints[1] != prints[2]


def test_a_file_that_a_card_misses_is_named_with_its_line(tmp_path):
    with pytest.raises(ModelError, match=r"(?s)sample.py:\d+: .*n.txt.*the workspace's root"):
        asking(tmp_path, "Suit.RED.worth", "open('n.txt').read()").load("sample")


@pytest.mark.parametrize("edited", ["house.py", "house_rules.py", "n.txt"])
def test_a_second_load_sees_an_edit_to_a_module_at_the_root(tmp_path, monkeypatch, edited):
    texts = {
        "house.py": "import house_rules\nN = house_rules.N + 2",
        "house_rules.py": "N = int(open('n.txt').read()) + 2",
        "n.txt": "2",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    write_out(race(("from enum", "import house\nfrom enum"), ("(8,", "(house.N,")), tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)

    def length():
        return Workspace.at(tmp_path).load("sample").settings["length"].default

    try:
        assert length() == 6
        house = sys.modules["house"]
        assert (length(), sys.modules["house"]) == (6, house)
        (tmp_path / edited).write_text(texts[edited].replace("2", "3"))
        assert length() == 7
    finally:
        del sys.modules["house"], sys.modules["house_rules"]


def test_too_much_data_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("verify.model.data.MOST_BYTES", 10)
    with pytest.raises(ModelError, match=r"sample.py:\d+: with models/n.txt the game reads more"):
        reading(tmp_path, "models/n.txt", "8" + " " * 10).load("sample")


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        (FILE, "during=Step.RUN", "during=list(Step)[house.N]"),
        (FILE, "range(1, 3)}", "range(1, 3 + house.N)}"),
        (FILE, "range(1, 3)}", "lambda game: range(1, 3 + house.N)}"),
        (FILE, 'RUN, by="turn"', 'RUN, by=("turn", "runner")[house.N]'),
        (FILE, "cites=Rule.ONLY, among", "cites=[Rule.ONLY] * (1 + house.N), among"),
        (FILE, "game.length + 1", "game.length + 1 + house.N"),
        (FILE, "seen_by=OWNER", "seen_by=(OWNER, NOBODY)[house.N]"),
        (FILE, "players = range(2, 4)", "players = range(2, 4 + house.N)"),
        (FILE, "self.runner += spaces", "self.runner += spaces + house.N"),
        (FILE, "self.runner += spaces", "self.runner += int(os.environ['HOUSE'])"),
        (FILE, "self.runner += spaces", "self.tell(house.TEXT)"),
        (FILE, "ONLY = clause(", "ONLY = clause(house.TEXT + "),
        (FILE, "LEFT = option(", "LEFT = option(os.environ['HOUSE'] + "),
        (PROPERTIES, "using=[short_of_the_goal]", "using=[short_of_the_goal][: house.N]"),
        (PROPERTIES, "unless=[Doubt.RIGHT]", "unless=[Doubt.RIGHT][: house.N]"),
        (PROPERTIES, "unless=[Doubt.RIGHT]", "needs=(PROVED, TESTED)[house.N]"),
        (PROPERTIES, "@possible(", "@possible(under=[Doubt.RIGHT][: house.N], "),
    ],
)
def test_a_constant_from_outside_counts(tmp_path, monkeypatch, file, old, new):
    write_out(race(("from enum", "import os, house\nfrom enum")).edited(file, old, new), tmp_path)
    prints = []
    for n in (0, 0, 1):
        house = ModuleType("house")
        vars(house).update(N=n, TEXT=f"Text {n}. ")
        monkeypatch.setitem(sys.modules, "house", house)
        monkeypatch.setenv("HOUSE", str(n))
        monkeypatch.setenv("UNRELATED", str(len(prints)))
        prints.append(Workspace.at(tmp_path).fingerprint("sample"))
    assert prints[0] == prints[1] != prints[2]


def test_the_toolkit_counts_but_not_its_place_or_the_hash_seed(tmp_path, examples):
    def fingerprint(seed):
        code = (
            "from verify.model.workspace import *; print(Workspace.find().fingerprint('mau-mau'))"
        )
        variables = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONHASHSEED": seed}
        line = [sys.executable, "-c", code]
        return subprocess.check_output(line, cwd=tmp_path, env=variables, text=True).strip()

    shutil.copytree(Path(verify.__file__).parent, tmp_path / "verify")
    write_out(examples, tmp_path)
    assert fingerprint("1") == fingerprint("2") == examples.fingerprint("mau-mau")
    (tmp_path / "verify/report/templates/report.md.jinja").write_text("Other.")
    assert fingerprint("1") != examples.fingerprint("mau-mau")
