"""The chart of a sweep."""

import importlib.util
import io
import itertools
import math
import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from verify.language.names import one_line
from verify.sampling.grid import Axis, Cell, Grid, Row, Skipped, Varied, ending_interval
from verify.sampling.statistics import Interval
from verify.support.errors import VerifyError

FORMATS = ("svg", "png", "pdf")
MOST_PANEL_ROWS = 24
_STYLE = {
    "text.parse_math": False,  # A dollar sign in a model's text is no formula.
    "svg.fonttype": "none",
    "svg.hashsalt": "rules-verify",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_MARKERS = "osD^vP<X>*"
_MOST_TICKS = 12

Series = Mapping[str, Callable[[Row], tuple[float, Interval] | None]]


def require_chart(path: Path, grid: Grid) -> str:
    """Refuse, before the work, what cannot be drawn. Gives the format."""
    if (format := path.suffix[1:].lower()) not in FORMATS:
        raise VerifyError(f"{path} names no kind of chart. Let it end in .{', .'.join(FORMATS)}.")
    if (rows := math.prod(len(one.values) for one in _axes(grid)[1:])) > MOST_PANEL_ROWS:
        fix = "Vary fewer things at once, or use --csv."
        raise VerifyError(f"The chart would have {rows} rows, over {MOST_PANEL_ROWS}. {fix}")
    if not importlib.util.find_spec("matplotlib"):
        raise VerifyError("A chart needs Matplotlib. Install it: pip install matplotlib")
    return format


def chart(title: str, grid: Grid, results: Mapping[Cell, Row | Skipped], format: str) -> bytes:
    """The longest axis runs across. Each choice on the others has a row of panels."""
    import matplotlib.style
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    across, *others = _axes(grid)
    rows = {cell: one for cell, one in results.items() if isinstance(one, Row)}
    lines: dict[str, dict[Any, Row]] = {}
    for cell, row in rows.items():
        name = ", ".join(f"{one.name} = {cell[grid.axes.index(one)]}" for one in others)
        lines.setdefault(name, {})[cell[grid.axes.index(across)]] = row
    played = [one for one in across.values if any(one in line for line in lines.values())]
    across, topics = across._replace(values=played), _topics(list(rows.values()))
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # It is drawn as a box.
        figure = Figure((3.3 * len(topics), 1.2 + 2.4 * len(lines)), layout="constrained")
        figure.suptitle(one_line(title), fontweight="bold")
        # Shares of other player counts lie too far apart for one scale.
        scale: Any = "none" if any(one.varied is Varied.PLAYERS for one in others) else "col"
        panels = figure.subplots(len(lines), len(topics), sharey=scale, squeeze=False)
        for own, (name, line) in zip(panels, lines.items(), strict=True):
            for panel, (topic, series) in zip(own, topics.items(), strict=True):
                _draw(panel, across, line, series)
                if topic in ("win share", "endings"):
                    panel.yaxis.set_major_formatter(PercentFormatter(1))
            own[0].set_ylabel(textwrap.fill(one_line(name), 30), fontweight="bold")
            if len(counts := {row.players for row in line.values()}) == 1 and min(counts) > 1:
                own[0].axhline(1 / min(counts), color="grey", linestyle=":", linewidth=1)
        for column, (topic, series) in zip(panels.T, topics.items(), strict=True):
            column[0].set_title(topic)
            column[-1].set_xlabel(one_line(across.name))
            if len(series) > 1:
                # Below the axis's name, however many lines its labels take.
                below = {"bbox_to_anchor": (0.5, 0), "bbox_transform": _under(column[-1])}
                column[-1].legend(loc="upper center", ncols=1 + 2 * ("seat 0" in series), **below)
        if note := _on_strength(list(rows.values())):
            figure.supxlabel(textwrap.fill(one_line(note), 45 * len(topics)), fontsize=9)
        figure.savefig(drawn := io.BytesIO(), format=format, dpi=130, metadata=_UNDATED.get(format))
    return drawn.getvalue()


def _axes(grid: Grid) -> list[Axis]:
    return sorted(grid.spread, key=lambda one: -len(one.values))


def _under(panel: Any) -> Any:
    from matplotlib.transforms import offset_copy

    lines = max(one.get_text().count("\n") for one in panel.get_xticklabels())
    return offset_copy(panel.transAxes, panel.figure, y=-32 - 11 * lines, units="points")


def _on_strength(rows: Sequence[Row]) -> str:
    """The least and the most over all cells."""
    shares: dict[str, list[float]] = {}
    for one in (one for row in rows for one in row.strength):
        for match in one.matches:
            if one.is_together:
                shares.setdefault(f"{one.policy} wins {{}}", []).append(match.win_share.value)
                shares.setdefault(f"{match.against} wins {{}}", []).append(match.their_win_share)
            else:
                told = f"{one.policy} wins {{}} against {match.against}"
                shares.setdefault(told, []).append(match.win_share.value)
    spans = (dict.fromkeys(f"{end(it):.0%}" for end in (min, max)) for it in shares.values())
    parts = (told.replace("{}", " to ".join(it), 1) for told, it in zip(shares, spans, strict=True))
    return f"Strength in these cells: {'; '.join(parts)}." * bool(shares)


def _topics(rows: Sequence[Row]) -> dict[str, Series]:
    def of_seats(figure: Callable[[Row, int], tuple[float, Interval]]) -> Series:
        return {
            f"seat {seat}": lambda row, at=seat: figure(row, at) if at < row.players else None
            for seat in range(max(row.players for row in rows))
        }

    endings = dict.fromkeys(id for row in rows for id in row.endings)
    topics: dict[str, Series] = {
        "win share": of_seats(lambda row, seat: (row.win_share[seat], row.win_interval[seat])),
        "mean score": of_seats(lambda row, seat: (row.mean_score[seat], row.score_interval[seat])),
        "decisions in a game": {"": lambda row: (row.mean_decisions, row.decisions_interval)},
    }
    if len(endings) > 1:
        topics["endings"] = {
            id: lambda row, id=id: (row.endings.get(id, 0), ending_interval(row, id))
            for id in endings
        }
    return topics


def _draw(panel: Any, across: Axis, line: Mapping[Any, Row], series: Series) -> None:
    """Numbers are joined by lines, with a gap for a cell that was not played."""
    is_number = across.varied in (Varied.SETTING, Varied.PLAYERS)
    values = sorted(across.values) if is_number else across.values
    places = values if is_number else range(len(values))
    gap = min((b - a for a, b in itertools.pairwise(places)), default=1)
    for number, (name, figure) in enumerate(series.items()):
        found = (figure(line[one]) if one in line else None for one in values)
        points = [one or (math.nan, (math.nan, math.nan)) for one in found]
        aside = (number - (len(series) - 1) / 2) * gap * min(0.08, 0.4 / len(series))
        panel.errorbar(
            [place + aside for place in places],
            [value for value, _ in points],
            [[abs(ends[side] - value) for value, ends in points] for side in (0, 1)],
            label=one_line(name),
            color=f"C{number}" if name.startswith("seat ") else f"C{(9 - number) % 10}",
            marker=_MARKERS[number % len(_MARKERS)],
            markersize=4,
            linewidth=1.2 * is_number,
            elinewidth=1,
            capsize=2,
        )
    if is_number and places[-1] - places[0] >= _MOST_TICKS * gap:
        panel.locator_params("x", integer=True, nbins=6)
    else:
        room = max(40 // len(values), 6)
        panel.set_xticks(places, [textwrap.fill(one_line(str(one)), room) for one in values])
    panel.set_xlim(places[0] - gap / 2, places[-1] + gap / 2)
