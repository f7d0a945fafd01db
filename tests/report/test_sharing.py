"""No report is lost to another workspace, a narrower report, a broken game or a second run."""

import json
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.helpers.planted import write_out
from tests.helpers.race import race
from tests.report.test_folder import contents, edit
from verify.model.workspace import Workspace
from verify.report.folder import Entry, Folder, digest

REPORT = ("report", "--games=20", "--jobs=1", "--policy=random")


def twin(root, name):
    for package in ("models", "properties"):
        text = (root / package / "race.py").read_text(encoding="utf-8")
        text = text.replace("models.race", f"models.{name}")
        (root / package / f"{name}.py").write_text(text, encoding="utf-8")


def another_workspace(root):
    for package in ("models", "properties"):
        shutil.copytree(root / package, root / "other" / package)
    return root / "other"


def test_the_report_of_a_game_that_is_not_here_stays_until_it_is_removed(cli, copied):
    twin(copied, "chase")
    for package in ("models", "properties"):
        (copied / package / "race.py").unlink()
    before = contents(copied / "reports")
    call = cli(*REPORT, "--json")
    assert (call.status, call.json["left_over"]) == (0, ["race"])
    after = contents(copied / "reports")
    changed = {path.stem for path in before if after.get(path) != before[path]}
    assert changed == {"index", "manifest"}
    assert cli("report", "--check").status == 1
    assert cli(*shlex.split(call.err.split("`")[1])[1:]).status == 0
    assert not [*(copied / "reports").rglob("race*")]
    assert "race.md" not in (copied / "reports/index.md").read_text()
    assert cli("report", "--check").status == 0


@pytest.mark.parametrize("words", [(), ("rase",), ("index",), ("race", "--check")])
def test_only_a_named_report_is_removed(cli, copied, words):
    before = contents(copied / "reports")
    assert cli("report", "--remove", *words).status == 2
    assert contents(copied / "reports") == before


@pytest.mark.parametrize("is_recorded", [True, False])
def test_another_workspaces_game_of_that_name_does_not_replace_it(cli, copied, is_recorded):
    if not is_recorded:
        edit(copied / "reports/manifest.json", '"workspace": "..",', "")
    before = contents(copied / "reports")
    call = cli("-C", another_workspace(copied), *REPORT, "--out=reports")
    assert call.status == 2 and f"is of the game in {copied}" in call.err
    assert contents(copied / "reports") == before


def test_a_bundled_game_and_a_users_own_are_told_apart(cli, copied, monkeypatch):
    bundled = Workspace.at(another_workspace(copied))
    monkeypatch.setattr(Workspace, "bundled", lambda: bundled)
    assert cli("-C", bundled.root, *REPORT, "--out=out").status == 0
    assert "is of the bundled game" in cli(*REPORT, "--out=out").err


def test_a_page_is_kept_up_to_date_and_not_deleted(cli, copied):
    before = (copied / "reports/race.html").read_bytes()
    assert "reports/race.html" in cli(*REPORT, "--json").json["files"]
    assert (copied / "reports/race.html").read_bytes() != before


@pytest.mark.parametrize("option", ["--players=2", "--variant=mini", "--unknown=blanks=2"])
def test_a_narrowed_report_is_not_taken_for_the_full_one(cli, copied, option):
    before = contents(copied / "reports")
    call = cli(*REPORT, option)
    assert call.status == 2 and "would replace the full one" in call.err
    assert contents(copied / "reports") == before
    assert cli(*REPORT, option, "--out=narrow").status != 2
    said = f"narrowed by {option.replace('=', ' ', 1)}"
    assert said in (copied / "narrow/race.md").read_text()
    call = cli("report", "--check", "--out=narrow")
    assert call.status == 1 and said in call.out
    assert cli("report", "--check", "--out=narrow", option).status == 0


def test_a_setting_narrows_a_report_unless_it_is_the_usual_one(cli, tmp_path):
    write_out(race(), tmp_path)
    model = race().load("sample")
    usual = model.setup().settings["length"]
    cli(*REPORT, f"--set=length={usual - 1}")
    assert cli("report", "--check").status == 1
    cli(*REPORT, f"--set=length={usual}")
    assert cli("report", "--check").status == 0


def test_a_broken_game_does_not_stop_the_others(cli, copied):
    twin(copied, "chase")
    (copied / "models/race.py").write_text("def")
    before = (copied / "reports/race.md").read_bytes()
    call = cli(*REPORT, "--json")
    assert call.status == 2 and "reports/chase.md" in call.json["files"]
    [broken] = call.json["broken"]
    assert broken["game"] == "race" and "models/race.py:1" in broken["error"]
    assert (copied / "reports/race.md").read_bytes() == before
    (copied / "reports/chase.md").unlink()
    call = cli("report", "--check")
    assert call.status == 2 and "chase.md is missing" in call.out and "race.py:1" in call.err


def test_two_runs_at_once_both_reach_the_manifest_and_the_index(cli, copied):
    twin(copied, "chase")
    words = [sys.executable, "-m", "verify", *REPORT, "--out=both"]
    runs = [subprocess.Popen([*words, game]) for game in ("race", "chase")]
    assert [run.wait() for run in runs] == [0, 0]
    call = cli("report", "--check", "--out=both", "--json")
    assert call.status == 0
    index = Path("both/index.md").read_text()
    assert "(race.md)" in index and "(chase.md)" in index
    written = {str(path) for path in Path("both").rglob("*.*")}
    assert written == {*call.json["files"], "both/manifest.json"}


def test_writers_take_turns(tmp_path):
    def write(number):
        folder, name = Folder(tmp_path), f"game{number}"
        with folder.locked():
            folder.put(name, Entry({f"{name}.md": digest(name)}), {f"{name}.md": name})

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(40)))
    assert len(json.loads((tmp_path / "manifest.json").read_text())["entries"]) == 40
