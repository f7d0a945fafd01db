"""Follows the guides as a reader would, block by block, in an empty folder.

A `console` block is run, and each line that it shows must be printed; `…` stands for anything. A
`diff` block is applied. A block that opens with `# PATH` or `# Add to PATH` is written there.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PRELUDE = """
verify() {
    # Results do not depend on the cores, and starting workers costs more than these games do.
    case $1 in check | compare | report) set -- "$@" --jobs 1 ;; esac
    "$PYTHON" -c 'from verify.cli.main import main; main()' "$@"
}
pytest() { "$PYTHON" -m pytest -p verify.pytest_plugin "$@"; }
"""
TYPED = re.compile(r"^(?:chance|seat \d)> (.*)", re.MULTILINE)


def shell(command, typed=""):
    variables = {
        "PYTHON": sys.executable,
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        "COLUMNS": "120",
    }
    call = ["bash", "-c", f"{PRELUDE}{command} 2>&1"]
    done = subprocess.run(
        call, input=typed, capture_output=True, encoding="utf-8", env=os.environ | variables
    )
    return done.stdout


def run_console(block):
    for entry in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, _, shown = entry.partition("\n")
        printed = shell(command, "\n".join(TYPED.findall(shown)))
        lines = [" ".join(line.split()) for line in printed.splitlines()]
        for line in shown.splitlines():
            pattern = ".*".join(re.escape(" ".join(part.split())) for part in line.split("…"))
            assert any(re.fullmatch(pattern, one) for one in lines), f"{line}\nnot in\n{printed}"


def apply_diff(block):
    heading, _, hunks = block.partition("\n")
    path = Path(heading.removeprefix("--- "))
    text = path.read_text(encoding="utf-8")
    for hunk in hunks.split("@@\n"):
        lines = hunk.splitlines(keepends=True)
        old, new = ("".join(one[1:] for one in lines if one[0] != sign) for sign in "+-")
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    path.write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    ("page", "before"),
    [
        ("tutorial.md", ""),
        ("sheets.md", ""),
        ("ci.md", "verify new high-card"),
        ("logs.md", f"ln -s '{ROOT}/examples' examples"),
        ("editions.md", f"ln -s '{ROOT}/examples' examples"),
        ("playing.md", f"ln -s '{ROOT}/examples' examples"),
    ],
    ids=["tutorial", "sheets", "ci", "logs", "editions", "playing"],
)
def test_the_examples_run_as_shown(page, before, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shell(before)
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    blocks = re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL)
    assert any(language == "console" for language, _ in blocks)
    for language, block in blocks:
        if language == "console":
            run_console(block)
        elif language == "diff":
            apply_diff(block)
        elif named := re.match(r"# (?:Add to )?(\S+)\n", block):
            Path(named[1]).parent.mkdir(parents=True, exist_ok=True)
            with Path(named[1]).open("a", encoding="utf-8") as file:
                file.write(block)
            for step in re.findall(r"- run: (verify .*)", block):
                assert shell(f"{step} && echo green").endswith("green\n")
