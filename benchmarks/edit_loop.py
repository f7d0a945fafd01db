"""What `check` costs after an edit, beside a cold check and the released commit."""

import io
import os
import resource
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import figure, table

ROOT = Path(__file__).parent.parent
RELEASE = "f2df1c2"
HEAD = ("`check`", "CPU time", "share", "target")
RULES, PROPERTIES = "models/thirteen/rules.py", "properties/thirteen/cards.py"
COMMENT = RULES, "    # What a card does\n", "    # What a card does,\n    # once it is accepted\n"
PROPERTY = (
    PROPERTIES,
    "def is_dropped(",
    "@across(Thirteen.accept, cites=Rule.HAND_EFFECT)\n"
    "def accepting_keeps_the_dealer(before: Thirteen, after: Thirteen) -> bool:\n"
    "    return after.dealer == before.dealer\n\n\ndef is_dropped(",
)
EDITED_PROPERTY = (
    PROPERTIES,
    "after.rows[seat][-1] is before.card",
    "before.card is after.rows[seat][-1]",
)
EDITED_INVARIANT = (
    "properties/thirteen/invariants.py",
    "sum(game.scores) <= 69",
    "sum(game.scores) < 70",
)
MOVE = (
    RULES,
    "self.receiver = to\n",
    "self.receiver, self.is_extra = to, False\n",
)
BUG = (
    "models/canal_grande/votes.py",
    "self.laid[winner].move_all(self.discards)",
    "self.laid[winner].clear()",
)


def edit_rows(*options: str) -> Iterator[tuple[str, ...]]:
    """Each edit is made on top of the last, with the cache that the checks before it left."""
    with tempfile.TemporaryDirectory() as name:
        folder = _workspace(Path(name))
        cold = _seconds(ROOT, folder, *options)
        yield "`thirteen`, cold", f"{figure(cold)} s", "", ""
        unchanged = _seconds(ROOT, folder, *options)
        yield "unchanged", f"{figure(unchanged)} s", f"{figure(unchanged / cold)} of cold", ""
        for work, edit, base, of, most in (
            ("after a comment", COMMENT, unchanged, "unchanged", 1.1),
            ("after a new property", PROPERTY, cold, "cold", 1 / 10),
            ("after an edited property of a move", EDITED_PROPERTY, cold, "cold", 1 / 10),
            ("after an edited invariant", EDITED_INVARIANT, cold, "cold", 1 / 10),
            ("after an edited move", MOVE, cold, "cold", 1 / 3),
        ):
            _edit(folder, *edit)
            seconds = _seconds(ROOT, folder, *options)
            share = f"{figure(seconds / base)} of {of}"
            yield work, f"{figure(seconds)} s", share, _target(seconds / base, most)
    released = released_seconds(*options)
    share = f"cold is {figure(cold / released)} of it"
    yield f"cold at {RELEASE}", f"{figure(released)} s", share, _target(cold / released, 1 / 2)


def released_seconds(*options: str) -> float:
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True)
    with tempfile.TemporaryDirectory() as name:
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(name)
        return _seconds(Path(name), Path(name), *options)


def first_violation_row() -> tuple[str, ...]:
    """Until the line that names a planted bug, with an empty cache."""
    with tempfile.TemporaryDirectory() as name:
        _edit(folder := _workspace(Path(name)), *BUG)
        before = _spent()
        with _check(ROOT, folder, "canal-grande") as check:
            assert check.stderr
            is_told = any("is violated" in line for line in check.stderr)
            check.kill()
        seconds = _spent() - before
    assert is_told, "the planted bug was not told"
    return (
        "first violation in `canal-grande`, cold",
        f"{figure(seconds)} s",
        "",
        _target(seconds, 10),
    )


def edit_loop_table() -> str:
    return table(HEAD, [*edit_rows(), first_violation_row()])


def _target(value: float, most: float) -> str:
    return f"{most:.2g}: {'met' if value <= most else 'missed'}"


def _workspace(folder: Path) -> Path:
    for part in ("models", "properties"):
        shutil.copytree(ROOT / part, folder / part)
    return folder


def _edit(folder: Path, path: str, old: str, new: str) -> None:
    text = (folder / path).read_text("utf-8")
    assert text.count(old) == 1, f"{path} no longer holds {old!r} once"
    (folder / path).write_text(text.replace(old, new), "utf-8")


def _check(toolkit: Path, folder: Path, *arguments: str) -> "subprocess.Popen[str]":
    paths = os.pathsep.join(filter(None, [str(toolkit), os.environ.get("PYTHONPATH")]))
    return subprocess.Popen(
        [sys.executable, "-m", "verify", "check", *arguments, "--jobs", "1"],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": paths, "RULES_VERIFY_CACHE": str(folder / "cache")},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )


def _seconds(toolkit: Path, folder: Path, *options: str) -> float:
    before = _spent()
    with _check(toolkit, folder, "thirteen", *options) as check:
        _, complaints = check.communicate()
    assert check.returncode == 0, f"the check ends with {check.returncode}: {complaints}"
    return _spent() - before


def _spent() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    print(edit_loop_table())
