"""Games that were stored with the first release, and the results that it gave for them.

Users have such files, so these are never written again. A later release adds its own.
"""

import json
from pathlib import Path

import pytest

HERE = Path(__file__).parent
RESULTS = json.loads((HERE / "results.json").read_text())


def test_every_file_has_its_result():
    files = [*HERE.glob("*/*.json"), *HERE.glob("*/*.log")]
    assert {path.relative_to(HERE).as_posix() for path in files} == set(RESULTS)


@pytest.mark.parametrize("name", RESULTS)
def test_a_stored_game_replays_whole(cli, examples, name):
    workspace = ("-C", examples.root) if Path(name).parent.name in examples.games else ()
    done = cli(*workspace, "replay", HERE / name, "--json")
    assert done.status == 0, done.out
    assert {key: done.json[key] for key in RESULTS[name]} == RESULTS[name]
    assert not [note for note in done.json["notes"] if "left out" in note]


def test_the_python_example_of_the_released_docs_runs(monkeypatch):
    monkeypatch.chdir(HERE.parents[1])
    exec((HERE / "exploring_example.txt").read_text(encoding="utf-8"), {})
