"""One report of the dice race, made once, with text in its model that must stay text."""

import contextlib
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.compare.race import saved
from tests.report.hostile import HOSTILE, QUICKLY
from verify.cli.main import run

# Without these, Chromium keeps trying to reach its maker's servers.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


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


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("These tests need `chromium` on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def page(browser, reported):
    """No test may cause an error, run a model's text, or load anything but the page."""
    page, trouble = browser.new_page(), []
    page.on("pageerror", trouble.append)
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda asked: asked.is_navigation_request() or trouble.append(asked.url))
    page.goto((reported / "reports/race.html").as_uri())
    yield page
    assert page.evaluate("window.hacked") is None
    assert trouble == []
    page.close()
