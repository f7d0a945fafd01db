"""Which of a network's weights are one and the same.

Where a game has a few like places, such as the sites in a row, each gets a block of hidden units,
and these blocks share their weights. What is learnt at one place then holds at all.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from verify.engines.native.minds.vectors import UNITS
from verify.language.containers import Array
from verify.model.model import Shape
from verify.model.structure import Cell, ListOf, cell_count

BLOCKS = 8
WIDTH = UNITS // BLOCKS
MOST_PLACES = BLOCKS - 2
"""The other blocks see the whole game."""


class AtPlace(NamedTuple):
    place: int
    name: Hashable


class Sharing(NamedTuple):
    """Each gives a row of `WIDTH` weights as a sum over the rows that are learnt."""

    first: sparse.csr_array
    """For each input and block."""
    second: sparse.csr_array
    """For each block."""


def like_places(shape: Shape) -> ListOf | None:
    """The largest array of a few zones or records."""
    arrays = [
        one
        for one in shape.structure.fields.values()
        if isinstance(one, ListOf) and one.container is Array and not isinstance(one.item, Cell)
    ]
    return max((it for it in arrays if 1 < it.length <= MOST_PLACES), key=cell_count, default=None)


def shared(features: sparse.csr_array, names: Sequence[Hashable], places: int) -> Sharing:
    """`features` has a row for each input, and a column for each of the names."""
    numbers: dict[Hashable, int] = {}
    blocks = []
    for block in range(BLOCKS):
        keys = [_key(name, block, places) for name in names]
        columns = np.array([numbers.setdefault(it, len(numbers)) if it else -1 for it in keys])
        own = sparse.coo_array(features)
        is_kept = columns[own.col] >= 0
        blocks.append(
            (own.data[is_kept], own.row[is_kept] * BLOCKS + block, columns[own.col][is_kept])
        )
    amounts, rows, columns = map(np.concatenate, zip(*blocks, strict=True))
    size = features.shape[0] * BLOCKS, len(numbers)
    first = sparse.csr_array(
        (amounts, (rows.astype(np.int32), columns.astype(np.int32))), shape=size
    )
    second = np.eye(BLOCKS, dtype=np.float32)[[0 if b < places else b for b in range(BLOCKS)]]
    return Sharing(first, sparse.csr_array(second))


def _key(name: Hashable, block: int, places: int) -> Hashable:
    """None where a block does not see the feature."""
    if block >= places:
        return "block", block, name
    place, plain = _apart(name)
    return (place is None, plain) if place in (None, block) else None


def _apart(name: Hashable) -> tuple[int | None, Hashable]:
    """The place that a name begins with, if any, and the name without it."""
    if isinstance(name, AtPlace):
        return name
    if not (isinstance(name, tuple) and name):
        return None, name
    place, first = _apart(name[0])
    return place, (first, *name[1:])
