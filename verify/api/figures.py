"""Figures with their intervals, as the cells of a table."""

from verify.compare.wording import percent
from verify.sampling.statistics import Interval


def share(value: float, digits: int = 1) -> str:
    """Never 0% or 100% unless it is."""
    is_blurred = 0 < min(value, 1 - value) < 0.5 / 10 ** (digits + 2)
    return percent(value) if is_blurred else f"{value:.{digits}%}"


def share_within(value: float, interval: Interval, digits: int = 1) -> str:
    low, high = (f"{100 * end:.{digits}f}" for end in interval)
    return f"{share(value, digits)} ({low} to {high})"


def mean_within(mean: float, interval: Interval, digits: int = 2) -> str:
    low, high = (f"{end:z.{digits}f}" for end in interval)
    return f"{mean:z.{digits}f} ({low} to {high})"
