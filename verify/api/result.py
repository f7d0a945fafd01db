"""What all results have: an exit status, JSON, and a readable form."""

import io
import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from enum import IntEnum
from pathlib import Path
from typing import Any

from rich.console import Console, ConsoleOptions
from rich.text import Text

from verify.api.page import PIPE_WIDTH, Page, console
from verify.results.broken import Broken

_HTML = '<pre style="white-space: pre; overflow-x: auto; line-height: 1.25">{code}</pre>'


class Status(IntEnum):
    """The exit status of a command."""

    OK = 0
    FAILED = 1
    WRONG_CALL = 2
    UNDECIDED = 3

    @classmethod
    def of(cls, *, failed: object = (), undecided: object = (), broken: object = ()) -> "Status":
        """The gravest of what there is."""
        if broken or failed:
            return cls.WRONG_CALL if broken else cls.FAILED
        return cls.UNDECIDED if undecided else cls.OK

    @classmethod
    def of_failures(cls, verdicts: Iterable[str], broken: Broken) -> "Status":
        """From the verdicts that are not ok."""
        failures = list(verdicts)
        return cls.of(failed="violated" in failures, undecided=failures, broken=broken)


class Result(ABC):
    """A trace is saved once its path is needed, by `to_json` or by the readable form."""

    @property
    def exit_status(self) -> Status:
        return Status.OK

    @property
    def ok(self) -> bool:
        return self.exit_status is Status.OK

    def to_json(self) -> dict[str, Any]:
        """What the command prints with `--json`, as `json.loads` would read it."""
        plain: dict[str, Any] = json.loads(json.dumps(self._json(), default=_plain))
        return plain

    def _json(self) -> dict[str, Any]:
        """By default the public fields."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    @abstractmethod
    def write(self, page: Page) -> None:
        """Print what the command prints on standard output."""

    def complaints(self) -> list[str]:
        """What it prints on standard error."""
        return []

    def __repr__(self) -> str:
        return self._drawn(console().width, in_colour=False).plain

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        yield self._drawn(options.max_width, in_colour=bool(console.color_system))

    def _repr_html_(self) -> str:
        recorder = _off_screen(io.StringIO(), PIPE_WIDTH, in_colour=True)
        recorder.print(self._drawn(PIPE_WIDTH, in_colour=True), soft_wrap=True)
        return recorder.export_html(code_format=_HTML, inline_styles=True)

    def _drawn(self, width: int, in_colour: bool) -> Text:
        drawn = io.StringIO()
        self.write(page := Page(_off_screen(drawn, width, in_colour)))
        for message in self.complaints():
            page.say(message, "red")
        return Text.from_ansi(drawn.getvalue().rstrip("\n"))


def broken_as_json(broken: Broken) -> dict[str, object]:
    """No key if no game is broken."""
    each = [{"game": game, "error": str(error)} for game, error in broken.items()]
    return {"error": "\n".join(_messages(broken)), "broken": each} if broken else {}


def broken_in_words(broken: Broken) -> list[str]:
    return [f"Error: {message}" for message in _messages(broken)]


def _messages(broken: Broken) -> list[str]:
    """One shared file may break every game."""
    return list(dict.fromkeys(map(str, broken.values())))


def _plain(value: Any) -> object:
    return str(value) if isinstance(value, Path) else asdict(value)


def _off_screen(file: io.StringIO, width: int, in_colour: bool) -> Console:
    return Console(
        file=file,
        width=width,
        height=1,  # Without it, a dumb terminal's size overrules the width.
        color_system="standard" if in_colour else None,
        force_jupyter=False,
        legacy_windows=False,
        record=True,
    )
