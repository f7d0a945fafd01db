"""Where the command starts. It imports next to nothing, so that Ctrl-C is caught from the start."""

import gc
import importlib
import io
import os
import signal
import sys
from collections.abc import Callable, Sequence
from itertools import takewhile

from verify.support.allocation import tuned_allocation

_UNDECIDED = 3
_CLOSED_PIPE = 141
"""The status that a shell gives a program whose reader has gone."""
_INTERRUPTED = "Interrupted."
_NO_MEMORY = "Out of memory. Free some, or try --jobs 1, fewer --players or a smaller --variant."
_LACK_OF_MEMORY = ("out of memory", "failed to map segment", "cannot allocate memory")
"""How Z3 and the loader of libraries say it."""


def run(arguments: Sequence[str]) -> int:
    """Run a command line, and give its exit status."""
    try:
        return _load(arguments)(arguments)
    except (KeyboardInterrupt, Exception) as error:
        if not (message := _cut_short_by(error)):
            raise
    return _give_up(arguments, message)


def _load(arguments: Sequence[str]) -> Callable[[Sequence[str]], int]:
    """Meanwhile Ctrl-C ends the process at once, since an import can swallow an exception."""
    if is_default := signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, lambda *_: os._exit(_give_up(arguments, _INTERRUPTED)))
    try:
        from verify.cli.commands import COMMANDS, dispatch

        if name := next((word for word in arguments if word in COMMANDS), None):
            importlib.import_module(COMMANDS[name])
        return dispatch
    finally:
        if is_default:
            signal.signal(signal.SIGINT, signal.default_int_handler)


def _cut_short_by(error: BaseException | None) -> str | None:
    """Libraries wrap both causes in errors of their own."""
    while error:
        # For a call into C, ctypes keeps only the name.
        if isinstance(error, KeyboardInterrupt) or "KeyboardInterrupt" in str(error):
            return _INTERRUPTED
        if isinstance(error, MemoryError) or any(map(str(error).lower().count, _LACK_OF_MEMORY)):
            return _NO_MEMORY
        error = error.__context__
    return None


def _give_up(arguments: Sequence[str], message: str) -> int:
    if "--json" in takewhile("--".__ne__, arguments):
        print(f'{{"error": "{message}"}}', flush=True)
    print(f"Error: {message}", file=sys.stderr, flush=True)
    return _UNDECIDED


def main() -> None:
    # No command gains from these threads, and their idle spinning costs each a third of a second.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with tuned_allocation():
            status = run(sys.argv[1:])
    except SystemExit as stop:
        # Click and Rich exit with 1 only on a closed pipe. Here that would mean a violation.
        if stop.code != 1:
            raise
        status = _CLOSED_PIPE
    # Unloading takes a moment, and there is nothing left to interrupt.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()  # Or Python would spend seconds on freeing what the system takes back at once.
    sys.exit(status)
