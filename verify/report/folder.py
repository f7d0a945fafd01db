"""The folder of reports. A manifest says which of its files a report wrote; no other is touched."""

import hashlib
import json
import os
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import filelock

from verify.results.trace_file import read_text
from verify.support.errors import VerifyError
from verify.support.files import SCRATCH, require_writable, scratch_folder, write_atomically

MANIFEST = "manifest.json"
INDEX = "index"
MARKDOWN_PARTS = ("details.md", "sheet.md", "faq.md")
PAGES = ("html", "sheet.html")
PLAIN_FILES = ("md", *MARKDOWN_PARTS, "json")
"""With the pages, what follows a game's name and a dot."""
_MADE_BY = "verify report"
_LOCK = ".manifest.lock"
_LOCK_SECONDS = 30


@dataclass(frozen=True)
class Entry:
    """What was written for one game, or for the index."""

    files: Mapping[str, str]
    """A hash of each, by its path within the folder."""
    fingerprint: str = ""
    title: str = ""
    summary: str = ""
    findings: tuple[str, ...] = ()
    workspace: str = ""
    """Whose game it is: the way there from the folder, or "bundled"."""
    narrowed: str = ""
    """The options by which the report covers less than the whole game."""
    quotes_sheet: bool = False


def digest(text: str) -> str:
    """The same for a checkout that has changed the line ends."""
    return hashlib.sha256(text.replace("\r\n", "\n").encode()).hexdigest()[:16]


class Folder:
    def __init__(self, path: Path) -> None:
        if os.path.lexists(path) and not path.is_dir():
            raise VerifyError(f"{path} is not a folder. Name another with --out.")
        self.path = path
        self.entries = _read_manifest(path / MANIFEST)
        self.rescued: dict[Path, Path] = {}
        """For each file of a report that someone had edited, where its copy is."""

    @property
    def games(self) -> dict[str, Entry]:
        return {name: entry for name, entry in sorted(self.entries.items()) if name != INDEX}

    @property
    def is_empty(self) -> bool:
        return not (self.path.is_dir() and any(one.name != _LOCK for one in self.path.iterdir()))

    def removal(self, *games: str) -> str:
        """The command that removes these reports."""
        return shlex.join(["verify", "report", "--remove", *games, "--out", str(self.path)])

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out, and take in what they have written."""
        # This kind of lock leaves no file among the reports, and works on a network drive.
        lock = filelock.SoftFileLock(self.path / _LOCK, timeout=_LOCK_SECONDS)
        require_writable(self.path)
        try:
            with lock:
                self.entries = _read_manifest(self.path / MANIFEST)
                yield
        except filelock.Timeout as error:
            fix = f"If none is running, delete {lock.lock_file}."
            raise VerifyError(f"Another report keeps {self.path} locked. {fix}") from error

    def require_folder(self, inner: Path) -> None:
        require_writable(inner)
        if not inner.resolve().is_relative_to(self.path.resolve()):
            fix = "Remove the link, or name another folder with --out."
            raise VerifyError(f"{inner} leads out of {self.path} by a link. {fix}")

    def require_room(self, owner: str, names: Iterable[str] = ()) -> None:
        """Refuse unless these files can take the place of all that was written for the owner."""
        earlier = self.entries.get(owner, Entry({}))
        paths = {name: self.path / name for name in (*names, *earlier.files)}
        for parent in dict.fromkeys(path.parent for path in paths.values()):
            self.require_folder(parent)
        if self._edited(earlier):
            require_writable(SCRATCH / "edited")
        for name, path in paths.items():
            is_ours = name in earlier.files and os.path.isfile(path) and not os.path.islink(path)
            if os.path.lexists(path) and not is_ours:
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
        self.require_room(owner, texts)
        earlier = self.entries.pop(owner, Entry({}))
        try:
            for name in self._edited(earlier):
                self._rescue(name)
            for name in earlier.files.keys() - texts.keys():
                (self.path / name).unlink(missing_ok=True)
        except OSError as error:
            raise VerifyError(f"Cannot replace {error.filename}: {error.strerror}.") from error
        if entry:
            self.entries[owner] = entry
        elif any("/" in name for name in earlier.files):
            with suppress(OSError):  # It may hold a user's files.
                (self.path / "witnesses" / owner).rmdir()
        # The manifest comes first, so that files are still known as ours after an interruption.
        games = {name: asdict(one) for name, one in sorted(self.entries.items())}
        manifest = json.dumps({"made_by": _MADE_BY, "entries": games}, indent=1, ensure_ascii=False)
        write_atomically(self.path / MANIFEST, manifest + "\n")
        for name, text in texts.items():
            write_atomically(self.path / name, text)

    def _edited(self, entry: Entry) -> list[str]:
        present = (name for name in entry.files if os.path.isfile(self.path / name))
        return [name for name in present if not self.is_intact(name, entry)]

    def _rescue(self, name: str) -> None:
        content = (self.path / name).read_bytes()
        mark = hashlib.sha256(content).hexdigest()[:8]
        copy = scratch_folder("edited") / f"{mark}-{name.replace('/', '-')}"
        write_atomically(copy, content)
        self.rescued[self.path / name] = copy


def _read_manifest(path: Path) -> dict[str, Entry]:
    if not os.path.lexists(path):
        return {}
    try:
        data = json.loads(read_text(path))
        entries = {name: Entry(**one) for name, one in data["entries"].items()}
        if data["made_by"] == _MADE_BY and all(map(_is_sound, entries, entries.values())):
            return entries
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        pass
    raise VerifyError(
        f"{path} is damaged, or is not the list of files that a report wrote. "
        "Restore it, delete it along with the reports, or name another folder with --out."
    )


def _is_sound(owner: str, entry: Entry) -> bool:
    """Whether it holds only text, and claims no file that a report of the owner could not write."""
    labels = (entry.fingerprint, entry.title, entry.summary, entry.workspace, entry.narrowed)
    # These raise for what is no text, or cannot be written back.
    "".join([*labels, *entry.findings, *entry.files.values()]).encode()
    own = re.escape(owner)
    endings = "|".join(map(re.escape, (*PLAIN_FILES, *PAGES)))
    names = re.compile(rf"{own}\.({endings})|witnesses/{own}/[\w-]{{1,250}}\.json")
    return bool(
        re.fullmatch(r"[\w-]{1,250}", owner)
        and isinstance(entry.findings, list | tuple)
        and isinstance(entry.quotes_sheet, bool)
        and f"{owner}.md" in entry.files
        and MANIFEST not in entry.files
        and all(map(names.fullmatch, entry.files))
    )
