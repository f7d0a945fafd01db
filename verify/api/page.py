"""Where results are printed: text that stays text, tables, and a bar for progress."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich import progress as bars
from rich.console import Console
from rich.table import Table
from rich.text import Text

from verify.language.names import printable
from verify.support.jobs import Progress

PIPE_WIDTH = 120


def console(stderr: bool = False) -> Console:
    made = Console(stderr=stderr, markup=False, highlight=False, emoji=False, force_jupyter=False)
    if not made.is_terminal:
        made.width = PIPE_WIDTH
    return made


def text(content: object, style: str = "") -> Text:
    """Neither markup nor a terminal's control codes take effect in it."""
    if isinstance(content, Text):
        return content
    return Text(printable(str(content)), style)


def complain(message: str) -> None:
    Page(console(stderr=True)).say(message)


class Page:
    def __init__(self, console: Console) -> None:
        self.console = console

    def say(self, content: object = "", style: str = "") -> None:
        """Print a line, unbroken, so that a path or a command can be copied."""
        self.console.print(text(content, style), soft_wrap=True)

    def table(
        self, columns: Sequence[str], rows: Iterable[Sequence[object]], title: str = ""
    ) -> None:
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
            self.say(title, "bold")
        with self.console.capture() as drawn:
            self.console.print(table)
        trimmed = re.sub(r" +$", "", drawn.get(), flags=re.MULTILINE)
        print(trimmed, file=self.console.file, flush=True)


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
        *columns,
        console=terminal,
        transient=True,
        disable=not terminal.is_terminal,
        redirect_stdout=sys.stdout.isatty(),  # What a bot prints must still reach a pipe.
    ) as bar:
        task = bar.add_task("Starting", total=None, count="")

        def show(label: str, done: int, total: int | None) -> None:
            count = f"{done:,}" + (f" of {total:,}" if total else "")
            # Rich stops the clock of a task that is complete, and another label may follow.
            share = min(done / total, 0.999) if total else 0
            bar.update(task, description=text(label).plain, completed=share, total=1, count=count)

        yield show
