"""Saving a trace, and the command line that opens it."""

import hashlib
import os
import re
import shlex
from pathlib import Path

from verify.model.paths import PACKAGES
from verify.results import trace_file
from verify.results.trace import Trace
from verify.support.files import scratch_folder, write_atomically, write_new


def save_trace(trace: Trace, name: str, out: Path | None = None) -> Path:
    """Write to `out`, which must be new; or else under `.verify/`, by name and content."""
    content = trace_file.dumps(trace)
    if out:
        write_new(out, content)
        return out
    digest = hashlib.sha256(content.encode()).hexdigest()[:8]
    stem = re.sub(r"\W+", "-", f"{trace.game}-{name}")[:80].strip("-")
    path = scratch_folder("traces") / f"{stem}-{digest}.json"
    write_atomically(path, content)
    return path


def saved(trace: Trace | None, name: str) -> Path | None:
    return save_trace(trace, name) if trace else None


def replay_hint(path: Path | str, workspace: Path | None = None) -> str:
    """The command that replays a file, ready to paste."""
    return command_hint("replay", _operand(path), workspace=workspace)


def command_hint(*arguments: str, workspace: Path | None = None) -> str:
    """A `verify` command for a shell in the current folder, with -C if it needs that."""
    if workspace and not (workspace.resolve() == Path.cwd() and all(map(os.path.isdir, PACKAGES))):
        arguments = ("-C", _operand(workspace), *arguments)
    return " ".join(map(_quoted, ("verify", *arguments)))


def _operand(path: Path | str) -> str:
    return f"./{path}" if str(path).startswith("-") else str(path)


def _quoted(word: str) -> str:
    """What we would not print is spelt in bytes, as `$'\\x1b'`."""
    if word.isprintable():
        return shlex.quote(word)
    return "$'" + "".join(f"\\x{byte:02x}" for byte in os.fsencode(word)) + "'"
