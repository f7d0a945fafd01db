"""`diff` against a folder or a git revision, on the command line."""

import subprocess
import sys

import pytest

from tests.helpers.planted import write_out
from tests.helpers.programs import workspace_of
from tests.helpers.race import FILE, RULES

WORKSPACE = workspace_of(RULES)
QUICK = ("--players=2", "--games=50", "--jobs=1")


def git(*words):
    who = "-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"
    return subprocess.run(["git", *who, *words], check=True, capture_output=True).stdout


@pytest.fixture
def games(cli, tmp_path):
    """A workspace below the root of a repository, with one commit."""
    folder = write_out(WORKSPACE, tmp_path / "my games")
    git("init"), git("add", "."), git("commit", "-m", "First rules")
    return folder


@pytest.fixture
def diff(cli, games):
    return lambda *words: cli("-C", games, "diff", "sample", *QUICK, *words)


def test_a_revision_is_read_and_the_repository_left_alone(cli, games, diff):
    assert "unchanged" in diff(":/First").out
    write_out(WORKSPACE.edited(FILE, "self.runner += spaces", "self.runner += 1"), games)
    git("add", ".")
    before = git("status", "--porcelain")
    call = diff("HEAD", "--json", "--out=.verify/parting.json")
    assert (call.status, call.json["same"]) == (1, False) and call.json["arises"] > 0.8
    assert cli("-C", games, "replay", call.json["trace"], "--json").json["legal"]
    assert git("status", "--porcelain") == before
    assert "Today: `runner` is 1.\nOld:   `runner` is 2." in diff("HEAD").out


def test_a_revision_has_its_own_data_and_modules(games, diff, monkeypatch):
    monkeypatch.syspath_prepend(games)
    monkeypatch.delitem(sys.modules, "lengths", raising=False)
    read = "setting(__import__('lengths').BASE + int(open('more.txt').read()),"
    write_out(WORKSPACE.edited(FILE, "setting(8,", read), games)
    (games / "lengths.py").write_text("BASE = 4")
    (games / "more.txt").write_text("1")
    git("add", "."), git("commit", "-m", "Read the length")
    (games / "lengths.py").write_text("BASE = 6")
    (games / "more.txt").write_text("2")
    assert "The setting length was 5, and is 8." in diff("HEAD").out


@pytest.mark.parametrize(
    ("old", "message"),
    [
        ("--output=made", "no name of a git revision"),
        ("", "no name of a git revision"),
        ("HEAD~9", "no commit"),
        ("^HEAD", "no commit"),
        ("HEAD..HEAD", "no commit"),
        ("HEAD^{tree}", "no commit"),
    ],
)
def test_what_is_no_commit_is_refused(games, diff, old, message):
    call = diff("--", old)
    assert call.status == 2 and message in call.err
    assert not list(games.parent.rglob("made"))


def test_an_error_in_the_old_version_says_so(diff, tmp_path):
    write_out(WORKSPACE.edited(FILE, "self.runner += spaces", "while True: pass"), tmp_path / "old")
    call = diff("old")
    assert call.status == 2 and "In the folder old: models/sample.py:" in call.err


def test_outside_a_repository_only_a_folder_will_do(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    write_out(WORKSPACE, tmp_path)
    assert "Name a folder" in cli("-C", ".", "diff", "sample", "HEAD").err
