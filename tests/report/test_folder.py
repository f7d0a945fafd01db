"""Writing reports again, telling stale ones, and leaving a user's files alone."""

import json

import pytest

from tests.compare.race import RULES
from tests.report.hostile import QUICKLY
from verify.report.folder import Entry, Folder, digest
from verify.support.errors import VerifyError

WITNESS = "reports/witnesses/race/opening-six--bonus.json"


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def put(path, texts):
    folder = Folder(path)
    folder.put("game", Entry({name: digest(text) for name, text in texts.items()}), texts)
    return folder


def test_the_report_is_the_same_in_another_place_and_with_more_jobs(cli, copied, reported):
    assert cli("report", "--html", *QUICKLY, "--jobs", 2).status == 0
    assert contents(copied / "reports") == contents(reported / "reports")


def test_a_fresh_report_passes_the_check_with_other_line_ends_and_without_pages(cli, copied):
    for path in (copied / "reports").rglob("*.*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    (copied / "reports/race.html").unlink()
    call = cli("report", "--check", "--json")
    assert (call.status, call.json["stale"]) == (0, [])
    assert WITNESS in call.json["files"]


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        (RULES, "else 3", "else 4", "changed since"),
        ("properties/race.py", "> 1\n", "> 2\n", "changed since"),
        (RULES, "else 1)", "else int(face is not Face.SIX))", "no longer replays: at step 1"),
        (WITNESS, '"six"', '"blank"', "no longer replays: at step 1"),
        (WITNESS, '"moves"', "moves", "no longer replays"),
        ("reports/race.md", "Race", "Chase", "was edited"),
        ("reports/race.faq.md", "Race", "Chase", "was edited"),
        ("reports/index.md", "Race", "Chase", "was edited"),
    ],
)
def test_a_stale_report_fails_the_check(cli, copied, file, old, new, complaint):
    edit(copied / file, old, new)
    before = contents(copied / "reports")
    call = cli("report", "--check")
    assert call.status == 1 and complaint in call.out
    assert contents(copied / "reports") == before


def test_what_is_missing_or_left_over_fails_the_check(cli, copied):
    assert "has no report of race" in cli("report", "--check", "--out", "elsewhere").out
    (copied / WITNESS).unlink()
    assert "is missing" in cli("report", "--check").out
    (copied / RULES).rename(copied / "models/chase.py")
    call = cli("report", "--check")
    assert call.status == 1 and "race, which is no game" in call.out


@pytest.mark.parametrize(
    "name", ["race.md", "race.sheet.md", "race.json", "index.md", "manifest.json"]
)
def test_a_users_file_in_the_way_stops_the_report_before_any_work(cli, copied, name):
    (copied / "mine").mkdir()
    (copied / "mine" / name).write_text("{}")
    call = cli("report", "--out", "mine")
    assert call.status == 2 and name in call.err and "--out" in call.err
    assert list(contents(copied / "mine").values()) == [b"{}"]


def test_stale_witnesses_go_and_a_users_files_stay(tmp_path):
    put(tmp_path, {"game.md": "old", "witnesses/game/old.json": "old"})
    (tmp_path / "witnesses/game/mine.json").write_text("mine")
    with pytest.raises(VerifyError, match="was not written by a report"):
        put(tmp_path, {"game.md": "new", "witnesses/game/mine.json": "new"})
    assert (tmp_path / "game.md").read_text() == "old"
    put(tmp_path, {"game.md": "new"})
    assert [path.read_text() for path in (tmp_path / "witnesses/game").iterdir()] == ["mine"]


def test_an_edit_to_a_report_is_kept_when_it_is_written_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    put(tmp_path / "out", {"game.md": "old", "game.json": "old"})
    (tmp_path / "out/game.md").write_text("my notes")
    [copy] = put(tmp_path / "out", {"game.md": "new"}).rescued.values()
    assert copy.read_text() == "my notes"


def manifest(owner="game", **fields):
    entry = {"files": {f"{owner}.md": "0"}} | fields
    return json.dumps({"made_by": "verify report", "entries": {owner: entry}})


NOT_ITS_OWN = ("../mine.md", "/mine.md", "witnesses/../../mine.md", "README.md", "game.md\n")
NO_TEXT = (None, 1, {"a": 1}, [1], "\ud800")


@pytest.mark.parametrize(
    "text",
    [
        *("", "[]", "null", "<<<<<<< HEAD", manifest()[:-9], '{"entries": []}'),
        pytest.param("[" * 100_000, id="deep"),
        *(manifest(files={"game.md": "0", name: "0"}) for name in NOT_ITS_OWN),
        *(manifest(files=files) for files in ({}, ["game.md"], {"game.md": None})),
        *(manifest(**{key: one}) for key in ("title", "findings", "workspace") for one in NO_TEXT),
        manifest("../game"),
        manifest("manifest", files={"manifest.md": "0", "manifest.json": "0"}),
    ],
)
def test_a_damaged_manifest_is_named(tmp_path, text):
    (tmp_path / "manifest.json").write_text(manifest())
    assert list(Folder(tmp_path).games) == ["game"]
    (tmp_path / "manifest.json").write_text(text)
    with pytest.raises(VerifyError, match=r"manifest\.json is damaged"):
        Folder(tmp_path)


def test_a_link_does_not_lead_a_report_out_of_its_folder(cli, copied):
    (copied / "reports/witnesses").rename(copied / "mine")
    (copied / "reports/witnesses").symlink_to(copied / "mine")
    before = contents(copied / "mine")
    for words in (("report",), ("report", "--remove", "race")):
        call = cli(*words)
        assert call.status == 2 and "leads out of reports" in call.err
    assert contents(copied / "mine") == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("rase",), "Did you mean 'race'?"),
        (("--out", RULES), "is not a folder"),
        (("--reading", "tie=latest"), "verify compare"),
        (("--policy", "lernt"), "Did you mean 'learned'?"),
        (("--players", 9), "2 to 3 players"),
    ],
)
def test_a_wrong_call_is_explained(cli, copied, arguments, message):
    call = cli("report", *arguments)
    assert call.status == 2 and message in call.err
