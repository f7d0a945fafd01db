"""The keys and exit statuses that programs rely on, and the errors that people get."""

import json
from xml.etree import ElementTree

import pytest

from tests.helpers.planted import write_out
from tests.helpers.race import race

LOST_CARD = ("self.pile.remove(card)", "pass")
QUICK = ("--jobs=1", "--players=2", "--property=cards-stay")


def test_outside_a_workspace_the_bundled_games_are_shown(cli):
    assert cli("show", "--json").json["games"] == ["canal-grande", "druids", "thirteen"]
    described = cli("show", "thirteen", "--json").json
    [question] = [one for one in described["questions"] if one["id"] == "bust-check"]
    assert question["options"] == ["each-card", "after-extra-cards"]
    assert described["endings"] == ["last-bust", "pile-out-twice"]
    assert "total(seat)" in cli("show", "thirteen").out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("shw", "Did you mean 'show'?"),
        ("check thirten", "Did you mean 'thirteen'?"),
        ("check thirteen --players 6", "for 2 to 5 players"),
        ("check thirteen --property nubers-in-range", "Did you mean 'numbers-in-range'?"),
        ("simulate thirteen --reading bust-chek=each-card", "Did you mean 'bust-check'?"),
        ("simulate thirteen --reading bust-check=each", "Did you mean 'each-card'?"),
        ("simulate thirteen --reading bust-check", "takes NAME=VALUE"),
        ("simulate thirteen --set bust-a=3", "Did you mean 'bust-at'?"),
        ("simulate thirteen --set bust-at=many", "takes whole numbers"),
        ("simulate thirteen --unknown plain=1,2", "21 in all"),
        ("simulate thirteen --variant mni", "Did you mean 'mini'?"),
        ("simulate thirteen --policy sensibel", "Did you mean 'sensible'?"),
        ("simulate thirteen --games 0", "--games"),
        ("-C . show", "no models/ folder"),
    ],
)
def test_a_wrong_call_gets_a_message_and_exit_2(cli, words, message):
    call = cli(*words.split(), "--json")
    assert call.status == 2
    assert message in call.json["error"]
    assert message in call.err


def test_a_model_outside_the_subset_is_refused_with_its_line(cli, tmp_path):
    workspace = race(("self.runner += spaces", "while self.runner: pass"))
    lines = workspace.files["models/sample.py"].splitlines()
    line = lines.index("        while self.runner: pass") + 1
    call = cli("-C", write_out(workspace, tmp_path), "check")
    assert call.status == 2
    assert f"models/sample.py:{line}: no bound below" in call.err
    assert "Fix: state one" in call.err


@pytest.mark.parametrize(
    ("edits", "engine", "status", "verdict"),
    [
        ((), "z3", 0, "proved"),
        ((), "graph", 0, "exhausted"),
        ((), "playouts", 3, "tested"),
        ([LOST_CARD], "graph", 1, "violated"),
    ],
)
def test_check_exits_by_its_worst_verdict(cli, tmp_path, edits, engine, status, verdict):
    write_out(race(*edits), tmp_path)
    call = cli("check", *QUICK, "--engine", engine, "--json")
    [result] = call.json["results"]
    assert (call.status, result["verdict"], result["ok"]) == (status, verdict, status == 0)
    assert {"game", "property", "needs", "scope", "engine", "seconds", "trace"} <= set(result)


def test_a_violation_is_told_and_its_trace_is_kept_out_of_git(cli, tmp_path):
    write_out(race(LOST_CARD), tmp_path)
    out = cli("check", *QUICK, "--engine=graph").out
    assert "At step 1, in the move draw (models/sample.py:" in out
    assert "Seat 0 draws" in out
    [trace] = (tmp_path / ".verify" / "traces").iterdir()
    assert f"verify replay .verify/traces/{trace.name}" in out
    assert (tmp_path / ".verify" / ".gitignore").read_text() == "*\n"


def test_junit_and_sarif_point_at_the_line_and_keep_text_as_text(cli, tmp_path):
    awkward = r"No <card> & {0} [is](x) \x1b lost."
    workspace = race(LOST_CARD).edited("properties/sample.py", "No card is lost.", awkward)
    write_out(workspace, tmp_path / "my games")
    for _ in range(2):
        call = cli("-C", "my games", "check", *QUICK, "--engine=graph", "--junit=j", "--sarif=s")
        assert call.status == 1
    assert "\x1b" not in call.out
    line = workspace.load("sample").properties["cards-stay"].where.line
    suites = ElementTree.parse(tmp_path / "j").getroot()
    [case] = suites.iter("testcase")
    assert (suites.get("tests"), suites.get("failures")) == ("1", "1")
    assert set(case.attrib) == {"classname", "name", "time"}
    assert case.find("failure").get("message").startswith(f"my games/properties/sample.py:{line}:")
    assert "No <card> & {0}" in case.find("failure").text
    [result] = json.loads((tmp_path / "s").read_text())["runs"][0]["results"]
    places = [one["physicalLocation"] for one in result["locations"] + result["relatedLocations"]]
    assert [(one["artifactLocation"]["uri"], one["region"]["startLine"]) for one in places] == [
        ("my%20games/models/sample.py", workspace.load("sample").moves["draw"].where.line),
        ("my%20games/properties/sample.py", line),
    ]
    assert "No <card> & {{0}} [is] (x)" in result["message"]["text"]


@pytest.mark.parametrize("option", ["--junit", "--sarif"])
def test_a_users_own_file_is_not_overwritten(cli, tmp_path, option):
    write_out(race(), tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    assert cli("check", *QUICK, option, "notes.txt").status == 2
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_seed_gives_the_same_games_on_any_engine_and_cores(cli, tmp_path):
    write_out(race(), tmp_path)
    words = ("simulate", "sample", "--games=300", "--seed=5", "--reading=doubt=unruled", "--json")
    runs = [
        cli(*words, *more).json for more in (["--jobs=1"], ["--jobs=3"], ["--engine=reference"])
    ]
    for run in runs:
        assert run.pop("seconds") > 0
    assert runs[0] == runs[1] == runs[2] != cli(*words, "--seed=6").json
    assert sum(runs[0]["endings"].values()) == pytest.approx(1)
    assert sum(runs[0]["win_share"]) == pytest.approx(runs[0]["endings"]["done"])


@pytest.mark.parametrize("engine", ["native", "reference"])
def test_simulate_reports_a_fault_with_its_trace(cli, tmp_path, engine):
    write_out(race(("game.length + 1", "game.length")), tmp_path)
    call = cli("simulate", "sample", "--games=50", "--engine", engine, "--json")
    assert call.status == 1
    assert "models/sample.py:" in call.json["fault"]
    assert (tmp_path / call.json["trace"]).exists()
