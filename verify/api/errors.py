"""Turning what a call runs into, through no fault of ours, into a `VerifyError`."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from verify.language.faults import Fault
from verify.support.errors import BreakdownError, VerifyError


@contextmanager
def explaining_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno == errno.ENOMEM:
            raise MemoryError from error
        place = error.filename or "a file or the output"
        raise VerifyError(f"Cannot use {place}: {error.strerror or error}.") from error
    except Fault as fault:
        raise BreakdownError(fault) from fault
