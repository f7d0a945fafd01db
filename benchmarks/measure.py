"""Taking a measurement, and writing it down."""

import importlib
import multiprocessing
import resource
import statistics
import sys
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple


class Exhausted(NamedTuple):
    states: int
    seconds: float
    bytes: int


def peak_bytes(usage: resource.struct_rusage) -> int:
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def apart(function: str, *arguments: object) -> Any:
    """Call `module.function` in a fresh process, which inherits no memory and no compiled code."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_call, function, *arguments).result()


def _call(function: str, *arguments: object) -> Any:
    module, name = function.split(".")
    return getattr(importlib.import_module(f"benchmarks.{module}"), name)(*arguments)


def figure(value: float) -> str:
    """To three significant digits."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:#.3g}"


def middle(values: Iterable[float], unit: str) -> str:
    return figure(statistics.median(values)) + unit


def spread(values: Sequence[float], unit: str) -> str:
    return f"{middle(values, unit)} ({figure(min(values))}–{figure(max(values))})"


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))
