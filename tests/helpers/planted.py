"""Planting a bug in a bundled game, and seeing `verify check` catch it."""

import contextlib
import io
import json
import tempfile
from pathlib import Path

from verify.cli.main import run
from verify.engines.reference.replay import replay
from verify.model.workspace import Workspace
from verify.results import trace_file


def write_out(workspace, folder):
    for name, text in workspace.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def caught(game, path, old, new, *, property, players=None, engine=None, variant=None, base=None):
    """Asserts exit 1, `violated` and a trace that replays. Gives the result as `--json` has it."""
    edited = (base or Workspace.bundled()).edited(path, old, new)
    options = {"property": property, "players": players, "engine": engine, "variant": variant}
    words = [f"--{name}={value}" for name, value in options.items() if value]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(write_out(edited, Path(folder))):
        with contextlib.redirect_stdout(io.StringIO()) as out:
            status = run(["check", game, *words, "--jobs=1", "--no-cache", "--json"])
        printed = json.loads(out.getvalue())
        assert status == 1, printed
        [result] = printed["results"]
        assert (result["verdict"], result["ok"]) == ("violated", False)
        model = edited.load(game)
        again = replay(model, trace_file.read(Path(result["trace"])))
    assert again.legal
    if property in model.properties:
        assert again.shows(model.properties[property]) == len(again.actions)
    elif not result["twin"] and again.trace.loop_start is None:
        assert property == "an-ending-stays-in-reach" or again.fault.kind.value == property
    return result
