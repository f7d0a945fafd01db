"""Writing files without losing any."""

import errno
import functools
import os
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import platformdirs

from verify.support.errors import VerifyError

SCRATCH = Path(".verify")
_HEAD_BYTES = 400
_READ_ONLY = (errno.EACCES, errno.EPERM, errno.EROFS)


def write_atomically(path: Path, content: str | bytes) -> None:
    """A reader sees the old file or the whole new one, never a part."""
    with _drafting(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def _drafting(path: Path) -> Iterator[BinaryIO]:
    draft = _draft_in(path.parent)
    try:
        with suppress(FileExistsError):  # If a file is in the way, writing says so better.
            path.parent.mkdir(parents=True)
        try:
            with draft.open("wb") as file:
                yield file
            os.replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise _unwritable(path, path.parent, error) from error


def require_writable(folder: Path) -> None:
    """Refuse a folder that cannot be made or written to. It is not made yet."""
    if error := _obstacle(folder):
        raise _unwritable(folder, folder, error) from error


def _obstacle(folder: Path) -> OSError | None:
    nearest = next((one for one in (folder, *folder.parents) if os.path.lexists(one)), folder)
    # Only a trial tells: permissions say nothing of quotas, mounts and network drives.
    draft = _draft_in(nearest)
    try:
        try:
            draft.write_bytes(b"\n")
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        return error
    return None


def _draft_in(folder: Path) -> Path:
    return folder / f".{uuid.uuid4().hex}.tmp"


def _unwritable(path: Path, folder: Path, error: OSError) -> VerifyError:
    fix = f"Make {folder} a folder that you can write to, or use another."
    return VerifyError(f"Cannot write {path}: {error.strerror}. {fix}")


def refuse_existing(path: Path) -> None:
    """Refuse, before the work, a name under which no new file can be written."""
    if os.path.isdir(path):
        raise VerifyError(f"{path} is a folder. Name a new file, which may be in it.")
    if os.path.lexists(path):
        raise VerifyError(f"{path} exists and is left as it is. Name another file, or delete it.")
    require_writable(path.parent)
    with suppress(FileNotFoundError):
        path.lstat()  # It raises for a name that is too long.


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


@contextmanager
def writing_new(path: Path) -> Iterator[BinaryIO]:
    """Like `write_new`, a piece at a time. The file appears at the end, or not at all."""
    refuse_existing(path)
    with _drafting(path) as file:
        yield file
        refuse_existing(path)


def cache_folder(name: str) -> Path:
    """Where results that can be made again are kept. It may not exist yet."""
    root = os.environ.get("RULES_VERIFY_CACHE") or platformdirs.user_cache_dir("rules-verify")
    return Path(root) / name


def is_scratch_read_only(name: str) -> bool:
    """Any other reason why the folder cannot be used is an error."""
    folder = SCRATCH / name
    if (error := _obstacle(folder)) and error.errno not in _READ_ONLY:
        raise _unwritable(folder, folder, error) from error
    return error is not None


def scratch_folder(name: str) -> Path:
    """A folder under `.verify/` in the current folder, which ignores itself in git.

    Where that is read-only, a temporary one. It may not exist yet.
    """
    if is_scratch_read_only(name):
        return _temporary_folder() / name
    if not (SCRATCH / ".gitignore").exists():
        write_atomically(SCRATCH / ".gitignore", "*\n")
    return SCRATCH / name


@functools.cache
def _temporary_folder() -> Path:
    return Path(tempfile.mkdtemp(prefix="rules-verify-"))
