"""The old version of a workspace: another folder, or a revision in git."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from verify.model.workspace import Workspace
from verify.support.errors import VerifyError

MOST_BYTES = 2**30
_HASH = re.compile(r"[0-9a-f]{40,64}")


@contextmanager
def old_workspace(old: str | os.PathLike[str], today: Path) -> Iterator[tuple[Workspace, str]]:
    """With its name in words. A folder comes before a revision of the same name."""
    name = os.fspath(old)
    if not isinstance(old, str) or (name and os.path.isdir(os.path.join(name, "models"))):
        yield Workspace.at(Path(name)), f"the folder {name}"
        return
    commit = _commit(name, today)
    with tempfile.TemporaryDirectory(prefix="rules-verify-") as folder:
        root = _checked_out(commit, today, Path(folder))
        short = f" ({commit[:7]})" * (not commit.startswith(name))
        yield Workspace.at(root), f"the revision {name}{short}"


@contextmanager
def importing_from(root: Path) -> Iterator[None]:
    """A module beside `models/` is then this version's own, and not today's."""
    sys.path.insert(0, str(root))
    try:
        yield
    finally:
        sys.path.remove(str(root))


def _commit(revision: str, today: Path) -> str:
    neither = f"'{revision[:100]}' is no folder with models/ in it, and"
    if not revision or revision.startswith("-") or not revision.isprintable():
        raise VerifyError(f"{neither} no name of a git revision.")
    if (found := _git(today, "rev-parse", "--git-dir")).returncode:
        fix = "Name a folder that holds the old version."
        raise VerifyError(f"{neither} git cannot read {today}: {_complaint(found)} {fix}")
    name = revision
    # In two steps, since a suffix would change the meaning of a revision such as `:/text`.
    for suffix in ("", "^{commit}"):
        found = _git(today, "rev-parse", "--verify", "--quiet", "--end-of-options", name + suffix)
        if found.returncode or not _HASH.fullmatch(name := found.stdout.strip()):
            fix = "Name one commit, such as HEAD, HEAD~1, a branch or a tag."
            raise VerifyError(f"{neither} no commit of the repository at {today}. {fix}")
    return name


def _checked_out(commit: str, today: Path, folder: Path) -> Path:
    """Through an index of its own, so that the repository stays as it is."""
    tree = _git(today, "rev-parse", "--verify", "--quiet", f"{commit}:./").stdout.strip()
    listing = _git(today, "ls-tree", "--full-tree", "-rlz", tree).stdout if tree else ""
    entries = [entry.split(maxsplit=4) for entry in listing.split("\0") if entry]
    if not any(path.partition("/")[0] == "models" for *_, path in entries):
        raise VerifyError(f"The commit {commit[:7]} has no {today / 'models'}. Name a later one.")
    if sum(int(size) for *_, size, _ in entries if size.isdigit()) > MOST_BYTES:
        fix = "Check it out with `git worktree add`, and name that folder."
        raise VerifyError(f"At {commit[:7]} the workspace has over {MOST_BYTES >> 30} GiB. {fix}")
    root = folder.resolve() / "workspace"
    root.mkdir()
    own = f"--work-tree={root}", "-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"
    for words in (("read-tree", tree), ("checkout-index", "--all")):
        if (done := _git(today, *own, *words, GIT_INDEX_FILE=str(folder / "index"))).returncode:
            raise VerifyError(f"git cannot check out {commit[:7]}: {_complaint(done)}")
    return root


def _git(folder: Path, *words: str, **variables: str) -> subprocess.CompletedProcess[str]:
    # A hook is told where its repository is, by paths that hold only in the hook's own folder.
    kept = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE")}
    try:
        return subprocess.run(
            ["git", "-C", str(folder), *words],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=kept | variables,
        )
    except FileNotFoundError:
        fix = "Install it, or name a folder that holds the old version."
        raise VerifyError(f"A revision needs git, which is not found. {fix}") from None


def _complaint(done: subprocess.CompletedProcess[str]) -> str:
    return done.stderr.strip().removeprefix("fatal: ").partition("\n")[0].rstrip(".") + "."
