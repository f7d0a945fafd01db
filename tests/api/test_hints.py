"""Commands that we print work when pasted."""

import subprocess
from pathlib import Path

import pytest

from verify.api.page import text
from verify.api.traces import replay_hint


def as_a_shell_reads(hint):
    script = 'verify() { printf "%s\\0" "$@"; }; ' + text(hint).plain
    done = subprocess.run(["bash", "-c", script], capture_output=True, check=True)
    return done.stdout.decode().split("\0")[:-1]


@pytest.mark.parametrize("name", ["plain", "my games", "it's $HOME; *", "Züge", "a\x1b[2J\tb\n"])
def test_a_shell_gets_the_names_as_they_are(name):
    assert as_a_shell_reads(replay_hint(Path(name), Path(name))) == ["-C", name, "replay", name]


def test_a_name_is_not_taken_for_an_option():
    assert replay_hint(Path("-a.json")) == "verify replay ./-a.json"


def test_the_workspace_is_named_unless_it_is_the_current_folder(examples, monkeypatch):
    assert replay_hint(Path("a.json"), Path("mine")) == "verify -C mine replay a.json"
    monkeypatch.chdir(examples.root)
    assert replay_hint(Path("a.json"), examples.root) == "verify replay a.json"
