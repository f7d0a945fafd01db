"""Finding a workspace on disk, and reading its files."""

import difflib
import itertools
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from verify.language.claims import DECORATORS
from verify.model.paths import PACKAGES, WITNESSES
from verify.support.errors import ModelError, VerifyError

MOST_ENTRIES = 50_000
_HEAD_BYTES = 2**20
_DECLARES = re.compile(
    rf"^[ \t]*(@(\w+\.)?({'|'.join(DECORATORS)})\(|class \w+\((\w+\.)?Game\))".encode(), re.M
)
_IMPORTS_US = re.compile(rb"^\W*(from verify(\.\w+)* import|import verify)\b", re.M)
_BACKUP = re.compile(r"#?(.+?)(~|#|\.(bak|orig|old|rej|save|swp|tmp|~?\d+~?))+", re.I)
_LITTER = re.compile(r"__pycache__|__MACOSX|\.[_#].*|\.(?!.*\.py$).*")


def enclosing(start: Path) -> Path | None:
    """The nearest workspace from a folder upward. No code is run to tell."""
    for folder in (start, *start.parents):
        present = [name for name in PACKAGES if os.path.isdir(folder / name)]
        if folder == start and len(present) == len(PACKAGES):
            return folder
        if not any(_has_file_with(_IMPORTS_US, folder / name) for name in present):
            continue
        if "models" not in present:
            fix = "Put the games in models/ there."
            raise VerifyError(f"{folder} has properties/ but no models/ folder. {fix}")
        if "properties" not in present:
            seen = "".join(f" Is {one.name} misspelt?" for one in _misspelt(folder))
            fix = f"Add it, or check the games without properties: verify -C {folder} …"
            raise VerifyError(f"{folder / 'models'} has no properties/ beside it.{seen} {fix}")
        # Anyone may plant code in a folder such as /tmp.
        if (folder / "models").lstat().st_uid not in (0, start.stat().st_uid):
            fix = f"If you trust its code, name it: verify -C {folder} …"
            raise VerifyError(f"The workspace {folder} belongs to another user. {fix}")
        return folder
    return None


def read(root: Path) -> tuple[dict[str, str], dict[str, ModelError]]:
    """The text of each Python file and witness; and why each stray file cannot be passed over."""
    if not (root / "models").is_dir():
        raise VerifyError(f"{root} has no models/ folder. Start one with `verify new NAME`.")
    files: dict[str, str] = {}
    strays: dict[str, ModelError] = {}
    for path in _misspelt(root):
        reason = f"{path.name} holds properties, but only properties/ is read"
        strays[path.name] = ModelError(None, reason, "move them to properties/.")
    paths = (path for name in PACKAGES for path in _below(root / name))
    for count, path in enumerate(paths):
        name = path.relative_to(root).as_posix()
        if count == MOST_ENTRIES:
            fix = "Move out what the games do not need."
            raise VerifyError(f"With {path} the workspace has over {count:,} files. {fix}")
        if problem := _problem(path, name):
            strays[name] = ModelError(None, f"{name} {problem[0]}", problem[1])
        elif _is_read(name):
            try:
                files[name] = path.read_text(encoding="utf-8-sig")
            except (OSError, UnicodeError) as error:
                fix = "make it readable." if isinstance(error, OSError) else "save it as UTF-8."
                strays[name] = ModelError(None, f"Cannot read {name}: {error}", fix)
    return files, strays


def _below(path: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Each file, through links too; and each link or folder that cannot be entered."""
    if _LITTER.fullmatch(path.name) or not os.path.lexists(path):
        return
    if os.path.isdir(path):
        real = path.resolve()
        if not any(one.is_relative_to(real) for one in above):
            with suppress(OSError):
                for inner in sorted(path.iterdir()):
                    yield from _below(inner, (*above, real))
                return
    yield path


def _is_read(name: str) -> bool:
    is_witness = re.fullmatch(rf"{WITNESSES}[^/]+/[^/]+\.json", name)
    return "/." not in name and bool(name.endswith(".py") or is_witness)


def _problem(path: Path, name: str) -> tuple[str, str] | None:
    if os.path.isdir(path):
        if path.is_symlink():
            return "is a link that cannot be followed, or leads in a circle", "remove the link."
        return "is a folder that cannot be read", "make it readable."
    if not os.path.isfile(path):
        if _is_read(name) or not path.suffix:
            return "is a link to nothing, or no ordinary file", "mend or remove it."
        return None
    backup = _BACKUP.fullmatch(path.name)
    if _is_read(name) or (backup and os.path.exists(path.parent / backup[1])):
        return None
    if name.startswith(WITNESSES) and re.search(r"\.json(\.txt)?$", name, re.I):
        return "would not be replayed", f"store it as {WITNESSES}GAME/NAME.json."
    is_code = re.fullmatch(r"[^.].*\.py(\.txt|\.rtf)?\s*", path.name, re.I)
    is_prose = path.suffix.lower() in (".md", ".rst", ".html") and ".py." not in path.name
    if is_code or (not is_prose and _DECLARES.search(_head(path))):
        fix = "name it like NAME.py, or move it out of the workspace if it is a backup."
        return "looks like a model or properties, but would not be read", fix
    return None


def _misspelt(root: Path) -> Iterator[Path]:
    """What holds properties under a name that is nearly `properties`, and is no copy of that."""
    proper = root / "properties"
    for path in sorted(root.iterdir()):
        name = path.name.lower().removesuffix(".py")
        is_near = name == "props" or difflib.get_close_matches(name, ["properties"], cutoff=0.7)
        if not is_near or not path.exists():
            continue
        if proper.is_dir() and (path.samefile(proper) or re.match(r"properties[\W_].|.*~", name)):
            continue
        if _has_file_with(_DECLARES, path):
            yield path


def _has_file_with(pattern: re.Pattern[bytes], folder: Path) -> bool:
    paths = itertools.islice(_below(folder), MOST_ENTRIES)
    return any(".py" in path.name.lower() and pattern.search(_head(path)) for path in paths)


def _head(path: Path) -> bytes:
    """Without the zeros, so that a search for ASCII finds it in UTF-16 too."""
    if os.path.isfile(path):
        with suppress(OSError), path.open("rb") as file:
            return file.read(_HEAD_BYTES).replace(b"\0", b"")
    return b""
