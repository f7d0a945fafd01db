"""Watching CPython run a model's code: what it calls, and which line does what."""

import inspect
import itertools
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from types import CodeType, FrameType
from typing import Any

from verify.language.containers import Indexed, Record
from verify.language.zones import Zone
from verify.support.errors import Location, is_toolkit


@contextmanager
def unread_calls(read: Collection[CodeType]) -> Iterator[list[tuple[Location, str]]]:
    """Where the model calls a method, or hands the state to code, that was not translated.

    Other code, such as a card's properties, sees only constants and was run at load time.
    """
    found: list[tuple[Location, str]] = []
    inside: FrameType | None = None

    is_spared: dict[int, CodeType] = {}
    """By `id`, since a code object is hashed anew each time."""

    def is_unread(frame: FrameType) -> bool:
        if (code := frame.f_code) in read or _is_inner(code) or is_toolkit(frame.f_globals):
            is_spared[id(code)] = code
        return id(code) not in is_spared

    def watch(frame: FrameType, event: str, _: object) -> Any:
        nonlocal inside
        if id(frame.f_code) in is_spared:
            return None
        if event == "return" and frame is inside:
            inside = None
        elif event == "call" and not inside and is_unread(frame):
            inside, caller, frame.f_trace_lines = frame, frame.f_back, False
            while caller and is_toolkit(caller.f_globals):
                caller = caller.f_back
            if caller and _needs_translating(frame):
                found.append((Location.of(caller), frame.f_code.co_qualname))
        return watch if frame is inside else None

    with _tracing(watch):
        yield found


@contextmanager
def _tracing(watch: Callable[[FrameType, str, Any], Any]) -> Iterator[None]:
    earlier = sys.gettrace()
    sys.settrace(watch)
    try:
        yield
    finally:
        sys.settrace(earlier)


def line_that_changes(
    read: Collection[CodeType] | None, run: Callable[[], object], look: Callable[[], object]
) -> Location | None:
    """The last line of `read` (by default, of the model) that changes `look()`; else the last."""
    lines: list[tuple[Location, object]] = []

    def is_read(frame: FrameType) -> bool:
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        is_own = frame.f_code in read if read else package not in sys.stdlib_module_names
        return is_own and not is_toolkit(frame.f_globals)

    def watch(frame: FrameType, event: str, _: object) -> Any:
        if event in ("line", "return") and is_read(frame):
            lines.append((Location.of(frame), look()))
            if event == "return" and frame.f_back and is_read(frame.f_back):
                lines.append((Location.of(frame.f_back), look()))
        return watch

    with _tracing(watch), suppress(Exception):
        run()
    changing = [where for (where, old), (_, new) in itertools.pairwise(lines) if old != new]
    return changing[-1] if changing else lines[-1][0] if lines else None


def _is_inner(code: CodeType) -> bool:
    """A comprehension or a key, which is translated with the function around it."""
    return code.co_qualname.endswith(("<genexpr>", "<listcomp>", ">.<lambda>"))


def _needs_translating(frame: FrameType) -> bool:
    code = frame.f_code
    arguments = [frame.f_locals.get(name) for name in code.co_varnames[: code.co_argcount]]
    if any(isinstance(one, Record | Indexed | Zone) for one in arguments):
        return True
    if not arguments or code.co_name.startswith("__"):
        return False
    owners = type(arguments[0]).__mro__
    return any(inspect.isfunction(vars(owner).get(code.co_name)) for owner in owners)
