"""Threads, slices, Ctrl-C and the cache of machine code."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from tests.engines.native.counter import counter
from verify.engines.native.codegen import jit
from verify.engines.native.machine import Machine
from verify.engines.native.playouts import playouts
from verify.support.cache import Cache

SCRIPT = """
from tests.engines.native.counter import counter
from verify.engines.native.machine import Machine
from verify.engines.native.playouts import playouts
machine = Machine(counter())
print(playouts(machine, 0, range(50)).moves.tolist(), flush=True)
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RULES_VERIFY_CACHE", str(tmp_path))
    return tmp_path


def started(script):
    root, pipe = Path(__file__).parents[3], subprocess.PIPE
    return subprocess.Popen([sys.executable, "-c", script], cwd=root, stdout=pipe, stderr=pipe)


def output_of(process):
    out, err = process.communicate(timeout=120)
    assert (process.returncode, err) == (0, b"")
    return out


def test_threads_play_the_same_games(examples):
    machine, done = Machine(examples.load("connect-four")), []
    whole = playouts(machine, 5, range(20_000), progress=done.append)
    assert sum(done) == 20_000 and len(done) > 1
    with ThreadPoolExecutor(4) as pool:
        shares = (range(first, first + 2000) for first in range(0, 20_000, 2000))
        parts = list(pool.map(lambda games: playouts(machine, 5, games), shares))
    assert (np.concatenate([part.moves for part in parts]) == whole.moves).all()


def test_ctrl_c_stops_a_job_of_hours():
    endless = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
model = counter('@decision(by="turn", cites=Rule.ONLY)\\ndef add(self):\\n    pass')
playouts(Machine(model), 0, range(10**7), progress=lambda done: print(flush=True))
"""
    process = started(SCRIPT + endless)
    try:
        for _ in range(6):
            process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in process.communicate(timeout=60)[1]
    finally:
        process.kill()


def test_two_runs_share_a_cache_and_damage_is_mended(folder):
    first, second = map(output_of, [started(SCRIPT), started(SCRIPT)])
    entries = {path: path.read_bytes() for path in sorted(folder.glob("code/*"))}
    cut, flipped, swapped, kept, *_ = entries
    cut.write_bytes(entries[cut][:100])
    flipped.write_bytes(entries[flipped][:-1] + bytes([entries[flipped][-1] ^ 1]))
    swapped.write_bytes(entries[kept])
    identity = kept.stat().st_ino
    assert output_of(started(SCRIPT)) == first == second
    assert {path: path.read_bytes() for path in folder.glob("code/*")} == entries
    assert kept.stat().st_ino == identity


def test_an_edit_compiles_only_what_it_changes(folder, monkeypatch):
    rules = "def set_up(self):\n    self.medium[self.wide - {}] = 1"
    jit._optimised.cache_clear()  # What other tests left in memory is not in this folder.
    before = playouts(Machine(counter(rules.format(101))), 0, range(1)).faults[0]
    compiled, original = [], jit._compiled
    monkeypatch.setattr(jit, "_compiled", lambda t, quick: compiled.append(t) or original(t, quick))
    moved = playouts(Machine(counter("\n\n" + rules.format(101))), 0, range(1)).faults[0]
    assert (compiled, moved.where.line) == ([], before.where.line + 2)
    entries = set(folder.glob("code/*"))
    Machine(counter(rules.format(102)), quick=True)
    assert (len(compiled), set(folder.glob("code/*"))) == (1, entries)


def test_a_cache_drops_its_oldest_entries_and_nothing_else(folder):
    roomy = Cache("some", most_bytes=10_000)
    for age, key in enumerate(["new", "old", "older"]):
        roomy.write(key, bytes(1000))
        os.utime(roomy._path(key), (1000 - age, 1000 - age))
    assert roomy.read("older") == bytes(1000)
    (folder / "some" / "notes.txt").write_bytes(bytes(9000))
    Cache("some", most_bytes=3200).write("newest", bytes(1000))
    assert [key for key in ["newest", "new", "old", "older"] if not roomy.read(key)] == ["old"]
    assert (folder / "some" / "notes.txt").exists()


def test_a_cache_that_cannot_be_written_is_no_error(folder):
    (folder / "blocked").write_text("a file, where the folder should be")
    cache = Cache("blocked", most_bytes=100)
    cache.write("key", b"content")
    assert cache.read("key") is None
