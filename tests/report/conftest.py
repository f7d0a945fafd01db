"""One report of the dice race, made once, with text in its model that must stay text."""

import contextlib
import shutil

import pytest

from tests.compare.race import saved
from tests.report.hostile import HOSTILE, QUICKLY
from verify.cli.main import run


@pytest.fixture(scope="session")
def reported(tmp_path_factory):
    """A workspace with its reports. Tests that change it take `copied`."""
    folder = saved(HOSTILE, tmp_path_factory.mktemp("reported"))
    with contextlib.chdir(folder):
        assert run(["report", "--html", *QUICKLY]) == 0
    return folder


@pytest.fixture
def copied(reported, tmp_path):
    """In the folder in which `cli` runs."""
    shutil.copytree(reported, tmp_path, dirs_exist_ok=True)
    return tmp_path
