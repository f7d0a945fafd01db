"""Python's collector of reference cycles, which by default takes a fifth of a check."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

THRESHOLDS = (20_000, 10, 20)
"""Translations and terms are millions of small objects that last, and each pass visits them."""


@contextmanager
def collecting_rarely() -> Iterator[None]:
    earlier = gc.get_threshold()
    if earlier[0]:  # With 0, the caller has switched it off.
        gc.set_threshold(*map(max, earlier, THRESHOLDS))
    try:
        yield
    finally:
        gc.set_threshold(*earlier)
