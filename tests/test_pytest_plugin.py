"""`pytest --verify`, run as a user runs it."""

import os
import shutil
import subprocess
import sys

import pytest


@pytest.fixture
def run_pytest(tmp_path):
    def call(*arguments):
        line = [sys.executable, "-m", "pytest", "-p", "verify.pytest_plugin", *arguments]
        variables = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        return subprocess.run(line, cwd=tmp_path, env=variables, capture_output=True, text=True)

    return call


@pytest.fixture
def kuhn_with(examples, tmp_path):
    def copy(old, new):
        for folder in ("models", "properties"):
            (tmp_path / folder).mkdir()
            shutil.copy(examples.root / folder / "kuhn_poker.py", tmp_path / folder)
        path = "models/kuhn_poker.py"
        (tmp_path / path).write_text(examples.edited(path, old, new).files[path], encoding="utf-8")

    return copy


def test_a_broken_property_fails_with_its_game(run_pytest, kuhn_with):
    kuhn_with("= -self.stakes[loser]", "= -1")
    done = run_pytest("--verify", "-k", "conserved")
    assert "1 failed, 1 passed" in done.stdout
    assert "FAILED kuhn-poker::chips-are-conserved" in done.stdout
    assert " calls." in done.stdout
    assert "verify replay .verify/traces/kuhn-poker-chips" in done.stdout


def test_a_wrong_model_is_an_error_with_its_line(run_pytest, kuhn_with):
    kuhn_with("= -self.stakes[loser]", "= -self.stakes[loser] / 1")
    done = run_pytest("--verify")
    assert done.returncode != 0
    assert "models/kuhn_poker.py:" in done.stdout
    assert "Traceback" not in done.stdout


def test_asking_outside_a_workspace_is_an_error(run_pytest):
    done = run_pytest("--verify")
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert "no models/ folder" in done.stderr


def test_unasked_it_adds_no_test_and_loads_no_engine(run_pytest, kuhn_with, tmp_path):
    kuhn_with("class Rule(", "class Not Python(")
    (tmp_path / "test_own.py").write_text(
        "import sys\n"
        "def test_own():\n"
        "    assert 'verify.pytest_plugin' in sys.modules\n"
        "    assert not {'verify.model', 'z3', 'rich', 'click'} & set(sys.modules)\n"
    )
    assert " 1 passed in " in run_pytest().stdout


def test_a_broken_game_fails_the_run_and_the_others_are_tested(run_pytest, kuhn_with, tmp_path):
    kuhn_with("class Rule(", "class Rule(")
    (tmp_path / "models/bad.py").write_text("not Python at all")
    done = run_pytest("--verify", "-k", "conserved")
    assert done.returncode == pytest.ExitCode.TESTS_FAILED
    assert "2 passed" in done.stdout
    assert "models/bad.py:1" in done.stdout
