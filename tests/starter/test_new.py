"""`verify new`. That its game passes `verify check` is tested with the guides."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from verify.support.hashes import toolkit_fingerprint


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_a_second_game_extends_the_workspace_and_keeps_its_files(cli):
    assert len(cli("new", "first", "--json").json["files"]) == 6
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


def test_nothing_is_written_if_a_folder_cannot_be_made(cli):
    Path(".github").write_text("mine")
    done = cli("new", "mine")
    assert (done.status, contents()) == (2, {Path(".github"): b"mine"})


def test_the_workflow_installs_this_very_toolkit_from_the_repository(cli, tmp_path):
    cli("new", "mine")
    workflow = Path(".github/workflows/rules.yml").read_text(encoding="utf-8")
    assert "${{" not in workflow
    [wheel] = Path().glob(re.search(r"pip install (\S+) pytest", workflow)[1])
    install = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--target=site"]
    subprocess.run([*install, wheel], check=True, capture_output=True)
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    ask = "from verify.support import jobs; print(jobs.__file__, jobs.toolkit_fingerprint())"
    said = subprocess.check_output([sys.executable, "-c", ask], env=env, text=True)
    assert said == f"{tmp_path / 'site/verify/support/jobs.py'} {toolkit_fingerprint()}\n"
    # That copy has its templates and bundled games, so it can hand itself on.
    Path("next").mkdir()
    subprocess.run(["site/bin/verify", "-C", "next", "new", "theirs"], env=env, check=True)
    with zipfile.ZipFile(wheel) as first, zipfile.ZipFile("next" / wheel) as second:
        assert set(first.namelist()) == set(second.namelist())
