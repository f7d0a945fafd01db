"""The toolkit as it is installed, packed into a wheel again.

CI cannot fetch it from where it came: that may be a folder, a private repository, or a commit that
was never pushed, and an installation does not record which.
"""

import base64
import hashlib
import io
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from verify.model.paths import PACKAGES
from verify.model.workspace import Workspace

_WHEEL = b"Wheel-Version: 1.0\nGenerator: rules-verify\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def packed_toolkit() -> tuple[str, bytes]:
    """The wheel's name and content."""
    installed = metadata.distribution("rules-verify")
    stem = f"rules_verify-{installed.version}"
    files, games = dict(_files(Path(__file__).parents[1], "verify")), Workspace.bundled().root
    for package in PACKAGES:
        files |= _files(games / package, f"verify/bundled/{package}")
    for name in ("METADATA", "entry_points.txt"):
        files[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{stem}.dist-info/WHEEL"] = _WHEEL
    rows = [f"{name},sha256={_hash(content)},{len(content)}\n" for name, content in files.items()]
    record = f"{stem}.dist-info/RECORD"
    files[record] = "".join([*rows, f"{record},,\n"]).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as wheel:
        for name, content in files.items():
            wheel.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return f"{stem}-py3-none-any.whl", packed.getvalue()


def _files(folder: Path, prefix: str) -> Iterator[tuple[str, bytes]]:
    for path in sorted(folder.rglob("*")):
        name = f"{prefix}/{path.relative_to(folder).as_posix()}"
        if path.is_file() and "/." not in name and "/__pycache__/" not in name:
            yield name, path.read_bytes()


def _hash(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
