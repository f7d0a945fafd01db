"""Writing files without losing any."""

import os
import uuid
from contextlib import suppress
from pathlib import Path

import platformdirs

from verify.errors import VerifyError

_HEAD_BYTES = 400


def write_atomically(path: Path, content: str | bytes) -> None:
    """A reader sees the old file or the whole new one, never a part."""
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with suppress(FileExistsError):  # If a file is in the way, writing says so better.
            path.parent.mkdir(parents=True)
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            os.replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        fix = f"Make {path.parent} a folder that you can write to, or use another."
        raise VerifyError(f"Cannot write {path}: {error.strerror}. {fix}") from error


def refuse_existing(path: Path) -> None:
    if os.path.isdir(path):
        raise VerifyError(f"{path} is a folder. Name a new file, which may be in it.")
    if os.path.lexists(path):
        raise VerifyError(f"{path} exists and is left as it is. Name another file, or delete it.")


def refuse_foreign(path: Path, mark: str) -> None:
    """Refuse a file unless it is empty or opens with our mark, as a run before has left it."""
    with suppress(OSError), path.open("rb") as file:
        if not (head := file.read(_HEAD_BYTES)) or mark.encode() in head:
            return
    refuse_existing(path)


def write_new(path: Path, content: str | bytes) -> None:
    """Write a file that a user named, unless one is there."""
    refuse_existing(path)
    write_atomically(path, content)


def cache_folder(name: str) -> Path:
    """Where results that can be made again are kept. It may not exist yet."""
    root = os.environ.get("RULES_VERIFY_CACHE") or platformdirs.user_cache_dir("rules-verify")
    return Path(root) / name


def scratch_folder(name: str) -> Path:
    """A folder under `.verify/` in the current folder, which ignores itself in git.

    It may not exist yet.
    """
    root = Path(".verify")
    if not (root / ".gitignore").exists():
        write_atomically(root / ".gitignore", "*\n")
    return root / name
