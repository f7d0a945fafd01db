"""`verify new`. That its game passes `verify check` is tested with the guides."""

import os
import re
import subprocess
import textwrap
from pathlib import Path

import pytest


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_a_second_game_extends_the_workspace_and_keeps_its_files(cli):
    assert len(cli("new", "first", "--json").json["files"]) == 5
    Path("conftest.py").write_text("# mine")
    before = contents()
    assert "conftest.py" in cli("new", "second", "--json").json["kept"]
    assert before.items() <= contents().items()
    assert {"first", "second"} == set(re.findall("first|second", cli("show").out))


@pytest.mark.parametrize("mine", ["models/mine/__init__.py", "tests/test_mine.py"])
def test_nothing_is_written_if_a_file_of_the_game_is_there(cli, mine):
    Path(mine).parent.mkdir(parents=True)
    Path(mine).write_text("# mine")
    done = cli("new", "mine")
    assert (done.status, contents()) == (2, {Path(mine): b"# mine"})
    assert "left as it is" in done.err


@pytest.mark.parametrize("name", ["", "../up", "7-up", "class", "Würfel", "a" * 41, 'a"b'])
def test_a_name_that_cannot_be_a_module_is_refused(cli, name):
    assert (cli("new", name).status, contents()) == (2, {})


@pytest.mark.parametrize(
    ("name", "game"),
    [("Love Letter", "love-letter"), ("card", "card"), ("none", "none"), ("new_game", "new-game")],
)
def test_an_awkward_name_gives_a_game_that_plays(cli, name, game):
    assert cli("new", name, "--json").json["game"] == game
    played = cli("simulate", game, "--games", 2, "--engine", "reference", "--jobs", 1, "--json")
    assert played.json["endings"] == {"hands-empty": 1}


@pytest.mark.parametrize(
    ("source", "installs"), [("", False), ("rules-verify", False), ("./a b.whl", True)]
)
def test_the_workflow_never_installs_the_toolkit_by_name(cli, source, installs):
    cli("new", "mine")
    workflow = Path(".github/workflows/rules.yml").read_text(encoding="utf-8")
    script = textwrap.dedent(re.search(r"run: \|\n((?: {10}.*\n)+)", workflow)[1])
    call = ["bash", "-c", f'python() {{ echo "$@"; }}\n{script}']
    done = subprocess.run(call, env=os.environ | {"SOURCE": source}, capture_output=True, text=True)
    assert (done.returncode == 0) == (f"pip install {source}" in done.stdout) == installs
