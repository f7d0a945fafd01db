"""What every command prints: text that stays text, tables, JSON, progress and trace files."""

import hashlib
import json
import os
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path

import click
from rich import box
from rich import progress as bars
from rich.console import Console
from rich.table import Table
from rich.text import Text

from verify.language.names import printable
from verify.model.paths import PACKAGES
from verify.results import trace_file
from verify.results.trace import Trace
from verify.support.files import scratch_folder, write_atomically, write_new
from verify.support.jobs import Progress

_PIPE_WIDTH = 120


class Status(IntEnum):
    """A command returns one."""

    OK = 0
    FAILED = 1
    WRONG_CALL = 2
    UNDECIDED = 3


def console(stderr: bool = False) -> Console:
    made = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not made.is_terminal:
        made.width = _PIPE_WIDTH
    return made


def text(content: object, style: str = "") -> Text:
    """Neither markup nor a terminal's control codes take effect in it."""
    if isinstance(content, Text):
        return content
    return Text(printable(str(content)), style)


def say(content: object = "", style: str = "") -> None:
    """Print a line, unbroken, so that a path or a command can be copied."""
    console().print(text(content, style), soft_wrap=True)


def complain(message: str) -> None:
    console(stderr=True).print(text(message), soft_wrap=True)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """A column whose heading starts with > is set flush right."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        is_number = column.startswith(">")
        table.add_column(
            text(column.lstrip(">")), justify="right" if is_number else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*map(text, row))
    if title:
        say(title, "bold")
    terminal = console()
    with terminal.capture() as drawn:
        terminal.print(table)
    click.echo(re.sub(r" +$", "", drawn.get(), flags=re.MULTILINE), color=True)


def print_json(result: Mapping[str, object]) -> None:
    click.echo(json.dumps(result, indent=2))


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal. It vanishes when the work is done."""
    terminal = console(stderr=True)
    columns = (
        bars.SpinnerColumn(),
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TextColumn("{task.fields[count]}"),
        bars.TimeElapsedColumn(),
    )
    with bars.Progress(
        *columns, console=terminal, transient=True, disable=not terminal.is_terminal
    ) as bar:
        task = bar.add_task("Starting", total=None, count="")

        def show(label: str, done: int, total: int | None) -> None:
            count = f"{done:,}" + (f" of {total:,}" if total else "")
            # Rich stops the clock of a task that is complete, and another label may follow.
            share = min(done / total, 0.999) if total else 0
            bar.update(task, description=text(label).plain, completed=share, total=1, count=count)

        yield show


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


def replay_hint(path: Path | str, workspace: Path | None = None) -> str:
    """The command that replays a file, ready to paste. The workspace is by default that of -C."""
    return command_hint("replay", _operand(path), workspace=workspace)


def command_hint(*arguments: str, workspace: Path | None = None) -> str:
    """A `verify` command for a shell in the current folder, with -C if it needs that."""
    if workspace is None and (context := click.get_current_context(silent=True)):
        workspace = context.find_root().obj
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
