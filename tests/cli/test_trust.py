"""No pass is stale, a broken game hides no other, and no green file outlives a failed run."""

import json
import shlex
from xml.etree import ElementTree

import pytest

from tests.helpers.planted import write_out
from tests.helpers.programs import workspace_of
from tests.helpers.race import PROPERTIES, race
from verify.checking import isolation
from verify.support.errors import ModelError

QUICK = ("check", "--jobs=1", "--players=2", "--engine=z3", "--property=numbers-in-range")
FILES = ("--junit", "out/j.xml", "--sarif=out/s.json")
STALE = """
import json, pathlib
DATA = json.loads((pathlib.Path(__file__).parent / "steps.json").read_text())

class Step(Enum):
    FIRST = auto()
    SECOND = auto()

class Sample(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    step: Step
    turn: Seat
    coins: int = number(0, 9)

    @decision(by="turn", during=Step.FIRST, cites=Rule.ONLY)
    def go_on(self):
        self.step = Step.SECOND

    @decision(by="turn", during=Step[DATA["cash_out"]], cites=Rule.ONLY)
    def cash_out(self):
        self.coins = 1 if self.step is Step.SECOND else 9
        self.end(End.DONE)
"""


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.setenv("RULES_VERIFY_CACHE", str(tmp_path / "cache"))
    return write_out(race(), tmp_path)


def test_a_step_from_a_data_file_gets_no_stale_pass(cli, here):
    claim = "@always(cites=Rule.ONLY)\ndef one_coin(game): return game.coins <= 1"
    write_out(workspace_of(STALE, claim), here)
    check = ("check", "--jobs=1", "--property=one-coin")
    (here / "models/steps.json").write_text('{"cash_out": "SECOND"}')
    assert cli(*check).status == 0
    assert "from the cache" in cli(*check).out
    cli("report", "--jobs=1", "--games=10", "--policy=random")
    assert cli("report", "--check").status == 0
    (here / "models/steps.json").write_text('{"cash_out": "FIRST"}')
    assert (cli(*check).status, cli("report", "--check").status) == (1, 1)


def test_a_game_without_properties_is_pointed_out(cli, here):
    assert cli(*QUICK, "--json").json["without_properties"] == []
    (here / PROPERTIES).unlink()
    assert "sample has no properties of its own" in cli(*QUICK).out
    assert cli(*QUICK, "--json").json["without_properties"] == ["sample"]


@pytest.mark.parametrize("text", [b"<not> Python", b"\xff"])
def test_a_broken_game_does_not_stop_the_others(cli, here, text):
    (here / "models/bad.py").write_bytes(text)
    call = cli(*QUICK, *FILES)
    assert (call.status, "models/bad.py" in call.err, "All ok" in call.out) == (2, True, False)
    assert "Not checked: bad. The rest is ok: 1 proved." in call.out
    suites = ElementTree.parse(here / "out/j.xml").getroot()
    assert (suites.get("tests"), suites.get("errors")) == ("2", "1")
    assert "models/bad.py" in suites.find(".//error").text
    [result] = json.loads((here / "out/s.json").read_text())["runs"][0]["results"]
    assert result["ruleId"] == "bad"
    printed = cli(*QUICK, "--json").json
    assert [[one["game"] for one in printed[key]] for key in ("results", "broken")] == [
        ["sample"],
        ["bad"],
    ]
    shown = cli("show", "--json")
    assert (shown.status, shown.json["games"], "bad.py" in shown.json["error"]) == (
        2,
        ["sample"],
        True,
    )
    assert cli(*QUICK, "sample").status == 0


def test_nor_does_one_that_breaks_during_the_check(cli, here, monkeypatch):
    def check_games(workspace, games, *rest, real=isolation.check_games):
        if "late" in games:
            raise ModelError(None, "found late", "mend it.")
        return real(workspace, games, *rest)

    (here / "models/late.py").write_text("from models.sample import *")
    monkeypatch.setattr(isolation, "check_games", check_games)
    assert "Not checked: late. The rest is ok" in cli(*QUICK).out


@pytest.mark.parametrize("slip", ["sampel", "--no-such", "--seed=x", "--set=x", None])
def test_a_failed_run_leaves_no_green_file(cli, here, monkeypatch, slip):
    def interrupt(*_):
        raise KeyboardInterrupt

    assert cli(*QUICK, *FILES).status == cli("check", "--help", *FILES).status == 0
    assert len(list((here / "out").iterdir())) == 2
    monkeypatch.setattr(isolation, "check_games", interrupt)
    assert cli(*QUICK, *filter(None, [slip]), *FILES).status == (2 if slip else 3)
    assert list((here / "out").iterdir()) == []


def test_a_place_that_cannot_be_written_is_noticed_before_the_work(cli, here, monkeypatch):
    monkeypatch.delattr(isolation, "check_games")
    assert "Cannot write models/sample.py" in cli(*QUICK, "--junit=models/sample.py/j").err


def test_the_replay_hint_can_be_pasted(cli, tmp_path):
    write_out(race(("self.pile.remove(card)", "pass")), tmp_path / "my games")
    out = cli("-C", "my games", *QUICK[:3], "--engine=graph", "--property=cards-stay").out
    [hint] = [line for line in out.splitlines() if line.startswith("verify ")]
    assert "Seat 0 draws" in cli(*shlex.split(hint)[1:]).out
