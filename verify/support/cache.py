"""Results kept on disk between runs. A cache only saves time, so no trouble with it is an error."""

import contextlib
import hashlib
import itertools
import os
from pathlib import Path

from verify.support.errors import VerifyError
from verify.support.files import cache_folder, write_atomically

_SUFFIX = ".cached"
_DIGEST_BYTES = hashlib.sha256().digest_size
_WRITES_BETWEEN_TRIMS = 500


class Cache:
    """A file for each key. Any number of runs may share it, and damage counts as a miss."""

    def __init__(self, name: str, most_bytes: int, most_entries: int | None = None) -> None:
        """`most_entries` is for tiny ones, each of which still takes a block of the disk."""
        self.name, self.most_bytes, self.most_entries = name, most_bytes, most_entries
        self._writes = itertools.count()

    def read(self, key: str) -> bytes | None:
        path = self._path(key)
        try:
            entry = path.read_bytes()
        except OSError:
            return None
        with contextlib.suppress(OSError):
            os.utime(path)
        content = entry[_DIGEST_BYTES:]
        return content if entry[:_DIGEST_BYTES] == _digest(path, content) else None

    def write(self, key: str, content: bytes) -> None:
        path = self._path(key)
        with contextlib.suppress(VerifyError):
            write_atomically(path, _digest(path, content) + content)
        if next(self._writes) % max(_WRITES_BETWEEN_TRIMS, (self.most_entries or 0) // 4) == 0:
            self._trim()

    def _path(self, key: str) -> Path:
        return cache_folder(self.name) / (hashlib.sha256(key.encode()).hexdigest()[:40] + _SUFFIX)

    def _trim(self) -> None:
        """Delete the entries that have gone unused longest."""
        entries = []
        with contextlib.suppress(OSError):
            for path in cache_folder(self.name).glob("*" + _SUFFIX):
                with contextlib.suppress(OSError):
                    status = path.stat()
                    entries.append((status.st_mtime, status.st_size, path))
        room = self.most_bytes
        for count, (_, size, path) in enumerate(sorted(entries, reverse=True), 1):
            room -= size
            if room < 0 or count > (self.most_entries or count):
                with contextlib.suppress(OSError):
                    path.unlink()


def _digest(path: Path, content: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + content).digest()
