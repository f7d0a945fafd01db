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
LARGEST = 1.2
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
    biases: Sequence[int]
    """The inputs of which each example has just one."""


def like_places(shape: Shape) -> ListOf | None:
    """The largest array of a few zones or records."""
    arrays = [
        one
        for one in shape.structure.fields.values()
        if isinstance(one, ListOf) and one.container is Array and not isinstance(one.item, Cell)
    ]
    return max((it for it in arrays if 1 < it.length <= MOST_PLACES), key=cell_count, default=None)


def shared(
    features: sparse.csr_array, names: Sequence[Hashable], biases: Sequence[int], places: int
) -> Sharing:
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
    return Sharing(first, sparse.csr_array(second), biases)


def standardised(sharing: Sharing, inputs: sparse.csr_array) -> Sharing:
    """Features are centred on these examples, and shrunk if large, such as the size of a pile.

    Otherwise all examples pull the weights one way, and drown what tells them apart.
    """
    first, blocks = sharing.first, sparse.eye_array(BLOCKS, dtype=np.float32)
    seen = sparse.vstack([inputs @ first[block::BLOCKS] for block in range(BLOCKS)])
    count = np.maximum(seen.astype(bool).sum(0), 1)
    usual = np.sqrt(seen.power(2).sum(0) / count)
    varies = (count < inputs.shape[0]) | ~np.isclose(usual, abs(seen.sum(0)) / count)
    is_bias = sparse.csr_array(np.isin(range(inputs.shape[1]), sharing.biases)[:, None])
    means = sparse.kron(is_bias @ sparse.csr_array(inputs.mean(0)[None]), blocks, "csr") @ first
    scales = LARGEST / np.maximum(usual, LARGEST)
    first = (first - means.multiply(varies)).multiply(scales)
    return sharing._replace(first=sparse.csr_array(first, dtype=np.float32))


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
