"""The wheel holds one top-level name, and works without the checkout."""

import os
import subprocess
import sys
import zipfile

from tests.conftest import ROOT


def test_the_wheel_checks_a_bundled_game_from_an_unrelated_folder(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    [path] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(path) as wheel:
        wheel.extractall(tmp_path / "site")
        names = wheel.namelist()
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"verify"}
    assert {"verify/py.typed", "verify/report/templates/viewer.js"} <= set(names)
    assert "verify/conformance/live/adapters/adapter.cjs" in names
    (tmp_path / "elsewhere").mkdir()
    words = ["check", "thirteen", "--players=2", "--property=deck-is-complete", "--engine=z3"]
    call = subprocess.run(
        [sys.executable, "-m", "verify", *words, "--junit=out.xml"],
        cwd=tmp_path / "elsewhere",
        env={**os.environ, "PYTHONPATH": str(tmp_path / "site")},
        capture_output=True,
        text=True,
    )
    assert call.returncode == 0, call.stderr
    assert "site/verify/bundled/properties" in (tmp_path / "elsewhere" / "out.xml").read_text()
