"""Rows for a spreadsheet, as CSV in UTF-8."""

import csv
import io
from collections.abc import Iterable, Sequence

import numpy as np

from verify.engines.native.playouts import Playouts
from verify.language.names import one_line
from verify.model.model import Model
from verify.sampling.tally import sharers_of

UNFINISHED, FAULT = "(unfinished)", "(fault)"
"""In the place of an ending. No id has brackets."""


def as_text(text: str) -> str:
    """A spreadsheet would run what starts like a formula."""
    text = one_line(text)
    return "'" * text.lstrip().startswith(("=", "+", "-", "@")) + text


def csv_of(rows: Iterable[Sequence[object]]) -> bytes:
    """Texts of the model must have been through `as_text`."""
    lines = io.StringIO()
    csv.writer(lines).writerows(rows)
    return lines.getvalue().encode()


def game_heading(players: int) -> bytes:
    by_seat = (f"{what}_{seat}" for what in ("score", "win") for seat in range(players))
    return csv_of([["game", "ending", "moves", "decisions", *by_seat]])


def game_rows(model: Model, played: Playouts) -> bytes:
    ids = np.array([UNFINISHED, *map(as_text, model.outcomes)], object)
    endings = ids[played.outcomes]
    endings[np.isin(played.games, list(played.faults))] = FAULT
    players = played.winners.shape[1]
    shares = np.array(["0", "1", *(repr(1 / n) for n in range(2, players + 1))], object)
    wins = shares[played.winners.T * sharers_of(played)]
    columns = endings, played.moves, played.decisions, *played.scores.T, *wins
    return csv_of(zip(played.games, *(column.tolist() for column in columns), strict=True))
