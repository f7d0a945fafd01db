"""Each method answers what its command answers."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from rich.console import Console

import verify
from tests.conftest import ROOT
from tests.helpers.planted import write_out
from tests.helpers.race import race
from verify.results.trace import Trace

LOG = "game: sample\nplayers: 2\nrun 1\n"
CALLS = {
    "show sample": lambda game: game.show(),
    "show": lambda _: verify.load_all().show(),
    "check sample --engine graph --property runner-is-home --jobs 1 --no-cache": lambda game: (
        game.check(engine="exhaustive", property=["runner-is-home"], jobs=1, no_cache=True)
    ),
    "report sample --check": lambda game: game.report(check=True),
    "compare sample --reading doubt=right --games 40 --jobs 1": lambda game: game.compare(
        {"doubt": "right"}, games=40, jobs=1
    ),
    "simulate sample --games 50 --seed 3": lambda game: game.simulate(games=50, seed=3),
    "explore sample": lambda game: game.explore(),
    "find sample over --count 2": lambda game: game.find("over", count=2),
    "find sample runner>99 --engine graph": lambda game: game.find("runner>99", engine="graph"),
    "find sample --maximize runner": lambda game: game.find(maximize="runner"),
    "odds sample --ending early": lambda game: game.odds(ending="early"),
    "odds sample over --sample --precision 0.1": lambda game: game.odds(
        "over", sample=True, precision=0.1
    ),
    "replay a.log": lambda game: game.replay("a.log"),
    "replay a.log a.log": lambda game: game.replay(Path("a.log"), "a.log"),
    "mutate sample --sample 1 --jobs 1": lambda game: game.mutate(sample=1, jobs=1),
}


@pytest.fixture
def game(cli, tmp_path):
    write_out(race(), tmp_path)
    Path("a.log").write_text(LOG)
    return verify.load("sample")


def timeless(value):
    if isinstance(value, dict):
        return {key: key == "seconds" or timeless(one) for key, one in value.items()}
    return list(map(timeless, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("line", CALLS)
def test_a_result_is_what_the_command_prints(cli, game, line):
    result, call = CALLS[line](game), cli(*shlex.split(line), "--json")
    assert timeless(result.to_json()) == timeless(call.json)
    assert (result.exit_status, result.ok) == (call.status, call.status == 0)
    assert all(hasattr(result, key) for key in call.json.keys() - {"ending_texts"})
    assert str(result).strip()


def test_writing_and_removing_give_what_the_commands_print(cli, game):
    words = ("report", "sample", "--json", "--players=2", "--variant=mini")
    small = verify.load("sample", players=2, variant="mini")
    written = small.report(games=20, jobs=1, policy="random")
    assert written.reports["sample"].title and Path("reports/sample.md") in written.files
    removed = small.report(remove=True)
    assert written.to_json() == cli(*words, "--games=20", "--jobs=1", "--policy=random").json
    assert removed.to_json() == cli(*words, "--remove").json


def test_new_gives_what_the_command_prints(cli, tmp_path, monkeypatch):
    printed = cli("new", "duel", "--json").json
    (tmp_path / "other").mkdir()
    monkeypatch.chdir("other")
    assert verify.new("duel").to_json() == printed


def test_the_readable_form_is_the_commands(cli, game):
    printed, result, terminal = cli("show", "sample").out, game.show(), Console(width=120)
    with terminal.capture() as drawn:
        terminal.print(result)
    assert f"{result}\n" == f"{result!r}\n" == drawn.get() == printed


def test_a_trace_is_saved_once_its_path_is_needed(game):
    found = game.find("over")
    assert isinstance(found.trace, Trace) and game.replay(found.trace).ending
    assert not Path(".verify").exists()
    assert game.replay(found.to_json()["trace"]).trace == found.trace
    assert game.find("over", out="mine.json").to_json()["trace"] == "mine.json"


def test_a_users_text_stays_text():
    title = '    title = "<script>[red]&\\x1b[2J{code}"\n    endings = End'
    shown = verify.load(race(("    endings = End", title))).show()
    assert "&lt;script&gt;[red]&amp;" in shown._repr_html_()
    assert set(re.findall(r"<(\w+)", shown._repr_html_())) == {"pre", "span"}
    assert "<script>[red]&" in str(shown) and "\x1b" not in str(shown)


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import verify", "verify.api rich"),
        ("from verify import *", "verify.api rich"),
        ("import verify; verify.load('thirteen').show()", "z3 llvmlite scipy networkx click"),
    ],
)
def test_nothing_is_imported_before_it_is_needed(code, unwanted):
    script = f"{code}; import sys; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert not set(unwanted.split()) & set(modules.split())
