"""Follows docs/designing.md as a reader would.

A training may come out a little differently on another processor, so figures need only be near.
"""

import csv
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from tests.docs.test_guides import ROOT, apply_diff

FIGURE = r"\d+\.\d+|\d+(?=%)"


def is_shown(line, printed):
    words = re.split(f"({FIGURE})", " ".join(line.split()))
    texts = (".*".join(map(re.escape, one.split("…"))) for one in words[::2])
    pattern, figures = f"({FIGURE})".join(texts), [float(one) for one in words[1::2]]
    matches = (re.fullmatch(pattern, " ".join(one.split())) for one in printed.splitlines())
    near = [pytest.approx(one, abs=2.5 if one > 10 else 0.2) for one in figures]
    return any(list(map(float, match.groups())) == near for match in matches if match)


def test_the_page_leads_from_the_question_to_its_answer(cli, monkeypatch):
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "A")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "a@example.org")
    Path("models").mkdir(), Path("properties").mkdir()
    page = (ROOT / "docs/designing.md").read_text(encoding="utf-8")
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if language == "diff":
            apply_diff(block)
        elif named := re.match(r"# (\S+)\n", block):
            Path(named[1]).write_text(block, encoding="utf-8")
        elif language == "python":
            exec(block, {})
        for entry in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, *shown = entry.splitlines()
            if (words := shlex.split(command))[0] == "git":
                subprocess.run(words, check=True, capture_output=True)
                continue
            call = cli(*words[1:])
            assert call.status == shown[0].startswith("Different"), call.err
            assert all(is_shown(line, call.out + call.err) for line in shown), call.out
            assert ("has learnt from" in call.out) == ("learned" in entry)
    with open("starts.csv", newline="", encoding="utf-8") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: -abs(float(row["win_0"]) - 0.5))
    assert {row["policy"]: row["head-start"] for row in rows} == {"random": "1", "learned": "2"}
    assert all(bool(row["strength"]) == (row["policy"] == "learned") for row in rows)
    assert "against random" in Path("starts.svg").read_text(encoding="utf-8")
