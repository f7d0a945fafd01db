"""What answers our lines: another process, or a Python object in this one."""

import os
import selectors
import shutil
import signal
import subprocess
import sys
import time
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from verify.conformance.live import keeper
from verify.conformance.live.adapters.adapter import Responder
from verify.language.names import one_line
from verify.support.errors import VerifyError

MOST_LINE_BYTES = 4_000_000
KEPT_ERROR_BYTES = 3_000
START_FACTOR = 3
"""The first answer may take this many times as long as the others."""
_GRACE_SECONDS = 2


class Mishap(Exception):
    """The program does not keep to the protocol. The text goes on from "The program"."""


class Hang(Mishap):
    pass


class Program(ABC):
    @abstractmethod
    def ask(self, request: str) -> str | bytes:
        """One line for another."""

    def stray_output(self, seconds: float) -> bytes:
        """What it has printed, or prints within this time, without being asked."""
        return b""

    def error_output(self) -> str:
        return ""

    def stop(self, gently: bool = False) -> None:  # noqa: B027
        """The next request starts it afresh."""


class InProcess(Program):
    def __init__(self, new_game: Callable[..., Any]) -> None:
        self._responder, self._traceback = Responder(new_game), ""

    def ask(self, request: str) -> str:
        self._traceback = ""
        try:
            return self._responder.answer(request)
        except (Exception, SystemExit) as error:
            self._traceback = "".join(traceback.format_exception(error))[-KEPT_ERROR_BYTES:]
            raise Mishap(f"raised {type(error).__name__}.") from error

    def error_output(self) -> str:
        return self._traceback


class Process(Program):
    """A command, run without a shell under a `keeper`."""

    def __init__(self, command: Sequence[str], timeout: float) -> None:
        if os.name != "posix":
            raise VerifyError("A command can be run only on Linux or macOS. Use --export here.")
        if any("\0" in word for word in command) or not shutil.which(command[0]):
            raise VerifyError(f"Cannot run '{one_line(command[0])}': {_why_not(command[0])}")
        self.command, self.timeout = command, timeout
        self._keeper: subprocess.Popen[bytes] | None = None
        self._output = self._errors = b""

    def ask(self, request: str) -> bytes:
        seconds = self.timeout * (1 if self._keeper else START_FACTOR)
        deadline, running = time.monotonic() + seconds, self._keeper or self._start()
        assert running.stdin
        with suppress(BrokenPipeError):  # Reading will tell how it has ended.
            if running.stdin.write(line := f"{request}\n".encode()) != len(line):
                raise Mishap("does not read its input.")
        while b"\n" not in self._output:
            if len(self._output) > MOST_LINE_BYTES:
                raise Mishap(f"printed a line of more than {MOST_LINE_BYTES:,} bytes.")
            if (left := deadline - time.monotonic()) <= 0:
                raise Hang(
                    f"gave no answer within {seconds:g} s. It must end each answer with a line "
                    "break, and flush its output. If it is only slow, give --timeout."
                )
            if not self._read(left):
                raise Mishap(self._end_in_words(running))
        return self._line()

    def stray_output(self, seconds: float) -> bytes:
        if self._keeper and seconds and not self._output:
            self._read(seconds)
        return self._output if self._keeper else b""

    def error_output(self) -> str:
        if self._keeper:
            self._read(0)
        return self._errors.decode(errors="replace")

    def stop(self, gently: bool = False) -> None:
        """`gently` gives it a moment to end by itself, once its input is closed."""
        if not (running := self._keeper):
            return
        self._keeper = None
        with running:  # This closes its pipes, and waits.
            try:
                if gently and running.stdin:
                    running.stdin.close()
                    with suppress(subprocess.TimeoutExpired):
                        running.wait(_GRACE_SECONDS)
            finally:
                os.close(self._lifeline)
                self._pipes.close()
                running.wait()

    def _start(self) -> subprocess.Popen[bytes]:
        far_end, self._lifeline = os.pipe()
        self._output = self._errors = b""
        self._pipes, pipe = selectors.DefaultSelector(), subprocess.PIPE
        call = [sys.executable, "-I", "-S", keeper.__file__, str(far_end), *self.command]
        try:
            self._keeper = running = subprocess.Popen(
                call, 0, None, pipe, pipe, pipe, pass_fds=[far_end], start_new_session=True
            )
        finally:
            os.close(far_end)
        assert running.stdin and running.stdout and running.stderr
        os.set_blocking(running.stdin.fileno(), False)
        self._pipes.register(running.stdout, selectors.EVENT_READ, True)
        self._pipes.register(running.stderr, selectors.EVENT_READ, False)
        return running

    def _line(self) -> bytes:
        line, _, rest = self._output.partition(b"\n")
        self._output = rest.lstrip()
        return line

    def _read(self, seconds: float) -> bool:
        """Whether its output is still open."""
        is_open = True
        for pipe, _ in self._pipes.select(seconds):
            chunk = os.read(pipe.fd, 2**16)
            if pipe.data:
                self._output, is_open = (self._output + chunk).lstrip(), bool(chunk)
            elif chunk:
                self._errors = (self._errors + chunk)[-KEPT_ERROR_BYTES:]
            else:
                self._pipes.unregister(pipe.fileobj)
        return is_open

    def _end_in_words(self, running: subprocess.Popen[bytes]) -> str:
        deadline = time.monotonic() + _GRACE_SECONDS
        while running.poll() is None:
            if time.monotonic() > deadline:
                return "closed its output."
            self._read(0)  # It may have more to say than the pipe holds.
            with suppress(subprocess.TimeoutExpired):
                running.wait(0.01)
        status = running.returncode
        if status - keeper.BY_SIGNAL in signal.valid_signals():
            return f"was ended by a signal: {signal.strsignal(status - keeper.BY_SIGNAL)}."
        advice = " It must answer each line until its input ends." * (not status)
        return f"ended with status {status}.{advice}"


def _why_not(name: str) -> str:
    if os.path.isfile(name):
        return "put its interpreter in front, or make it executable and write it as ./NAME."
    if " " in name:
        return "no shell reads the command, so give each of its words apart."
    return "there is no such program."
