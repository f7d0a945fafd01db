"""The folder of reports. A manifest says which of its files a report wrote; no other is touched."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from verify.errors import VerifyError
from verify.files import scratch_folder, write_atomically
from verify.results.trace_file import read_text

MANIFEST = "manifest.json"
INDEX = "index"
_MADE_BY = "verify report"
_NAME = re.compile(r"(witnesses/[\w-]+/)?[\w-]+\.(md|json|html)")


@dataclass(frozen=True)
class Entry:
    """What was written for one game, or for the index."""

    files: Mapping[str, str]
    """A hash of each, by its path within the folder."""
    fingerprint: str = ""
    title: str = ""
    summary: str = ""
    findings: tuple[str, ...] = ()


def digest(text: str) -> str:
    """The same for a checkout that has changed the line ends."""
    return hashlib.sha256(text.replace("\r\n", "\n").encode()).hexdigest()[:16]


class Folder:
    def __init__(self, path: Path) -> None:
        if os.path.lexists(path) and not path.is_dir():
            raise VerifyError(f"{path} is not a folder. Name another with --out.")
        self.path = path
        self.entries = _read_manifest(path / MANIFEST) if os.path.lexists(path / MANIFEST) else {}
        self.rescued: dict[Path, Path] = {}
        """For each file of a report that someone had edited, where its copy is."""

    @property
    def games(self) -> dict[str, Entry]:
        return {name: entry for name, entry in sorted(self.entries.items()) if name != INDEX}

    def refuse_strangers(self, names: Iterable[str]) -> None:
        ours = {name for entry in self.entries.values() for name in entry.files}
        for name in names:
            if name not in ours and os.path.lexists(path := self.path / name):
                raise VerifyError(
                    f"{path} was not written by a report, and is left as it is. "
                    "Move it, or name another folder with --out."
                )

    def is_intact(self, name: str, entry: Entry) -> bool:
        try:
            return digest((self.path / name).read_text(encoding="utf-8")) == entry.files[name]
        except (OSError, UnicodeError):
            return False

    def put(self, owner: str, entry: Entry | None, texts: Mapping[str, str]) -> None:
        """Replace all that was written for a game or the index; with no entry, by nothing."""
        self.refuse_strangers(texts)
        earlier = self.entries.pop(owner, Entry({}))
        try:
            for name in earlier.files:
                path = self.path / name
                if path.is_file() and not self.is_intact(name, earlier):
                    self._rescue(name)
                if name not in texts:
                    path.unlink(missing_ok=True)
        except OSError as error:
            raise VerifyError(f"Cannot replace {error.filename}: {error.strerror}.") from error
        if entry:
            self.entries[owner] = entry
        # The manifest comes first, so that files are still known as ours after an interruption.
        games = {name: asdict(one) for name, one in sorted(self.entries.items())}
        manifest = json.dumps({"made_by": _MADE_BY, "entries": games}, indent=1, ensure_ascii=False)
        write_atomically(self.path / MANIFEST, manifest + "\n")
        for name, text in texts.items():
            write_atomically(self.path / name, text)

    def _rescue(self, name: str) -> None:
        content = (self.path / name).read_bytes()
        mark = hashlib.sha256(content).hexdigest()[:8]
        copy = scratch_folder("edited") / f"{mark}-{name.replace('/', '-')}"
        write_atomically(copy, content)
        self.rescued[self.path / name] = copy


def _read_manifest(path: Path) -> dict[str, Entry]:
    try:
        data = json.loads(read_text(path))
        entries = {name: Entry(**one) for name, one in data["entries"].items()}
        names = [name for entry in entries.values() for name, _ in entry.files.items()]
        if data["made_by"] == _MADE_BY and all(map(_NAME.fullmatch, names)):
            return entries
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        pass
    raise VerifyError(
        f"{path} is damaged, or is not the list of files that a report wrote. "
        "Restore it, or name another folder with --out."
    )
