"""The files of `--junit` and `--sarif`, which never outlive a run that fails."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from verify.api.arguments import File
from verify.checking import junit, sarif
from verify.checking.cases import Case
from verify.model.workspace import Workspace
from verify.support.errors import VerifyError
from verify.support.files import refuse_foreign, require_writable, write_atomically


def discard_earlier(junit_file: File | None, sarif_file: File | None) -> None:
    for name, form in ((junit_file, junit), (sarif_file, sarif)):
        if name and os.path.isfile(name):
            # What goes wrong here, `reserve` reports.
            with suppress(VerifyError, OSError):
                refuse_foreign(Path(name), form.MARK)
                _discard(Path(name))


def reserve(junit_file: Path | None, sarif_file: Path | None) -> Mapping[Path, ModuleType]:
    """The format of each file, once it is clear that the file can be written."""
    if junit_file and sarif_file and junit_file.resolve() == sarif_file.resolve():
        raise VerifyError(f"--junit and --sarif both name {junit_file}. Give each its own file.")
    files = {path: form for path, form in ((junit_file, junit), (sarif_file, sarif)) if path}
    for path, form in files.items():
        if path.exists() and not path.is_file():
            raise VerifyError(f"{path} is no ordinary file. Name one.")
        refuse_foreign(path, form.MARK)
        require_writable(path.parent)
    return files


def write(files: Mapping[Path, ModuleType], workspace: Workspace, cases: Sequence[Case]) -> None:
    documents = {path: form.dumps(workspace, cases) for path, form in files.items()}
    for path, document in documents.items():
        write_atomically(path, document)


def _discard(path: Path) -> None:
    if path.stat().st_size:
        try:
            path.resolve().unlink()
        except OSError:  # Its folder is read-only.
            path.write_bytes(b"")
