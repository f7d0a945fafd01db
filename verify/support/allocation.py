"""Python's and C's management of memory, which by default take a fifth of a check or more."""

import functools
import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_THRESHOLDS = (20_000, 10, 20)
"""Translations and terms are millions of small objects that last, and each pass visits them."""


@contextmanager
def tuned_allocation() -> Iterator[None]:
    """Meanwhile, reference cycles are collected less often."""
    _keep_freed_memory()
    earlier = gc.get_threshold()
    if earlier[0]:  # With 0, the caller has switched the collector off.
        gc.set_threshold(*map(max, earlier, _THRESHOLDS))
    try:
        yield
    finally:
        gc.set_threshold(*earlier)


@functools.cache
def _keep_freed_memory() -> None:
    """Each question to Z3 takes 17 MB, and to get those anew from the system takes ten times as
    long as most answers. glibc keeps twice the largest block up to 32 MB that was ever freed.
    """
    with suppress(MemoryError):
        bytes(30 * 2**20)
