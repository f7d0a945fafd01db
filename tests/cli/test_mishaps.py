"""Stray files, places that cannot be written, and outputs that take less than all of Unicode."""

import os
import subprocess
import sys

import pytest

from tests.helpers.planted import write_out
from tests.helpers.race import race

MAIN = (sys.executable, "-c", "from verify.cli.main import main; main()")
EXPLORE = ("explore", "sample", "--engine=reference")


@pytest.fixture
def here(tmp_path):
    write_out(race(), tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("show", "-C", "."), "The order is: verify [-C WORKSPACE] COMMAND"),
        (("--players=2", "show"), "The order is: verify [-C WORKSPACE] COMMAND"),
        (("check", "--junit=out", "--sarif=./out"), "Give each its own file"),
        (("find", "sample", "over", "--out=models"), "models is a folder"),
        ((*EXPLORE, "--graph=g.png"), ".svg"),
        ((*EXPLORE, "--graph=models/sample.py/g.dot"), "Not a directory"),
        (("replay", "x" * 300), "name too long"),
    ],
)
def test_a_slip_on_the_command_line_is_named(cli, here, words, message):
    call = cli(*words, "--json")
    assert call.status == 2
    assert message in call.json["error"]


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        (".verify/traces", "", "Make .verify/traces a folder"),
        ("models/sample.py", "", "models.sample holds 0 subclasses of Game"),
        ("models/sample.py", "1+" * 50_000 + "1", "models/sample.py nests too deeply"),
    ],
    ids=["blocked", "empty", "deep"],
)
def test_the_file_at_fault_is_named(cli, here, file, content, message):
    (here / file).parent.mkdir(exist_ok=True)
    (here / file).write_text(content)
    call = cli(*EXPLORE, "--json")
    assert call.status == 2
    assert message in call.json["error"]


def test_a_backup_is_named_and_a_folder_is_no_model(cli, here):
    (here / "models/notes.py").mkdir()
    assert cli("show", "--json").json == {"games": ["sample"]}
    (here / "models/sample.old.py").touch()
    assert "models/sample.old: Python cannot import" in cli("show").err


def test_what_a_model_prints_stays_out_of_the_json(cli, here):
    with (here / "models/sample.py").open("a") as model:
        model.write("\nprint('loaded')\n")
    call = cli("show", "--json")
    assert (call.json, call.err) == ({"games": ["sample"]}, "loaded\n")


def test_half_a_workspace_is_not_passed_over_in_silence(cli, tmp_path):
    (tmp_path / "models").mkdir()
    assert "no properties/ beside it" in cli("show", "mine").err
    (tmp_path / "properties").mkdir()
    assert "bundled" not in cli("show", "mine").err


def test_a_letter_that_the_output_cannot_take_is_escaped():
    ascii_only = {**os.environ, "PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*MAIN, "show", "thirteen"], env=ascii_only, capture_output=True)
    assert done.returncode == 0
    assert rb"schl\xe4gt" in done.stdout


@pytest.mark.parametrize("more", [(), ("--json",)])
def test_a_closed_pipe_is_no_violation(here, more):
    reader, writer = os.pipe()
    os.close(reader)
    words = [*MAIN, "-C", here, "show", "sample", *more]
    done = subprocess.run(words, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("variants = {'mini': 2}", "a variant is wrong"),
        ("variants = {'mini': {'lenght': 2}}", "Did you mean 'length'?"),
        ("extra: Bag[Card] = zone(copies=1, seen_by='everyone')", "use EVERYONE, OWNER, OTHERS"),
    ],
)
def test_a_wrong_declaration_is_refused_with_its_place(cli, tmp_path, line, message):
    write_out(race(("    def score", f"    {line}\n    def score")), tmp_path)
    call = cli("show", "sample")
    assert call.status == 2
    assert "models/sample.py:" in call.err
    assert message in call.err


def test_a_workspace_without_games_has_no_report_that_is_up_to_date(cli, tmp_path):
    (tmp_path / "models").mkdir()
    call = cli("-C", ".", "report", "--check")
    assert (call.status, "has no game" in call.err) == (2, True)
