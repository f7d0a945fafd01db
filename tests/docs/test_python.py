"""The examples of docs/python.md run, in order."""

import json
import os
import re
import subprocess
import sys

import pytest

from tests.conftest import ROOT

PAGE = (ROOT / "docs/python.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
IN_CELLS = f"""
from IPython.core.interactiveshell import InteractiveShell

for cell in {json.dumps(BLOCKS)}:
    InteractiveShell.instance().run_cell(cell, store_history=True).raise_error()
"""


@pytest.mark.parametrize("script", ["\n".join(BLOCKS), IN_CELLS], ids=["script", "ipython"])
def test_the_examples_run(tmp_path, script):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "script.py").write_text(script, encoding="utf-8")
    env = {**os.environ, "PYTHONPATH": str(ROOT), "IPYTHONDIR": str(tmp_path / "ipython")}
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    # Once: no worker has run the script again.
    assert done.stdout.count("37.5% (1 in 2.7)") == 1
