"""Fixtures for all tests."""

import gc
import json
import os
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import pytest

from verify.cli.main import run
from verify.model.workspace import Workspace
from verify.support.allocation import tuned_allocation

ROOT = Path(__file__).parent.parent


class Call(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def pytest_configure(config):
    """Compiled code is shared between runs, but apart from the user's own cache."""
    os.environ["RULES_VERIFY_CACHE"] = str(ROOT / ".verify" / "test-cache")
    # As around a command.
    (tuning := ExitStack()).enter_context(tuned_allocation())
    config.add_cleanup(tuning.close)


def pytest_runtest_logfinish():
    """What outlasts its test is mostly in caches. To visit it at each later pass takes minutes."""
    gc.collect()
    gc.freeze()


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs `verify …` in this process, in an empty folder: `cli("show", "--json").json`."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        capsys.readouterr()
        status = run([str(one) for one in arguments])
        return Call(status, *capsys.readouterr())

    return call


@pytest.fixture(scope="session")
def bundled():
    return Workspace.bundled()


@pytest.fixture(scope="session")
def examples():
    return Workspace.at(ROOT / "examples")
