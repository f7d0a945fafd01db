"""Ctrl-C, a lack of memory, and places that cannot be written."""

import ast
import ctypes
import errno
import importlib
import json
import os
import subprocess
import sys
import tempfile
from contextlib import chdir, contextmanager
from pathlib import Path

import pytest
import z3

import verify
from tests.helpers.planted import write_out
from tests.helpers.race import race
from verify.checking import junit
from verify.model.workspace import Workspace
from verify.support.jobs import Jobs

INTERRUPTED_AT = """
import signal, sys

class Interrupter:
    def find_spec(self, name, *_):
        if name == {!r}:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                pass  # As some libraries do.

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Interrupter())
from verify.cli.main import main
main()
"""
NOBODY = 65534


@pytest.mark.parametrize("module", ["verify.language", "click", "z3"])
def test_ctrl_c_during_an_import_is_a_message(module):
    words = [sys.executable, "-c", INTERRUPTED_AT.format(module), "check", "--help", "--json"]
    done = subprocess.run(words, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (3, "Error: Interrupted.\n")
    assert json.loads(done.stdout) == {"error": "Interrupted."}


def test_each_public_name_is_the_one_that_a_type_checker_sees():
    tree = ast.parse(Path(verify.__file__).read_text(encoding="utf-8"))
    imports = [one for one in ast.walk(tree) if isinstance(one, ast.ImportFrom)]
    homes = {alias.name: one.module for one in imports for alias in one.names}
    for name in dir(verify):
        assert getattr(verify, name) is getattr(importlib.import_module(homes[name]), name)


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (KeyboardInterrupt(), "Interrupted"),
        (ctypes.ArgumentError("argument 1: KeyboardInterrupt: "), "Interrupted"),
        (MemoryError(), "Out of memory"),
        (OSError(errno.ENOMEM, "No room"), "Out of memory"),
        (z3.Z3Exception(b"out of memory"), "Out of memory"),
        (ImportError("x.so: failed to map segment from shared object"), "Out of memory"),
    ],
)
def test_a_run_that_is_cut_short_is_undecided(cli, monkeypatch, error, message):
    def fail(_):
        raise error

    monkeypatch.setattr(Workspace, "find", fail)
    call = cli("show", "--json")
    assert call.status == 3 and message in call.json["error"] and message in call.err


def test_a_worker_without_memory_is_a_message_and_a_bug_is_not_hidden(cli, monkeypatch):
    def allocate(_):
        with Jobs(2) as jobs:
            jobs.map(bytearray, [(2**60,), (2**60,)], "Allocating")

    monkeypatch.setattr(Workspace, "find", allocate)
    call = cli("show")
    assert call.status == 3 and "Out of memory" in call.err
    monkeypatch.setattr(Workspace, "find", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        cli("show")


@contextmanager
def read_only_workspace():
    """Root may write anywhere, and others cannot enter pytest's folders."""
    with tempfile.TemporaryDirectory() as name, chdir(name):
        write_out(race(), Path(name))
        Path(name).chmod(0o555)
        user = os.geteuid()
        os.seteuid(user or NOBODY)
        try:
            yield
        finally:
            os.seteuid(user)
            Path(name).chmod(0o700)


WRITERS = [
    ("report", "--out=out/reports"),
    ("check", "--junit=out/j.xml"),
    ("check", "--sarif=out/s.json"),
    ("find", "sample", "over", "--out=out/t.json"),
    ("compare", "sample", "--reading=doubt=unruled", "--out=out/t.json"),
    ("explore", "sample", "--graph=out/g.dot"),
]


@pytest.fixture
def no_work(monkeypatch):
    def fail(*_, **__):
        pytest.fail("The work began.")

    monkeypatch.setattr(Jobs, "run", fail)
    for name in ("search.find.find", "graph.explore.explore"):
        monkeypatch.setattr(f"verify.{name}", fail)


@pytest.mark.parametrize("words", WRITERS, ids=" ".join)
def test_an_unusable_output_folder_is_noticed_before_the_work(cli, tmp_path, no_work, words):
    write_out(race(), tmp_path)
    Path("out").write_text("mine")
    call = cli(*words)
    assert call.status == 2 and "Not a directory" in call.err
    with read_only_workspace():
        call = cli(*words)
    assert call.status == 2 and "Cannot write out" in call.err and "denied" in call.err


def test_a_file_in_the_way_of_the_scratch_folder_is_noticed_before_the_work(cli, tmp_path, no_work):
    write_out(race(), tmp_path)
    Path(".verify").touch()
    Path("earlier.xml").write_text(junit.dumps(race(), []))
    call = cli("check", "--junit=earlier.xml")
    assert call.status == 2 and "Make .verify/traces a folder" in call.err
    assert not Path("earlier.xml").exists()


def test_a_read_only_workspace_still_gives_its_traces(cli, tmp_path):
    words = ("explore", "sample", "--engine=reference", "--json")
    write_out(race(), tmp_path)
    assert ".verify/traces" in cli(*words).out
    with read_only_workspace():
        call = cli(*words)
    assert call.status == 0 and "temporary folder" in call.err
    assert f"{tempfile.gettempdir()}/rules-verify-" in call.out
