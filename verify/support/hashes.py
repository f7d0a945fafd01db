"""Hashes that are the same on every machine."""

import functools
import hashlib
import importlib.metadata
import json
from contextlib import suppress
from pathlib import Path

_JSON = json.JSONEncoder(sort_keys=True)


def digest(plain: object) -> str:
    """Of what JSON can hold."""
    return hashlib.sha256(_JSON.encode(plain).encode()).hexdigest()[:16]


def digest_of_file(content: bytes) -> str:
    """Line ends do not count, since git may change them."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


@functools.cache
def toolkit_fingerprint() -> str:
    """A hash of the toolkit's version, code and templates, on which every result depends."""
    root = Path(__file__).parent.parent
    parts = {
        path.relative_to(root).as_posix(): digest_of_file(path.read_bytes())
        for pattern in ("[!.]*.py", "templates/[!.]*.*[a-z]")
        for path in root.rglob(pattern)
        if not path.is_relative_to(root / "bundled")
    }
    with suppress(importlib.metadata.PackageNotFoundError):
        parts["version"] = importlib.metadata.version("rules-verify")
    return digest(parts)
