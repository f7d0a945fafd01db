"""Runs a command, and leaves no process of it behind: `python keeper.py LIFELINE COMMAND…`.

LIFELINE is a pipe that closes when the caller is done, or is killed. This file runs on its own,
and starts in a few milliseconds.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

CANNOT_RUN, BY_SIGNAL = 126, 128
"""Exit statuses, as a shell gives them. The number of the signal is added."""
_PR_SET_CHILD_SUBREAPER = 36


def keep(lifeline: int, command: list[str]) -> int:
    if sys.platform == "linux":  # Orphans come to us, even those that have left the group.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    try:
        program = subprocess.Popen(command, process_group=0)
    except OSError as error:
        print(f"Cannot run {command[0]}: {error.strerror}.", file=sys.stderr)
        return CANNOT_RUN
    os.close(0)
    os.close(1)

    def kill_group() -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(program.pid, signal.SIGKILL)

    def watch() -> None:
        os.read(lifeline, 1)
        program.kill()

    threading.Thread(target=watch, daemon=True).start()
    status = program.wait()
    kill_group()
    while orphans := _children():
        for pid in orphans:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
    return status if status >= 0 else BY_SIGNAL - status


def _children() -> list[int]:
    found = []
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):
            if int((path / "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(path.name))
    return found


if __name__ == "__main__":
    os._exit(keep(int(sys.argv[1]), sys.argv[2:]))
